// What the generated programs need of CUDA, on the CPU.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <math.h>
#include <type_traits>

#define __host__
#define __device__
#define __global__
#define __shared__ static
// As with nvcc, a declaration in constant memory links only to a definition there.
#define __constant__ __attribute__((abi_tag("constant")))

struct dim3 {
  unsigned x, y;
  dim3(unsigned x, unsigned y = 1) : x(x), y(y) {}
};
inline dim3 threadIdx(0), blockIdx(0), blockDim(0);
inline void __syncthreads() {}
inline int atomicAdd(int *at, int more) { return (*at += more) - more; }
template <class A, class B> auto min(A a, B b) {
  if constexpr (std::is_integral_v<decltype(a + b)>) return a < b ? a : b;
  else return std::fmin(a, b);
}
template <class A, class B> auto max(A a, B b) {
  if constexpr (std::is_integral_v<decltype(a + b)>) return a > b ? a : b;
  else return std::fmax(a, b);
}
struct __half {
  float v;
  __half(float v = 0) : v(v) {}
  operator float() const { return v; }
};
inline __half __hmax(__half a, __half b) { return fmaxf(a, b); }

constexpr int Threads = 2048;
inline float In[Threads];
inline int Codes[Threads];
inline double Out[Threads];

// The second pass sees what the first has left in shared memory, as after a barrier.
template <class Kernel> void launch(const char *name, dim3 block, Kernel kernel) {
  const float values[] = {-2.5f, .3f, 7.1f, -1.f, .7f, 0.f, -0.f, 1.5f, 1e-40f, NAN, INFINITY};
  for (int i = 0; i < Threads; ++i) In[i] = values[i * 7 % 11], Codes[i] = i * 5 % 67 - 3, Out[i] = 0;
  blockDim = block;
  for (unsigned t = 0; t < 2 * block.x * block.y; ++t)
    threadIdx = {t % block.x, t / block.x % block.y}, kernel();
  uint64_t digest = 0;
  for (double value : Out) {
    uint64_t bits = 1;
    if (value == value) memcpy(&bits, &value, 8);
    digest = (digest ^ bits ^ bits >> 29) * 1099511628211u;
  }
  printf("%s %lx\n", name, digest);
}
