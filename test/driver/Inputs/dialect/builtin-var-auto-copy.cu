// Copying a built-in index variable with auto.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void tag(float *out) {
  auto shape = blockDim;
  out[threadIdx.x] += shape.y;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
