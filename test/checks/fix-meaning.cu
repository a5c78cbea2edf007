// RUN: check-file %s %t
// A fix keeps references, copies, side effects and the statements around it.
struct Keeper {
  const int *kept;
  __device__ Keeper(const int &v) : kept(&v) {}
  __device__ void operator+=(const int &v) { kept = &v; }
};

__global__ void references(int *n) {
  int a = n[threadIdx.x], b = n[0];
  Keeper first(a > b ? a : b);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: the result is used as a reference
  // FIXED: Keeper first(a > b ? a : b);
  first += (a > b ? a : b);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // FIXED: first += (a > b ? a : b);
  const int &nested = n[1] ? b : (a > b ? a : b);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // FIXED: nested = n[1] ? b : (a > b ? a : b);
  int copied = n[1] ? b : (a > b ? a : b);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: copied = n[1] ? b : (max(a, b));
  if (n[2]) if (a > int{3}) b = a; else b = int{3}; else b = 5;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: if (n[2]) b = max(a, int{3}); else b = 5;
  n[0] = *first.kept + nested + copied;
}

// The first token of a macro is not all of it.
constexpr int Floor = 2;
#define RAISED(v) Floor > v ? Floor : v
__global__ void firstToken(int *n) {
  n[0] = RAISED(n[threadIdx.x]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: n[0] = max(Floor, n[threadIdx.x]);
}

struct Counted {
  float v;
  __device__ Counted(float v) : v(v) {}
  __device__ Counted(const Counted &other) : v(other.v + 1) {}
};
struct Pair { float a, b; };
struct Tool { __device__ static float cost(float v) { return sinf(v) + cosf(v); } };
__device__ float byReference(const Counted &c) { return sinf(c.v) + cosf(c.v); }
__device__ float byValue(Pair p) { return sinf(p.a) + cosf(p.b); }
__device__ Tool next(int &count) { ++count; return {}; }

__global__ void calls(float *v, int count) {
  float x = v[threadIdx.x], y = v[0];
  const Counted a(x), b(y);
  Pair p{x, y}, q{y, x};
  Tool tool;
  v[0] = x < 0 ? byReference(a) : x < 1 ? byReference(b) : byReference(Counted(3));
  // CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-ternary-chain]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: a selection cannot pass on 'Counted(3)' unchanged
  // FIXED: v[0] = x < 0 ? byReference(a)
  v[1] = x < 0 ? byValue({x, y}) : x < 1 ? byValue({y, x}) : byValue({y, y});
  // CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-ternary-chain]
  // FIXED: v[1] = x < 0 ? byValue({x, y})
  v[2] = x < 0 ? tool.cost(x) : x < 1 ? next(count).cost(y) : tool.cost(x + y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-ternary-chain]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: 'next(count).cost' has a side effect
  // FIXED: v[2] = x < 0 ? tool.cost(x)
  v[3] = x < 0 ? byValue(p) : x < 1 ? byValue(q) : byValue(Pair{y, y});
  // CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-ternary-chain]
  // SAFE: v[3] = byValue(x < 0 ? p : x < 1 ? q : Pair{y, y});
}
