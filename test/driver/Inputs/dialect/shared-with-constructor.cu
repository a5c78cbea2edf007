// __shared__ variable whose type has a non-empty constructor.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
struct Tally { float sum; __device__ Tally() : sum(0) {} };
__global__ void entry(float *out) {
  __shared__ Tally slots[32];
  slots[threadIdx.x].sum = out[threadIdx.x];
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
