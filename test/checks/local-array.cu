// RUN: check-file %s %t
#define T int t = blockIdx.x * blockDim.x + threadIdx.x

__global__ void table(const int *code, double *out) {
  T;
  double levels[4] = {1, 2.5, 4, 8};
  // SAFE: static const double levels[4]
  out[t] = levels[code[t]];
  // CHECK: input.cu:[[@LINE-1]]:12: warning: this index differs from lane to lane, so each thread keeps the 32 bytes of 'levels' in local memory; make it 'static const'
}

__global__ void captured(const int *code, double *out) {
  T;
  const double levels[4] = {1, 2.5, 4, 8};
  out[t] = levels[code[t]] + [levels] { return levels[0]; }();
  // CHECK: input.cu:[[@LINE-1]]:12: warning:
  // NOTE: note: no fix is offered: line [[@LINE-2]] captures 'levels'
}

// nvcc picks among a few words with selections.
__global__ void few(const int *code, float *out) {
  T;
  float v[4] = {out[0], out[1], out[2], out[3]};
  out[t] = v[code[t]];
}

__global__ void words(const int *code, float *out) {
  T;
  float some[12] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8}, more[24] = {2, 7, 1, 8, 2, 8};
  out[t] = some[code[t]] + more[code[t]];
  // CHECK: input.cu:[[@LINE-1]]:28: warning: {{.*}}96 bytes of 'more'
}

__device__ void fill(float *to, const float *from, int n, int pitch) {
  for (int k = 0; k < n; ++k) to[k] = from[k * pitch];
}

__global__ void rolled(float *v, int n) {
  T;
  float held[16];
  for (int k = 0; k < n; ++k) held[k] = v[k * 4096 + t];
  // CHECK: input.cu:[[@LINE-1]]:31: warning: this index counts a loop that nvcc does not unroll{{.*}}unroll the loop to the array's length
  v[t] = held[0] + held[15];
}

__global__ void unrolled(float *v, int n) {
  T;
  float held[16], tile[8][8];
  fill(held, v + t, 16, 4096);
  for (int k = 0; k < 16 && k < n; ++k) held[k] = v[k * 4096 + t];
  for (int k = 0; k < min(n, 4); ++k) held[k] += 1;
  for (int gap = 8; gap; gap /= 2) held[gap] += held[gap ^ 1];
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j <= i; ++j) tile[i][j] = held[(i + j) % 16];
  v[t] = tile[7][3];
}

__global__ void keptRolled(float *v) {
  T;
  float held[16];
#pragma unroll 1
  for (int k = 0; k < 16; ++k) held[k] = v[k * 4096 + t];
  // CHECK: input.cu:[[@LINE-1]]:32: warning: this index counts a loop
  v[t] = held[0] + held[15];
}

__global__ void bins(const int *code, float *out) {
  T;
  float count[8] = {};
  for (int k = 0; k < 16; ++k) *(count + code[k * 4096 + t]) += 1;
  // CHECK: input.cu:[[@LINE-1]]:34: warning: this index differs from lane to lane{{.*}}pick by a test
  out[t] = count[0] + count[7];
}

__global__ void stack(const int *code, int *out) {
  T;
  int pending[64] = {};
  pending[code[t]] = 1;
  // CHECK: input.cu:[[@LINE-1]]:3: remark: {{.*}}256 bytes of 'pending'
  out[t] = pending[3];
}

// Each lane's write goes to a sector of its own, however small the array is.
__global__ void smallCounters(const char *codes, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  char counts[16] = {};
  for (int k = 0; k < 25; ++k) ++counts[codes[k * n + i]];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}16 bytes of 'counts'{{.*}}pick by a test
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += counts[k] * k;
  out[i] = sum;
}
