__device__ float pick(const float *v, int step) { return v[threadIdx.x * step]; }
__global__ void dense(const float *v, float *out) { out[threadIdx.x] = pick(v, 1); }
__global__ void sparse(const float *v, float *out) { out[threadIdx.x] = pick(v, 512); }

__global__ void mirror(float *v) {
  __shared__ float s[128];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[127 - threadIdx.x];
}

__global__ void wide(float4 *v) {
  __shared__ float4 s[256];
  s[2 * threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = s[0];
}

void run(float *v, float *out, float4 *records) {
  dense<<<4096, 128>>>(v, out);
  sparse<<<4096, 128>>>(v, out);
  mirror<<<1, 128>>>(v);
  wide<<<4096, 128>>>(records);
}
