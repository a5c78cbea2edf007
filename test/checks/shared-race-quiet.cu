// No warning. What a launch that is not seen could make race is a remark.
// RUN: check-file %s %t -rdc=true
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;
__device__ void elsewhere(float *);

__global__ void equalValues(float *p, int n) {
  __shared__ int size, found;
  size = n;
  p[threadIdx.x] = size;
  if (p[threadIdx.x + 64] > 1) found = 1;
  __syncthreads();
  p[threadIdx.x] += found;
}
__global__ void keptApart(float *p) {
  __shared__ float s[256];
  s[threadIdx.x] = p[threadIdx.x];
  for (unsigned half = blockDim.x / 2; __syncthreads(), half; half /= 2)
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
  *p = s[0];
}
__global__ void doubleBuffered(float *p, int n) {
  __shared__ float s[2][64];
  for (int i = 0; i < n; ++i) {
    s[i & 1][threadIdx.x] = p[i * 64 + threadIdx.x];
    __syncthreads();
    p[i * 64 + threadIdx.x] = s[i & 1][63 - threadIdx.x];
  }
}
__global__ void ownSlice(const unsigned char *digit, int *p) {
  __shared__ int counts[64 * 9];
  for (int i = 0; i < 9; ++i) counts[threadIdx.x * 9 + i] = i;
  p[threadIdx.x] = ++counts[threadIdx.x * 9 + digit[threadIdx.x]];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if the data leads
}
__global__ void tiles(float *p) {
  __shared__ float s[64];
  auto eight = cg::tiled_partition<8>(cg::this_thread_block());
  s[threadIdx.x] = p[threadIdx.x];
  eight.sync();
  p[threadIdx.x] = s[threadIdx.x ^ 7];
}
__global__ void lastToArrive(float *p) {
  __shared__ float s[64];
  __shared__ unsigned arrived;
  if (threadIdx.x == 0) arrived = 0;
  __syncthreads();
  s[threadIdx.x] = p[threadIdx.x];
  __threadfence_block();
  if (atomicAdd(&arrived, 1) == 63) *p = s[0] + s[40];
}
__global__ void polling(float *p) {
  __shared__ float value;
  __shared__ volatile int ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x >= 32) {
    while (!ready) {}
    p[threadIdx.x] = value;
  } else if (threadIdx.x == 0) {
    value = *p;
    __threadfence_block();
    ready = 1;
  }
}
__global__ void unseen(float *p) {
  __shared__ float s[64];
  s[threadIdx.x] = p[threadIdx.x];
  elsewhere(p);
  p[threadIdx.x] = s[63 - threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'elsewhere' has no barrier
}
__global__ void butterfly(half *p) {
  __shared__ half most[32];
  half v = p[threadIdx.x];
  for (int d = 16; d; d /= 2) v = __hmax(v, __shfl_xor_sync(~0u, v, d));
  most[threadIdx.x / 32] = v;
}
// The file does not show how these are launched.
__global__ void oneWarp(float *p) {
  extern __shared__ float s[];
  s[threadIdx.x] = p[threadIdx.x];
  __syncwarp();
  p[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if a block has 256 threads
}
__global__ void withHalo(float *p, int pitch, int halo) {
  extern __shared__ float s[];
  float *row = s + threadIdx.y * pitch;
  row[halo + threadIdx.x] = p[threadIdx.y * 4096 + threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if a block has several rows
  if (threadIdx.x < halo) row[threadIdx.x] = 0;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if a block has several rows
}
__global__ void carvedBySize(float *p, int n) {
  extern __shared__ float s[];
  s[threadIdx.x] = p[threadIdx.x];
  s[n + threadIdx.x] = -p[threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'n' is 8
}
struct Offsets { int first, second; };
__global__ void carvedByOffsets(float *p, Offsets at) {
  extern __shared__ char raw[];
  float *a = (float *)(raw + at.first), *b = (float *)(raw + at.second);
  a[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  b[threadIdx.x] = a[threadIdx.x ^ 1];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'at.first' is 256 and 'at.second' is 256
}

// Only the first cell is read late, and thread 0 owns that one.
template <int Case> __global__ void fewResults(float *p, int k, int n) {
  __shared__ float s[4];
  for (int round = 0; round < n; ++round) {
    if (threadIdx.x % 32 == 0) s[threadIdx.x / 32] = p[round * 128 + threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) s[0] += s[1] + s[2] + s[3];
    __syncthreads();
    if (threadIdx.x < k) p[round] = s[threadIdx.x % 4];
  }
}
void launchForFew(float *p, int k, int n) {
  if (1 == k) fewResults<0><<<1, 128>>>(p, k, n);
  if (k < 2) fewResults<1><<<1, 128>>>(p, k, n);
  if (k > 1) return;
  fewResults<2><<<1, 128>>>(p, k, n);
}

void launch(float *p, int *q, unsigned char *c, int n) {
  equalValues<<<1, 64>>>(p, n), keptApart<<<1, 256>>>(p), doubleBuffered<<<1, 64>>>(p, n);
  ownSlice<<<1, 64>>>(c, q), tiles<<<1, 64>>>(p), lastToArrive<<<1, 64>>>(p);
  polling<<<1, 64>>>(p), unseen<<<1, 64>>>(p);
}

__global__ void __launch_bounds__(64) votesOfHalves(int *v) {
  __shared__ int slots[64];
  const int t = threadIdx.x, lane = t % 32;
  const unsigned peers = __ballot_sync(lane < 16 ? 0xffff : 0xffff0000, 1);
  slots[t / 16 * 16 + __popc(peers & ((1u << lane) - 1))] = t;
  __syncthreads();
  v[t] = slots[t];
}

__constant__ int WarpBits, WarpMask;
__global__ void __launch_bounds__(64) geometryInMemory(int *v) {
  __shared__ int best[32];
  const int lane = threadIdx.x & WarpMask, warp = threadIdx.x >> WarpBits;
  if (lane == 0) best[warp] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = best[0];
}

// A lane has its value before it can pass it on.
__global__ void readIntoShuffle(float *p) {
  __shared__ float s[256];
  s[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  s[threadIdx.x] = __shfl_xor_sync(~0u, s[threadIdx.x ^ 1], 2);
  __syncthreads();
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  s[threadIdx.x] = cg::reduce(warp, s[threadIdx.x ^ 1], cg::plus<float>());
}

// The launch is in another file, and only the template tells the block's size.
template <int Threads> __global__ void sizedByTemplate(int *v) {
  __shared__ int halves[1024];
  halves[Threads + threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  const int own = halves[Threads + (threadIdx.x + 64) % Threads];
  halves[threadIdx.x] = own;
  v[threadIdx.x] = halves[threadIdx.x];
}
template __global__ void sizedByTemplate<128>(int *);
