// Each kernel gets a rewrite. Their sizes are no multiples of a block or a warp.
constexpr int Rows = 4001, Columns = 3999, Count = 4000037;

__global__ void axes(const float *in, float *out) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < Rows && column < Columns)
    out[row * Columns + column] = 2 * in[row * Columns + column];
}

__global__ void runs(const float *in, float *out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  const int base = t * 32;
  for (int k = 0; k < 32; ++k)
    out[base + k] = in[base + k] + 1;
}

__global__ void chunks(const float *in, float *out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  const int start = t * 64;
  const int end = min(start + 64, n);
  for (int i = start; i < end; i++) {
    out[i] = in[i] * in[i];
  }
}

template <class T> __global__ void softmax(const T *in, T *out, T *sums, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    const T *own = in + row * Columns;
    T most = -1e30f;
    for (int k = 0; k < Columns; k++)
      if (own[k] > most) most = own[k];
    T sum = sums[row + Rows];
#pragma unroll 4
    for (int k = 0; k < Columns; k++) sum += exp(own[k] - most); // of the row
    for (int k = 0; k < Columns; k++)
      out[row * Columns + k] = exp(own[k] - most) / sum;
  }
}

__global__ void product(const float *a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j;
  if (i < Rows) {
    y[i] = 0;
    for (j = 0; j < Columns; j++) {
      y[i] += a[i * Columns + j] * x[j];
    }
  }
}

__global__ void columnSums(const float *a, float *out) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < Columns)
    for (int k = 0; k < Rows; ++k) out[column] += a[k * Columns + column];
}

__global__ void guarded(const float *in, float *sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum, in[i] - 0.5f);
}

__global__ void returning(const double *in, double *sums, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const double v = in[i];

  atomicAdd(&sums[0], v);
  atomicAdd(&sums[1], v * v);
}

__global__ void striding(const unsigned *in, unsigned long long *sum, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(sum, in[i]);
  }
}

__global__ void inBlocks(const float *in, float *out) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sum, i < Count ? in[i] : 0);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

void launch(float *in, float *out, float *x, double *wide, double *sums, unsigned *whole,
            unsigned long long *total) {
  dim3 block(16, 32);
  dim3 grid((Rows + block.x - 1) / block.x, (Columns + block.y - 1) / block.y);
  axes<<<grid, block>>>(in, out);
  runs<<<(Count / 32 + 255) / 256, 256>>>(in, out, Count / 32);
  chunks<<<(Count / 64 + 256) / 256, 256>>>(in, out, Count);
  const int blocks = (Rows + 127) / 128;
  softmax<<<blocks, 128>>>(in, out, x, Rows);
  product<<<Rows / 256 + 1, 256>>>(in, x, out);
  columnSums<<<(Columns + 255) / 256, 256>>>(in, out);
  guarded<<<(Count + 255) / 256, 256>>>(in, out, Count);
  returning<<<(Count + 255) / 256, 256>>>(wide, sums, Count);
  striding<<<528, 256>>>(whole, total, Count);
  inBlocks<<<(Count + 255) / 256, 256>>>(in, out);
}
