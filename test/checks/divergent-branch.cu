// RUN: check-file %s %t
__device__ float piecewise(float x) {
  if (x < 0) return expf(x) - 1;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this condition varies within a warp, which then runs up to 2 costly arms{{.*}}[warp-divergent-branch]
  return logf(x + 1);
}

__global__ void branches(float *v, const int *kind, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float x = piecewise(v[t]);
  if (x < 0) x = sinf(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}up to 3 costly arms{{.*}}[warp-divergent-branch]
  // NOTE: note: this arm costs about 20
  else if (x < 1) x = cosf(x);
  else x = powf(x, x);
  switch (kind[t]) {
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}up to 2 costly arms{{.*}}[warp-divergent-branch]
  case 0: x = expf(x); break;
  case 1: x += 1; break;
  default: x = logf(x);
  }
  if (x > 2) x = expf(x); else x += 1;
  if (size_t(v + t) % 16) x = expf(x); else x = logf(x);
  if (x > 3) x = v[1] + v[2] + v[3] + v[4] + v[5]; else x = v[6] + v[7] + v[8] + v[9] + v[10];
  if (t < n) x = expf(x); else x = logf(x);
  if (t / 32 % 2) x = expf(x); else x = logf(x);
  if (t % 32 == 0) x = expf(x); else x = logf(x);
  v[t] = x;
}

__global__ void halves(float *v) {
  if (threadIdx.x < 16) v[0] = expf(v[threadIdx.x]); else v[1] = logf(v[threadIdx.x]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition{{.*}}[warp-divergent-branch]
}
void launch(float *v) { halves<<<4096, 32>>>(v); }

__global__ void nest(float *v) {
  float x = v[threadIdx.x];
  if (x < 0) {
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this condition{{.*}}[warp-divergent-branch]
    x *= 2;
    if (x < -9) x = expf(x); else x = sinf(x);
  } else {
    x = logf(x);
  }
  if (x > 1) x = expf(-11.f) + 1 / 3.f; else x = logf(x);
  v[threadIdx.x] = x;
}

// A sliver of the kernel; an arm that the other outweighs; the same arms in the hot loop.
__global__ void weighed(float *v, int n) {
  float x = v[threadIdx.x];
  if (x < 0) x = expf(x); else x = logf(x);
  if (x < 1) x = expf(x); else for (int i = 0; i < n; ++i) x = powf(x, v[i]);
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < n; ++k) for (int m = 0; m < n; ++m)
      if (x < 0) x = expf(x); else x = logf(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition{{.*}}[warp-divergent-branch]
  v[threadIdx.x] = x;
}

__global__ void seldom(float *v, int *count, int n) {
  float top = 0, sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    float x = v[i];
    if (x > top) { sum *= expf(top - x); top = x; } else sum += expf(x - top);
    if (x == 1) { int slot = atomicAdd(count, 1); v[slot] = sinf(x); } else sum += logf(x);
    if (x < 2) { if (x < sum) continue; sum += sinf(x); } else sum += cosf(x);
  }
  v[threadIdx.x] = sum;
}

// What follows an early return is its other arm, and has no finding of its own.
__device__ float early(float x) {
  if (x < 1) return expf(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this condition{{.*}}[warp-divergent-branch]
  if (x < 2) x = sinf(x); else x = logf(x);
  return x;
}
__global__ void pieces(float *v) { v[threadIdx.x] = early(v[threadIdx.x]); }

__global__ void leaves(float *v, const int *neighbours, int n) {
  int t = threadIdx.x, other = neighbours[t], offset = (size_t)(v + t) & 15;
  float x = v[t];
  if (other >= 0) x += expf(v[other]); else x += logf(x);
  if (offset) x = expf(x); else x = logf(x);
  x = x > 0 ? powf(x, 2.2f) : expf(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this condition{{.*}}[warp-divergent-branch]
  for (int k = 0; k < n; ++k) {
    if (v[k + t] > 0) { x += sinf(x); continue; }
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition{{.*}}[warp-divergent-branch]
    x += expf(x);
  }
  if (x > 0) { v[t] = sinf(x); return; }
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this condition{{.*}}[warp-divergent-branch]
  v[t] = expf(x);
}

__global__ void aligned(float *v, int n) {
  size_t address = (size_t)(v + threadIdx.x * n);
  bool whole = address % 16 == 0 && n % 4 == 0;
  float x = *(float *)(address & ~15);
  if (whole) v[0] = expf(x); else v[0] = logf(x);
  if (x > 1) v[1] = expf(x); else v[1] = logf(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this condition{{.*}}[warp-divergent-branch]
}

__global__ void twoValues(float *v, int step) {
  float x = v[threadIdx.x];
  switch (threadIdx.x % 2 * step) {
  case 0: x += 1; break;
  case 3: x = expf(x); break;
  case 6: x = logf(x); break;
  }
  switch (threadIdx.x % 2 * step + 1) {
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition{{.*}} up to 2 costly{{.*}}[warp-divergent-branch]
  case 1: x = sinf(x); break;
  case 3: x = expf(x); break;
  case 6: x = logf(x); break;
  }
  v[threadIdx.x] = x;
}

__device__ float descend(const float *v, int at) {
  if (v[at] < 0) return expf(v[at]);
  return logf(descend(v, 2 * at));
}

__global__ void twins(float *v, int n) {
  float x = descend(v, threadIdx.x), y = 0;
  if (threadIdx.x % 2) y = expf(x); else y = logf(x);
  if (threadIdx.x % 2) for (int k = 0; k < n; ++k) y = expf(y); else for (int k = 0; k < n; ++k) y = logf(y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition{{.*}}[warp-divergent-branch]
  if (y > 0) for (int k = 0; k < 2; ++k) y = y * y + x; else y = logf(y);
  v[threadIdx.x] = y;
}

__global__ void clears(float *v) {
  memset(v + threadIdx.x * 8192, 0, 32768);
  if (v[0] > threadIdx.x % 2) v[1] = expf(v[2]); else v[1] = logf(v[3]);
}

__global__ void sameCall(const int *type, double *v, double a, double b) {
  int t = threadIdx.x;
  if (type[t] == 0) v[t] = pow(v[t], a); else v[t] = 2 * pow(v[t] + 1, b);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}; call 'pow' once, on selected arguments (saves about
}

__global__ void byModulo(const int *in, int *out) {
  __shared__ int part[256];
  int t = threadIdx.x;
  part[t] = in[t];
  __syncthreads();
  for (int gap = 1; gap < 256; gap *= 2) {
    if (t % (2 * gap) == 0) part[t] += part[t + gap];
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition picks ever fewer lanes
    __syncthreads();
  }
  if (t == 0) *out = part[0];
}

__global__ void byMask(const int *in, int *out) {
  __shared__ int part[256];
  int t = threadIdx.x;
  part[t] = in[t];
  __syncthreads();
  for (int gap = 1; gap < 256; gap <<= 1) {
    if (!(t & (2 * gap - 1))) part[t] += part[t + gap];
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition picks ever fewer lanes
    __syncthreads();
  }
  if (t == 0) *out = part[0];
}

__global__ void toBlockSize(const int *in, int *out) {
  __shared__ int part[256];
  int t = threadIdx.x;
  part[t] = in[t];
  __syncthreads();
  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    if (t % (2 * gap) == 0) part[t] += part[t + gap];
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition picks ever fewer lanes
    __syncthreads();
  }
  if (t == 0) *out = part[0];
}
void launchToBlockSize(int *v) { toBlockSize<<<4096, 256>>>(v, v); }

__global__ void sameLeaders(const int *in, int *out, int width) {
  __shared__ int part[256];
  int t = threadIdx.x;
  for (int step = 0; step < 9; ++step) {
    if (t % width == 0) part[t] = in[step];
    __syncthreads();
    out[step * 256 + t] = part[0];
    __syncthreads();
  }
}

__global__ void alignedCopy(const char *in, int n) {
  extern __shared__ int4 staged[];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    if ((size_t)(in + 16 * i) % 16 == 0) staged[i] = *(const int4 *)(in + 16 * i);
}

// Only the last round splits between the body and its tail.
__global__ void bodyAndTail(float *v, int n) {
  const int lane = threadIdx.x % 32;
  for (int round = 0; round * 32 < n; ++round) {
    const int i = round * 32 + lane;
    if (i + 3 < n) v[i] = powf(v[i], v[i + 3]);
    else v[i] = logf(v[i]) + expf(v[i]);
  }
}
