// Masks and source lanes are computed for each lane of the block.
// RUN: check-file %s %t
__global__ void computed(int *v) {
  int lane = threadIdx.x % 32, x = v[threadIdx.x];
  x = __shfl_xor_sync(0xffu << (lane & 24), x, 1);
  if (lane < 8) x = __shfl_xor_sync(0xffu << (lane & 24), x, 1);
  x = __any_sync((1u << lane) - 1, x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask 0x00000000 leaves out lanes that make this call
  if (lane < 4) x = __any_sync(0xffu << (lane & 24), x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach this call
  if (threadIdx.x < 48) __syncwarp();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach this call
  // NOTE: note: in warp 1, the lanes that arrive are 0x0000ffff
  v[threadIdx.x] = x;
}

__global__ void balloted(int *v, int n) {
  int t = threadIdx.x, x = v[t];
  unsigned others = __ballot_sync(~0u, t > 0), large = __ballot_sync(~0u, v[t] > n);
  if (t != 0) x = __all_sync(others, x);
  if (!(v[t] < n + 1)) x = __all_sync(large, x);
  if (t > 1) x = __all_sync(others, x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that a later condition keeps away
  x = __all_sync(others, x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask 0xfffffffe leaves out lanes
  bool whole = __popc(__activemask()) == 32;
  if (x && whole) x = __any_sync(__activemask(), x);
  v[t] = x;
}

// The last of six warps has 20 lanes.
__global__ void shortWarp(float *v) {
  __shared__ float sums[6];
  int lane = threadIdx.x % 32, present = min(32, 180 - (threadIdx.x - lane));
  float all = v[threadIdx.x], guarded = all, rising = all;
  for (int step = 16; step; step /= 2) all += __shfl_down_sync(~0u, all, step);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this shuffle reads lanes that the block or the mask does not have
  // NOTE: note: such a value is stored here
  for (int step = 16; step; step /= 2) {
    float other = __shfl_down_sync(~0u, guarded, step);
    if (lane + step < present) guarded += other;
  }
  for (int step = 1; step < 32; step *= 2) rising += __shfl_up_sync(~0u, rising, step);
  if (lane == 0) sums[threadIdx.x / 32] = all + guarded;
  __syncthreads();
  v[threadIdx.x] = sums[0] + rising + __any_sync(~0u, lane);
}

// Lane 0 gets nothing from the lanes that are missing.
__global__ void halfWarp(float *v, int n) {
  float sum = v[threadIdx.x], far = __shfl_down_sync(__activemask(), sum, 9);
  if (threadIdx.x + 9 < n) v[16 + threadIdx.x] = far;
  for (int step = 8; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (threadIdx.x == 0) v[0] = sum;
}

// Blocks one thread wide, whose launch is in a call of the runtime.
__global__ void column(int *v) {
  if (threadIdx.y % 2) __syncwarp();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach this call
  v[threadIdx.x] = 0;
}

void launch(int *v, float *f, int n) {
  void *arguments[] = {&v};
  computed<<<1, 64>>>(v);
  balloted<<<1, 64>>>(v, n);
  shortWarp<<<1, 180>>>(f);
  halfWarp<<<1, 16>>>(f, n);
  cudaLaunchKernel((void *)column, dim3(1), dim3(1, n), arguments);
}

// One condition, however it is put together.
__global__ void respelled(int *v, int n) {
  int t = threadIdx.x, x = v[t];
  bool p = x > 0, q = v[t + 32] < n;
  unsigned both = __ballot_sync(~0u, p & q), either = __ballot_sync(~0u, p || q);
  unsigned flagged = __ballot_sync(~0u, p ? 1 : 0);
  if (p && q) x = __all_sync(both, x);
  if (p | q) x = __all_sync(either, x);
  if (p) x = __all_sync(flagged, x);
  if (__ballot_sync(~0u, p) == ~0u && p) x = __all_sync(~0u, x);
  unsigned ones = __ballot_sync(~0u, v[t + 64] == 1);
  switch (v[t + 64]) { case 1: x = __all_sync(ones, x); }
  v[t] = x;
}

__device__ int below(int x, int lane, int step, int present) {
  int other = __shfl_down_sync(~0u, x, step);
  if (lane + step >= present) return 0;
  return other;
}
__global__ void discarded(int *v) {
  int lane = threadIdx.x % 32, present = min(32, 180 - (threadIdx.x - lane)), x = v[threadIdx.x];
  v[threadIdx.x] = below(x, lane, 4, present);
  v[threadIdx.x + 180] = __shfl_down_sync(~0u, x, 4) * (lane + 4 < present);
}
void launchDiscarded(int *v) { discarded<<<1, 180>>>(v); }

// Four lanes share a key, so a warp takes eight at a time.
template <int Multiple> __device__ void overKeys(float *v, int first, int last) {
  const int end = (last - first + Multiple - 1) / Multiple * Multiple + first;
  for (int key = first + threadIdx.x / 4; key < end; key += 32)
    v[key] += __shfl_xor_sync(~0u, v[key + 99], 1);
  v[threadIdx.x] = 0;
}
__global__ void roundedToWarp(float *v, int first, int last) { overKeys<8>(v, first, last); }
__global__ void roundedTooLittle(float *v, int first, int last) {
  const int end = (last - first + 3) / 4 * 4 + first;
  for (int key = first + threadIdx.x / 4; key < end; key += 32)
    v[key] += __shfl_xor_sync(~0u, v[key + 99], 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if the loop's bound is no multiple of 32, the mask names lanes that have left the loop
  v[threadIdx.x] = 0;
}
void launchKeys(float *v, int a, int b) { roundedToWarp<<<1, 128>>>(v, a, b), roundedTooLittle<<<1, 128>>>(v, a, b); }

// A host that lists every size need not use the small ones.
template <int Threads> __global__ void listed(float *v) {
  v[threadIdx.x] = __shfl_down_sync(~0u, v[threadIdx.x], 16);
}
void launchListed(float *v, int threads) {
  switch (threads) {
  case 64: listed<64><<<1, threads>>>(v); break;
  case 16: listed<16><<<1, threads>>>(v); break;
  }
}
