// RUN: check-file %s %t
// A name that a fix writes must mean the library's function, or the operands' type.
#include <algorithm>

__device__ int enumerator(int a, int b) {
  enum { min, max };
  return (a > b ? a : b) + max;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: return (::max(a, b)) + max;
}

struct Befriends {
  __device__ static int max(int, int);
  friend __device__ int inFriend(Befriends, int a, int b) { return a > b ? a : b; }
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: inFriend(Befriends, int a, int b) { return ::max(a, b); }
};

template <int max> __device__ int parameter(int v) { return v > max ? v : max; }
// CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
// SAFE: parameter(int v) { return ::max(v, max); }

template <int N> struct Limit { __device__ int outside(int v); };
template <int min> __device__ int Limit<min>::outside(int v) { return v < 3 ? v : 3; }
// CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made minimum
// SAFE: outside(int v) { return ::min(v, 3); }

namespace inner { __device__ int max(int, int, int = 0); }
namespace outer { using namespace inner; }
__device__ int transitive(int a, int b) {
  using namespace outer;
  return a > b ? a : b;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: return ::max(a, b);
}

__device__ int standard(int a, int b) {
  {
    using std::max;
    a = a > 1 ? a : 1;
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
    // SAFE: a = ::max(a, 1);
  }
  using namespace std;
  return a > b ? a : b;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: return max(a, b);
}

struct Range { int low, high; };
__device__ int bound(int a, Range r) {
  auto [min, max] = r;
  return a > min ? a : min;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: return ::max(a, min);
}

__device__ int captured(int a) {
  return [max = 3](int v) { return v > max ? v : max; }(a);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: { return ::max(v, max); }(a);
}

#define fmaxf ownMaximum
__device__ float renamed(float x) { return x > 1.f ? x : 1.f; }
// CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
// NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: 'fmaxf' is not the library's function alone here
// FIXED: renamed(float x) { return x > 1.f ? x : 1.f; }
#undef fmaxf

typedef float real;
__device__ float hiddenType(real a) {
  typedef int real;
  return a * 0.5;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}}[warp-double-promotion]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: the operands' type has no name here
  // FIXED: return a * 0.5;
}

__global__ void instances(int *n) { n[0] = parameter<3>(n[threadIdx.x]) + Limit<1>().outside(n[threadIdx.x]); }
