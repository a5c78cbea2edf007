// RUN: check-file %s %t
#define SIGN(x) ((x) > 0 ? 1.f : ((x) < 0 ? -1.f : 0.f))

__global__ void signs(float *v, double *d, int *n) {
  float x = v[threadIdx.x], y = v[threadIdx.x + 1];
  v[0] = x > 0 ? 1 : (x < 0 ? -1 : 0);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made sign takes more instructions than 'copysignf' (saves 2 instructions) [warp-sign-idiom]
  // NOTE: note: the fix is unsafe: the result can differ for a NaN
  // FIXED: v[0] = x == 0 ? 0 : copysignf(1.f, x);
  v[1] = 2 * SIGN(x + y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made sign in 'SIGN'{{.*}}[warp-sign-idiom]
  // FIXED: v[1] = 2 * ((x + y) == 0 ? 0 : copysignf(1.f, x + y));
  float below = y < 0 ? -1.f : 0.f;
  v[2] = y > 0 ? 1.f : below;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made sign{{.*}}[warp-sign-idiom]
  // FIXED: v[2] = y == 0 ? 0 : copysignf(1.f, y);
  v[3] = 0 > x ? -2.f : 2.f;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made sign{{.*}}[warp-sign-idiom]
  // FIXED: v[3] = copysignf(2.f, x);
  v[4] = x < 0 ? 1.f : -1.f;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made sign{{.*}}[warp-sign-idiom]
  // FIXED: v[4] = copysignf(1.f, -x);
  v[5] = y >= 0 ? fabsf(x) : -fabsf(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made sign transfer{{.*}}[warp-sign-idiom]
  // FIXED: v[5] = copysignf(x, y);
  v[6] = x < 0 ? -x : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made absolute value{{.*}}[warp-sign-idiom]
  // SAFE: v[6] = x < 0 ? -x : x;
  // FIXED: v[6] = fabsf(x);
  v[7] = x < 0 ? x : -x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made absolute value{{.*}}[warp-sign-idiom]
  // FIXED: v[7] = -fabsf(x);
  if (y < 0) y = -y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made absolute value{{.*}}[warp-sign-idiom]
  // FIXED: y = fabsf(y);
  d[0] = d[threadIdx.x] < 0 ? -d[threadIdx.x] : d[threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made absolute value{{.*}}[warp-sign-idiom]
  // FIXED: d[0] = fabs(d[threadIdx.x]);
  n[0] = n[threadIdx.x] < 0 ? -n[threadIdx.x] : n[threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made absolute value{{.*}}[warp-sign-idiom]
  // SAFE: n[0] = abs(n[threadIdx.x]);
  n[1] = x > 0 ? 1 : (x < 0 ? -1 : 0);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made sign; no rewrite is known to be faster{{.*}}[warp-sign-idiom]
  n[2] = *(unsigned *)&x >> 31;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: reading the sign bit through a cast{{.*}} but slower as a value{{.*}}[warp-sign-idiom]
  // SAFE: n[2] = *(unsigned *)&x >> 31;
  // FIXED: n[2] = signbit(x);
  n[3] = 1 + (*reinterpret_cast<int *>(&x) >> 31);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: reading the sign bit{{.*}}[warp-sign-idiom]
  // FIXED: n[3] = 1 + (-signbit(x));
  if (reinterpret_cast<unsigned &>(y) & 0x80000000u) n[4] = 1;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: reading the sign bit{{.*}} as fast in a condition [warp-sign-idiom]
  // SAFE: if (signbit(y)) n[4] = 1;
  n[5] = *(int *)&x >= 0;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: reading the sign bit{{.*}}[warp-sign-idiom]
  // SAFE: n[5] = *(int *)&x >= 0;
  // FIXED: n[5] = !signbit(x);
  n[6] = *(unsigned *)&x >> 23;
  n[7] = __float_as_uint(x) >> 31;
  v[8] = x < 0 ? -2.f : 1.f;
  v[9] = x < 0 ? -y : y;
}

int onHost(float x) { return x > 0 ? 1 : (x < 0 ? -1 : 0); }

__global__ void timesMinusOne(float *v) {
  float x = v[threadIdx.x], y = v[threadIdx.x + 32];
  v[threadIdx.x] = x < 0 ? x * -1 : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made absolute value
  // FIXED: v[threadIdx.x] = fabsf(x);
  if (y < 0) y *= -1.f;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made absolute value
  // FIXED: y = fabsf(y);
  v[threadIdx.x + 32] = y < 1 ? y * -2 : y;
}

__global__ void polls(float *v) {
  while (*(volatile int *)&v[threadIdx.x] < 0) {}
}
