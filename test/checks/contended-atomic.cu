// RUN: check-file %s %t
#define T int t = blockIdx.x * blockDim.x + threadIdx.x

__global__ void contended(const float *in, float *sum, unsigned long long *wide, int *count) {
  T;
  __shared__ float own;
  atomicAdd(sum, in[t]);
  // CHECK: input.cu:[[@LINE-1]]:3: warning: 32 lanes of a warp update one address in 'sum', and nvcc does not combine floating-point atomics
  atomicAdd(&own, in[t]);
  // CHECK: input.cu:[[@LINE-1]]:3: warning: 32 lanes {{.*}} 'own'
  atomicAdd(wide, (unsigned long long)t);
  // CHECK: input.cu:[[@LINE-1]]:3: warning: {{.*}}this 64-bit atomic
  atomicAdd(&count[threadIdx.x / 32], 1);
  // CHECK: input.cu:[[@LINE-1]]:3: warning: {{.*}}nvcc cannot tell that the address is the same
}

__global__ void guarded(const float *in, float *sum) {
  T;
  if (in[t] > 9) atomicAdd(sum + 1, in[t]);
  // CHECK: input.cu:[[@LINE-1]]:18: remark: up to 32 lanes
}

__global__ void retried(const float *in, int *most) {
  T;
  for (int old = *most, seen = ~old; old != seen;)
    old = atomicCAS(most, seen = old, __float_as_int(fmaxf(in[t], __int_as_float(old))));
  // CHECK: input.cu:[[@LINE-1]]:11: warning: {{.*}}all but one of them fail and try again
}

__global__ void record(const int *in, int *most) {
  T;
  for (int old = *most, own = in[t]; own > old;)
    old = atomicCAS(most, old, own);
  // CHECK: input.cu:[[@LINE-1]]:11: remark: up to 32 lanes
}

__global__ void calm(const float *in, float *sum, unsigned long long *wide, int *count, int n) {
  T;
  atomicAdd(count, int(in[t]));
  atomicMax(&count[blockIdx.x], t);
  atomicAdd(wide, 1ull);
  atomicExch(sum, in[t]);
  atomicAdd(&sum[t], in[t]);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, in[t]);
  if (t % n == 0) atomicAdd(sum, in[t]);
}

// The type may well be an integer.
template <class Item> __global__ void ofAnyType(Item *best, const Item *v) { atomicMax(best, v[threadIdx.x]); }
