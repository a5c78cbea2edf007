// RUN: check-file %s %t -ftz=true
__global__ void flushed(float *v) {
  float x = v[threadIdx.x];
  v[0] = x > 1.f ? x : 1.f;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made maximum{{.*}}[warp-minmax]
  // SAFE: v[0] = fmaxf(x, 1.f);
  v[1] = x < 1.f ? x : 1.f;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made minimum{{.*}}[warp-minmax]
  // NOTE: note: the fix is unsafe: the result can differ for subnormals
  // SAFE: v[1] = x < 1.f ? x : 1.f;
}
