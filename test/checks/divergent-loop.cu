// RUN: check-file %s %t
__device__ float inner(const float *v, int count) {
  float sum = 0;
  for (int k = 0; k < count; ++k) sum += expf(v[k]);
  return sum;
}

__global__ void rows(float *v, const int *start, const int *next, int *lock, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = start[t]; i < start[t + 1]; ++i) sum += inner(v, next[i]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread takes this loop's trip count from its own data{{.*}}[warp-divergent-loop]
  // NOTE: note: if the counts are long and uneven, give each row to a whole warp
  for (int node = t;;) {
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
    sum += sinf(v[node]);
    if ((node = next[node]) < 0) break;
  }
  for (int i = t; i < n; i += gridDim.x * blockDim.x) sum += expf(v[i]);
  for (int i = start[t / 32] + t % 32; i < start[t / 32 + 1]; i += 32) sum += expf(v[i]);
  for (int i = 0; i < start[t]; ++i) sum += 1;
  for (int i = start[t]; i < 4; ++i) sum += expf(v[i]);
  for (int i = 0; i < n; ++i)
    if (expf(v[i + t]) > 9) break;
  for (int low = 0, high = n; low < high;) {
    int middle = (low + high) / 2;
    if (v[middle] * v[middle] < sum) low = middle + 1; else high = middle;
  }
  while (atomicCAS(lock + t, 0, 1)) sum += expf(sum);
  v[t] = sum;
}

struct Cut { int count, leaves[4]; };
__device__ int peek(const int *p) { return *(const volatile int *)p; }

__global__ void alike(float *v, const int *start, int *queue, const Cut *cuts, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, first = start[t];
  float sum = 0;
  for (int i = first; i < first + n; ++i) sum += expf(v[i]);
  for (int i = first * n; i < (first + 1) * n; ++i) sum += expf(v[i]);
  for (int i = 0; i < cuts[t].count; ++i) sum += expf(cuts[t].leaves[i]);
  for (int bits = first; bits; bits >>= 1) sum = expf(sum);
  for (int low = 0, length = first; length > 1;) {
    int middle = low + length / 2;
    length = expf(v[middle]) > sum ? middle - low : length - 1;
  }
  for (int i = first; i < start[t + 1];) {
    sum += expf(v[i]);
    i += 32;
  }
  for (int i = 0; i < first; ++i)
    if (queue[i] == n) { v[t] = expf(sum); return; }
  while (!peek(queue + t)) sum += expf(sum);
  for (int job = first; job < n;) {
    sum += expf(v[job]);
    job = atomicAdd(queue, 1);
  }
  v[t] = sum;
}

__global__ void uneven(float *v, const int *start, int *seen) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, x = start[t], depth = 0;
  for (int i = start[t]; i < start[t + 1]; ++i)
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: each thread{{.*}}[warp-divergent-loop]
    if (!atomicCAS(seen + i, 0, 1)) v[i] = expf(v[i]);
  while (x != 1) {
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
    if (x & 1) x = 3 * x + 1; else x /= 2;
    v[t] += sinf(x);
  }
}

__device__ float nested(const float *v, int count) {
  float sum = 0;
  for (int k = 0; k < count; ++k) sum += expf(v[k]);
  return sum;
}

// The first loop is a sliver of the kernel, and the one in `nested` is inside the second.
__global__ void mostly(float *v, const int *next) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, node = t;
  for (int i = 0; i < next[t]; ++i) v[i] += v[t] * v[0];
  do {
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
    for (int k = 0; k < 16; ++k) v[t] += nested(v + k, next[node]);
  } while ((node = next[node]) > 0);
}

__global__ void bounded(float *v, const int *count, const int *start, int *queue) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, first = start[t], last = start[t + 1];
  float sum = 0;
  const float *row = v + t * 16;
  for (int i = 0; i < count[t]; ++i) sum += expf(row[i]);
  for (int i = 0; i < count[t]; i += 3) sum += expf(v[12 * t + i]);
  for (float x = v[t]; x < 7.f; ++x) sum += expf(x);
  int degree = last - first;
  if (degree > 16) queue[t] = 1;
  else for (int i = first; i < last; ++i) sum += expf(v[i]);
  if (degree > 16)
    for (int i = first; i < last; ++i) sum += expf(v[i]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
  v[t] = sum;
}

// A warp for each row would scatter the reads that are now side by side.
__global__ void interleaved(float *v, const int *count, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < count[t]; ++i) v[t] += expf(v[i * n + t]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: if the counts are uneven, group the work
  for (int i = 0; i < count[t]; ++i) v[t] += expf(v[t * 64 + i]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: each thread{{.*}}[warp-divergent-loop]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: if the counts are long and uneven, give each row
}

__global__ void marches(float *v, const float *end, int width, int most) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, k = 0;
  for (float at = 0; at < end[t]; at += 0.01f) v[t] += expf(at);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
  float cx = t % width * 0.01f, cy = t / width * 0.01f, x = 0, y = 0;
  while (x * x + y * y < 4 && k < most) {
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy, x = next, ++k;
  }
  v[t] += k;
}

__global__ void fewInputs(float *v, const int *counts) {
  float inputs[6], sum = 0;
  int n = counts[threadIdx.x];
  for (int i = 0; i < n; ++i) inputs[i] = v[i];
  for (int i = 0; i < n; ++i) sum += expf(sum);
  v[threadIdx.x] = sum + inputs[0];
}

// Rounds that build on each other, or all do the same, cannot be shared out.
__global__ void serial(float *v, float *kept, const int *count) {
  int t = threadIdx.x, size = 0;
  float x = v[t], path[64] = {};
  for (int i = 0; i < count[t]; ++i) kept[t * 64 + size++] = expf(v[i]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: if the counts are uneven, group the work
  for (int i = 0; i < count[t]; ++i) path[i + 1] = expf(path[i]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: if the counts are uneven, group the work
  for (int i = 0; i < count[t]; ++i) x = expf(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread{{.*}}[warp-divergent-loop]
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: if the counts are uneven, group the work
  v[t] = x + path[size];
}

// A step of 12 walks through records. It is no number of threads.
__global__ void records(const int *length, const float *v, float *out) {
  float sum = 0;
  for (int left = length[threadIdx.x]; left > 12; left -= 12) sum += sinf(v[left]) * v[left + 1];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: 
  out[threadIdx.x] = sum;
}

__global__ void bounces(float *v) {
  float x = v[threadIdx.x];
  for (int depth = 0; depth < 50; ++depth) {
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread leaves this loop when its own data says so
    if (x < 0.1f) break;
    x = powf(x, 1.3f) * sinf(x);
  }
  v[threadIdx.x] = x;
}

__global__ void rasterises(const float2 *span, float *depth) {
  const float2 own = span[threadIdx.x];
  for (int x = int(own.x); x < int(own.y); ++x) depth[x] = fminf(depth[x], expf(own.x));
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread takes this loop's trip count
}
