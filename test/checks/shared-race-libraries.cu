// REQUIRES: nvcc
// RUN: %enter && sed -E 's,// (CHECK|RUN):.*,,' %s > input.cu
// RUN: status 1 warplint --checks='-*,warp-shared-race,warp-sync-mask,warp-divergent-barrier' input.cu -- -arch=sm_90 > output
// RUN: grep -E ': (warning|remark|error):' output | FileCheck %s --implicit-check-not input.cu:
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
#include <mma.h>
namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void storage(float *p) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage scratch;
  float v = Reduce(scratch).Sum(p[threadIdx.x]);
  __syncthreads();
  v += Reduce(scratch).Sum(p[threadIdx.x + 128]);
  p[threadIdx.x] = Reduce(scratch).Sum(v);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: 'scratch' is used again here
}
__global__ void warpOnly(float *p) {
  using Load = cub::BlockLoad<float, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  __shared__ Load::TempStorage scratch;
  float items[4] = {};
  if (threadIdx.x < 64) Load(scratch).Load(p, items);
  p[threadIdx.x] = items[0];
}
__global__ void inUnion(float *p) {
  using Load = cub::BlockLoad<float, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ union { Load::TempStorage load; Reduce::TempStorage reduce; } scratch;
  float items[4];
  Load(scratch.load).Load(p, items);
  p[threadIdx.x] = Reduce(scratch.reduce).Sum(items);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: 'scratch' is used again here
}
__global__ void notYetSetUp(float *p) {
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  barrier.arrive_and_wait();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} updates barrier here while thread 0 may still write it
}
__global__ void fragments(const half *x, float *p) {
  __shared__ float done[4][256];
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, *p);
  if (threadIdx.x / 32 == 1) wmma::load_matrix_sync(a, x, 16);
  if (threadIdx.x % 2) wmma::load_matrix_sync(a, x, 16);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this needs all 32 threads of a warp together, but only some reach it
  wmma::store_matrix_sync(done[threadIdx.x / 32], sum, 16, wmma::mem_row_major);
  p[threadIdx.x] = done[threadIdx.x / 32][threadIdx.x % 32];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads done
}
__global__ void splitBarrier(float *p) {
  __shared__ float early[128], late[128];
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  early[threadIdx.x] = p[threadIdx.x];
  auto token = barrier.arrive();
  late[threadIdx.x] = p[threadIdx.x];
  barrier.wait(std::move(token));
  p[threadIdx.x] = early[127 - threadIdx.x];
  p[threadIdx.x] += late[127 - threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads late
  barrier.arrive_and_wait();
  cuda::memcpy_async(cg::this_thread_block(), early, p, sizeof early, barrier);
  barrier.arrive_and_wait();
  p[threadIdx.x] = early[127 - threadIdx.x];
}
__global__ void threadPipeline(float *p) {
  __shared__ float s[128];
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(s + threadIdx.x, p + threadIdx.x, sizeof(float), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  p[threadIdx.x] = s[threadIdx.x];
  p[threadIdx.x] += s[127 - threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads s{{.*}} may still write it
  pipe.consumer_release();
}
__global__ void blockPipeline(float *p, int n) {
  __shared__ float s[128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  for (int i = 0; i < n; ++i) {
    pipe.producer_acquire();
    cuda::memcpy_async(block, s, p + 128 * i, sizeof s, pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    p[128 * i + threadIdx.x] = s[127 - threadIdx.x];
    pipe.consumer_release();
  }
}
__global__ void groupCopy(float *p) {
  __shared__ float s[128], t[128];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, s, p, sizeof s);
  cg::wait(block);
  __pipeline_memcpy_async(t + threadIdx.x, p + threadIdx.x, 4);
  __pipeline_commit();
  p[threadIdx.x] = s[127 - threadIdx.x];
  p[threadIdx.x] += t[threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread 0 reads t[0] here, but thread 0 has not waited
  __pipeline_wait_prior(0);
}
__global__ void wideTile(float *p) {
  __shared__ float s[128];
  auto pair = cg::tiled_partition<64>(cg::this_thread_block());
  s[threadIdx.x] = p[threadIdx.x];
  pair.sync();
  p[threadIdx.x] = s[threadIdx.x ^ 32];
  if (threadIdx.x < 64) pair.sync();
  if (threadIdx.x < 96) pair.sync();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this barrier waits for 64 threads, but only 32 can reach it
}
__global__ void __cluster_dims__(2, 1, 1) byIndex(int *p) {
  if (blockIdx.x / 2 == 3) cg::this_cluster().sync();
  if (blockIdx.x % 2) cg::this_cluster().sync();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads of a cluster reach this barrier
  *p = 1;
}

void launch(float *p, half *x, int n) {
  storage<<<1, 128>>>(p), warpOnly<<<1, 128>>>(p), fragments<<<1, 128>>>(x, p);
  splitBarrier<<<1, 128>>>(p), threadPipeline<<<1, 128>>>(p), blockPipeline<<<1, 128>>>(p, n);
  groupCopy<<<1, 128>>>(p), wideTile<<<1, 128>>>(p), inUnion<<<1, 128>>>(p);
}
