// __host__ __device__ template that calls a host-only member (nvcc only warns).
#define MAX(a, b) ((a) > (b) ? (a) : (b))
struct Gain { float get() const { return 2.0f; } };
template <class G> __host__ __device__ void scale(float *out, G g) {
  out[0] *= g.get();
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
__global__ void entry(float *out) { scale(out, Gain{}); }
