// RUN: check-file %s %t
__host__ __device__ float unit(float x) {
  return x > 1.f ? 1.f : x < 0.f ? 0.f : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: clamp written as a chain takes more instructions than 'fminf' and 'fmaxf'{{.*}}[warp-ternary-chain]
  // FIXED: return fminf(fmaxf(x, 0.f), 1.f);
}

__global__ void chains(float *v, const float *limit, int *n, int mode) {
  int t = threadIdx.x;
  float x = v[t], y = unit(v[t + 1]);
  v[0] = x < 0.f ? 0.f : x > 1.f ? 1.f : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: clamp written as a chain takes more instructions than '__saturatef'{{.*}}[warp-ternary-chain]
  // FIXED: v[0] = __saturatef(x);
  v[1] = x < -y ? -y : x > y ? y : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: clamp{{.*}}[warp-ternary-chain]
  // NOTE: note: the fix is unsafe: {{.*}}the lower bound exceeds the upper
  // FIXED: v[1] = fminf(fmaxf(x, -y), y);
  // The load runs only if the first condition fails.
  v[2] = x < y ? y : x > limit[t] ? limit[t] : x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: clamp{{.*}}[warp-ternary-chain]
  // FIXED: v[2] = x < y ? y : x > limit[t] ? limit[t] : x;
  n[t] = n[t] < 0 ? 0 : n[t] > 255 ? 255 : n[t];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: clamp written as a chain; leave it{{.*}}[warp-ternary-chain]
  v[3] = x < -1.f ? powf(x, y) : x < 1.f ? powf(y, y) : powf(x + y, y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: a warp runs up to 3 costly arms of this chain one after the other; call 'powf' once{{.*}}[warp-ternary-chain]
  // SAFE: v[3] = powf(x < -1.f ? x : x < 1.f ? y : x + y, y);
  v[4] = x < -1.f ? expf(y) : x < 1.f ? -expf(y) : expf(y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the arms of this chain differ only in sign{{.*}}[warp-ternary-chain]
  // SAFE: v[4] = (x < -1.f ? 1.f : x < 1.f ? -1.f : 1.f) * expf(y);
  v[5] = x < -1.f ? expf(x) : x < 1.f ? logf(y) : tanhf(y);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: a warp runs up to 3 costly arms{{.*}}[warp-ternary-chain]
  // FIXED: v[5] = x < -1.f ? expf(x)
  v[6] = x < 1.f ? 3.f : x < 2.f ? 5.f : 9.f;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this chain chooses per thread, but its arms are too cheap to cost much; a table{{.*}}[warp-ternary-chain]
  v[7] = mode == 0 ? expf(x) : mode == 1 ? logf(x) : tanhf(x);
  v[8] = t / 32 == 0 ? expf(x) : t / 32 == 1 ? logf(x) : tanhf(x);
  v[9] = t == 0 ? expf(x) : t == mode ? logf(x) : tanhf(x);
  v[10] = x < y ? expf(x) : logf(x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this condition{{.*}}[warp-divergent-branch]
}
