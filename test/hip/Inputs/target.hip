// What the other checks make of 64 lanes that run in step, and of AMD's limits.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

__device__ float twice(float x) { return 2 * x; }
__host__ float twice(float x) { return x + x; }
__device__ float thrice(float x) { return 3 * x; }
__device__ float (*Steps[])(float) = {twice, thrice};

__global__ void calls(float *v, const __half *h, const float4 *w) {
  const int t = hipThreadIdx_x;
  v[t] = Steps[t / 32 % 2](v[t]); // expect: indirect-call
  v[t] = Steps[t / 64 % 2](v[t]); // expect-not: indirect-call
  const float a = v[t] + __half2float(h[t]), b = (w[t] + w[t + 1]).x;
  v[t] = a > b ? a : b; // remark: minmax
  v[4096 * t] = 0.1 * a; // expect-not: uncoalesced-access; expect-not: double-promotion
}

template <int Other> __global__ void __launch_bounds__(256) exchange(float *v) {
  HIP_DYNAMIC_SHARED(float, s)
  s[threadIdx.x] = v[threadIdx.x];
  if constexpr (Other < warpSize)
    v[threadIdx.x] = s[threadIdx.x ^ Other]; // remark: shared-race
  else
    v[threadIdx.x] = s[threadIdx.x ^ Other]; // expect: shared-race
}

__global__ void halves(float *v) {
  if (threadIdx.x / 32 % 2) v[threadIdx.x] = __shfl_xor_sync(~0ull, v[threadIdx.x], 1); // expect: sync-mask
  if (threadIdx.x / 64 % 2) v[threadIdx.x] = __shfl_xor_sync(~0ull, v[threadIdx.x], 1); // expect-not: sync-mask
}

__global__ void tail(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; } // expect: out-of-bounds

void launch(float *v, __half *h, float4 *w) {
  hipLaunchKernelGGL(calls, dim3(4096), dim3(256), 0, 0, v, h, w);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(exchange<32>), 1, 256, 60000, 0, v); // expect-not: launch-config
  exchange<64><<<1, 256, 70000>>>(v); // expect: launch-config
  exchange<64><<<1, 512, 4096>>>(v); // expect: launch-config
  halves<<<1, 256>>>(v);
  float *own;
  hipMalloc(&own, 1000 * sizeof(float));
#define HIP_TEMPLATE_KERNEL_LAUNCH
  hipLaunchKernelGGL(tail, 4, 256, 0, 0, own);
}
