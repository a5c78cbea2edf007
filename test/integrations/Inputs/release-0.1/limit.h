inline __device__ float limit(float x) { return x > 1.5f ? x : 1.5f; }
