// One warp loads tiles in bulk, and another reads them. A barrier for each stage says that it is full, and one that it is empty.
// REQUIRES: nvcc
// RUN: warplint %s -- -arch=sm_90 -DFLAW=None 2>&1 | grep -x 'warplint: no findings in 1 file'
// RUN: status 1 warplint %s -- -arch=sm_90 -DFLAW=NoRelease | FileCheck %s
// RUN: status 1 warplint %s -- -arch=sm_90 -DFLAW=WrongParity | FileCheck %s
// CHECK: warning: {{.*}} ring[0][{{.*}} [warp-shared-race]
#include <cuda/ptx>
namespace ptx = cuda::ptx;
enum Flaw { None, NoRelease, WrongParity };

__global__ void stream(const float *in, float *out, int tiles) {
  __shared__ alignas(128) float ring[2][32];
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x < 2) ptx::mbarrier_init(full + threadIdx.x, 1), ptx::mbarrier_init(empty + threadIdx.x, 32);
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int i = 0; i < tiles; ++i) {
      if (FLAW != NoRelease)
        while (!ptx::mbarrier_try_wait_parity(empty + i % 2, i / 2 % 2 ^ 1)) {}
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, full + i % 2, 128);
      ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, ring[i % 2], in + 32 * i, 128, full + i % 2);
    }
  } else if (threadIdx.x >= 32) {
    for (int i = 0; i < tiles; ++i) {
      while (!ptx::mbarrier_try_wait_parity(full + i % 2, FLAW == WrongParity ? 0 : i / 2 % 2)) {}
      out[32 * i + threadIdx.x - 32] = ring[i % 2][63 - threadIdx.x];
      ptx::mbarrier_arrive(empty + i % 2);
    }
  }
}
void launch(const float *in, float *out) { stream<<<1, 64>>>(in, out, 6); }
