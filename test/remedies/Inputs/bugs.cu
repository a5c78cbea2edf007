// compute-sanitizer can see each of these.
namespace {
template <class T, int Size> __global__ void mirror(T *v) {
  __shared__ T s[Size];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[Size - 1 - threadIdx.x];
}
} // namespace

struct Image {
  float *pixels;
  int count;
};
static __global__ void noGuard(Image image, float by) {
  image.pixels[blockIdx.x * blockDim.x + threadIdx.x] *= by;
}

extern "C" __global__ void crooked(const float *in, float4 *out) {
  out[threadIdx.x] = *reinterpret_cast<const float4 *>(in + 4 * threadIdx.x + 1);
}

__global__ void behindData(const int *flags, float *v) {
  __shared__ float s[256];
  s[threadIdx.x] = v[threadIdx.x];
  if (flags[0] == 77) v[threadIdx.x] = s[(threadIdx.x + 64) % 256];
}

void undefinedHere();
void launch(float *v, float4 *wide, int *flags, int n) {
  undefinedHere();
  mirror<float, 128><<<1, 128>>>(v);
  Image image{nullptr, n};
  cudaMalloc(&image.pixels, n * sizeof(float));
  noGuard<<<(n + 255) / 256, 256>>>(image, 2);
  float *own;
  cudaMalloc(&own, 4096);
  crooked<<<1, 32>>>(own, wide);
  behindData<<<1, 256>>>(flags, v);
}
