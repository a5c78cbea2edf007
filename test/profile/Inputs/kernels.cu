// The CSV files here are its exports from a GPU, less columns and rows that nothing reads.
#include "steps.cuh"

__constant__ float Levels[256];

// The host makes the rows 1 wide, which the code does not show.
__global__ void narrow(const float *in, float *out, int width) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += in[row * width + k];
  out[row] = sum;
}

__global__ void swapped(const float *in, float *out, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * n + column] = 2 * in[row * n + column];
}

__global__ void gram(const float *in, float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += tile[threadIdx.y][k] * tile[threadIdx.x][k];
  out[blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x] = sum;
}

// The data is sorted here, so no warp splits.
__global__ void sorted(float *v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = v[i];
  for (int k = 0; k < 8; ++k)
    if (v[i] > 0.5f)
      x = powf(x, 1.4f);
    else
      x = logf(x + 2) * expf(x);
  v[i] = x;
}

__global__ void mixed(float *v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = settle(v[i]);
}

__global__ void look(const unsigned char *codes, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = Levels[codes[i]];
}

__global__ void never(float *v) {
  float x = v[threadIdx.x];
  v[threadIdx.x] = x < 0 ? -x : x;
}

__global__ void fill(float *v, unsigned char *codes, bool random) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, hash = i * 2654435761u >> 13;
  v[i] = random ? hash % 1000 / 1000.f : blockIdx.x % 2;
  codes[i] = hash;
}

int main(int count, char **) {
  const int n = 1024, size = n * n;
  float *in, *out;
  unsigned char *codes;
  cudaMalloc(&in, size * sizeof(float));
  cudaMalloc(&out, size * sizeof(float));
  cudaMalloc(&codes, size);
  fill<<<size / 256, 256>>>(in, codes, false);
  narrow<<<size / 256, 256>>>(in, out, count);
  swapped<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in, out, n);
  gram<<<size / 1024, dim3(32, 32)>>>(in, out);
  sorted<<<size / 256, 256>>>(in);
  fill<<<size / 256, 256>>>(in, codes, true);
  mixed<<<size / 256, 256>>>(in);
  look<<<size / 256, 256>>>(codes, out);
  if (count > 9) never<<<1, 256>>>(in);
  return cudaDeviceSynchronize();
}
