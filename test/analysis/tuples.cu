// Each element of a tuple keeps its own variance.
// REQUIRES: nvcc
// RUN: status 1 warplint %s -- -arch=sm_90 | grep -E 'warning|remark' | FileCheck %s --implicit-check-not=tuples.cu:
#include <cuda/std/optional>
#include <cuda/std/tuple>
namespace lib = cuda::std;

__global__ void elements(int *v, int n) {
  auto [own, common] = lib::make_tuple(int(threadIdx.x), n);
  if (common < 5) __syncthreads();
  if (own < 5) __syncthreads();
  // CHECK: tuples.cu:[[@LINE-1]]:{{.*}} warning: only some threads
  lib::tuple<int, int> both(n, threadIdx.x);
  if (lib::get<0>(both) < 5) __syncthreads();
  lib::get<0>(both) = lib::get<1>(both);
  if (lib::get<0>(both) < 5) __syncthreads();
  // CHECK: tuples.cu:[[@LINE-1]]:{{.*}} warning: only some threads
  lib::optional<int> maybe = own;
  if (*maybe < 5) __syncthreads();
  // CHECK: tuples.cu:[[@LINE-1]]:{{.*}} warning: only some threads
  v[threadIdx.x] += v[0];
}
