// Barriers and masks behind destructors, plain groups, narrow tiles and butterflies.
// RUN: check-file %s %t
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

struct Meet { __device__ ~Meet() { __syncthreads(); } };
__global__ void leavesScope(float *v) {
  Meet all;
  if (v[threadIdx.x] > 0) v[threadIdx.x] = 1;
}
__global__ void inArm(float *v) {
  if (v[threadIdx.x] > 0) { Meet some; v[threadIdx.x] = 1; }
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads of a block reach the barrier in this call
  v[threadIdx.x] += v[0];
}

__device__ void meet(cg::thread_group g) { g.sync(); }
__global__ void plainGroup(float *v) {
  if (threadIdx.x < 32) meet(cg::this_thread_block());
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads of a block reach the barrier in this call
  if (threadIdx.x < 32) meet(cg::tiled_partition<32>(cg::this_thread_block()));
  v[threadIdx.x] += v[0];
}

__global__ void narrowTile(float *v, int n) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  float x = v[threadIdx.x];
  if (v[threadIdx.x / 8] > 0) x += tile.shfl_down(x, 1);
  if ((blockIdx.x * 256 + threadIdx.x) / 8 < n) x += tile.shfl_down(x, 1);
  if (tile.any(x > 0)) x += tile.shfl_down(x, 1);
  if (v[threadIdx.x / 4] > 0) x += tile.shfl_down(x, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach this call
  v[threadIdx.x] = x;
}

#define STEP(d) x += __shfl_xor_sync(~0u, x, d)
__global__ void butterfly(float *v) {
  float x = v[threadIdx.x];
  STEP(16); STEP(8); STEP(4); STEP(2);
  if (x > 0) __syncwarp();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach this call
  STEP(1);
  if (x > 1) __syncwarp();
  v[threadIdx.x] = x;
}
