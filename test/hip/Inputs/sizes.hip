// Code that counts on 32 lanes, each beside a form that is right.
#include <hip/hip_runtime.h>
#define I const int i = blockIdx.x * blockDim.x + threadIdx.x

__global__ void ballots(const int *in, int *out) {
  I;
  const unsigned narrow = __ballot(in[i] > 0); // expect: size-assumption
  const unsigned long long wide = __ballot(in[i] > 1); // expect-not: size-assumption
  const int count = __popc(wide); // expect: size-assumption
  const unsigned long long both = __ballot(in[i] > 2);
  const unsigned low = both, high = both >> 32; // expect-not: size-assumption
  const unsigned own = __ballot(in[i] > 3) >> (threadIdx.x & 32); // expect-not: size-assumption
  const bool any = __ballot(in[i] > 4); // expect-not: size-assumption
  out[i] = narrow + count + low + high + own + any + __popcll(wide);
  if (threadIdx.x < 32) out[i] += __popc(__ballot(in[i] > 5)); // expect-not: size-assumption
}

__global__ void masks(const int *in, int *out) {
  I;
  const int lane = threadIdx.x % warpSize;
  const unsigned long long votes = __ballot(in[i] > 0);
  out[i] = __popcll(votes & ((1u << lane) - 1)); // expect: size-assumption
  out[i] += __popcll(votes & ((1ull << lane) - 1)); // expect-not: size-assumption
  if (lane < 32) out[i] += 1 << lane; // expect-not: size-assumption
  out[i] += __shfl_sync(0xffffffff, in[i], 0); // expect: size-assumption; expect-not: sync-mask
  out[i] += __shfl_sync(~0ull, in[i], 0); // expect-not: size-assumption
}

__global__ void otherGroupsBits(const int *in, int *out) {
  I;
  out[i] = __popcll(__ballot(in[i] > 0) & ((1u << threadIdx.x % 32) - 1)); // expect: size-assumption
}

__global__ void maximum(const float *in, float *out) {
  I;
  float v = in[i];
  for (int gap = 1; gap < 32; gap *= 2) v = fmaxf(v, __shfl_xor(v, gap)); // expect: size-assumption
  if (__lane_id() == 0) out[i / warpSize] = v;
}

__global__ void scan(const int *in, int *out) {
  I;
  const int lane = threadIdx.x & (warpSize - 1);
  int v = in[i];
  for (int gap = 1; gap <= 16; gap *= 2) {
    const int before = __shfl_up(v, gap); // expect: size-assumption
    if (lane >= gap) v += before;
  }
  out[i] = v;
}

// Each group's first lane gets its sum, with a width or without.
__global__ void groupSums(const float *in, float *out) {
  I;
  float v = in[i];
  for (int gap = 16; gap; gap /= 2) v += __shfl_down(v, gap); // expect-not: size-assumption
  if (threadIdx.x % 32 == 0) out[i / 32] = v;
}

__global__ void twoStages(const float *in, float *out) {
  I;
  __shared__ float parts[32];
  float v = in[i];
  for (int gap = warpSize / 2; gap; gap /= 2) v += __shfl_down(v, gap);
  if (threadIdx.x % warpSize == 0) parts[threadIdx.x / warpSize] = v;
  __syncthreads();
  v = threadIdx.x < blockDim.x / warpSize ? parts[threadIdx.x] : 0;
  for (int gap = 16; gap; gap /= 2) v += __shfl_down(v, gap); // expect-not: size-assumption
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

__global__ void neighbours(const float *in, float *out) {
  I;
  const int lane = threadIdx.x % 32;
  const float left = __shfl_up(in[i], 1); // expect-not: size-assumption
  const float first = __shfl(in[i], 0); // expect: size-assumption
  const float own = __shfl(in[i], 0, 32); // expect-not: size-assumption
  out[i] = (lane ? left : 0) + first + own;
}

__global__ void mixed(const float *in, float *out) {
  const int lane = threadIdx.x % 32; // expect: size-assumption
  const int row = blockIdx.x * 4 + threadIdx.x / warpSize;
  out[row * 32 + lane] = in[row * 32 + lane];
}

__global__ void skipsHalf(const float *in, float *out) {
  const int lane = threadIdx.x % 32; // expect: size-assumption
  const int row = blockIdx.x * 8 + threadIdx.x / 32;
  for (int k = lane; k < 256; k += warpSize) out[row * 256 + k] = in[row * 256 + k];
}

__global__ void tiles(const float *in, float *out) {
  I;
  out[i] = in[threadIdx.x % 32] * in[threadIdx.x / 64]; // expect-not: size-assumption
}

template <int Lanes> __global__ void centre(const float *in, float *out) {
  I;
  out[i] = in[i] - __shfl(in[i], 0) * (threadIdx.x % Lanes); // expect-not: size-assumption
}

void launch(int *n, int *m, float *in, float *out) {
  ballots<<<64, 256>>>(n, m);
  masks<<<64, 256>>>(n, m);
  otherGroupsBits<<<64, 256>>>(n, m);
  scan<<<64, 256>>>(n, m);
  maximum<<<64, 256>>>(in, out);
  groupSums<<<64, 256>>>(in, out);
  twoStages<<<64, 256>>>(in, out);
  neighbours<<<64, 256>>>(in, out);
  mixed<<<64, 256>>>(in, out);
  skipsHalf<<<64, 256>>>(in, out);
  tiles<<<64, 256>>>(in, out);
  int lanes = 0;
  hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0);
  hipDeviceProp_t device;
  hipGetDeviceProperties(&device, 0);
  if (lanes == 32 || device.warpSize == 32)
    centre<32><<<64, 256>>>(in, out);
  else
    centre<64><<<64, 256>>>(in, out);
}
