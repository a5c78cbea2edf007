// A kernel reaches the operator that it hands to CUB. Beside the reduction, that gains nothing.
// REQUIRES: nvcc
// RUN: status 0 warplint %s --format=json -- | tr -d ' \n' | grep -F '"kernels":["largest"]'
#include <cub/block/block_reduce.cuh>

struct Larger {
  __device__ float operator()(float a, float b) const { return a > b ? a : b; }
};

__global__ void largest(float *v) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  const float most = Reduce(storage).Reduce(v[threadIdx.x], Larger());
  if (threadIdx.x == 0) v[0] = most;
}
