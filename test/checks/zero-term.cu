// RUN: check-file %s %t
template <class T, int N> __device__ T horner(T x, const T (&c)[N]) {
  T value = c[N - 1];
  for (int k = N - 2; k >= 0; --k) value = c[k] + x * value;
  return value;
}

template <int Weight> __device__ float blend(float a, float b) {
  return a + Weight * b;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: 'Weight' is zero, but IEEE rules{{.*}}[warp-zero-term]
  // FIXED: return (Weight == 0 ? a : a + Weight * b);
}

__global__ void terms(float *v, int *n) {
  int t = threadIdx.x;
  constexpr float Odd[]{0.f, 1.f, 0.f, -0.17f}, Full[]{1.f, 1.f, 0.5f};
  float x = v[t], y = v[t + 1];
  v[0] = x - 0.f * y * y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: '0.f' is zero{{.*}}[warp-zero-term]
  // NOTE: note: the fix is unsafe: {{.*}}NaN{{.*}}zero{{.*}}infinity
  // NOTE: note: write '// warplint: fold-zero' above this function
  // SAFE: v[0] = x - 0.f * y * y;
  // FIXED: v[0] = x;
  v[1] = horner(x, Odd);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this call passes the zeros of 'Odd'{{.*}}[warp-zero-term]
  // NOTE: note: they are multiplied or added here
  v[2] = horner(x, Full) + blend<0>(x, y);
  v[3] = x - 0.f + (float(t) + 0);
  v[4] = (x + 0.f) * y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: '0.f' is zero{{.*}}[warp-zero-term]
  // FIXED: v[4] = (x) * y;
  for (float c : Odd) y = y * x + c;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: 'Odd' holds a zero{{.*}}[warp-zero-term]
  n[t] = n[t] + 0 * n[t + 1];
}

__device__ float peek(const int &k) { return k; }
__device__ void skip(int &k) { ++k; }
__device__ float counters(float x) {
  constexpr float Terms[]{1.f, 0.f, 2.f};
  float sum = x;
  for (int k = 0; k < 3; ++k) { sum += Terms[k] * x; x += peek(k); }
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} 'Terms[k]' is zero in 1 of 3 rounds{{.*}}[warp-zero-term]
  for (int k = 0; k < 3; ++k) { sum += Terms[k] * x; skip(k); }
  return sum;
}

// warplint: fold-zero
__device__ float series(float x) {
  constexpr float Terms[]{1.f, 0.f, -0.5f, 0.f, 0.f};
  float sum = 0.f;
#pragma unroll
  for (int k = 4; k >= 0; --k) sum = sum * x + Terms[k];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: 'Terms[k]' is zero in 3 of 5 rounds{{.*}}[warp-zero-term]
  // SAFE: float sum = 0.f;
  // SAFE: {{^}}  sum = Terms[2];
  // SAFE: {{^}}  sum = sum * x;
  // SAFE: {{^}}  sum = sum * x + Terms[0];
  return sum;
}
