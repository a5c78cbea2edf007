// Host variable-length array with an initialiser, next to the kernel's only instantiation.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
template <class T> __global__ void entry(T *out) {
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
void start(float *p, int n) {
  int sizes[n] = {32};
  entry<<<1, sizes[0]>>>(p);
}
