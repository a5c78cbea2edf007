// Device code calling a constexpr function that is explicitly __host__.
// flags: --expt-relaxed-constexpr
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__host__ constexpr float squared(float v) { return v * v; }
__global__ void entry(float *out) {
  out[threadIdx.x] = squared(out[threadIdx.x]);
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
