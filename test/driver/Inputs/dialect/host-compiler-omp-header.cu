// <omp.h>, which nvcc finds in GCC's private include directory.
#include <omp.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
template <class T> __global__ void entry(T *out) {
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
void start(float *p) { entry<<<1, 32>>>(p); }
