// RUN: check-file %s %t
#define T const int t = blockIdx.x * blockDim.x + threadIdx.x

__global__ void sums(const float *a, float *out) {
  T;
  for (int k = 0; k < 512; ++k) out[t] += a[k * 4096 + t];
  // CHECK: input.cu:[[@LINE-1]]:33: warning: each round stores 'out[t]' and waits for its next load, since 'a' may overlap it{{.*}}[warp-global-accumulator]
  // SAFE: for (int k = 0; k < 512; ++k) out[t] += a[k * 4096 + t];
  // FIXED: float sum = out[t];
  // FIXED: for (int k = 0; k < 512; ++k) sum += a[k * 4096 + t];
  // FIXED: out[t] = sum;
}

__global__ void spelledOut(const double *a, double *out, int rounds) {
  T;
  for (int k = 0; k < rounds; ++k) out[t] = out[t] * a[k * 4096 + t];
  // CHECK: input.cu:[[@LINE-1]]:36: remark: if 'rounds' is 16 or more, each round stores 'out[t]'
}

__global__ void restricted(const float *__restrict__ a, float *__restrict__ out) {
  T;
  for (int k = 0; k < 512; ++k) out[t] += a[k * 4096 + t];
}

__global__ void few(const float *a, float *out) {
  T;
  for (int k = 0; k < 3; ++k) out[t] += a[k * 4096 + t];
}

__global__ void noInput(float *out) {
  T;
  for (int k = 0; k < 512; ++k) out[t] += k;
}

__global__ void moving(const float *a, float *out) {
  T;
  for (int k = 0; k < 512; ++k) out[k * 4096 + t] += a[k * 4096 + t];
}
