// The register storage class in C++17.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void entry(float *out) {
  register float kept = out[threadIdx.x];
  out[threadIdx.x] = kept * kept;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
