// Kernels that waste memory, and their remedies. Those with a fix stand here
// once: warplint makes the other side. Each kernel maps Count floats to others.
constexpr int Side = 4096, Count = Side * Side;
#define KERNEL(name) __global__ void name(const float *__restrict__ in, float *__restrict__ out)
__device__ __forceinline__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <bool Swapped> KERNEL(scale) {
  int x = thread(), y = blockIdx.y * blockDim.y + threadIdx.y;
  int at = Swapped ? x * Side + y : y * Side + x;
  out[at] = 2 * in[at];
}

template <bool Runs, int Each> KERNEL(chunks) {
  for (int k = 0; k < Each; ++k) {
    int at = Runs ? thread() * Each + k : thread() + k * (Count / Each);
    out[at] = 2 * in[at];
  }
}

// The second half of the input has the same records, field by field.
template <bool Records, int Fields, int Used> KERNEL(fields) {
  float sum = 0;
  for (int f = 0; f < Used; ++f)
    sum += Records ? in[thread() * Fields + f] : in[Count + f * (Count / Fields) + thread()];
  out[thread()] = sum;
}

template <bool Vectors, int Fields> KERNEL(records) {
  const float *from = in + thread() * Fields;
  float *to = out + thread() * Fields;
  for (int f = 0; f < Fields; f += Vectors ? 4 : 1)
    if (Vectors) *reinterpret_cast<float4 *>(to + f) = make_float4(2 * from[f], 2 * from[f + 1], 2 * from[f + 2], 2 * from[f + 3]);
    else to[f] = 2 * from[f];
}

// Each thread hashes 64 bytes, from a start that rests on data; in[0] is 16.
template <bool Vectors> KERNEL(hashes) {
  const float *from = in + thread() * int(in[0]);
  unsigned hash = 0;
  for (int k = 0; k < 4; ++k) {
    const uint4 held = Vectors ? reinterpret_cast<const uint4 *>(from)[k] : uint4{};
    const auto *bytes = Vectors ? reinterpret_cast<const unsigned char *>(&held) : reinterpret_cast<const unsigned char *>(from + 4 * k);
    for (int b = 0; b < 16; ++b) hash = 31 * hash + bytes[b];
  }
  out[thread()] = hash >> 8;
}

template <bool ByRemainder, bool KnowsSize> KERNEL(blockSums) {
  __shared__ float cells[256];
  const int t = threadIdx.x, n = KnowsSize ? 256 : blockDim.x;
  cells[t] = in[thread()];
  __syncthreads();
  for (int gap = ByRemainder ? 1 : n / 2; ByRemainder ? gap < n : gap > 0; gap = ByRemainder ? 2 * gap : gap / 2) {
    if (ByRemainder ? t % (2 * gap) == 0 : t < gap) cells[t] += cells[t + gap];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = cells[0];
}

template <bool Shared, int Width> KERNEL(rows) {
  int row = Shared ? thread() / 32 : thread();
  float sum = 0;
  for (int k = Shared ? threadIdx.x % 32 : 0; k < Width; k += Shared ? 32 : 1) sum += in[row * Width + k];
  if (Shared)
    for (int d = 16; d; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (!Shared || threadIdx.x % 32 == 0) out[row] = sum;
}

KERNEL(transposeDirectly) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32;
  for (int r = threadIdx.y; r < 32; r += 8) out[x * Side + y + r] = in[(y + r) * Side + x];
}

// The read of a column has gcd(Width, 32) ways.
template <int Width, bool Swizzled = false> KERNEL(transposeBy) {
  __shared__ float tile[32 * Width];
  int x = blockIdx.x * 32, y = blockIdx.y * 32, t = threadIdx.x;
  for (int r = threadIdx.y; r < 32; r += 8) tile[r * Width + (Swizzled ? t ^ r : t)] = in[(y + r) * Side + x + t];
  __syncthreads();
  for (int r = threadIdx.y; r < 32; r += 8) out[(x + r) * Side + y + t] = tile[t * Width + (Swizzled ? r ^ t : r)];
}

KERNEL(transposeByTile) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int r = threadIdx.y; r < 32; r += 8) tile[r][threadIdx.x] = in[(y + r) * Side + x + threadIdx.x];
  __syncthreads();
  for (int r = threadIdx.y; r < 32; r += 8) out[(x + r) * Side + y + threadIdx.x] = tile[threadIdx.x][r];
}

KERNEL(gram) {
  __shared__ float tile[32][32];
  for (int r = threadIdx.y; r < 32; r += 8) tile[r][threadIdx.x] = in[blockIdx.x * 1024 + r * 32 + threadIdx.x];
  __syncthreads();
#pragma unroll 1
  for (int r = threadIdx.y; r < 32; r += 8) {
    float sum = 0;
    for (int k = 0; k < 32; ++k) sum += tile[r][k] * tile[threadIdx.x][k];
    out[blockIdx.x * 1024 + r * 32 + threadIdx.x] = sum;
  }
}

// Each thread decodes eight codes of four bits.
#define DECODE(name, level)                                                       \
  KERNEL(name) {                                                                  \
    unsigned codes = unsigned(in[thread()]) * 2654435761u + thread() * 40503u;    \
    float sum = 0;                                                                \
    _Pragma("unroll") for (int k = 0; k < 8; ++k) sum = 2 * sum + level(codes >> 4 * k & 15); \
    out[thread()] = sum;                                                          \
  }

__device__ float localLevel(unsigned c) {
  float table[16] = {-1, -.7f, -.52f, -.39f, -.28f, -.18f, -.09f, 0, .08f, .16f, .25f, .34f, .44f, .56f, .72f, 1};
  return table[c];
}
DECODE(localTable, localLevel)

__device__ float chainLevel(unsigned c) {
  return c == 0 ? -1 : c == 1 ? -.7f : c == 2 ? -.52f : c == 3 ? -.39f : c == 4 ? -.28f : c == 5 ? -.18f : c == 6 ? -.09f : c == 7 ? 0
       : c == 8 ? .08f : c == 9 ? .16f : c == 10 ? .25f : c == 11 ? .34f : c == 12 ? .44f : c == 13 ? .56f : c == 14 ? .72f : 1;
}
DECODE(chainOf16, chainLevel)

__device__ float treeLevel(unsigned c) {
  if (c & 4) {
    if (c & 2) return c & 1 ? 1 : .72f;
    return c & 1 ? .56f : .44f;
  }
  if (c & 2) return c & 1 ? .34f : .25f;
  return c & 1 ? .16f : .08f;
}
DECODE(treeOf8, treeLevel)

__device__ float switchLevel(unsigned c) {
  switch (c) {
  case 0: return -1;
  case 1: return -.7f;
  case 2: return -.52f;
  case 3: return -.39f;
  case 4: return -.28f;
  case 5: return -.18f;
  case 6: return -.09f;
  default: return 0;
  }
}
DECODE(switchOf8, switchLevel)

__device__ float fourByTests(unsigned c) { return c & 2 ? (c & 1 ? 1 : .72f) : (c & 1 ? .56f : .44f); }
__device__ float fourByTable(unsigned c) {
  static const float table[4] = {.44f, .56f, .72f, 1};
  return table[c & 3];
}
DECODE(treeOf4, fourByTests)
DECODE(tableOf4, fourByTable)

__constant__ float ConstantLevels[16] = {-1, -.7f, -.52f, -.39f, -.28f, -.18f, -.09f, 0, .08f, .16f, .25f, .34f, .44f, .56f, .72f, 1};
__device__ float constantLevel(unsigned c) { return ConstantLevels[c]; }
DECODE(constantLevels, constantLevel)

struct Levels {
  float of[64];
};
template <bool ByValue> __global__ void parameterTable(const float *__restrict__ in, float *__restrict__ out, Levels levels) {
  unsigned codes = unsigned(in[thread()]) * 2654435761u + thread() * 40503u;
  float sum = 0;
  for (int k = 0; k < 5; ++k) sum += ByValue ? levels.of[codes >> 6 * k & 63] : in[codes >> 6 * k & 63];
  out[thread()] = sum;
}

// Each thread normalises up to 16 values; in[0] is 16.
template <bool Unrolled> KERNEL(normalise) {
  const int n = int(in[0]);
  float held[16], sum = 0;
#pragma unroll
  for (int k = 0; k < (Unrolled ? 16 : n); ++k)
    if (k < n) sum += held[k] = in[k * (Count / 16) + thread()];
#pragma unroll
  for (int k = 0; k < (Unrolled ? 16 : n); ++k)
    if (k < n) out[k * (Count / 16) + thread()] = held[k] - sum;
}

// Each thread counts its 16 values in 8 bins.
template <bool Selects> KERNEL(histogram) {
  float bins[8] = {};
  for (int k = 0; k < 16; ++k) {
    int bin = int(in[k * (Count / 16) + thread()]) & 7;
    if (!Selects) bins[bin] += 1;
#pragma unroll
    for (int b = 0; Selects && b < 8; ++b) bins[b] += b == bin;
  }
#pragma unroll
  for (int b = 0; b < 8; ++b) out[b * (Count / 16) + thread()] = bins[b];
}

template <class T, bool Reduces, bool PerBlock = false> KERNEL(total) {
  T v = in[thread()] > 14;
  if (Reduces)
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (!Reduces || threadIdx.x % 32 == 0) atomicAdd(reinterpret_cast<T *>(out) + (PerBlock ? blockIdx.x : 0), v);
}

// A maximum of floats by compare-and-swap.
template <bool Reduces> KERNEL(greatest) {
  float v = in[thread()] + thread();
  if (Reduces)
    for (int d = 16; d; d /= 2) v = fmaxf(v, __shfl_down_sync(~0u, v, d));
  if (Reduces && threadIdx.x % 32) return;
  int *cell = reinterpret_cast<int *>(out) + blockIdx.x, old = *cell, seen;
  do {
    seen = old;
    old = atomicCAS(cell, seen, __float_as_int(fmaxf(v, __int_as_float(seen))));
  } while (old != seen);
}

#undef DECODE
#undef KERNEL
