// RUN: check-file %s %t
#define MAX(a, b) ((a) > (b) ? (a) : (b))

__global__ void wrong(int *v, int n) {
  int t = threadIdx.x, x = v[t];
  if (x > 0) x += __shfl_down_sync(~0u, x, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach this call{{.*}}[warp-sync-mask]
  if (t < 16) __syncwarp();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes{{.*}}[warp-sync-mask]
  // NOTE: note: in the first warp, the lanes that arrive are 0x0000ffff
  if (t < 16) x = __shfl_sync(0xff, x, 0);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask 0x000000ff leaves out lanes that make this call{{.*}}[warp-sync-mask]
  x = __shfl_xor_sync(__activemask(), x, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: __activemask() gives the lanes that happen to run together{{.*}}[warp-sync-mask]
  x = MAX(x, __shfl_xor_sync(~0u, x, 2));
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made maximum in 'MAX' evaluates an operand twice{{.*}}[warp-minmax]
  // CHECK: input.cu:[[@LINE-2]]:{{.*}} warning: 'MAX' repeats this call in only some lanes{{.*}}[warp-sync-mask]
  // FIXED: x = max(x, __shfl_xor_sync(~0u, x, 2));
  unsigned mask = __ballot_sync(~0u, t < n);
  for (int i = t; i < n; i += 32) x += __shfl_down_sync(mask, x, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask was taken before the loop{{.*}}[warp-sync-mask]
  // NOTE: note: the mask is taken here
  if (x > 3) x = __any_sync(mask, x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that a later condition keeps away{{.*}}[warp-sync-mask]
  if (t >= n) return;
  v[t] = __shfl_down_sync(~0u, x, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this shuffle can read a lane that has exited{{.*}}[warp-sync-mask]
}

__global__ void right(int *v, int n) {
  int t = threadIdx.x, x = v[t];
  unsigned both = __ballot_sync(~0u, x > 0 && t < n);
  if (x > 0)
    if (t < n) x = __shfl_down_sync(both, x, 1);
  if (t < 16) x = __shfl_xor_sync(0xffff, x, 1);
  if (t < 32) x = __shfl_xor_sync(~0u, x, 1);
  if (t / 32 == n) __syncwarp();
  if (x & 1) x = __shfl_sync(~0u, x, 0); else x = __shfl_sync(~0u, x, 1);
  if (x > 5) {
    unsigned here = __activemask();
    x = __shfl_sync(here, x, __ffs(here) - 1);
  }
  for (int i = t;; i += 32) {
    unsigned mask = __ballot_sync(__activemask(), i < n);
    if (i >= n) break;
    x += __shfl_down_sync(mask, x, 1);
  }
  v[t] = x;
}

__global__ void tails(int *v, int n, int whole) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 4, x = 0;
  if (row < n) x = __shfl_xor_sync(~0u, v[row], 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this shuffle can read a lane that has exited{{.*}}[warp-sync-mask]
  if (row < whole) v[row] = x; else if (row < n) v[row] = -x;
}

__global__ void tailAndMore(int *v, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 4, x = 0;
  if (row < n) x = __shfl_xor_sync(~0u, v[row], 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach{{.*}}[warp-sync-mask]
  if (row < n) v[row] = x; else __syncwarp();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach{{.*}}[warp-sync-mask]
}

__device__ void finish(int *v) {
  if (threadIdx.x < 16) {
    int x = v[threadIdx.x];
    for (int step = 8; step; step /= 2) x += __shfl_down_sync(~0u, x, step);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this shuffle can read a lane that has exited{{.*}}[warp-sync-mask]
    v[threadIdx.x] = x;
  }
}
__global__ void lastLanes(int *v) { finish(v); }

__global__ void reachesPast(int *v) {
  if (threadIdx.x < 16) v[threadIdx.x] = __shfl_down_sync(~0u, v[threadIdx.x], 16);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not reach{{.*}}[warp-sync-mask]
}

__global__ void arms(int *v) {
  int x = v[threadIdx.x];
  auto sum = [](int y) { return y + __shfl_down_sync(~0u, y, 1); };
  auto square = [](int y) { return y * y; };
  if (x > 0) x = __shfl_sync(~0u, x, 0);
  else if (x < 0) x = __shfl_sync(~0u, x, 1);
  else x = __shfl_sync(~0u, x, 2);
  if (x > 0) x = sum(x); else x = square(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not{{.*}}[warp-sync-mask]
  if (x > 0) x = __shfl_sync(~0u, x, 0); else x = __shfl_up_sync(0xffff, x, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names{{.*}}[warp-sync-mask]
  if (x > 9) {
    if (x & 1) x = __shfl_sync(~0u, x, 0);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not{{.*}}[warp-sync-mask]
    else x = __shfl_sync(~0u, x, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not{{.*}}[warp-sync-mask]
  }
  v[threadIdx.x] = x;
}

__global__ void ballots(int *v, int n) {
  int lane = threadIdx.x % 32, x = v[threadIdx.x], y = 0;
  unsigned mask = __ballot_sync(~0u, x > 0);
  bool mine;
  mine = mask >> lane & 1;
  if (mine) y += __shfl_sync(mask, x, __ffs(mask) - 1);
  if (x > 0) y += __reduce_add_sync(__activemask(), x);
  if (x > 0) y++; else y += __shfl_sync(mask, x, 0);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that a later{{.*}}[warp-sync-mask]
  if (lane == __ffs(mask) - 1) y += __shfl_sync(mask, x, lane);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that a later{{.*}}[warp-sync-mask]
  y += __shfl_down_sync(mask, x, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: all lanes make this call{{.*}}[warp-sync-mask]
  x = v[threadIdx.x + n];
  if (x > 0) y += __shfl_sync(mask, x, 0);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that a later{{.*}}[warp-sync-mask]
  v[threadIdx.x] = y;
}

__global__ void firstOfWarp(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31, warp = threadIdx.x / 32;
  for (int first = i - lane; first < n; first += gridDim.x * blockDim.x) __syncwarp();
  int rest = threadIdx.x - warp * 32;
  if (threadIdx.x - rest < n) __syncwarp();
  for (int k = 0; k < n; ++k) {
    if (v[i + k]) break;
    __syncwarp();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that have left the loop{{.*}}[warp-sync-mask]
    __syncwarp();
  }
  v[i] = 0;
}

__global__ void leaderLeaves(int *v, int n) {
  for (int k = 0; k < n; ++k) {
    __syncwarp();
    if (threadIdx.x % 32 == 0 && v[k]) break;
    __syncwarp();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that have left the loop{{.*}}[warp-sync-mask]
  }
  v[threadIdx.x] = 0;
}

__global__ void renewed(int *v, int n) {
  unsigned mask = __ballot_sync(~0u, threadIdx.x < n), bits = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    v[i] = __ballot_sync(mask, v[i] > 0);
    mask = __ballot_sync(mask, i + blockDim.x < n);
  }
  mask = __ballot_sync(~0u, threadIdx.x < n);
  for (int i = threadIdx.x; i < n; i += blockDim.x) bits = __ballot_sync(mask, v[i] > 0);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'n' is no multiple of the loop's step, the mask was taken before the loop{{.*}}[warp-sync-mask]
  v[0] = bits;
}

__device__ int whole(int x) {
  if (__activemask() != 0xffffffff) return x;
  return __shfl_down_sync(0xffffffff, x, 1);
}

__global__ void fastPath(int *v) {
  int x = v[threadIdx.x];
  if (x > 0) x = whole(x);
  if (x > 1 && __activemask() == ~0u) x = __shfl_down_sync(~0u, x, 1);
  if (x > 2) {
    if (__activemask() == ~0u) {
      x = __shfl_down_sync(~0u, x, 1);
      if (x > 3) x = __shfl_down_sync(~0u, x, 2);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not{{.*}}[warp-sync-mask]
    } else {
      x = __shfl_up_sync(~0u, x, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the mask names lanes that do not{{.*}}[warp-sync-mask]
    }
  }
  v[threadIdx.x] = x;
}

__device__ bool isFar(float x) { return sqrtf(x) > 2; }
__global__ void sameCalls(float *v) {
  float x = v[threadIdx.x], y = 0;
  unsigned large = __ballot_sync(~0u, fabsf(x) > 1.f), far = __ballot_sync(~0u, isFar(x));
  if (fabsf(x) > 1.0) y += __shfl_sync(large, x, __ffs(large) - 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: '1.0' is a double
  if (isFar(x)) y += __shfl_sync(far, x, __ffs(far) - 1);
  if (sinf(x) > 1.f) y += __shfl_sync(large, x, __ffs(large) - 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}[warp-sync-mask]
  v[threadIdx.x] = y;
}

__global__ void butterflyByHand(float *v) {
  float x = v[threadIdx.x];
  for (int d = 16; d; d /= 2) x += __shfl_sync(~0u, x, threadIdx.x % 32 ^ d);
  if (x > 0) x = __shfl_sync(~0u, v[threadIdx.x + 32], 0);
  v[threadIdx.x] = x;
}
