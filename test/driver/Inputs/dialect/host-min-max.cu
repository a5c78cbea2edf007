// Unqualified min and max in host code, in the launch that is the kernel's only instantiation.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
template <class T> __global__ void entry(T *out) {
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
void start(float *p, int n) { entry<<<max(n / 32, 1), min(n, 32)>>>(p); }
