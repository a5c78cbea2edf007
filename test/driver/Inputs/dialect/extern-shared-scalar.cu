// extern __shared__ variable that is not an array of unknown bound.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void stage(float *out) {
  extern __shared__ float first;
  out[threadIdx.x] += (&first)[threadIdx.x];
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
