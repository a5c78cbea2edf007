// RUN: check-file %s %t
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ void wait() { __syncthreads(); }

__global__ void skipped(float *v, int n) {
  if (threadIdx.x < n) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads of a block reach this barrier{{.*}}[warp-divergent-barrier]
  // NOTE: note: this condition differs between the threads
  // NOTE: note: move the barrier to where all threads pass
  if (v[threadIdx.x] > 0) wait();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads of a block reach the barrier in this call{{.*}}[warp-divergent-barrier]
  // NOTE: note: the call leads to '__syncthreads' here
  if (threadIdx.x / 32 == 1) cg::this_thread_block().sync();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  if (threadIdx.x < 7) asm volatile("bar.sync 0;");
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  v[0] = threadIdx.x & 1 && __syncthreads_count(1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  for (int i = threadIdx.x; i < n; i += blockDim.x) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the threads of a block reach this barrier a different number of times{{.*}}[warp-divergent-barrier]
  for (int i = 0; i < n; ++i) {
    if (v[threadIdx.x] < 0) continue;
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  // NOTE: note: the other threads leave here
  }
  __syncthreads();
}

__device__ void leavesEarly(int n) {
  if (threadIdx.x >= n) return;
  __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
}

__global__ void exits(float *v, int n) {
  leavesEarly(n);
  if (threadIdx.x >= n) return;
  __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: some threads of the block exit before this barrier{{.*}}[warp-divergent-barrier]
  __syncthreads();
}

__global__ void specialised(float *v) {
  if (threadIdx.x / 32 == 0) {
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: the warps of a block meet at this barrier and at one in the other arm{{.*}}[warp-divergent-barrier]
  } else {
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: the warps of a block meet{{.*}}[warp-divergent-barrier]
  }
  v[threadIdx.x] = 0;
}

__global__ void together(float *v, int n) {
  __shared__ int done, votes[32];
  if (blockIdx.x >= n) return;
  for (int step = blockDim.x / 2; step; step /= 2) {
    if (threadIdx.x < step) v[threadIdx.x] += v[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) done = v[0] > 0;
  __syncthreads();
  if (done) __syncthreads();
  if (__any_sync(~0u, votes[threadIdx.x % 32])) __syncthreads();
  while (__syncthreads_or(v[threadIdx.x] > 1)) v[threadIdx.x] /= 2;
}

__global__ void allThreads(float *v) {
  if (threadIdx.x < 128) __syncthreads();
  for (int i = threadIdx.x; i < 512; i += 128) __syncthreads();
  v[0] = 0;
}
void launch(float *v) { allThreads<<<1, 128>>>(v); }

__global__ void paced(volatile int *ready, int n) {
  for (int i = threadIdx.x; i < n;) {
    if (ready[i]) i += blockDim.x;
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: some threads of the block exit before this barrier{{.*}}[warp-divergent-barrier]
  }
}

__global__ void gathered(int *v, int n) {
  __shared__ int tile[256], total;
  for (int i = threadIdx.x; i < n; i += 256) {
    tile[threadIdx.x] = v[i] + total;
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: some threads of the block exit before this barrier{{.*}}[warp-divergent-barrier]
    if (threadIdx.x == 0)
      for (int k = 0; k < 256 && i + k < n; ++k) total += tile[k];
    __syncthreads();
  }
}

__global__ void mirror(int *v, int n) {
  __shared__ int tile[256];
  for (int i = threadIdx.x; i < n; i += 256) {
    tile[threadIdx.x] = v[i];
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'n' is no multiple of 256, the threads of a block reach this barrier a different{{.*}}[warp-divergent-barrier]
    v[i] = tile[255 - threadIdx.x];
  }
}

__global__ void wholeTiles(int *v, int n, int rest) {
  for (int i = threadIdx.x; i < n; i += 256) __syncthreads();
  for (int i = threadIdx.x; i < rest; i += 256) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'rest' is no multiple of 256, the threads of a block reach this barrier a different{{.*}}[warp-divergent-barrier]
  v[threadIdx.x] = 0;
}
void launchTiles(int *v, int tiles) {
  wholeTiles<<<1, 256>>>(v, tiles * 1024, tiles * 256);
  wholeTiles<<<1, 256>>>(v, tiles * 256, tiles * 128);
}

__global__ void pacedAndMore(volatile int *ready, int n) {
  for (int i = threadIdx.x; i < n;) {
    if (ready[i]) i += blockDim.x;
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the threads of a block reach this barrier a different{{.*}}[warp-divergent-barrier]
  }
  __syncthreads();
}

// Nothing is instantiated here. A helper that is not entered may be a reduction.
template <int Width> __device__ int allOf(int x) { return __syncthreads_and(x); }
template <int Width> __device__ int twice(int x) { return 2 * x; }
template <int N> __global__ void unused(int *v) {
  if (allOf<32>(v[threadIdx.x])) __syncthreads();
  if (allOf<N>(v[threadIdx.x])) __syncthreads();
  if (twice<N>(v[threadIdx.x])) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  v[0] = N;
}

__global__ void jobs(int *v) {
  __shared__ int tile[256];
  switch (threadIdx.x / 32) {
  case 0: __syncthreads(); break;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: the warps of a block meet{{.*}}[warp-divergent-barrier]
  default: __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: the warps of a block meet{{.*}}[warp-divergent-barrier]
  }
  if (threadIdx.x < 32) {
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  } else {
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  }
  if (v[threadIdx.x]) {
    if (threadIdx.x < 32) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
    else __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  }
  if (__any_sync(~0u, tile[threadIdx.x])) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  v[threadIdx.x] = 0;
}

__global__ void roundedUp(float *v, int n) {
  int width = blockDim.x, end = (n + width - 1) / width * width;
  for (int i = threadIdx.x; i < end; i += blockDim.x) __syncthreads();
  for (int i = blockIdx.x * width + threadIdx.x; i < end; i += gridDim.x * width) __syncthreads();
  for (int i = threadIdx.x; i < n * 4; i += blockDim.x) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if the loop's bound is no multiple of the loop's step, the threads of a block reach{{.*}}[warp-divergent-barrier]
  v[threadIdx.x] += v[0];
}

__global__ void byTheWidth(float *v, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < blockDim.x) __syncthreads();
  for (int row = id / blockDim.x; row < n; row += gridDim.x) __syncthreads();
  if ((id + 1) / blockDim.x < n) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  v[id] += v[0];
}

__global__ void commented(float *v) {
  if (threadIdx.x < 5) asm volatile("/* all; of them */ bar.sync 0; // wait; here");
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads{{.*}}[warp-divergent-barrier]
  v[threadIdx.x] += v[0];
}

__global__ void __launch_bounds__(256) roundedByChoice(float *v, int n) {
  const int masked = n & 255 ? (n & ~255) + 256 : n, divided = n % 256 == 0 ? n : n + 256 - n % 256;
  for (int i = threadIdx.x; i < masked; i += 256) __syncthreads();
  for (int i = threadIdx.x; i < divided; i += 256) __syncthreads();
  const int wrong = n & 255 ? n : (n & ~255) + 256;
  for (int i = threadIdx.x; i < wrong; i += 256) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'wrong' is no multiple of 256, {{.*}} a different number of times
  v[threadIdx.x] += v[0];
}
void launchRounded(float *v, int n) { roundedByChoice<<<1, 256>>>(v, n); }

// A test of the remainder makes a multiple, however the rounding is written.
#define STRIDE(bound, step) for (int i = threadIdx.x; i < (bound); i += (step)) __syncthreads(); v[threadIdx.x] += v[0]
__global__ void roundedByIf(float *v, int n) {
  if (n % 256) n += 256 - n % 256;
  STRIDE(n, 256);
}
__global__ void roundedByMask(float *v, size_t n) {
  const size_t rest = n & 255;
  if (rest != 0) n = n - rest + 256;
  STRIDE(n, 256);
}
__global__ void roundedByLoop(float *v, unsigned n) {
  while (n % 256) ++n;
  STRIDE(n, 256);
}
__device__ int roundUp(int n) {
  if (n % 256 == 0) return n;
  return (n / 256 + 1) * 256;
}
__global__ void roundedByCall(float *v, int n) {
  n = roundUp(n);
  STRIDE(n, 256);
}
__global__ void roundedToBlock(float *v, int n) {
  if (n % blockDim.x > 0) n += blockDim.x - n % blockDim.x;
  STRIDE(n, blockDim.x);
}
__global__ void testedInKernel(float *v, int n) {
  if (n % 256) return;
  STRIDE(3 * n, 256);
}
__global__ void testedByHost(float *v, int n) { STRIDE(n, 256); }
__global__ void testedTooWeakly(float *v, int n) {
  if (n % 16) return;
  STRIDE(n, 256);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'n' is no multiple of 256, {{.*}} a different number of times
}
__global__ void testedInOneArm(float *v, int n) {
  if (n % 256 == 0) v[1] = 0;
  STRIDE(n, 256);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'n' is no multiple of 256, {{.*}} a different number of times
}
void launchMultiples(float *v, int n) {
  roundedByIf<<<1, 256>>>(v, n);
  roundedByMask<<<1, 256>>>(v, n);
  roundedByLoop<<<1, 256>>>(v, n);
  roundedByCall<<<1, 256>>>(v, n);
  testedInKernel<<<1, 256>>>(v, n);
  testedTooWeakly<<<1, 256>>>(v, n);
  testedInOneArm<<<1, 256>>>(v, n);
  if (n % 256 != 0) return;
  testedByHost<<<1, 256>>>(v, n);
}

// Each thread's end lies equally far from its start.
__global__ void ownEnds(float *v, const float *from, int n, int groups) {
  const int group = blockIdx.x / (gridDim.x / groups);
  from += threadIdx.y * 16 + threadIdx.x + __mul24(group, n) * 12;
  const float *last = from + 12 * n;
  do {
    __syncthreads();
    v[threadIdx.x] += *from;
    from += 12;
  } while (from != last);
  v[threadIdx.x] += v[0];
}

template <class Index, unsigned Width> __global__ void neverInstantiated(float *v, Index n) {
  const Index end = n - (n & (Width - 1));
  STRIDE(end, Width);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if {{.*}} no multiple of {{.*}} a different number of times
}

template <int Threads> __global__ void onlyForSomeArguments(float *v) {
  constexpr int Warps = Threads / 32;
  if (Warps > 8) {
    if (threadIdx.x < 16) __syncthreads();
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if the template's arguments lead here from line [[@LINE-2]], only some threads
  }
  if (threadIdx.x < Warps) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
  v[threadIdx.x] += v[0];
}
