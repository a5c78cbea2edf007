// RUN: check-file %s %t
__global__ void readAfterWrite(float *p) {
  __shared__ float tile[64];
  tile[threadIdx.x] = p[threadIdx.x];
  // NOTE: input.cu:[[@LINE-1]]:{{.*}} note: the earlier write is here
  p[threadIdx.x] = tile[63 - threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread 31 reads tile[32] here while thread 32 may still write it on line 4 [warp-shared-race]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: add __syncthreads() before this statement
  // FIXED: {{^}}  __syncthreads();
  // FIXED: {{^}}  p[threadIdx.x] = tile[63 - threadIdx.x];
}
__global__ void backEdge(float *p, int n) {
  __shared__ float tile[64];
  float sum = 0;
  for (int first = 0; first < n; first += 64) {
#pragma unroll
    for (int i = threadIdx.x; i < 64; i += 64) tile[i] = p[first + i];
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{[0-9]+}} writes tile[{{[0-9]+}}] here while thread {{[0-9]+}} may still read it
    // FIXED: first += 64) {
    // FIXED: {{^}}    __syncthreads();
    // FIXED: {{^}}#pragma unroll
    __syncthreads();
    for (int i = 0; i < 64; ++i) sum += tile[i];
  }
  p[threadIdx.x] = sum;
}
__device__ float total(float v) {
  __shared__ float parts[2];
  for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = v;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{0|32}} writes parts[{{.}}] here while
  // FIXED: {{^}}  __syncthreads();
  // FIXED: {{^}}  if (threadIdx.x % 32 == 0)
  __syncthreads();
  return parts[0] + parts[1];
}
__global__ void twice(float *p) {
  const float mean = total(p[threadIdx.x]);
  p[threadIdx.x] = total(mean * p[threadIdx.x]);
  // NOTE: input.cu:[[@LINE-1]]:{{.*}} note: in this call of 'total'
}
__global__ void lockstep(float *p) {
  __shared__ volatile float s[64];
  const int t = threadIdx.x;
  s[t] = p[t];
  __syncthreads();
  if (t < 32) {
    s[t] += s[t + 32];
    s[t] += s[t + 16];
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread 0 reads s[16] here while thread 16 may still write it
    // FIXED: {{^}}    __syncwarp();
    // FIXED: {{^}}    { const auto loaded = s[t + 16]; __syncwarp(); s[t] += loaded; }{{$}}
    s[t] += s[t + 8];
    // NOTE: input.cu:[[@LINE-1]]:{{.*}} note: this access races too
  }
  if (t == 0) *p = s[0];
}
__global__ void shuffleOrdersNothing(float *p) {
  __shared__ float s[64];
  s[threadIdx.x] = p[threadIdx.x];
  const float v = __shfl_xor_sync(~0u, p[threadIdx.x], 1);
  p[threadIdx.x] = v + s[threadIdx.x ^ 1];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread 0 reads s[1] here while thread 1
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: add __syncwarp() before this statement
}
__global__ void shuffleOfOtherWarp(float *p) {
  __shared__ float s[64];
  s[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  const float v = __shfl_xor_sync(~0u, s[threadIdx.x ^ 32], 1);
  s[threadIdx.x] = v;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{[0-9]+}} writes s[{{[0-9]+}}] here while thread
}
__global__ void otherHalf(float *p) {
  __shared__ float s[64];
  s[threadIdx.x] = p[threadIdx.x];
  __syncwarp(0xffffu << (threadIdx.x & 16));
  p[threadIdx.x] = s[threadIdx.x ^ 8];
  p[threadIdx.x] += s[threadIdx.x ^ 16];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread 0 reads s[16] here while thread 16
}
__global__ void againstAtomic(const unsigned char *p, int *out) {
  __shared__ int bins[64];
  bins[threadIdx.x] = 0;
  atomicAdd(&bins[p[threadIdx.x] % 64], 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} updates bins[{{.*}}] here while thread {{.*}} may still write it
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}
__global__ void carved(float *p) {
  extern __shared__ double wide[];
  float *narrow = reinterpret_cast<float *>(wide + 16);
  wide[threadIdx.x] = p[threadIdx.x];
  narrow[threadIdx.x] = p[threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} writes narrow[{{.*}}] here while thread {{.*}} may still write it, as wide[
}
struct Stage { int count; union { float values[64]; short halves[128]; }; };
__global__ void inUnion(float *p) {
  __shared__ Stage stage;
  stage.values[threadIdx.x] = p[threadIdx.x];
  p[threadIdx.x] = stage.halves[threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads stage.halves[{{[0-9]+}}] here
}
__global__ void allWrite(int *p) {
  __shared__ int last;
  last = threadIdx.x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{[0-9]+}} and thread 32 write different values to last here
  __syncthreads();
  p[threadIdx.x] = last;
}
__global__ void scattered(const int *where, int *p) {
  __shared__ int s[64];
  s[where[threadIdx.x]] = threadIdx.x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if the data leads both threads to one cell, thread {{.*}} write different values
  __syncthreads();
  p[threadIdx.x] = s[threadIdx.x];
}
__global__ void noPlace(float *p) {
  __shared__ float s[64];
  if (p[threadIdx.x] > 2) {
    s[threadIdx.x] = threadIdx.x;
    p[threadIdx.x] = s[threadIdx.x ^ 32];
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads s
    // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: they need __syncthreads() between them, but no place
    // FIXED: s[threadIdx.x] = threadIdx.x;
    // FIXED: {{^}}    p[threadIdx.x] = s[threadIdx.x ^ 32];
  }
}
__device__ void order(int &a, int &b, unsigned up) {
  if ((a > b) == up) { const int first = a; a = b, b = first; }
}
__global__ void flagged(int *p, unsigned up) {
  __shared__ int keys[128];
  keys[threadIdx.x] = p[threadIdx.x], keys[threadIdx.x + 64] = p[threadIdx.x + 64];
  order(keys[threadIdx.x], keys[threadIdx.x + 64], up);
  __syncthreads();
  [&] { order(keys[threadIdx.x], keys[127 - threadIdx.x], up); }();
  p[threadIdx.x] = keys[threadIdx.x + 64];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads keys
}
__global__ void unlaunched(float *p) {
  __shared__ float rows[16][17];
  rows[threadIdx.y][threadIdx.x] = p[threadIdx.y * 16 + threadIdx.x];
  p[threadIdx.y * 16 + threadIdx.x] = rows[threadIdx.x][threadIdx.y];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread ({{[0-9]+,[0-9]+}}) reads rows[{{[0-9]+}}][{{[0-9]+}}]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: this takes a block of 256 threads
}
__global__ void mirrored(float *p) {
  __shared__ float s[256];
  s[threadIdx.x] = p[threadIdx.x];
  p[threadIdx.x] = s[255 - threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads s
}
__global__ void bothArms(float *p, const float *bias) {
  __shared__ float s[64];
  s[threadIdx.x] = p[threadIdx.x];
  if (bias) {
    p[threadIdx.x] = s[0] + *bias;
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads s[0]
  } else {
    p[threadIdx.x] = s[1];
  }
  // FIXED: void bothArms
  // FIXED: {{^}}  __syncthreads();
  // FIXED: {{^}}  if (bias) {
}
__global__ void hinted(float *p) {
  __shared__ float s[64], t[64];
  s[threadIdx.x] = p[threadIdx.x];
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (int i = 0; i < 8; ++i) p[threadIdx.x] += s[i];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads s
  // FIXED: {{^}}  __syncthreads();
  // FIXED: {{^}}#ifdef __CUDA_ARCH__
  t[threadIdx.x] = p[threadIdx.x];
  _Pragma("unroll") for (int i = 0; i < 8; ++i) p[threadIdx.x] += t[i];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} reads t
  // FIXED: {{^}}  __syncthreads();
  // FIXED: {{^}}  _Pragma("unroll") for
}
__global__ void afterLongLoop(float *p) {
  __shared__ float s[64];
  float sum = 0;
  for (int k = 0; k < 100000; ++k) {
    __syncthreads();
    s[threadIdx.x] = p[k * 64 + threadIdx.x];
    __syncthreads();
    sum += s[63 - threadIdx.x];
  }
  s[threadIdx.x] = sum;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} writes s
}
__global__ void gridStride(float *p, int n) {
  __shared__ float s[64];
  for (int first = blockIdx.x * 256; first < n; first += gridDim.x * 256) {
    s[threadIdx.x] = p[first + threadIdx.x];
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: thread {{.*}} writes s
    __syncthreads();
    p[first + threadIdx.x] = s[63 - threadIdx.x];
  }
}

void launch(float *p, int *q, unsigned char *c, int n) {
  readAfterWrite<<<1, 64>>>(p), backEdge<<<1, 64>>>(p, n), twice<<<1, 64>>>(p);
  lockstep<<<1, 64>>>(p), shuffleOrdersNothing<<<1, 64>>>(p), otherHalf<<<1, 64>>>(p);
  againstAtomic<<<1, 64>>>(c, q), carved<<<1, 64, 1024>>>(p), inUnion<<<1, 64>>>(p);
  allWrite<<<1, 64>>>(q), scattered<<<1, 64>>>(q, q), noPlace<<<1, 64>>>(p);
  flagged<<<1, 64>>>(q, n), bothArms<<<1, 64>>>(p, p), hinted<<<1, 64>>>(p);
  afterLongLoop<<<1, 64>>>(p), gridStride<<<n, 64>>>(p, n);
}

// Two arrays rest on the same assumption, and one fix mends both.
__global__ void twoInLockstep(float *p) {
  __shared__ volatile float sums[64], squares[64];
  const int t = threadIdx.x;
  sums[t] = p[t], squares[t] = p[t] * p[t], sums[t + 32] = squares[t + 32] = 0;
  __syncthreads();
  sums[t] += sums[t + 16];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}[warp-shared-race]
  squares[t] += squares[t + 16];
  // NOTE: input.cu:[[@LINE-1]]:{{.*}} note: this access races too
  p[t] = sums[t] + squares[t];
}
void launchWarp(float *p) { twoInLockstep<<<1, 32>>>(p); }

// No launch shows that the block has several rows.
__global__ void oneRowPerhaps(int *v) {
  __shared__ int job;
  if (threadIdx.x == 0) job = atomicAdd(v, 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if a block has several rows, thread (0,0) and thread (0,1) write different values
  __syncthreads();
  v[1 + threadIdx.y * blockDim.x + threadIdx.x] = job;
}

// The table may well keep each thread in its own row.
__constant__ int Order[5];
__global__ void __launch_bounds__(64) ownRowByTable(int *v) {
  __shared__ int rows[5 * 64];
  for (int k = 0; k < 5; ++k) rows[5 * threadIdx.x + k] = v[k * 64 + threadIdx.x];
  v[threadIdx.x] = rows[5 * threadIdx.x + Order[0]];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if
}
