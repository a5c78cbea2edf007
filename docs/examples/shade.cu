#define MAX(a, b) ((a) > (b) ? (a) : (b))

__global__ void shade(float *pixels, const float *floor, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float light = MAX(pixels[i], floor[i]);
  pixels[i] = light * 0.8 + 0.1;
}
