#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void lift(float *v) {
  v[threadIdx.x] = MAX(v[threadIdx.x], 1.5f);
}
