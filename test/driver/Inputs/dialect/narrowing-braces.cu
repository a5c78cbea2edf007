// Narrowing conversion in a braced initialiser (nvcc only warns).
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void entry(float *out) {
  int2 cell = {threadIdx.x, threadIdx.y};
  out[cell.x] += cell.y;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
