// RUN: check-file %s %t -arch=sm_86
#define ALPHA 0.3
typedef float real;

__global__ void literals(float *v, double *d, real *r, float scale) {
  int t = threadIdx.x;
  float x = v[t];
  v[0] = x * 0.3 + 1e-3;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: '0.3' makes this float arithmetic run in double; use float [warp-double-promotion]
  // NOTE: note: the fix is unsafe: the result is rounded to float sooner
  // SAFE: v[0] = x * 0.3 + 1e-3;
  // FIXED: v[0] = x * 0.3f + 1e-3f;
  v[1] = sin(2 * M_PI * x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: '2 * M_PI' makes{{.*}}[warp-double-promotion]
  // FIXED: v[1] = sin(float(2 * M_PI) * x);
  v[2] += ALPHA * x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: 'ALPHA' makes{{.*}}[warp-double-promotion]
  // FIXED: v[2] += float(ALPHA) * x;
  v[3] = pow(x, 2);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the integer '2' in 'pow'{{.*}}[warp-double-promotion]
  // FIXED: v[3] = pow(x, 2.f);
  if (x > 0.1) v[4] = 1;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: '0.1' makes this a comparison of doubles{{.*}}[warp-double-promotion]
  // FIXED: if (x > 0.1f)
  v[5] = x * 0.5;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: '0.5' is a double, though the compiler narrows{{.*}}[warp-double-promotion]
  // SAFE: v[5] = x * 0.5f;
  v[6] = scale * 0.3;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: '0.3' makes{{.*}}[warp-double-promotion]
  r[t] = r[t] * 0.3;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: '0.3' makes{{.*}}[warp-double-promotion]
  // FIXED: r[t] = r[t] * real(0.3);
  d[0] = x * 0.3;
  v[7] = d[t] * 0.3 * x;
  v[8] = double(x) * 0.3;
  v[9] = 1.0 / 3.0;
  v[10] = x * 1e300 * 1e-300;
}

template <class T> __device__ T halved(T a) {
  return a * 0.5;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: '0.5' is a double{{.*}}[warp-double-promotion]
  // FIXED: return a * 0.5;
}
__global__ void halves(float *v, int *n) { v[0] = halved(v[threadIdx.x]) + halved(n[0]); }

__global__ void keptInAuto(float *v, double *wide) {
  float x = v[threadIdx.x];
  auto half = x * 0.3 + x;
  // CHECK: input.cu:[[@LINE-1]]:19: warning: '0.3' makes this float arithmetic run in double
  v[threadIdx.x] = half + half;
  auto wanted = x * 0.7 + x;
  wide[threadIdx.x] = wanted;
  v[0] = wanted * x;
}

__global__ void seldom(float *v) {
  float x = v[threadIdx.x];
  if (x < 1e-20f) x = x * 0.3 + 1;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: '0.3' makes
  v[threadIdx.x] = x;
}

__global__ void speck(float *v, int n) {
  float x = v[threadIdx.x] * 0.3;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: '0.3' makes this float arithmetic run in double
  for (int i = 0; i < 1024; ++i) x = powf(x, v[i]);
  v[threadIdx.x] = x;
}
