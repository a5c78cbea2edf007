#include "limit.h"
__global__ void first(float *v) {
  float x = limit(v[threadIdx.x]), y = v[0];
  v[1] = x > y ? x : y;
  if (threadIdx.x % 2) __syncthreads();
  v[2] = x < 0 ? -x : x; // NOLINT(warp-sign-idiom)
}
