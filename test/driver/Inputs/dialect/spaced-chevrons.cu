// Launch written with spaced chevrons; the launch is the kernel's only instantiation.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
template <int Step> __global__ void entry(float *out) {
  out[threadIdx.x] += Step;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
void start(float *p) { entry<2> << <1, 32>> >(p); }
