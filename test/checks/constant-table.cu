// RUN: check-file %s %t
struct Params { float cutoff[94]; int kinds; };
__constant__ float Alone[64];
// SAFE: __device__ float Alone[64];
__device__ __constant__ float Both[64];
// SAFE: __device__ float Both[64];
__constant__ float First[64], Second[64];
// FIXED: __constant__ float First[64], Second[64];
__constant__ const float Fixed[64] = {1, 2};
// FIXED: __constant__ const float Fixed[64]

__global__ void tables(const int *code, float *out) {
  int c = code[threadIdx.x];
  float sum = Alone[c];
  // CHECK: input.cu:[[@LINE-1]]:15: warning: __constant__ 'Alone'
  sum += Both[c];
  // CHECK: input.cu:[[@LINE-1]]:10: warning: __constant__ 'Both'
  sum += First[c];
  // CHECK: input.cu:[[@LINE-1]]:10: warning: __constant__ 'First'
  // NOTE: note: no fix is offered: the declaration would have to be taken apart
  out[threadIdx.x] = sum + Fixed[c];
  // CHECK: input.cu:[[@LINE-1]]:28: warning: __constant__ 'Fixed'
  // NOTE: note: no fix is offered: the host may overwrite the table
}

void upload(const float *from) {
  cudaMemcpyToSymbol(Alone, from, sizeof Alone);
  cudaMemcpyToSymbol(Fixed, from, sizeof Fixed);
}

__device__ float cutoffOf(const Params &p, int c) { return p.cutoff[c]; }
// CHECK: input.cu:[[@LINE-1]]:60: remark: the kernel's parameter 'p' is read at a per-thread address
__global__ void parameter(Params p, const int *code, float *out) {
  out[threadIdx.x] = cutoffOf(p, code[threadIdx.x]) + p.cutoff[p.kinds];
}
