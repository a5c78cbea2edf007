// Faults in the last round of a long loop, under a grid that is computed in floating point.
#include <cmath>
__global__ void oneTooFar(float *v) {
  float own[500];
  for (int k = 0; k <= 500; ++k) own[k] = v[k];  // expect: out-of-bounds
  for (int k = 0; k < 500; ++k) v[500 + k] = own[499 - k];  // expect-not: out-of-bounds
}
__global__ void strided(float *v, int n) {
  for (int i = threadIdx.x; i <= n; i += 2) v[i] = 1;  // expect: out-of-bounds
}
__global__ void unguarded(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; }  // expect: out-of-bounds
__global__ void guarded(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 1;  // expect-not: out-of-bounds
}
__global__ void clearsOneRow(const float *in, float *out, int rows, int count) {
  __shared__ float sums[2 * 64];
  sums[threadIdx.x] = 0;
  for (int r = 0; r < rows; ++r)
    if (r * 64 + threadIdx.x < count)
      for (int k = 0; k < 2; ++k) sums[k * 64 + threadIdx.x] += in[r];  // expect: uninitialized-shared
  out[threadIdx.x] = sums[64 + threadIdx.x];
}
void launch(float *w, int n, int rows) {
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  oneTooFar<<<1, 1>>>(w);
  strided<<<1, 2>>>(v, n);
  unguarded<<<ceil(n / 256.0), 256>>>(v);
  guarded<<<(int)ceilf(float(n) / 256), 256>>>(v, n);  // expect-not: launch-config
  guarded<<<ceil(n / 256), 256>>>(v, n);               // expect: launch-config
  clearsOneRow<<<1, 64>>>(w, w + 4096, rows, n);
}
