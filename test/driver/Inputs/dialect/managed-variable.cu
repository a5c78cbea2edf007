// __managed__ variable used in a kernel.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__managed__ float bias;
__global__ void entry(float *out) {
  out[threadIdx.x] += bias;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
