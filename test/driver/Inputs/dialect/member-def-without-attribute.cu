// __device__ member function defined out of line without the attribute.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
struct Clamp { __device__ void apply(float *out); };
void Clamp::apply(float *out) {
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
__global__ void entry(float *out) { Clamp().apply(out); }
