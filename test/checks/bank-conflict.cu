// RUN: check-file %s %t
#define FILL(tile) tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x], __syncthreads()
#define WALK(element) for (int k = 0; k < n; ++k) sum += element; out[threadIdx.y * 32 + threadIdx.x] = sum
#define KERNEL(name) __global__ void name(const float *in, float *out, int n, float sum)

KERNEL(column) {
  __shared__ float tile[32][1 << 5];
  // SAFE: __shared__ float tile[32][1 << 5];
  // FIXED: __shared__ float tile[32][(1 << 5) + 1];
  FILL(tile);
  WALK(tile[threadIdx.x][k]);
  // CHECK: input.cu:[[@LINE-1]]:8: warning: this read of 'tile' has a bank conflict of 32 ways; pad its rows from 32 to 33 elements
  // NOTE: note: the first lanes use banks 0 0 0 0 0 0 0 0 ...; a warp takes 32 wavefronts where 1 would do
}

KERNEL(padded) {
  __shared__ float tile[32][33];
  FILL(tile);
  WALK(tile[threadIdx.x][k] + tile[k][0] + tile[k][threadIdx.x / 2]);
}

KERNEL(swizzled) {
  __shared__ float tile[32][32];
  FILL(tile);
  WALK(tile[threadIdx.x][k ^ threadIdx.x]);
}

// Four words of a row are one load, for which rows of 36 are right.
KERNEL(merged) {
  __shared__ float tile[32][36];
  FILL(tile);
  for (int k = 0; k < 32; ++k) sum += tile[threadIdx.x][k];
  out[threadIdx.x] = sum;
}

KERNEL(wide) {
  __shared__ float4 tile[32][8];
  // FIXED: __shared__ float4 tile[32][8 + 1];
  tile[threadIdx.y][threadIdx.x % 8] = make_float4(sum, sum, sum, sum);
  __syncthreads();
  for (int k = 0; k < n; ++k) {
    float4 v = tile[threadIdx.x][k];
    // CHECK: input.cu:[[@LINE-1]]:16: warning: {{.*}} of 8 ways; pad its rows from 8 to 9 elements
    sum += v.x * v.w;
  }
  out[threadIdx.x] = sum;
}

KERNEL(measured) {
  __shared__ float tile[32][32];
  // FIXED: KERNEL(measured)
  // FIXED: __shared__ float tile[32][32];
  FILL(tile);
  WALK(tile[threadIdx.x][k] * sizeof tile);
  // CHECK: input.cu:[[@LINE-1]]:8: warning:
  // NOTE: note: with no more memory, put each element at 'column ^ (row % 32)'
  // NOTE: note: no fix is offered: line [[@LINE-3]] takes an address in 'tile', casts it or measures it
}

KERNEL(flat) {
  __shared__ float tile[32][32];
  tile[0][threadIdx.y * 32 + threadIdx.x] = 1;
  __syncthreads();
  WALK(tile[threadIdx.x][k]);
  // CHECK: input.cu:[[@LINE-1]]:8: warning:
  // NOTE: note: no fix is offered: an index may run on into the next rows
}

KERNEL(otherBuild) {
  __shared__ float tile[32][32];
#ifdef CLEAR
  memset(tile, 0, 4096);
#endif
  FILL(tile);
  WALK(tile[threadIdx.x][k]);
  // CHECK: input.cu:[[@LINE-1]]:8: warning:
  // NOTE: note: no fix is offered: 'tile' is also named in code that this build does not run
}

KERNEL(full) {
  __shared__ float tile[384][32];
  FILL(tile);
  WALK(tile[threadIdx.x][k]);
  // CHECK: input.cu:[[@LINE-1]]:8: warning:
  // NOTE: note: no fix is offered: the kernel would need 50688 bytes of shared memory, and may declare 49152
}

KERNEL(dynamic) {
  extern __shared__ char bytes[];
  __shared__ float tile[32][32];
  // SAFE: extern __shared__ char bytes[];
  // SAFE: __shared__ float tile[32][32];
  // FIXED: extern __shared__ char bytes[];
  // FIXED: __shared__ float tile[32][32 + 1];
  FILL(tile);
  const float *rows = reinterpret_cast<float *>(bytes + 64);
  WALK(tile[threadIdx.x][k] +
  // CHECK: input.cu:[[@LINE-1]]:8: warning:
  // NOTE: note: the fix is unsafe: the kernel could pass the limit of shared memory
       rows[threadIdx.x * 32 + k]);
  // CHECK: input.cu:[[@LINE-1]]:8: {{.*}} of 'rows' has a bank conflict of 32 ways; index it in rows of 33 elements, not 32
}

// Eight ways, once, hide behind global memory.
KERNEL(hidden) {
  __shared__ float tile[32][40];
  FILL(tile);
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
  // CHECK: input.cu:[[@LINE-1]]:41: remark: {{.*}} of 8 ways
}

// No launch shows how many rows of threads there are.
KERNEL(flatInAnyShape) {
  __shared__ float tile[32][32];
  tile[0][threadIdx.y * 32 + threadIdx.x] = 1;
  __syncthreads();
  WALK(tile[threadIdx.x][k]);
  // CHECK: input.cu:[[@LINE-1]]:8: warning:
  // NOTE: note: no fix is offered: an index may run on into the next rows
}

KERNEL(inAnyShape) {
  __shared__ float rows[32][32];
  // FIXED: __shared__ float rows[32][32 + 1];
  FILL(rows);
  WALK(rows[threadIdx.x][k]);
  // CHECK: input.cu:[[@LINE-1]]:8: warning:
}

__device__ void clearTwoRows(float &first) { (&first)[threadIdx.x] = (&first)[32 + threadIdx.x] = 0; }
KERNEL(byReference) {
  __shared__ float tile[32][32];
  clearTwoRows(tile[2 * threadIdx.y][0]);
  __syncthreads();
  WALK(tile[threadIdx.x][k]);
  // CHECK: input.cu:[[@LINE-1]]:8: warning:
  // NOTE: note: no fix is offered: line [[@LINE-4]] takes an address
}

#define START(name) name<<<1, dim3(32, 8)>>>(0, 0, n, 0)
void launch(int n) {
  START(column), START(padded), START(swizzled), START(merged), START(wide), START(measured);
  START(flat), START(otherBuild), START(full), START(dynamic), START(hidden);
}

// No launch gives the shape, but a row of 32 lanes would not fit the array.
__global__ void brick(float *v) {
  __shared__ float cells[4][4][8];
  cells[threadIdx.x][threadIdx.y][threadIdx.z] = v[0];
  __syncthreads();
  v[1] = cells[threadIdx.x][threadIdx.z][threadIdx.y];
}

__global__ void __launch_bounds__(256) stepByStep(float *v, int n) {
  __shared__ float cells[1024];
  for (int k = 0; k < 4; ++k) cells[k * 256 + threadIdx.x] = v[k * 256 + threadIdx.x];
  for (int step = 0; step < n; ++step) {
    __syncthreads();
    cells[4 * threadIdx.x] *= 3;
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}bank conflict of 4 ways
  }
  __syncthreads();
  v[threadIdx.x] = cells[threadIdx.x];
}
