// cuda::barrier in __shared__ memory.
#include <cuda/barrier>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void entry(float *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  if (threadIdx.x == 0) init(&gate, blockDim.x);
  __syncthreads();
  gate.arrive_and_wait();
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
