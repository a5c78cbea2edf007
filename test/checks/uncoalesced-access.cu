// RUN: check-file %s %t
#define T int t = blockIdx.x * blockDim.x + threadIdx.x
struct Record { float field[8]; };
struct Point {
  float x, y, z, mass, charge, spin;
  __device__ float weight() const { return mass; }
};

__global__ void swapped(const float *in, float *out, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * width + y] = in[x * width + y];
  // CHECK: input.cu:[[@LINE-1]]:3: warning: neighbouring lanes write 'out' a run-time stride apart, as x picks the row and another axis the column; swap their roles
  // NOTE: note: with 1024 for the sizes that are not known, the first lanes touch sectors 0 128 256 384 512 640 768 896 ...; a warp takes 32 sectors where 4 would do
}

__global__ void straight(const float *in, float *out, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * width + x] = in[y * width + min(x + 1, width - 1)] + in[y * width + (x + 7) % width] + in[y];
}

__global__ void digits(float *out, int rows, int columns) {
  T;
  out[t % rows * columns + t / rows] = 0;
  // CHECK: input.cu:[[@LINE-1]]:3: warning: {{.*}}the index's remainder picks the row and its quotient the column
}

__global__ void transposes(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * n + y] = in[y * n + x];
  // CHECK: input.cu:[[@LINE-1]]:3: warning: {{.*}}as the kernel transposes it; pass it through a tile
}

__global__ void transposesByLoop(const float *in, float *out, int n, int m) {
  T;
  for (int k = 0; k < m; ++k) out[k * n + t] = in[t * m + k];
  // CHECK: input.cu:[[@LINE-1]]:48: remark: if 'm' is 8 or more, {{.*}}as the kernel transposes it
}

__global__ void runs(float *out) {
  T;
  for (float *p = out + (t << 4), *end = p + 16; p != end; ++p) *p = 0;
  // CHECK: input.cu:[[@LINE-1]]:65: warning: neighbouring lanes write 'p' 64 bytes apart, as each thread takes a run of elements; let the threads take turns
}

__global__ void shortRuns(const float *in, float *out) {
  T;
  for (int k = 0; k < 4; ++k) out[4 * t + k] = in[4 * t + k];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}} uses most of those sectors
}

__device__ float total(const float *row, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += row[k];
  // CHECK: input.cu:[[@LINE-1]]:38: remark: if 'n' is 8 or more, {{.*}}as each thread walks a row of its own; give each row a warp
  return sum;
}
__global__ void rows(const float *in, float *out, int n) {
  T;
  out[t] = total(in + t * n, n);
  // NOTE: input.cu:[[@LINE-1]]:12: note: that holds for this call
}

__global__ void rowsInMemory(const float *in, float *out) {
  T;
  for (int k = 0; k < 64; ++k) out[t] += in[64 * t + k];
  // CHECK: input.cu:[[@LINE-1]]:32: warning: each round stores 'out[t]'
  // CHECK: input.cu:[[@LINE-2]]:42: warning: {{.*}}as each thread walks a row of its own
}

// The step of a window is no row's length.
__global__ void pool(const float *in, float *out, int step, int size) {
  T;
  float sum = 0;
  for (int k = t * step; k < t * step + size; ++k) sum += in[k];
  // CHECK: input.cu:[[@LINE-1]]:59: remark: {{.*}}does not use what lies between
  out[t] = sum;
}

// The launch shows that the stride is 1.
__global__ void axpy(float *y, int step) { T; y[t * step] += 1; }
void launch(float *y) { axpy<<<64, 256>>>(y, 1); }

__global__ void oneField(const Point *in, float *out) {
  T;
  out[t] = in[t].weight();
  // CHECK: input.cu:[[@LINE-1]]:12: remark: neighbouring lanes read 'in' 24 bytes apart, and use only a part of each record
}

__global__ void allFields(const Record *in, const float4 *vectors, float *out) {
  T;
  Record own = in[t];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}} uses most of those sectors
  out[t] = own.field[0] + own.field[7] + vectors[t].x + vectors[t].y + vectors[t].z;
}

__global__ void gather(const float *in, const int *from, float *out) {
  T;
  out[t] = in[from[t]] + in[from[t] & 7];
  // CHECK: input.cu:[[@LINE-1]]:12: remark: {{.*}}at addresses that their data picks
}

__global__ void hidden(const Record *in, float *out) {
  T;
  float x = in[t].field[0];
  // CHECK: input.cu:[[@LINE-1]]:13: remark: {{.*}}in an array of its own (32 sectors
  for (int i = 0; i < 4096; ++i) x = x * x + 1;
  out[t] = x;
}

__global__ void oneLane(float *out, int n) {
  T;
  if (threadIdx.x % 32 == 0) out[t * n] = 0;
}

__global__ void shares(float *v, int n) {
  T;
  int each = (n + gridDim.x * blockDim.x - 1) / (gridDim.x * blockDim.x);
  for (int j = t * each, end = min(n, j + each); j < end; ++j) v[j] *= 2;
  // CHECK: input.cu:[[@LINE-1]]:64: remark: if the stride is 8 or more, {{.*}}as each thread takes a run of elements
}

__global__ void prefixSums(float *v, int n) {
  T;
  for (int j = 1; j < n; ++j) v[t * n + j] += v[t * n + j - 1];
  // CHECK: input.cu:[[@LINE-1]]:31: remark: if 'n' is 8 or more, {{.*}}as each thread walks a row of its own
}

__global__ void volume(float *v, int ny, int nz) {
  T;
  int y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
  v[(t * ny + y) * nz + min(z, nz - 1)] = 0;
  // CHECK: input.cu:[[@LINE-1]]:3: warning: {{.*}}swap their roles
}

__global__ void tail(const char *in, char *out, int n) {
  T;
  if (t * 16 + 16 <= n) ((int4 *)out)[t] = ((const int4 *)in)[t];
  else for (int j = t * 16; j < n; ++j) out[j] = in[j];
}

__global__ void allPairs(const Record *in, float *out, int n) {
  T;
  const float own = in[t].field[0];
  // CHECK: input.cu:[[@LINE-1]]:21: remark:
  float sum = 0;
  for (int other = 0; other < n; ++other) sum += expf(own - out[other]) / own;
  out[n + t] = sum;
}

// The steps grow, so no remainder is at work.
__global__ void diagonal(float *packed) {
  const int row = threadIdx.x;
  packed[(row + 1) * (row + 2) / 2 - 1] *= 2;
  // CHECK: input.cu:[[@LINE-1]]:3: remark: {{.*}}does not use what lies between
}

__global__ void longDiagonal(float *packed) {
  T;
  packed[(t + 1) * (t + 2) / 2 - 1] *= 2;
  // CHECK: input.cu:[[@LINE-1]]:3: remark: {{.*}}does not use what lies between
}

// The next block has the neighbours, but nothing is written side by side.
__global__ void oneHead(const float *scores, float *out, int heads) {
  __shared__ float own[256];
  own[threadIdx.x] = scores[threadIdx.x * heads + blockIdx.y];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}does not use what lies between
  __syncthreads();
  for (int k = 0; k < 4; ++k) out[(blockIdx.y * 4 + k) * 256 + threadIdx.x] = own[k];
}

// Of the two quotients in the packed index, only one picks the row.
__global__ void packTriangle(const float *square, float *packed, int n) {
  const size_t id = blockIdx.x * blockDim.x + threadIdx.x, row = id / n, column = id % n;
  if (row < column) packed[n * row - row * (row + 1) / 2 + column - row - 1] = square[column * n + row];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'n' is 32 or more, {{.*}}as the kernel transposes it
}

// The heap and the texture units take far longer than these accesses.
struct Curve { float2 *points; float2 corners[4]; };
__global__ void release(Curve *all) { free(all[blockIdx.x * blockDim.x + threadIdx.x].points); }
// CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: neighbouring lanes read
__global__ void project(cudaTextureObject_t volume, float *out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += tex3D<float>(volume, x, y, i);
  out[x * n + y] = sum;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: neighbouring lanes write 'out'
}

struct Wide {
  float of[8];
};
struct Narrow {
  float of[5];
};
struct __align__(16) Aligned {
  float of[8];
};
__global__ void piecewise(Wide *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float *to = out[i].of, x = in[i];
  to[0] = x, to[1] = x, to[2] = x, to[3] = x, to[4] = x, to[5] = x, to[6] = x, to[7] = x;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}32 bytes apart, as each thread writes its record piece by piece
}
__global__ void assignedWhole(Wide *out, Wide with) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = with;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}piece by piece
}
__global__ void inVectors(Aligned *out, Aligned with) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = with;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}uses most of those sectors
}
__global__ void fewPieces(Narrow *out, Narrow with) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = with;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}uses most of those sectors
}
__global__ void besideAllPairs(Wide *out, const float *in, Wide with, int n) {
  for (int j = 0; j < n; ++j) with.of[0] += in[j];
  out[blockIdx.x * blockDim.x + threadIdx.x] = with;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}piece by piece
}

__global__ void bytewise(const unsigned char *text, const int *starts, unsigned *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned hash = 0;
  for (int k = starts[i]; k < starts[i + 1]; ++k) hash = 31 * hash + text[k];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}walks through memory a byte or two at a time
  out[i] = hash;
}
__global__ void searchEndsEarly(const char *text, const int *starts, int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const char *own = text + starts[i];
  for (int k = 0; k < n; ++k)
    if (own[k] != 'a') return;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}at addresses that their data picks
  out[i] = 1;
}
__global__ void onlyTheRest(const char *text, const int *starts, int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < n % 8; ++k) sum += text[starts[i] + k];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}at addresses that their data picks
  out[i] = sum;
}
__global__ void runEndsAtNext(const float *in, float *out, int n) {
  const int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int k = 0; k < n; ++k) out[i + k] = in[i / 4];
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}uses most of those sectors
}

__global__ void scalarTail(float *out, float4 with, int n) {
  const int i = 8 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 8 <= n) {
    reinterpret_cast<float4 *>(out + i)[0] = reinterpret_cast<float4 *>(out + i)[1] = with;
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}uses most of those sectors
  } else {
    for (int k = 0; k < 8 && i + k < n; ++k) out[i + k] = with.x;
    // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}
  }
}

// The host calls this only for elements of two bytes.
template <class Item> __global__ void pairsOfShorts(const Item *in, float *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = *(const int *)(in + 2 * i);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: {{.*}}16 bytes apart, and use only a part
}
template __global__ void pairsOfShorts(const short *, float *);
template __global__ void pairsOfShorts(const double *, float *);
