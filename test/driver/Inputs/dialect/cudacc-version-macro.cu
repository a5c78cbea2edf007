// __CUDACC_VER_MAJOR__ used as a value.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void entry(float *out) {
  if constexpr (__CUDACC_VER_MAJOR__ >= 12) out[threadIdx.x] += 1.0f;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
