// A block that the file does not spell out is fitted to the kernel, or taken from the host's test.
// RUN: status 1 warplint '--checks=-*,warp-shared-race' %s -- -arch=sm_90 | FileCheck %s --implicit-check-not warning:
__global__ void smallTile(float *v) {
  __shared__ float tile[16 * 16];
  for (int j = 0; j < 16; ++j) tile[threadIdx.x + 16 * j] = v[threadIdx.x + 99 * j];
  __syncthreads();
  tile[17 * threadIdx.x] = 1;
  v[threadIdx.x] = tile[0];
  // CHECK: [[@LINE-1]]:{{.*}} warning: thread 1 reads tile[0] here while thread 0 may still write it on line [[@LINE-2]]
  // CHECK: note: this takes a block of 16 threads
}

__global__ void twoArrays(float *v) {
  extern __shared__ float pool[];
  float *left = pool, *right = pool + 16;
  left[threadIdx.x] = v[threadIdx.x];
  right[threadIdx.x] = v[threadIdx.x + 999];
  __syncthreads();
  v[threadIdx.x] = left[threadIdx.x ^ 1] * right[0];
}

__global__ void overlapsAtEverySize(float *v) {
  extern __shared__ float pool[];
  pool[threadIdx.x] = v[threadIdx.x];
  pool[threadIdx.x + 1] = v[threadIdx.x + 999];
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} writes pool[
  __syncthreads();
  v[threadIdx.x] = pool[threadIdx.x];
}

template <int N> __global__ void square(float *v) {
  extern __shared__ float pool[];
  pool[threadIdx.y * N + threadIdx.x] = v[threadIdx.y * 99 + threadIdx.x];
  pool[(N + threadIdx.y) * N + threadIdx.x] = v[threadIdx.x * 99 + threadIdx.y + 9999];
  __syncthreads();
  v[threadIdx.x] = pool[threadIdx.x * N + threadIdx.y];
}
template __global__ void square<1>(float *);

template <int N> __global__ void pair(float *v) {
  extern __shared__ float pool[];
  pool[threadIdx.x] = v[threadIdx.x];
  pool[N + threadIdx.x] = v[threadIdx.x + 999];
  __syncthreads();
  v[threadIdx.x] = pool[threadIdx.x ^ 1];
}
__global__ void tooMany(float *v) {
  extern __shared__ float pool[];
  pool[threadIdx.x] = v[threadIdx.x];
  pool[32 + threadIdx.x] = v[threadIdx.x + 999];
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} writes pool[32]
  __syncthreads();
  v[threadIdx.x] = pool[threadIdx.x ^ 1];
}
void pick(int n, float *v) {
  const dim3 block(n);
  switch (n) {
  case 2: pair<2><<<1, block>>>(v); break;
  case 4: v += 8; pair<4><<<1, n>>>(v); break;
  case 64: tooMany<<<1, block>>>(v);
  }
  if (6 == n) pair<6><<<1, block>>>(v);
}
