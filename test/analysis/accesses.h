// Runs kernels on the CPU, one thread after the other. It prints each access to
// shared memory, with the barriers that its thread has passed.
#include <cstdio>

#define __device__
#define __global__
#define __shared__ static

struct Index {
  unsigned x, y, z; // NOLINT(readability-identifier-naming)
};
inline Index threadIdx, blockDim; // NOLINT(readability-identifier-naming)

inline const char *Kernel;
inline unsigned Rank, BlockBarriers, WarpBarriers, HalfBarriers;

inline void passBlock() { ++BlockBarriers; }
inline void passLanes(unsigned long long Mask = ~0ULL) {
  ++HalfBarriers;
  WarpBarriers += Mask == ~0ULL;
}
#define __syncthreads passBlock
#define __syncwarp passLanes

template <typename T> T &touch(const char *Verb, int Line, unsigned Position) {
  static T Spare;
  std::printf("%s %s %d %u %zu %zu %u %u %u\n", Kernel, Verb, Line, Rank,
              Position * sizeof(T), sizeof(T), BlockBarriers, WarpBarriers,
              HalfBarriers);
  return Spare = 0;
}
#define LOAD(T, Position) touch<T>("read", __LINE__, Position)
#define STORE(T, Position) touch<T>("write", __LINE__, Position)
#define UPDATE(Position) touch<float>("update", __LINE__, Position)

inline void launch(const char *Name, void (*Body)(float *, int), unsigned X,
                   unsigned Y, int Count) {
  static float Data[1024];
  Kernel = Name;
  blockDim = {X, Y, 1};
  for (Rank = 0; Rank < X * Y; ++Rank) {
    threadIdx = {Rank % X, Rank / X, 0};
    BlockBarriers = WarpBarriers = HalfBarriers = 0;
    Body(Data, Count);
    std::printf("%s end 0 %u 0 0 %u %u %u\n", Name, Rank, BlockBarriers,
                WarpBarriers, HalfBarriers);
  }
}
