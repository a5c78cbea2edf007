// RUN: warplint --verbose --checks=-*,warp-uncoalesced-access,warp-contended-atomic %s -- | grep -E "warning:" > %t; FileCheck %s < %t
// The advice is the best that applies, and never what the code does already.
constexpr int N = 4096;

__global__ void tiled(const float *in, float *out) {
  __shared__ float t[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  t[threadIdx.y][threadIdx.x] = in[y * N + x];
  __syncthreads();
  // CHECK: cu:[[@LINE+1]]:{{.*}} swap the threads' indices here and in the tile
  out[x * N + y] = t[threadIdx.y][threadIdx.x];
}

__global__ void warpRow(const float *a, float *out) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float s = 0;
  // CHECK: cu:[[@LINE+1]]:{{.*}} let the threads take turns
  for (int k = 0; k < N / 32; k++) s += a[row * N + lane * (N / 32) + k];
  for (int d = 16; d; d /= 2) s += __shfl_down_sync(~0u, s, d);
  if (!lane) out[row] = s;
}

__global__ void digitsInBlock(int n, const float *A, const float *B, float *C) {
  const int x = blockIdx.x * 32 + threadIdx.x % 32, y = blockIdx.y * 32 + threadIdx.x / 32;
  float t = 0;
  // CHECK: cu:[[@LINE+1]]:{{.*}} remainder picks the row and its quotient the column; swap
  for (int i = 0; i < n; ++i) t += A[x * n + i] * B[i * n + y];
  C[x * n + y] = t;
}

__global__ void transposedResult(const float *A, float *C) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  float t = 0;
  // CHECK: cu:[[@LINE+1]]:{{.*}} x picks the row and another axis the column; swap
  for (int k = 0; k < N; ++k) t += A[i * N + k] * A[k * N + j];
  C[j * N + i] = t;
}

__global__ void digitsInGrid(const float *A, const float *B, float *C) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x, r = id % N, c = id / N;
  float t = 0;
  // CHECK: cu:[[@LINE+1]]:{{.*}} remainder picks the row and its quotient the column; swap
  for (int k = 0; k < N; ++k) t += A[r * N + k] * B[k * N + c];
  C[r * N + c] = t;
}

__global__ void reduced(const float *a, float *out) {
  const float s = __shfl_sync(~0u, a[blockIdx.x * blockDim.x + threadIdx.x], 0);
  // CHECK: cu:[[@LINE+1]]:{{.*}} they pass the same value, so let one lane do it for all
  atomicAdd(out, s / 32);
}

void go(float *a, float *b, float *c, int n) {
  tiled<<<dim3(128, 128), dim3(32, 32)>>>(a, b);
  warpRow<<<512, 256>>>(a, b);
  digitsInBlock<<<dim3(n / 32, n / 32), 1024>>>(n, a, b, c);
  transposedResult<<<dim3(128, 512), dim3(32, 8)>>>(a, b);
  digitsInGrid<<<N * N / 256, 256>>>(a, b, c);
  reduced<<<9999, 256>>>(a, b);
}
