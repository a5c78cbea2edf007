// A library's launches and helpers are followed, and the findings stand in the user's code.
// RUN: check-library %s %t --extended-lambda -isystem %S/Inputs/lib
#include <parallel.h>

__global__ void helpers(float *p, int n) {
  float v = lib::larger(p[threadIdx.x], p[0]);
  if (n > 0) v = lib::fromAbove(v);
  if (v > 0) v = lib::fromAbove(v);
  // CHECK: followed.cu:[[@LINE-1]]:18: warning: {{.*}} [warp-sync-mask]
  lib::waitIf(n > 0);
  lib::waitIf(v > 0);
  // CHECK: followed.cu:[[@LINE-1]]:3: warning: {{.*}} [warp-divergent-barrier]
  lib::quirk();
  p[threadIdx.x] = v;
}

void teams(float *x, int n) {
  lib::teams(n, [=] __device__(lib::Team team) {
    if (x[team.league()] > 1) team.barrier();
    if (team.rank() < 4) team.barrier();
    // CHECK: followed.cu:[[@LINE-1]]:{{.*}} [warp-divergent-barrier]
    team.each(n, [&](int i) {
      if (x[i] > 1) x[i] = powf(x[i], 1.4f); else x[i] = logf(x[i]) * expf(x[i]);
      // CHECK: followed.cu:[[@LINE-1]]:{{.*}} [warp-divergent-branch]
    });
    team.once([&] { team.barrier(); });
    // CHECK: followed.cu:[[@LINE-1]]:21: warning: {{.*}} [warp-divergent-barrier]
  });
}

template <int Bits> __device__ lib::Tile<Bits> tile() {
  __shared__ short data[64 * 64];
  return {data};
}
__global__ void plain(unsigned *out) {
  unsigned part[4], sum = 0;
  for (int k = 0; k < 8; ++k) {
    lib::copy(tile<0>(), 8 * k, part);
    // CHECK: followed.cu:[[@LINE-1]]:5: warning: this read of the memory in 'copy' has a bank conflict of 8 ways; give it rows of 144 bytes, not 128{{.*}} [warp-bank-conflict]
    sum += part[0];
  }
  out[threadIdx.x] = sum;
}
__global__ void swizzled(unsigned *out) {
  unsigned part[4], sum = 0;
  for (int k = 0; k < 8; ++k) {
    lib::copy(tile<3>(), 8 * k, part);
    sum += part[0];
  }
  out[threadIdx.x] = sum;
}

__global__ void along(lib::PackedTensorAccessor a) { a[blockIdx.x][threadIdx.x] *= 2; }
__global__ void across(lib::PackedTensorAccessor a) { a[threadIdx.x][blockIdx.x] *= 2; }
// CHECK: followed.cu:[[@LINE-1]]:{{.*}} [warp-uncoalesced-access]

__global__ void cells(float *v, lib::Divider width, int pitch) {
  const unsigned cell = blockIdx.x * blockDim.x + threadIdx.x, row = width.divide(cell), column = cell - row * width.size;
  v[row * pitch + column] = 0;
  v[column * pitch + row] = 1;
  // CHECK: followed.cu:[[@LINE-1]]:{{.*}} [warp-uncoalesced-access]
}
