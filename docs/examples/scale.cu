__global__ void scale(float *v, int pixels, int channels) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  for (int c = 0; c < channels && x < pixels; ++c)
    v[x * channels + c] *= 2;
}

void run(float *v, int pixels, int channels) {
  if (channels < 1 || channels > 512) return;
  scale<<<(pixels + 255) / 256, 256>>>(v, pixels, channels);
}
