// Runs a "before" and an "after" on the same inputs, and sorts the differences.
#pragma once
#include <cstring>
#include <cuda_fp16.h>
#include <string>
#include <type_traits>

/// The classes of input that a fix's note can name, in the order of their bits.
constexpr const char *ClassNames[] = {"nan",  "infinity", "subnormal",
                                      "zero", "bounds",   "rounding"};
enum : unsigned char {
  NaN = 1,
  Infinity = 2,
  Subnormal = 4,
  Zero = 8,
  Bounds = 16,
  Rounding = 32
};

struct Tally {
  /// Inputs that differ, and those of them that are in no class of the note.
  unsigned long long Differing, Unexplained, Example;
  /// The named classes that alone explain some difference.
  unsigned Witnessed;
};
__device__ Tally Result;

template <class T> struct Bits {
  using Word = std::conditional_t<
      sizeof(T) == 8, unsigned long long,
      std::conditional_t<sizeof(T) == 4, unsigned, unsigned short>>;
  static constexpr int Fraction = sizeof(T) == 8   ? 52
                                  : sizeof(T) == 4 ? 23
                                                   : 10;
  static constexpr Word Sign = Word(1) << (8 * sizeof(T) - 1),
                        Normal = Word(1) << Fraction;
  static constexpr Word Infinite = Sign - Normal,
                        One = Infinite >> 1 & Infinite;

  static __device__ Word of(T X) {
    Word W;
    memcpy(&W, &X, sizeof W);
    return W;
  }
  static __device__ T from(unsigned long long Wide) {
    const Word W = Wide;
    T X;
    memcpy(static_cast<void *>(&X), &W, sizeof W);
    return X;
  }
  /// By bits, so that the build's flags cannot flush what is being classified.
  static __device__ unsigned classOf(T X) {
    const Word Size = of(X) & ~Sign;
    if (std::is_integral_v<T>)
      return 0;
    return Size > Infinite    ? NaN
           : Size == Infinite ? Infinity
           : !Size            ? Zero
           : Size < Normal    ? Subnormal
                              : 0;
  }

  static constexpr unsigned Specials = 24;
  static __device__ T special(unsigned Index) {
    const Word Sizes[Specials / 2] = {
        0,   1,       Normal - 1,   Normal,   One - Normal, One - 1,
        One, One + 1, Infinite - 1, Infinite, Infinite + 1, Sign - 1};
    return from(Sizes[Index / 2] | (Index % 2 ? Sign : 0));
  }
};

template <class F> struct Signature;
template <class T, class... Rest> struct Signature<T (*)(T, Rest...)> {
  using Type = T;
  static constexpr int Arity = 1 + sizeof...(Rest);
};

template <auto F, class T> __device__ __forceinline__ T apply(T X, T Y, T Z) {
  constexpr int Arity = Signature<decltype(F)>::Arity;
  if constexpr (Arity == 1)
    return F(X);
  else if constexpr (Arity == 2)
    return F(X, Y);
  else
    return F(X, Y, Z);
}

/// Keeps the compiler from sharing work between the two sides.
template <auto F, class T> __device__ __noinline__ T applyAlone(T X, T Y, T Z) {
  return apply<F>(X, Y, Z);
}

/// A seeded random word: SplitMix64's output function.
__device__ inline unsigned long long scramble(unsigned long long N) {
  N *= 0x9e3779b97f4a7c15;
  N = (N ^ N >> 30) * 0xbf58476d1ce4e5b9;
  N = (N ^ N >> 27) * 0x94d049bb133111eb;
  return N ^ N >> 31;
}

/// A debug build shows what the optimiser hides, and is too slow for a sweep.
#ifdef __CUDACC_DEBUG__
constexpr bool IsDebug = true;
#else
constexpr bool IsDebug = false;
#endif
template <class T, int Arity>
constexpr bool IsExhaustive = sizeof(T) * Arity <= 4 && !IsDebug;

/// Where all inputs fit in 32 bits, input N is those bits. Else the first ones
/// are all tuples of special values, and the rest are random.
template <class T, int Arity>
__device__ T argument(unsigned long long N, int Position) {
  using B = Bits<T>;
  if (IsExhaustive<T, Arity>)
    return B::from(N >> (Position % Arity * 8 * sizeof(T)));
  const unsigned Scale[] = {1, B::Specials, B::Specials * B::Specials};
  if (N < Scale[2] * B::Specials)
    return B::special(N / Scale[Position] % B::Specials);
  const unsigned long long Word = scramble(3 * N + Position);
  // Every other value is near 1, where sums and comparisons are close calls.
  return B::from(N % 2 ? Word
                       : (Word & (B::Sign | (4 * B::Normal - 1))) + B::One -
                             3 * B::Normal);
}

template <auto Before, auto After> __global__ void sweep(unsigned Named) {
  using T = typename Signature<decltype(Before)>::Type;
  using B = Bits<T>;
  constexpr int Arity = Signature<decltype(Before)>::Arity;
  constexpr unsigned long long Count = 1ULL << (IsExhaustive<T, Arity> ? 32
                                                : IsDebug              ? 24
                                                                       : 28);
  Tally Mine{};
  for (unsigned long long N = blockIdx.x * blockDim.x + threadIdx.x; N < Count;
       N += gridDim.x * blockDim.x) {
    const T X = argument<T, Arity>(N, 0), Y = argument<T, Arity>(N, Arity > 1),
            Z = argument<T, Arity>(N, Arity - 1);
    const T Old = applyAlone<Before>(X, Y, Z), New = applyAlone<After>(X, Y, Z);
    if (B::of(Old) == B::of(New) ||
        (B::classOf(Old) == NaN && B::classOf(New) == NaN))
      continue;
    const unsigned Outputs =
        (B::classOf(Old) | B::classOf(New)) & (Zero | Subnormal);
    const bool OnlySign = (B::of(Old) ^ B::of(New)) == B::Sign;
    const unsigned Inputs = B::classOf(X) | B::classOf(Y) | B::classOf(Z);
    unsigned Classes = Inputs | Outputs | Rounding;
    if (!OnlySign || (Inputs & Named & (Zero | Subnormal)) == Subnormal)
      Classes &= ~Zero;
    if (Arity == 3 && Y > Z)
      Classes |= Bounds;
    Classes &= Named;
    ++Mine.Differing;
    if (!Classes) {
      ++Mine.Unexplained;
      Mine.Example = N;
    }
    if (Classes != Rounding)
      Classes &= ~Rounding;
    if (__popc(Classes) == 1)
      Mine.Witnessed |= Classes;
  }
  atomicAdd(&Result.Differing, Mine.Differing);
  atomicAdd(&Result.Unexplained, Mine.Unexplained);
  atomicMax(&Result.Example, Mine.Example);
  atomicOr(&Result.Witnessed, Mine.Witnessed);
}

struct Verdict {
  Tally Found;
  /// The classes that the note names, and on which nothing differs.
  unsigned Unseen;

  bool isExplained() const { return !Found.Unexplained; }
};

template <auto Before, auto After> Verdict compare(const std::string &Changes) {
  unsigned Named = 0;
  for (unsigned Bit = 0; Bit < std::size(ClassNames); ++Bit)
    Named |= unsigned(Changes.find(ClassNames[Bit]) != std::string::npos)
             << Bit;
  Tally Found{};
  cudaMemcpyToSymbol(Result, &Found, sizeof Found);
  sweep<Before, After><<<4096, 256>>>(Named);
  if (cudaMemcpyFromSymbol(&Found, Result, sizeof Found) != cudaSuccess)
    Found.Unexplained = ~0ULL;
  return {Found, Named & ~Found.Witnessed};
}
