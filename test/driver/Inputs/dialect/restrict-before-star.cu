// __restrict__ on what a pointer points to.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void entry(const float4 __restrict__ *in, float *out) {
  out[threadIdx.x] = MAX(in[0].x + out[threadIdx.x], 1.5f);
}
