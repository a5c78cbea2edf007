// RUN: check-file %s %t
// A fix leaves code that its author would have written.
typedef float real;

__global__ void halves(int *n, float *v, int size) {
  int t = threadIdx.x, a = n[t], b = n[t + 1], c = n[t + 2], best = n[0];
  if (a < 0) a = 0;
  else if (a > 255) a = 255;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made minimum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: this is one half of a clamp
  // FIXED: else if (a > 255) a = 255;
  if (b < 0) b = 0;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // FIXED: if (b < 0) b = 0;
  if (best >= size) best = size - 1;
  if (b >= size) b = size - 1;
  if (c < 0) c = 0;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: c = max(c, 0);
  if (c > size) c = size;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made minimum
  // SAFE: c = min(c, size);
  n[1] = t >= size ? size - 1 : (t < 2 ? 2 : t);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // FIXED: n[1] = t >= size ? size - 1 : (t < 2 ? 2 : t);
  float x = v[t];
  x = x > 1.f ? x : 1.f;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} this is one half of a clamp, and the other's fix is unsafe
  // SAFE: x = x > 1.f ? x : 1.f;
  // FIXED: x = fmaxf(x, 1.f);
  x = x > 2.f ? 2.f : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made minimum
  // FIXED: x = fminf(x, 2.f);
  n[2] = best;
  if (a > best) best = a;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: best = max(a, best);
  n[0] = best + b + c + x;
}

__global__ void casts(float *v, int *n, unsigned u) {
  float x = v[threadIdx.x];
  n[0] = (int)x > u ? (int)x : u;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: '(int)x' would need a second cast
  // FIXED: n[0] = (int)x > u ? (int)x : u;
  v[0] = x * (double)3;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-double-promotion]
  // FIXED: v[0] = x * (double)3;
}

template <class T> __device__ T generic(const T *p) {
  auto scaled = [&](auto i) { T half = p[i] * 0.5; return half; };
  // CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-double-promotion]
  // SAFE: { T half = p[i] * T(0.5); return half; };
  return scaled(threadIdx.x);
}

__global__ void lambdas(real *v, int *n) {
  real x = v[threadIdx.x];
  v[0] = x > 1 ? x : 1;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: v[0] = fmax(x, real(1));
  [&] { v[1] = x > 1 ? x : 1; }();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: v[1] = fmax(x, real(1));
  auto larger = [](int a, int b) { return a > b ? a : b; };
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: larger = [](int a, int b) { return max(a, b); };
  auto early = [](int a, int b) { return a > b ? a : b; };
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // FIXED: early = [](int a, int b) { return a > b ? a : b; };
  constexpr int Size = early(2, 3);
  n[0] = larger(n[threadIdx.x], Size) + early(n[threadIdx.x], 1) + generic((float *)n);
}
