__global__ void transpose(const float *in, float *out, int n) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32, y = blockIdx.y * 32;
  tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * n + x + threadIdx.x];
  __syncthreads();
  out[(x + threadIdx.y) * n + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
__global__ void rows(const int *start, float *v) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = start[row]; i < start[row + 1]; ++i)
    v[row] += expf(v[i]);
}
__constant__ float Levels[256];
__global__ void decode(float *v, const int *c) { v[threadIdx.x] = Levels[c[threadIdx.x]] + Levels[c[threadIdx.x + 64]]; }
