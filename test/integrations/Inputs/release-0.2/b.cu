#define MAX(a, b) ((a) > (b) ? (a) : (b))

__global__ void shade(float *pixels, const float *floor, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float light = MAX(pixels[i], floor[i]);
  pixels[i] = light * 0.8 + 0.1;
}
__global__ void reverse(float *v) {
  __shared__ float s[256];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[255 - threadIdx.x];
}
__global__ void sums(const float *m, float *v, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += m[row * n + k];
  if (row < n) __syncthreads();
  v[row] = sum;
}
