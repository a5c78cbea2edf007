// Bare return in a non-void __device__ function (nvcc only warns).
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__device__ int lift(float *out, int n) {
  if (n == 0) return;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
  return n;
}
__global__ void entry(float *out, int n) { lift(out, n); }
