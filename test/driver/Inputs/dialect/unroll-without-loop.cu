// #pragma unroll in front of a statement that is not a loop.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void entry(float *out, int n) {
#pragma unroll
  if (n > 0) {
    out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
  }
}
