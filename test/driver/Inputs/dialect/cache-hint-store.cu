// Cache-hint stores __stcs and __stcg on a float.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void push(float *out, float *log) {
  __stcs(log + threadIdx.x, out[threadIdx.x]);
  __stcg(log + 1024 + threadIdx.x, 0.0f);
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
