// What is true, but would gain nothing, is a remark.
// RUN: check-file %s %t
#define TEN(x) x x x x x x x x x x
#define MUCH_ELSE(x) TEN(x = x * x + v[t + 1]; x -= v[t + 2] * 0.25f;)

__global__ void littleElse(float *v) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = v[t], y = v[t + 1];
  v[t] = x < y ? x : y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made minimum
}
__global__ void muchElse(float *v) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float x = v[t], y = v[t + 1];
  MUCH_ELSE(x) MUCH_ELSE(y)
  v[t] = x < y ? x : y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: hand-made minimum
  // NOTE: input.cu:[[@LINE-2]]:{{.*}} note: this is too small a part of its kernel
}
__global__ void hotAmongMuchElse(float *v) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float x = v[t], y = v[t + 1];
  MUCH_ELSE(x) MUCH_ELSE(y)
  for (int i = 0; i < 4096; ++i, y *= 1.5f) x = x < y ? x : y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: hand-made minimum
  v[t] = x;
}

#define ARMS(test) if (test) x = powf(x, 1.5f) * sinf(x) * cosf(x); else x = powf(x + 1, 2.5f) * logf(x) * erff(x);
#define BRANCH(name, test) __global__ void name(float *v, int width, float step) { \
  const int t = blockIdx.x * blockDim.x + threadIdx.x; \
  float x = v[t]; MUCH_ELSE(x) MUCH_ELSE(x) for (int i = 0; i < 64; ++i) ARMS(test) v[t] = x; }
BRANCH(alternate, t % 2 == 0)
// CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: this condition varies
BRANCH(firstColumn, t % width == 0)
// CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this condition varies
BRANCH(insideCircle, (t * step - 1) * (t * step - 2) < t % width * step)
// CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: this condition varies

// The lanes read different weights only where the image's edge cuts the loop short.
__constant__ float Weights[9];
__global__ void stencil(const float *in, float *out, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  int n = 0;
  for (int j = max(y - 1, 0); j <= min(y + 1, h - 1); ++j)
    for (int i = max(x - 1, 0); i <= min(x + 1, w - 1); ++i)
      sum += in[j * w + i] * Weights[n++];
      // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: __constant__ 'Weights'
  out[y * w + x] = sum;
}

__global__ void sparseProduct(const int *start, const int *column, const float *value, const float *x, float *y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = start[row]; i < start[row + 1]; ++i) sum += value[i] * x[column[i]];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: each thread takes this loop's trip count
  for (int i = start[row]; i < start[row + 1]; ++i) sum += expf(value[i]);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: each thread takes this loop's trip count
  y[row] = sum;
}
