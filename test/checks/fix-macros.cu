// RUN: check-file %s %t
// A fix leaves alone what a macro spells, pastes, repeats or drops.
#define SHOW(e) (sizeof(#e) + (e))
#define CHECKED(label, e) (sizeof(#label) + (e))
#define VERBOSE(e) SHOW(e)
#define LARGER(a, b) (v##a > v##b ? v##a : v##b)
#define TRACE(e)
#define BOTH(e) (e) + 2 * e
#define ZERO 0

__global__ void arguments(int *n) {
  int v1 = n[threadIdx.x], v2 = n[0], count = 0;
  n[0] = SHOW(v1 > 1 ? v1 : 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: the macro 'SHOW' turns its argument into a string
  // FIXED: n[0] = SHOW(v1 > 1 ? v1 : 1);
  n[1] = VERBOSE(2 * (v1 > 1 ? v1 : 1));
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // FIXED: n[1] = VERBOSE(2 * (v1 > 1 ? v1 : 1));
  n[2] = CHECKED(name, v1 > 1 ? v1 : 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // SAFE: n[2] = CHECKED(name, max(v1, 1));
  n[3] = LARGER(1, 2);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: the macro 'LARGER' builds tokens
  // FIXED: n[3] = LARGER(1, 2);
  n[4] = BOTH(v1 > 1 ? v1 : 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // FIXED: n[4] = BOTH(v1 > 1 ? v1 : 1);
  if (v1 > v2) { TRACE(++count) v2 = v1; }
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made maximum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} no fix is offered: the macro 'TRACE' expands to nothing
  // FIXED: { TRACE(++count) v2 = v1; }
  n[5] = v1 < ZERO ? -v1 : v1;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} hand-made absolute value
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} the fix relies on the present value of 'ZERO'
  // SAFE: n[5] = v1 < ZERO ? -v1 : v1;
  // FIXED: n[5] = abs(v1);
  n[6] = v2 + count;
}
