// Kernel launched from a kernel.
// flags: -rdc=true
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void child(float *out) { out[threadIdx.x] = 0; }
__global__ void parent(float *out) {
  if (threadIdx.x == 0) child<<<1, 32>>>(out + 32);
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
