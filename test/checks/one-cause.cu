// Of many accesses that one change mends, the costliest warns. Those in callees are in its entry.
// RUN: status 1 warplint %s -- 2>&1 | FileCheck %s --implicit-check-not warning: --implicit-check-not remark:
__device__ float around(const float *p, int x, int y, int n) {
  float sum = p[(x + 1) * n + y];
  sum += p[(x + 2) * n + y];
  sum += p[(x + 3) * n + y];
  sum += p[(x + 4) * n + y];
  sum += p[(x + 5) * n + y];
  sum += p[(x + 6) * n + y];
  sum += p[(x + 7) * n + y];
  sum += p[(x + 8) * n + y];
  sum += p[(x + 9) * n + y];
  sum += p[(x + 10) * n + y];
  sum += p[(x + 11) * n + y];
  return sum;
}
__global__ void smooth(const float *in, float *out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * n + y] = around(in, x, y, n);
  // CHECK: [[@LINE-1]]:3: warning: neighbouring lanes write 'out' {{.*}} swap their roles
  // CHECK: note: 11 more have the same cause
}
