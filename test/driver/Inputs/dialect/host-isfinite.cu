// Unqualified isfinite in host code, in the function that holds the kernel's only instantiation.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
template <class T> __global__ void entry(T *out, bool valid) {
  if (!valid) return;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
void start(float *p, float probe) { entry<<<1, 32>>>(p, isfinite(probe)); }
