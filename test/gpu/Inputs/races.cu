// Each kernel lacks a barrier. None of them can hang.
#include <mma.h>
namespace wmma = nvcuda::wmma;

__global__ void refill(float *p, int n) {
  __shared__ float tile[128];
  float sum = 0;
  for (int first = 0; first < n; first += 128) {
    tile[threadIdx.x] = p[first + threadIdx.x];
    __syncthreads();
    for (int i = 0; i < 128; ++i) sum += tile[i];
  }
  p[n + threadIdx.x] = sum;
}

__device__ float total(float v) {
  __shared__ float parts[4];
  for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = v;
  __syncthreads();
  return parts[0] + parts[1] + parts[2] + parts[3];
}
__global__ void reuse(float *p) { p[threadIdx.x] = total(p[threadIdx.x] - total(p[threadIdx.x])); }

__global__ void lockstep(float *p) {
  __shared__ volatile float s[128];
  const int t = threadIdx.x;
  s[t] = p[t];
  __syncthreads();
  if (t < 32) {
    s[t] += s[t + 32];
    s[t] += s[t + 16];
    s[t] += s[t + 8];
    s[t] += s[t + 4];
  }
  if (t == 0) *p = s[0];
}

__global__ void fragment(float *p) {
  __shared__ __align__(32) float done[4][256];
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::load_matrix_sync(sum, p, 16, wmma::mem_row_major);
  wmma::store_matrix_sync(done[threadIdx.x / 32], sum, 16, wmma::mem_row_major);
  p[256 + threadIdx.x] = done[threadIdx.x / 32][threadIdx.x % 32];
}

int main() {
  float *p;
  cudaMallocManaged(&p, 2048 * sizeof(float));
  for (int i = 0; i < 2048; ++i) p[i] = i % 97;
  refill<<<1, 128>>>(p, 1024);
  reuse<<<1, 128>>>(p);
  lockstep<<<1, 128>>>(p);
  fragment<<<1, 128>>>(p);
  return cudaDeviceSynchronize();
}
