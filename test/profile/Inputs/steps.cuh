__device__ inline float settle(float x) {
  for (int depth = 0; depth < 200; ++depth) {
    if (x < 0.9f) break;
    x = x * (0.99f + 0.001f * sinf(x)) - 0.0001f * expf(x);
  }
  return x;
}
