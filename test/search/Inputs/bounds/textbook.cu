// Textbook faults at the ends of a grid, and their sound twins.
#define INDEX const int i = blockIdx.x * blockDim.x + threadIdx.x
__global__ void leftHalo(const float *a, float *o, int n) { INDEX; if (i < n) o[i] = a[i - 1]; }  // expect: out-of-bounds
__global__ void inner(const float *a, float *o, int n) { INDEX; if (i && i < n) o[i] = a[i - 1]; }  // expect-not: out-of-bounds
__global__ void oneMore(float *a, int n) { INDEX; for (int j = i; j <= n; j += gridDim.x * blockDim.x) a[j] = 1; }  // expect: out-of-bounds
__global__ void exact(float *a, int n) { INDEX; for (int j = i; j < n; j += gridDim.x * blockDim.x) a[j] = 1; }  // expect-not: out-of-bounds; expect-not: global-race
__global__ void narrowCounter(char *a, size_t n) { INDEX; for (int j = i; j < n; j += gridDim.x * blockDim.x) a[j] = 1; }  // expect-not: out-of-bounds
__global__ void shortStride(float *a, int n) { INDEX; for (int j = i; j < n; j += blockDim.x) a[j] += 1; }  // expect: global-race
__global__ void reverse(float *a, int n) { INDEX; if (i < n) a[i] = a[n - 1 - i]; }  // expect: global-race
__global__ void fold(float *a, int n) { INDEX; if (i < n) a[i] += a[n + i]; }  // expect-not: global-race
__global__ void from(float *a, int n, int first) { INDEX; if (first + i < n) a[first + i] = 1; }
__global__ void line(float *a, int n) { INDEX; if (i < n) a[i] = 1; }
__global__ void plane(float *a, int w, int h) {
  INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < w && y < h) a[y * w + i] = 1;
}
__global__ void tailUnset(const float *v, float *o, int n) {
  INDEX;
  __shared__ float s[256];
  if (i < n) s[threadIdx.x] = v[i];
  for (int half = 128; __syncthreads(), half; half /= 2)
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];  // expect: uninitialized-shared
  if (!threadIdx.x) o[blockIdx.x] = s[0];
}

void launch(float *o, int n) {
  float *a, *b;
  char *c;
  cudaMalloc(&a, n * sizeof(float)), cudaMalloc(&b, 4096 * sizeof(float)), cudaMalloc(&c, 3ull << 30);
  const int blocks = (n + 255) / 256;
  leftHalo<<<blocks, 256>>>(a, o, n), inner<<<blocks, 256>>>(a, o, n), tailUnset<<<blocks, 256>>>(a, o, n);
  oneMore<<<32, 256>>>(a, n), exact<<<32, 256>>>(a, n), shortStride<<<32, 256>>>(o, n);
  reverse<<<blocks, 256>>>(o, n), fold<<<blocks, 256>>>(o, n), narrowCounter<<<1024, 256>>>(c, 3ull << 30);
  plane<<<dim3(1920 / 16, 1080 / 16), dim3(16, 16)>>>(o, 1920, 1080);  // expect: launch-config
  plane<<<dim3(1920 / 8, 1080 / 8), dim3(8, 8)>>>(o, 1920, 1080);      // expect-not: launch-config
  line<<<1, 256>>>(b, 4096);                                           // expect: launch-config
  line<<<1, 256>>>(o, 4096);                                           // remark: launch-config
}
void inTwoParts(float *a, int n) {
  from<<<n / 256, 256>>>(a, n, 0);  // no-warning: launch-config
  if (n % 256) from<<<1, n % 256>>>(a, n, n / 256 * 256);
}
