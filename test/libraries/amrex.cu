// AMReX's own launch is followed, through its real headers.
// REQUIRES: nvcc, amrex
// RUN: check-library %s %t -std=c++20 --extended-lambda --expt-relaxed-constexpr -isystem %S/Inputs/amrex -isystem $AMREX_PATH/include
#include <AMReX_Gpu.H>
#include <AMReX_Array4.H>
using namespace amrex;
void step(const Box &box, Array4<float> a, Array4<const float> b, const int *rows, float *x, int n, float limit) {
  ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) {
    const float r = b(i, j, k);
    if (r > 1.f) a(i, j, k) = powf(r, 1.4f); else a(i, j, k) = logf(r) * expf(r);
    // CHECK: amrex.cu:[[@LINE-1]]:{{.*}} [warp-divergent-branch]
    if (limit > 1.f) a(i, j, k) += powf(r, 1.4f); else a(i, j, k) += logf(r) * expf(r);
  });
  ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) {
    a(k, j, i) = 2 * a(k, j, i);
    // CHECK: amrex.cu:[[@LINE-1]]:{{.*}} [warp-uncoalesced-access]
  });
  ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) {
    for (int j = rows[i]; j < rows[i + 1]; ++j) x[i] += sinf(x[j]);
    // CHECK: amrex.cu:[[@LINE-1]]:{{.*}} [warp-divergent-loop]
    // CHECK: amrex.cu:[[@LINE-2]]:{{.*}} their data picks{{.*}} [warp-uncoalesced-access]
  });
  ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) {
    for (int j = 0; j < n; ++j) x[i] += sinf(x[j]);
  });
  ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) {
    float v = x[16 * i];
    // CHECK: amrex.cu:[[@LINE-1]]:{{.*}} [warp-uncoalesced-access]
    if (v > 0) v = __shfl_down_sync(0xffffffff, v, 1);
    // CHECK: amrex.cu:[[@LINE-1]]:{{.*}} [warp-sync-mask]
    x[i] = v;
  });
}
