// Sizes in constant memory are made up one by one. A race that only their mismatch makes is no warning.
// RUN: status 1 warplint %s -- -arch=sm_90 | FileCheck %s --implicit-check-not warning:
struct Settings { int tableAt, height, length, depth, ownAt; };
__constant__ Settings Given;

__global__ void carvedByLength(float *v) {
  extern __shared__ float pool[];
  float *input = pool, *slope = pool + Given.length;
  input[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == Given.length - 1) slope[threadIdx.x] = input[0] - input[threadIdx.x];
  else slope[threadIdx.x] = input[threadIdx.x + 1] - input[threadIdx.x];
  // CHECK: [[@LINE-1]]:{{.*}} remark: if the arrays in dynamic shared memory overlap
  v[threadIdx.x] = slope[threadIdx.x];
}

__global__ void carvedByOffset(float *v) {
  extern __shared__ float pool[];
  pool[Given.tableAt + threadIdx.x] = v[threadIdx.x];
  pool[Given.ownAt + 2 * threadIdx.x] = v[threadIdx.x] + 1;
  // CHECK: [[@LINE-1]]:{{.*}} remark: if the arrays in dynamic shared memory overlap
  __syncthreads();
  v[threadIdx.x] = pool[Given.tableAt + threadIdx.x];
}

// This one races wherever the array starts.
__global__ void carvedAndRacing(float *v) {
  extern __shared__ float pool[];
  float *tile = pool + Given.length;
  tile[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} reads tile[
}
