// A bound that is rounded up keeps a block together only if nothing else ends the loop.
// RUN: check-file %s %t
#define EXCHANGE s[threadIdx.x] = v[i]; __syncthreads(); v[i] = s[0]; __syncthreads()
#define KERNEL(name) \
  __global__ void name(int *v, int n) { \
    __shared__ int s[1024]; \
    const int up = (n + blockDim.x - 1) / blockDim.x * blockDim.x;

KERNEL(rounded)
  for (int i = threadIdx.x; i < up; i += blockDim.x) { EXCHANGE; }
  for (int i = threadIdx.x; i <= up - 1; i += blockDim.x) { EXCHANGE; }
  for (int i = threadIdx.x; i < up; i += blockDim.x) { if (v[0] < 0) break; EXCHANGE; }
}
KERNEL(secondTest)
  for (int i = threadIdx.x; i < up && i < n; i += blockDim.x) { s[threadIdx.x] = v[i];
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: 
    v[i] = s[0]; }
}
KERNEL(onePast)
  for (int i = threadIdx.x; i <= up; i += blockDim.x) { s[threadIdx.x] = v[i];
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if the loop's bound is no multiple of the loop's step,
    v[i] = s[0]; }
}
KERNEL(breaks)
  for (int i = threadIdx.x; i < up; i += blockDim.x) { if (i >= n) break; s[threadIdx.x] = v[i];
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'n' is no multiple of the loop's step,
    v[i] = s[0]; }
}

// A helper that synchronises keeps its constants, however often it is called.
__device__ __forceinline__ void stage(float *v, int threads) {
#define TEN(x) x x x x x x x x x x
  TEN(TEN(v[threadIdx.x] += 1;))
  if (threadIdx.x < threads) __syncthreads();
}
__global__ void __launch_bounds__(256) often(float *v) { TEN(stage(v, 256); stage(v, 256); stage(v, 256);) }

// A bound in shared or constant memory may have been rounded up by whoever put it there.
struct Settings { int padded; };
__constant__ Settings Given;
__global__ void paddedByHost(int *v) {
  __shared__ int s[1024];
  for (unsigned i = threadIdx.x; Given.padded > i; i += blockDim.x) { s[threadIdx.x] = v[i];
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if {{.*}} is no multiple of {{.*}} a different number of times
    v[i] = s[0]; }
}
KERNEL(paddedByLeader)
  __shared__ int end;
  if (threadIdx.x == 0) end = up;
  __syncthreads();
  for (int i = threadIdx.x; i < end; i += blockDim.x) { s[threadIdx.x] = v[i];
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if {{.*}} is no multiple of {{.*}} a different number of times
    v[i] = s[0]; }
}
KERNEL(paddedButLeftEarly)
  for (int i = threadIdx.x; i < Given.padded; i += blockDim.x) { if (v[i] < 0) break; s[threadIdx.x] = v[i];
    __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: 
    v[i] = s[0]; }
}
