// REQUIRES: nvcc
// RUN: status 1 warplint %s -- | FileCheck %s --implicit-check-not='{{warning|remark}}: '
// RUN: status 1 warplint %s -- > %t && status 1 warplint --no-shortcuts %s -- | diff %t -
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

__global__ void sums(int *v, int n) {
  using Reduce = cub::BlockReduce<int, 128>;
  using Scan = cub::BlockScan<int, 128>;
  __shared__ Reduce::TempStorage forSum;
  __shared__ Scan::TempStorage forScan;
  int x = v[threadIdx.x], total;
  if (threadIdx.x < n)
    x = Reduce(forSum).Sum(x);
  // CHECK: :[[@LINE-1]]:9: warning: only some threads of a block reach this barrier
  Scan(forScan).ExclusiveSum(x, x, total);
  if (total > n)
    __syncthreads();
  v[threadIdx.x] = x;
}
