// RUN: check-file %s %t
__device__ float piecewise(float x) {
  if (x < 0) return expf(x) - 1;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition varies within a warp, which then runs up to 2 costly arms{{.*}}[warp-divergent-branch]
  return logf(x + 1);
}

__global__ void branches(float *v, const int *kind, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float x = piecewise(v[t]);
  if (x < 0) x = sinf(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}up to 3 costly arms{{.*}}[warp-divergent-branch]
  // NOTE: note: this arm costs about 20
  else if (x < 1) x = cosf(x);
  else x = powf(x, x);
  switch (kind[t]) {
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}up to 2 costly arms{{.*}}[warp-divergent-branch]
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
void launch(float *v) { halves<<<1, 32>>>(v); }
