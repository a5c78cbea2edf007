// Checks and times each rewrite. Exit status 77 means that there is no GPU.
#include "advice.cuh"
#include "compare.cuh"
#include "timing.cuh"

// generate.py writes these: the sources before and after, and cases.inc.
namespace before {
#include "before/rewrites.cuh"
} // namespace before
namespace after {
#include "after/rewrites.cuh"
} // namespace after
namespace before::single {
#include "before/stencil.cuh"
} // namespace before::single
namespace after::single {
#include "after/stencil.cuh"
} // namespace after::single
#undef REAL
#define REAL double
namespace before::wide {
#include "before/stencil.cuh"
} // namespace before::wide
namespace after::wide {
#include "after/stencil.cuh"
} // namespace after::wide

constexpr int Threads = 1 << 20, Block = 256, Rounds = 512;
__device__ float Sink[Threads];

/// An arithmetic-bound loop around \p F, with other values in each thread.
template <auto F> __device__ __forceinline__ void exercise(float Bound) {
  using T = typename Signature<decltype(F)>::Type;
  const unsigned Thread = blockIdx.x * blockDim.x + threadIdx.x;
  auto Seed = [&](unsigned N) {
    const int Word = int(scramble(2 * Thread + N));
    return std::is_integral_v<T> ? T(Word) : T(float(Word) / 2147483648.f);
  };
  T X = Seed(0), Y = Seed(1), Sum = T(0);
#pragma unroll 8
  for (int Round = 0; Round < Rounds; ++Round) {
    Sum += apply<F>(X, Y, T(Bound));
    if constexpr (std::is_integral_v<T>) {
      X = int(unsigned(X) * 1664525 + 1);
      Y = int(unsigned(Y) * 22695477 + 1);
    } else {
      X = T(0.25f) - X * T(0.999f);
      Y = T(0.1f) - Y * T(0.998f);
    }
  }
  Sink[Thread] = float(Sum);
}

// Plain names let run.sh find each kernel in the disassembly.
#define TIMED(Name, Before, After)                                             \
  extern "C" __global__ void Name##_before(float Bound) {                      \
    exercise<Before>(Bound);                                                   \
  }                                                                            \
  extern "C" __global__ void Name##_after(float Bound) {                       \
    exercise<After>(Bound);                                                    \
  }
#define REWRITE(Name, Kind, Changes) TIMED(Name, before::Name, after::Name)
#define ADVICE(Name, Kind, Before, After)                                      \
  TIMED(Name, advice::Before, advice::After)
#include "cases.inc"
#undef REWRITE
#undef ADVICE

template <class T>
void raceStencil(const char *Name, void (*Before)(const T *, T *, int),
                 void (*After)(const T *, T *, int)) {
  constexpr int Width = 4096;
  const std::vector<T> Field = noise<T>(size_t(Width) * Width);
  T *In = upload(Field), *Out = upload(Field);
  const dim3 Grid(Width / Block, Width);
  race(
      Name, "whole-kernel", [&] { Before<<<Grid, Block>>>(In, Out, Width); },
      [&] { After<<<Grid, Block>>>(In, Out, Width); });
  cudaFree(In);
  cudaFree(Out);
}

/// Most rows have up to 64 values, and one in 32 has up to 2048.
void raceRows() {
  constexpr int Rows = 1 << 18;
  std::vector<int> Starts{0};
  const std::vector<float> Draws = noise<float>(2 * Rows);
  for (size_t Row = 0; Row < Rows; ++Row)
    Starts.push_back(
        Starts.back() +
        int(Draws[2 * Row] * (Draws[2 * Row + 1] * 32 < 1 ? 2048 : 64)));
  float *Values = upload(noise<float>(Starts.back())), *Sums = upload(Draws);
  int *Offsets = upload(Starts);
  race(
      "unevenRows", "warp-per-row",
      [&] {
        advice::threadPerRow<<<Rows / Block, Block>>>(Values, Offsets, Sums,
                                                      Rows);
      },
      [&] {
        advice::warpPerRow<<<32 * Rows / Block, Block>>>(Values, Offsets, Sums,
                                                         Rows);
      });
  cudaFree(Values);
  cudaFree(Sums);
  cudaFree(Offsets);
}

template <auto Before, auto After>
bool holds(const char *Name, const char *Changes) {
  const Verdict Outcome = compare<Before, After>(Changes);
  if (Outcome.isExplained())
    printf("pass %s [%s] %llu differ\n", Name, Changes,
           Outcome.Found.Differing);
  else
    printf("FAIL %s [%s] %llu inputs outside the note differ, such as number "
           "%llu\n",
           Name, Changes, Outcome.Found.Unexplained, Outcome.Found.Example);
  for (unsigned Bit = 0; Bit < std::size(ClassNames); ++Bit)
    if (Outcome.Unseen >> Bit & 1)
      printf("unseen %s %s\n", Name, ClassNames[Bit]);
  return Outcome.isExplained();
}

/// The harness must notice a wrong function, a missing class and a spare one.
bool catchesWrongRewrites() {
  const bool Caught =
      !compare<before::maxOfTwo, after::minOfTwo>("nan zero subnormal")
           .isExplained() &&
      !compare<before::maxWithOneFirst, after::maxWithOneFirst>("")
           .isExplained() &&
      compare<before::maxWithOne, after::maxWithOne>("nan").Unseen;
  printf("%s wrong rewrites are caught\n", Caught ? "pass" : "FAIL");
  return Caught;
}

int main() {
  if (!announceDevice())
    return NoDevice;
  bool Good = catchesWrongRewrites();
#define ADVICE(Name, Kind, ...)                                                \
  race(                                                                        \
      #Name, Kind, [] { Name##_before<<<Threads / Block, Block>>>(0.5f); },    \
      [] { Name##_after<<<Threads / Block, Block>>>(0.5f); });
#define REWRITE(Name, Kind, Changes)                                           \
  Good &= holds<before::Name, after::Name>(#Name, Changes);                    \
  ADVICE(Name, Kind, )
#include "cases.inc"
  raceRows();
  raceStencil<float>("stencilFloat", before::single::advect,
                     after::single::advect);
  raceStencil<double>("stencilDouble", before::wide::advect,
                      after::wide::advect);
  return endedWell() && Good ? 0 : 1;
}
