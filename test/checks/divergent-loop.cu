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
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: each thread takes this loop's trip count from its own data{{.*}}[warp-divergent-loop]
  // NOTE: note: if the counts are long and uneven, give each row to a whole warp
  for (int node = t;;) {
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: each thread{{.*}}[warp-divergent-loop]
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
