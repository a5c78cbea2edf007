// What the toolkit's libraries write through references, and what their groups must share.
// REQUIRES: nvcc
// RUN: status 1 warplint %s -- -arch=sm_90 | grep -E 'warning|remark' | FileCheck %s --implicit-check-not=library.cu:
// RUN: warplint variance %s -- -arch=sm_90 | grep 'never [u]niform' > %t
// RUN: test "$(grep -cE '^(unknown|per-thread)' %t)" = 3
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/std/tuple>
#include <thrust/execution_policy.h>
#include <thrust/transform_reduce.h>

struct AddIndex {
  __device__ int operator()(int x) const { return x + threadIdx.x; }
};

__global__ void hidden(int *v) {
  int a = 0, b = 0, c = 0;
  cuda::std::tie(a, b) = cuda::std::make_tuple(v[threadIdx.x], 1);
  if (a < b) v[0] = 1; // never uniform
  auto tied = cuda::std::tie(c);
  cuda::std::get<0>(tied) = threadIdx.x;
  if (c & 1) v[1] = 1; // never uniform
  int sum = thrust::transform_reduce(thrust::seq, v, v + 4, AddIndex(), 0, cuda::std::plus<int>());
  if (sum & 1) v[2] = 1; // never uniform
}

__global__ void warps(int *v) {
  __shared__ cub::WarpScan<int>::TempStorage scan;
  __shared__ cub::WarpReduce<int>::TempStorage reduce;
  int x = v[threadIdx.x], total;
  cub::WarpScan<int>(scan).InclusiveSum(x, x, total);
  if (total > 0) __syncwarp();
  if (cub::ShuffleIndex<32>(x, 0, ~0u)) __syncwarp();
  if (x > 0) x = cub::WarpReduce<int>(reduce).Sum(x);
  // CHECK: library.cu:[[@LINE-1]]:{{.*}} the mask names lanes that do not reach this call
  v[threadIdx.x] = x;
}

__global__ void tail(int *v, int n) {
  __shared__ cub::BlockReduce<int, 256>::TempStorage storage;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = cub::BlockReduce<int, 256>(storage).Sum(v[i]);
  // CHECK: library.cu:[[@LINE-1]]:{{.*}} only some threads of a block reach this barrier
}
