// The size of a Thrust vector is its buffer's extent.
#include <thrust/device_vector.h>
#define INDEX const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x
__global__ void unguarded(float *v) { INDEX; v[i] = 1; }                     // expect: out-of-bounds
__global__ void guarded(float *v, size_t n) { INDEX; if (i < n) v[i] = 1; }  // expect-not: out-of-bounds
__global__ void resized(float *v) { INDEX; v[i] = 1; }                       // expect-not: out-of-bounds
void launch(size_t n) {
  thrust::device_vector<float> v(n);
  unguarded<<<(n + 255) / 256, 256>>>(thrust::raw_pointer_cast(v.data()));
  guarded<<<(v.size() + 255) / 256, 256>>>(v.data().get(), v.size());
  v.resize(n + 256);
  resized<<<(n + 255) / 256, 256>>>(v.data().get());
}
