// Functors that Thrust and CUB launch. Each hazard has a harmless twin.
// REQUIRES: nvcc
// RUN: check-library %s %t --extended-lambda
#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/zip_function.h>
template <class T> struct Typed {
  T limit;
  __host__ __device__ T operator()(T r) const { if (r > limit) return powf(r, 1.4f); else return logf(r) * expf(r); }
  // CHECK: thrust.cu:[[@LINE-1]]:{{.*}} [warp-divergent-branch]
};
struct Zipped {
  template <class Tuple> __device__ void operator()(Tuple t) const {
    float r = thrust::get<0>(t), &out = thrust::get<1>(t);
    if (r > 1) out = powf(r, 1.4f); else out = logf(r) * expf(r);
    // CHECK: thrust.cu:[[@LINE-1]]:{{.*}} [warp-divergent-branch]
    if (thrust::get<2>(t) > 1) out += powf(r, 1.4f); else out += logf(r) * expf(r);
    if (thrust::get<3>(t) < 1000) out += powf(r, 1.4f); else out += logf(r) * expf(r);
  }
};
struct OnHost {
  __host__ __device__ float operator()(float r) const { if (r > 1) return powf(r, 1.4f); else return logf(r) * expf(r); }
};
struct Embedded {
  __host__ __device__ float operator()(float r) const { if (r > 1) return powf(r, 1.4f); else return logf(r) * expf(r); }
  // CHECK: thrust.cu:[[@LINE-1]]:{{.*}} [warp-divergent-branch]
};
struct Particle { float position[3], velocity[3], mass, rest[9]; };
float step(thrust::device_vector<float> &x, thrust::device_vector<float> &y, thrust::host_vector<float> &h, thrust::device_vector<Particle> &all, float *p, int n) {
  thrust::counting_iterator<int> zero(0);
  thrust::transform(x.begin(), x.end(), y.begin(), Typed<float>{1});
  thrust::transform(h.begin(), h.end(), h.begin(), OnHost{});
  thrust::transform(thrust::host, p, p + n, p, OnHost{});
  auto zip = thrust::make_zip_iterator(thrust::make_tuple(x.begin(), y.begin(), thrust::make_constant_iterator(n), zero));
  thrust::for_each(zip, zip + n, Zipped{});
  thrust::for_each(zero, zero + n, [=] __device__(int i) { p[16 * i] *= 2; });
  // CHECK: thrust.cu:[[@LINE-1]]:{{.*}} [warp-uncoalesced-access]
  thrust::for_each_n(thrust::device, zero, n, [=] __device__(auto i) { p[i] *= 2; });
  thrust::for_each(all.begin(), all.end(), [] __device__(Particle &one) { one.mass *= 2; });
  // CHECK: thrust.cu:[[@LINE-1]]:{{.*}} [warp-uncoalesced-access]
  thrust::tabulate(x.begin(), x.end(), [=] __device__(int i) { return p[32 * i]; });
  // CHECK: thrust.cu:[[@LINE-1]]:{{.*}} [warp-uncoalesced-access]
  cub::DeviceFor::Bulk(n, [=] __device__(int i) { if (p[i] > 0) p[i] = __shfl_xor_sync(0xffffffff, p[i], 1); });
  // CHECK: thrust.cu:[[@LINE-1]]:{{.*}} [warp-sync-mask]
  cub::DeviceFor::Bulk(n, [=] __device__(int i) { if (n > 0) p[i] = __shfl_xor_sync(0xffffffff, p[i], 1); });
  cub::DeviceFor::ForEachN(p, n, [=] __device__(float &r) { while (r > 1) r = sinf(r) * logf(r); });
  // CHECK: thrust.cu:[[@LINE-1]]:{{.*}} [warp-divergent-loop]
  auto mapped = thrust::make_transform_iterator(x.begin(), Embedded{});
  return thrust::reduce(mapped, mapped + n) +
         thrust::transform_reduce(zero, zero + n, [=] __host__ __device__(int i) { if (i < n / 2) return powf(p[i], 1.4f); else return logf(p[i]) * expf(p[i]); }, 0.f, thrust::plus<float>());
}
