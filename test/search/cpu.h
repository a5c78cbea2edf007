// Runs a launch on the CPU, for the sanitizers to judge. Each thread goes up to
// the next barrier, and starts again from the top for the one after that.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define __global__
#define __constant__
#define SHARED(Name, Count) float *Name = sharedArray(Count)
#define DYNAMIC(Name) float *Name = Dynamic
#define __syncthreads()                                                        \
  if (!Pass)                                                                   \
  return

// NOLINTBEGIN(readability-identifier-naming)
struct alignas(16) float4 {
  float x, y, z, w;
};
inline struct {
  unsigned x;
} threadIdx, blockIdx, blockDim;
// NOLINTEND(readability-identifier-naming)

inline unsigned Pass;
/// The only thread that runs the last pass; all do if it is negative.
inline long OnlyBlock = -1, OnlyThread = -1;
inline float *Static, *Dynamic, *Output;
inline size_t OutputBytes;

inline float *filled(size_t Bytes, float Value) {
  auto *Made = static_cast<float *>(std::malloc(Bytes));
  for (size_t I = 0; I < Bytes / sizeof(float); ++I)
    Made[I] = Value;
  return Made;
}

/// What no thread writes stays a NaN.
inline float *sharedArray(size_t Count) {
  if (!Static)
    Static = filled(Count * sizeof(float), NAN);
  return Static;
}

inline void cudaMalloc(float **Pointer, size_t Bytes) {
  Output = *Pointer = filled(OutputBytes = Bytes, 0);
}

[[noreturn]] inline void fail(const char *Why) {
  std::fprintf(stderr, "%s\n", Why);
  std::exit(1);
}

/// Each kernel leaves a positive number in each cell of the last buffer.
template <typename Body>
void launch(unsigned Blocks, unsigned Threads, size_t Bytes, Body Run) {
  constexpr unsigned MostThreads = 1024;
  if (Threads > MostThreads)
    fail("invalid configuration");
  blockDim.x = Threads;
  for (blockIdx.x = 0; blockIdx.x < Blocks; ++blockIdx.x) {
    Static = nullptr;
    Dynamic = filled(Bytes, NAN);
    for (Pass = 0; Pass < 2; ++Pass)
      for (threadIdx.x = 0; threadIdx.x < Threads; ++threadIdx.x)
        if (OnlyThread < 0 ||
            (blockIdx.x == OnlyBlock && (!Pass || threadIdx.x == OnlyThread)))
          Run();
  }
  for (size_t I = 0; I < OutputBytes / sizeof(float); ++I)
    if (std::isnan(Output[I]))
      fail("unwritten");
    else if (OnlyThread < 0 && Output[I] == 0)
      fail("left out");
}
#define LAUNCH(Kernel, Blocks, Threads, Bytes, ...)                            \
  launch(Blocks, Threads, Bytes, [&] { Kernel(__VA_ARGS__); })
