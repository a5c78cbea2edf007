// RUN: check-file %s %t
struct Entry { float weight; int id; };
__constant__ float Table[256], Pair[2];
__constant__ Entry Entries[64];
__device__ float InGlobal[256];

__device__ float lookUp(const float *from, int i) {
  return from[i];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: __constant__ 'Table' is read at a per-thread address, and a warp's up to 32 addresses{{.*}}[warp-constant-index]
  // NOTE: note: declare it __device__, or copy it to shared memory
}

__global__ void reads(float *v, const int *code, int layer) {
  int t = threadIdx.x;
  __shared__ float staged[256];
  v[t] = Table[code[t]];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: __constant__ 'Table'{{.*}}[warp-constant-index]
  v[t] = Table[t & 3];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}up to 4 addresses{{.*}}[warp-constant-index]
  Entry entry = Entries[t];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: __constant__ 'Entries'{{.*}}[warp-constant-index]
  v[t] = Pair[code[t]] * entry.weight;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}up to 2 addresses{{.*}}[warp-constant-index]
  v[t] = lookUp(Table, t) + Table[layer] + Table[t / 32] + Table[blockIdx.x] + InGlobal[t];
  staged[t] = Table[t];
  __syncthreads();
  v[t] = staged[code[t]];
}

__constant__ float *bins[64][4];
__constant__ float weights[64][8];

__global__ void brief(float *v, const int *kind, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  v[x] = *bins[blockIdx.x][kind[x]];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: __constant__ 'bins' {{.*}} up to 4 addresses
  v[x] += weights[blockIdx.x][kind[x]];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: __constant__ 'weights' {{.*}} up to 8 addresses
  if (blockIdx.y == width - 1) v[x] += weights[kind[x]][0];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: __constant__ 'weights' {{.*}} up to 32 addresses
}

__constant__ float4 Vectors[64];
__global__ void staged(float *v, const int *codes) {
  extern __shared__ float buffer[];
  __shared__ float4 vectors[64];
  float *copy = buffer + 32;
  copy[threadIdx.x] = Table[threadIdx.x];
  vectors[threadIdx.x] = Vectors[threadIdx.x];
  buffer[threadIdx.x] = Table[codes[threadIdx.x]];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: __constant__ 'Table'{{.*}}[warp-constant-index]
  copy[threadIdx.x] += v[0] * Table[threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: __constant__ 'Table'{{.*}}[warp-constant-index]
  v[int(buffer[threadIdx.x])] = Table[threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: __constant__ 'Table'{{.*}}[warp-constant-index]
}

// One read is nothing beside a million rounds, unless it is in them.
__global__ void stretched(float *v) {
  float x = Table[threadIdx.x];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: __constant__ 'Table'{{.*}}[warp-constant-index]
  for (int i = 0; i < 1 << 20; ++i) x = x * x + Table[int(x)];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: __constant__ 'Table'{{.*}}[warp-constant-index]
  v[threadIdx.x] = x;
}

__global__ void rows(float *v, int n) {
  for (int at = threadIdx.x % 4 * 8, i = 0; i < n; ++i, ++at)
    v[threadIdx.x] += Table[at];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: __constant__ 'Table'{{.*}} up to 4 addresses{{.*}}[warp-constant-index]
}

__constant__ float4 Species[2][8], Views[64];
__global__ void few(const int *kind, float *v, int patch) {
  float x = Species[kind[threadIdx.x]][patch].x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}up to 2 addresses
  v[threadIdx.x] = x * Views[threadIdx.z * 4].x + threadIdx.y;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}up to 2 addresses
}
void launchFew(int *kind, float *v) { few<<<1, dim3(9, 9, 9)>>>(kind, v, 3); }

__constant__ float ByRow[64];
// The middle digit of the index seldom changes in a warp, however it is taken.
__global__ void middleDigit(float *v, int width, int height) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = ByRow[i % (width * height) / width] + ByRow[i / width % height];
}
