// RUN: check-file %s %t
#include <cuda_fp16.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SMALLER(p, q) (!((p) > (q)) ? (p) : (q))
#define RELU(x) ((x) > 0 ? (x) : 0)
#define CLAMP(x, lo, hi) SMALLER(MAX(x, lo), hi)
#define TWICE_MAX(a, b) (2 * MAX(a, b))
typedef float real;

__global__ void floats(float *v, float low, float high) {
  float x = v[threadIdx.x], y = v[threadIdx.x + 1];
  v[0] = MAX(x, y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum in 'MAX' takes more instructions than 'fmaxf' (saves 1 instruction) [warp-minmax]
  // NOTE: note: the fix is unsafe: the result can differ for a NaN; the sign can differ where a value is zero
  // SAFE: v[0] = MAX(x, y);
  // FIXED: v[0] = fmaxf(x, y);
  v[1] = MAX(x, 1.f);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum in 'MAX'; 'fmaxf' is plainer, at no gain in speed [warp-minmax]
  // SAFE: v[1] = fmaxf(x, 1.f);
  v[2] = MAX(1.f, x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // SAFE: v[2] = MAX(1.f, x);
  // FIXED: v[2] = fmaxf(1.f, x);
  v[3] = SMALLER(x, y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made minimum{{.*}}[warp-minmax]
  // FIXED: v[3] = fminf(x, y);
  v[4] = RELU(x + y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum in 'RELU'{{.*}}[warp-minmax]
  // SAFE: v[4] = fmaxf(x + y, 0);
  v[5] = CLAMP(x, low, high);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made clamp in 'CLAMP'{{.*}}[warp-minmax]
  // FIXED: v[5] = fminf(fmaxf(x, low), high);
  v[6] = y <= x /* ties */ ? y : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made minimum{{.*}}[warp-minmax]
  // FIXED: v[6] = fminf(y, x /* ties */ );
  if (y > x) x = y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum{{.*}}[warp-minmax]
  // FIXED: x = fmaxf(y, x);
  if (x > v[7]) v[7] = x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // NOTE: note: the fix is unsafe: {{.*}}the store is no longer skipped
  v[8] = TWICE_MAX(x, y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum in 'TWICE_MAX'{{.*}}[warp-minmax]
  // FIXED: v[8] = TWICE_MAX(x, y);
  v[9] = MAX(low, high);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum in 'MAX'; 'fmaxf' is plainer (its operands are uniform{{.*}}[warp-minmax]
  v[10] = MAX(sinf(MAX(x, y)), y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum{{.*}}[warp-minmax]
  // CHECK: input.cu:[[@LINE-2]]:{{.*}} warning: hand-made maximum{{.*}}[warp-minmax]
  // FIXED: v[10] = fmaxf(sinf(fmaxf(x, y)), y);
  (x < y ? x : y) = 0;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made minimum{{.*}}[warp-minmax]
  // FIXED: (x < y ? x : y) = 0;
  v[11] = x < y ? y + 1 : x;
  v[12] = MAX(2.f, 3.f);
  v[13] = x > 1.f ? x : 2.f;
}

__global__ void types(real *r, double *d, int *n, unsigned u, __half *h) {
  int t = threadIdx.x;
  r[t] = MAX(r[t], 0);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // NOTE: note: where 'real' is double, the rewrite is slower
  // SAFE: r[t] = fmax(r[t], real(0));
  d[t] = MAX(d[t], d[0]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum in 'MAX'; leave it{{.*}}[warp-minmax]
  // FIXED: d[t] = MAX(d[t], d[0]);
  n[t] = MAX(n[t], 7);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum in 'MAX'; 'max' is plainer, at no gain{{.*}}[warp-minmax]
  // SAFE: n[t] = max(n[t], 7);
  n[t] = MAX(n[t], u);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // NOTE: note: 'n[t]' is compared as unsigned
  // SAFE: max(static_cast<unsigned int>(n[t]), u);
  n[t] = MAX(atomicAdd(n, 1), 3);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum in 'MAX' evaluates an operand twice{{.*}}[warp-minmax]
  // SAFE: MAX(atomicAdd(n, 1), 3);
  // FIXED: max(atomicAdd(n, 1), 3);
  h[t] = MAX(h[t], h[0]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum in 'MAX' takes more instructions than '__hmax'{{.*}}[warp-minmax]
  // FIXED: h[t] = __hmax(h[t], h[0]);
}

__global__ void shadowed(int *n) {
  int max = MAX(n[0], n[threadIdx.x]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // SAFE: int max = ::max(n[0], n[threadIdx.x]);
  n[0] = max;
}

template <class T> __device__ T single(T a) {
  return MAX(a, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // FIXED: return max(a, T(1));
}
template <class T> __device__ T both(T a, T b) {
  return MAX(a, b);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum{{.*}}[warp-minmax]
  // FIXED: return MAX(a, b);
}
template <class T> __device__ T unused(T a, T b) {
  return MAX(a, b);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum in 'MAX'; if it is used with float{{.*}}[warp-minmax]
}
__host__ __device__ float anywhere(float x) {
  return x > 0 ? x : 0;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // NOTE: note: the fix is unsafe: on the host
  // SAFE: return x > 0 ? x : 0;
}
__global__ void instances(float *v, double *d) {
  v[threadIdx.x] = single(v[threadIdx.x]) + both(v[threadIdx.x], v[0]) + anywhere(v[threadIdx.x]);
  d[threadIdx.x] = both(d[threadIdx.x], d[0]);
}

__device__ float returned(float a, float b) {
  if (a > b) return a;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum{{.*}}[warp-minmax]
  // FIXED: return fmaxf(a, b);
  return b;
}

namespace own { __device__ int min(int a, int b); }
__device__ int imported(int a, int b) {
  using namespace own;
  return a < b ? a : b;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made minimum{{.*}}[warp-minmax]
  // SAFE: return ::min(a, b);
}

// Another instantiation, another build or another read would see a difference.
#define LIMIT 4
template <int N> __device__ int capped(int x) {
  return x > N ? N : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made minimum{{.*}}[warp-minmax]
  // SAFE: return min(x, N);
}
struct Boxed { __host__ __device__ bool operator>(Boxed) const { return true; } };
template <class T> __host__ __device__ T larger(T a, T b) {
  return a > b ? a : b;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // FIXED: return a > b ? a : b;
}
Boxed boxed() { return larger(Boxed(), Boxed()); }
__global__ void vetoes(int *n, volatile int *shared, long long *wide) {
  int x = n[threadIdx.x];
  n[0] = capped<4>(x) + capped<9>(x) + larger(x, 1) + (x > LIMIT ? 4 : x);
  n[1] = shared[x] > 0 ? shared[x] : 0;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // SAFE: n[1] = shared[x] > 0
  wide[0] = wide[x] > 0x7fffffffffffff00 ? 0x7fffffffffffffff : wide[x];
}

float onHost(float a, float b) { return MAX(a, b); }

__global__ void position(float *v, int *at) {
  float own = v[threadIdx.x], best = v[threadIdx.x + 32];
  at[threadIdx.x] = own > best ? 1 : 7;
  v[threadIdx.x] = own > best ? own : best;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum; a call gains nothing, as its test also picks a position
}

struct Ticket {
  int number;
  __device__ Ticket(int *counter) : number(atomicAdd(counter, 1)) {}
};
struct Doubled {
  int number;
  __device__ Doubled(int half) { number = 2 * half; }
};
__global__ void hiddenEffects(int *n) {
  int state = n[threadIdx.x], limit = n[0];
  auto next = [&] { return state = state * 5 + 1; };
  n[1] = MAX(next(), limit);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}twice
  // SAFE: n[1] = MAX(next(), limit);
  n[2] = MAX(Ticket(n).number, limit);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}twice
  // SAFE: n[2] = MAX(Ticket(n).number, limit);
  n[3] = MAX(Doubled(state).number, limit);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: n[3] = max(Doubled(state).number, limit);
}

#define FOUR(step) step step step step
__global__ void speck(float *v, int n) {
  float x = v[threadIdx.x], y = v[threadIdx.x + 32];
  FOUR(FOUR(FOUR(x = x * y + y * y - x * 3;)))
  x = x > y ? x : y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum
  v[threadIdx.x] = x;
}
__global__ void hotInLongKernel(float *v, int n) {
  float x = v[threadIdx.x], y = v[threadIdx.x + 32];
  FOUR(FOUR(FOUR(x = x * y + y * y - x * 3;)))
  for (int k = 0; k < n; ++k, y *= 0.75f) x = x > y ? x : y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum
  v[threadIdx.x] = x;
}

__global__ void rectifiesHalves(__half *h) {
  const __half x = h[threadIdx.x];
  h[threadIdx.x] = x < (__half)0 ? (__half)0 : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}__hmax
}
