// RUN: check-file %s %t -arch=sm_90a
#include <cooperative_groups.h>
__device__ void loadMatrix(unsigned &to, unsigned from) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(to) : "r"(from));
}
__device__ void fence() {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("wgmma.fence.sync.aligned;\n" ::: "memory");
#endif
}
__device__ void wait(int id, int count) { asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(count)); }
__device__ bool elected() {
  unsigned flag = 0;
  asm volatile("{\n.reg .pred %%p;\n elect.sync _|%%p, 0xffffffff;\n@%%p mov.s32 %0, 1;\n}" : "+r"(flag));
  return flag;
}

__global__ void aligned(unsigned *p) {
  unsigned v = p[threadIdx.x];
  if (threadIdx.x / 32 == 2) loadMatrix(v, v);
  if (threadIdx.x % 32 < 8) loadMatrix(v, v);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this needs all 32 threads of a warp together, but only some reach it{{.*}}[warp-sync-mask]
  if (threadIdx.x / 128 == 1) fence();
  if (threadIdx.x < 64) fence();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this needs all 128 threads of a warp group together
  p[threadIdx.x] = v;
}
__global__ void masked(float *p) {
  float v = p[threadIdx.x];
  if (threadIdx.x % 32 < 16) asm volatile("shfl.sync.bfly.b32 %0, %0, 1, 31, 0xffff;" : "+f"(v));
  if (threadIdx.x % 32 < 16) asm volatile("shfl.sync.bfly.b32 %0, %0, 1, 31, %1;" : "+f"(v) : "r"(~0u));
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach this call
  p[threadIdx.x] = v;
}
__global__ void counted(float *p) {
  if (threadIdx.x < 128) wait(1, 128);
  if (threadIdx.x < 64) wait(2, 128);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the barrier in this call waits for 128 threads, but only 64 can reach it{{.*}}[warp-divergent-barrier]
  if (p[threadIdx.x] > 0) wait(3, 256);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads of a warp reach the barrier in this call
  if (p[threadIdx.x / 32] > 0) __barrier_sync_count(4, 256);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads of a block reach this barrier
  p[threadIdx.x] = 0;
}
__global__ void specialised(float *p, int n) {
  if (threadIdx.x < 128) {
    for (int i = 0; i < n; ++i) { asm volatile("bar.arrive 1, 256;"); wait(2, 128); }
  } else {
    for (int i = 0; i < n; ++i) wait(1, 256);
  }
  if (p[threadIdx.x] > 0) { p[0] = 1; asm volatile("barrier.sync 0;"); } else { p[1] = 1; __barrier_sync(0); }
  p[threadIdx.x] = 0;
}
__global__ void repeated(const int *sizes, unsigned *p, int n) {
  // Each warp works out the same count.
  const int rounds = __shfl_sync(~0u, sizes[threadIdx.x % 32], 31);
  for (int i = 0; i < rounds; ++i) __syncthreads();
  const int own = __shfl_sync(~0u, sizes[threadIdx.x], 31);
  for (int i = 0; i < own; ++i) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the threads of a block reach this barrier a different number of times
  for (int i = threadIdx.x; i < n; i += 256) loadMatrix(p[i], i);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'n' is no multiple of 256, this needs all 32 threads of a warp together
}
__global__ void leader(float *p) {
  if (elected()) {
    p[threadIdx.x] = 1;
    __syncthreads();
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads of a block reach this barrier
  }
  p[threadIdx.x + 256] = 0;
}
__global__ void clustered(int *p) {
  unsigned rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  if (blockIdx.y == 0) cooperative_groups::this_cluster().sync();
  if (rank == 0) asm volatile("barrier.cluster.arrive.aligned;\nbarrier.cluster.wait.aligned;");
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads of a cluster reach this barrier
  *p = 1;
}

void launch(unsigned *u, float *p, int n) {
  aligned<<<1, 256>>>(u), masked<<<1, 256>>>(p), counted<<<1, 256>>>(p);
  specialised<<<1, 256>>>(p, n), leader<<<1, 256>>>(p), repeated<<<1, 256>>>(&n, u, n);
}
