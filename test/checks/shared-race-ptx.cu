// RUN: check-file %s %t
__device__ void wait(int id, int count) { asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(count)); }
__device__ void arrive(int id, int count) { asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(count)); }
__device__ void copy(float *to, const float *from) {
  const unsigned address = __cvta_generic_to_shared(to);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;\n cp.async.commit_group;" ::"r"(address), "l"(from));
}
template <int Spared> __device__ void land() { asm volatile("cp.async.wait_group %0;" ::"n"(Spared)); }

__global__ void handedOver(float *p) {
  __shared__ float s[32];
  for (int i = 0; i < 3; ++i)
    if (threadIdx.x >= 32) {
      wait(1, 64);
      p[i * 32 + threadIdx.x] = s[63 - threadIdx.x];
      arrive(2, 64);
    } else {
      s[threadIdx.x] = p[1000 + i * 32 + threadIdx.x];
      arrive(1, 64);
      wait(2, 64);
    }
}
__global__ void arrivesTooSoon(float *p) {
  __shared__ float s[32];
  if (threadIdx.x < 32) {
    arrive(1, 64);
    s[threadIdx.x] = p[threadIdx.x];
  } else {
    wait(1, 64);
    p[threadIdx.x] = s[threadIdx.x - 32];
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread 32 reads s[0] here while thread 0 may still write it
  }
}
__global__ void otherGroup(float *p) {
  __shared__ float s[128];
  s[threadIdx.x] = p[threadIdx.x];
  wait(1 + threadIdx.x / 64, 64);
  p[threadIdx.x] = s[threadIdx.x ^ 32];
  p[threadIdx.x] += s[threadIdx.x ^ 64];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread 32 reads s[96] here while thread 96
}
__global__ void staged(float *p) {
  __shared__ float s[2][64];
  copy(&s[0][threadIdx.x], p + threadIdx.x);
  copy(&s[1][threadIdx.x], p + 64 + threadIdx.x);
  land<1>();
  __syncthreads();
  p[threadIdx.x] = s[0][63 - threadIdx.x];
  p[threadIdx.x] += s[1][63 - threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread 0 reads s[1][63] here, but thread 63 has not waited for its copy on line 6
}
__global__ void barrierBeforeWait(float *p) {
  __shared__ float s[64];
  copy(&s[threadIdx.x], p + threadIdx.x);
  __syncthreads();
  land<0>();
  p[threadIdx.x] = s[threadIdx.x];
  p[threadIdx.x] += s[63 - threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread 31 reads s[32] here while thread 32 may still write it on line 6
}
__global__ void notModelled(float *p, unsigned barrier) {
  __shared__ float s[32];
  if (threadIdx.x >= 32) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%0], 0; }" ::"r"(barrier));
    p[threadIdx.x] = s[threadIdx.x - 32];
  } else {
    s[threadIdx.x] = p[threadIdx.x];
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier));
  }
}

void launch(float *p) {
  handedOver<<<1, 64>>>(p), arrivesTooSoon<<<1, 64>>>(p), otherGroup<<<1, 128>>>(p);
  staged<<<1, 64>>>(p), barrierBeforeWait<<<1, 64>>>(p), notModelled<<<1, 64>>>(p, 0);
}
