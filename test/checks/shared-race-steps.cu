// The steps of a reduction that counts on lockstep are one entry, and each stays a finding.
// RUN: status 1 warplint %s -- | FileCheck %s --implicit-check-not warning:
// RUN: status 1 warplint --format=json %s -- | grep -o '"warp-shared-race"' | count 2
#define STEP(n) if (t < n && best[t + n] > best[t]) { where[t] = where[t + n]; best[t] = best[t + n]; }
__global__ void greatest(int *v) {
  __shared__ int best[64], where[64];
  const int t = threadIdx.x;
  best[t] = v[t], where[t] = t;
  __syncthreads();
  STEP(8)
  STEP(4)
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} may still write it on line [[@LINE-2]]
  STEP(2)
  STEP(1)
  if (!t) *v = where[0];
}
void launch(int *v) { greatest<<<1, 64>>>(v); }
