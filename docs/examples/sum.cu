__global__ void blockSum(const float *in, float *out) {
  __shared__ float part[256];
  part[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  for (int half = 128; half > 0; half /= 2)
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

void sum(const float *in, float *out, int blocks) { blockSum<<<blocks, 256>>>(in, out); }
