// A small library in the manner of Kokkos, CuTe and PyTorch.
#pragma once
namespace lib {

__device__ inline float larger(float a, float b) { return a > b ? a : b; }
template <class T> __device__ T fromAbove(T v) { return __shfl_down_sync(0xffffffff, v, 1); }
__device__ inline void waitIf(bool wanted) { if (wanted) __syncthreads(); }
__device__ inline void quirk() { if (threadIdx.x % 2) __syncthreads(); }

// Blocks of 1 x N, whose size only the library knows.
int teamSize();
struct Team {
  __device__ int rank() const { return threadIdx.y; }
  __device__ int league() const { return blockIdx.x; }
  __device__ void barrier() const { __syncthreads(); }
  template <class F> __device__ void each(int n, F f) const { for (int i = threadIdx.y; i < n; i += blockDim.y) f(i); }
  template <class F> __device__ void once(F f) const { if (threadIdx.x == 0 && threadIdx.y == 0) f(); }
};
template <class F> __global__ void teamKernel(F f) { f(Team()); }
template <class F> void teams(int n, F f) {
  auto kernel = teamKernel<F>;
  kernel<<<n, dim3(teamSize(), teamSize())>>>(f);
}

// A tile of 64 x 64 halves, which is read with ldmatrix.
template <int N> struct Int { constexpr operator int() const { return N; } };
template <int A, int B> __device__ constexpr Int<A * B> operator*(Int<A>, Int<B>) { return {}; }
template <int Bits> struct Tile {
  short *data;
  __device__ short *at(int row, int column) const {
    const int offset = row * (Int<8>() * Int<8>()) + column;
    return data + (offset ^ (offset >> 3 & ((1 << Bits) - 1) << 3));
  }
};
template <int Bits> __device__ void copy(Tile<Bits> from, int column, unsigned (&to)[4]) {
  const unsigned address = __cvta_generic_to_shared(from.at(threadIdx.x % 32, column));
  asm volatile("ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(address));
}

struct Row { float *data; const int *stride; __device__ float &operator[](int i) const { return data[i * *stride]; } };
struct PackedTensorAccessor {
  float *data_;
  int strides_[2];
  __device__ Row operator[](int i) const { return {data_ + i * strides_[0], strides_ + 1}; }
};

// Divides by a size with the help of a number from the host.
struct Divider {
  unsigned size, factor, shift;
  __device__ unsigned divide(unsigned n) const { return (__umulhi(n, factor) + n) >> shift; }
};

} // namespace lib
