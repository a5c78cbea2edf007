// RUN: check-file %s %t -DELEMENT=float
// A fix is safe only if the host's pass and every other arm of an #if agree.
#ifdef __CUDA_ARCH__
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define REAL float
#define LOGGED(e) (e)
#define BIAS
#define SETUP
typedef float wide;
#else
#define LARGER(a, b) ((a) > (b) ? (a) + 1 : (b))
#define REAL double
#define LOGGED(e) (sizeof(#e) + (e))
#define BIAS +100
#define SETUP double scale = 1.1;
typedef double wide;
#endif
#if __CUDA_ARCH__ >= 800
constexpr double Step = 0.5;
#else
constexpr double Step = 0.3;
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef WIDTH
#define WIDTH 32
#endif
#define HD __host__ __device__
struct Cell { wide value; };

HD int macro(int a, int b) { return LARGER(a, b); }
// CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
// NOTE: input.cu:[[@LINE-2]]:{{.*}} the fix is unsafe: it is shown to be right for this build only
// NOTE: input.cu:[[@LINE-3]]:{{.*}} an #if or a flag can give 'LARGER' another meaning
// SAFE: { return LARGER(a, b); }
// FIXED: macro(int a, int b) { return max(a, b); }

HD int logged(int a) { return LOGGED(2 * (a > 1 ? a : 1)); }
// CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
// SAFE: { return LOGGED(2 * (a > 1 ? a : 1)); }

HD int biased(int a, int b) { return a > b ? a : b BIAS; }
// CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
// SAFE: { return a > b ? a : b BIAS; }

HD double setUp(float scale) { { SETUP return scale > 1 ? scale : 1; } }
// CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
// SAFE: SETUP return scale > 1 ? scale : 1;

HD double types(REAL a, Cell c, ELEMENT e) {
  auto b = c.value * 2.f;
  double sum = a > 1 ? a : 1;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} can give 'REAL' another meaning
  // SAFE: sum = a > 1 ? a : 1;
  sum += b > 1 ? b : 1;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} can give 'wide' another meaning
  // SAFE: sum += b > 1 ? b : 1;
  return sum + (e > 1 ? e : 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} can give 'ELEMENT' another meaning
  // SAFE: sum + (e > 1 ? e : 1);
}

HD wide destination(float x) { return x + 0.5; }
// CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-double-promotion]
// SAFE: { return x + 0.5; }

__device__ float architecture(float x) { return x * Step; }
// CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-double-promotion]
// NOTE: input.cu:[[@LINE-2]]:{{.*}} can give 'Step' another meaning
// SAFE: { return x * Step; }

constexpr double Spliced =
#ifdef __CUDA_ARCH__
    0.5
#else
    0.3
#endif
    ;
HD float spliced(float x) { return x * Spliced; }
// CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-double-promotion]
// NOTE: input.cu:[[@LINE-2]]:{{.*}} can give 'Spliced' another meaning
// SAFE: { return x * Spliced; }

HD int lostElse(int i, int m) {
  if (i > m) m = i;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} an #if in this function can change the statements
  // FIXED: if (i > m) m = i;
#ifndef __CUDA_ARCH__
  else m = -5;
#endif
  return m;
}

HD double hidden(float x, int i) {
  {
#ifndef __CUDA_ARCH__
    double x = 1.1;
    int min = 0;
#endif
    return (x > 1 ? x : 1) +
           // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
           // SAFE: return (x > 1 ? x : 1) +
           (i < 1 ? i : 1);
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made minimum
    // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: an #if in this function declares 'min'
    // FIXED: (i < 1 ? i : 1);
  }
}

template <class T> HD T halved(T a) { return a * 0.5; }
// CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-double-promotion]
// NOTE: input.cu:[[@LINE-2]]:{{.*}} code under an #if can instantiate this template
// SAFE: { return a * 0.5; }
HD float instances(float x) {
#ifndef __CUDA_ARCH__
  x += halved(3);
#endif
  return halved(x);
}

// Defaults, and the arm that holds the code, take nothing from its safety.
__global__ void plain(float *v,
#ifdef TESTING
                      int *log,
#endif
                      int *n) {
  int t = threadIdx.x;
  n[t] = MAX(n[t * WIDTH], WIDTH);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: n[t] = max(n[t * WIDTH], WIDTH);
#if __CUDA_ARCH__ >= 800
  float x = v[t];
  v[t] = x > 1.f ? x : 1.f;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: v[t] = fmaxf(x, 1.f);
#else
  v[t] = 0;
#endif
}
