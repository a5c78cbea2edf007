// PyTorch's 16-bit types, its types for sums, and its atomics.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_HOST __host__
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(Threads) __launch_bounds__(Threads)
#define C10_LAUNCH_BOUNDS_2(Threads, Blocks) __launch_bounds__(Threads, Blocks)
#define C10_LIKELY(Test) (Test)
#define C10_UNLIKELY(Test) (Test)
#define CUDA_KERNEL_ASSERT(Test) assert(Test)

#define WARPLINT_MIXED(H, Op, Other, Result, Wide)                             \
  inline C10_HOST_DEVICE Result operator Op(H A, Other B) {                    \
    return Wide(float(A)) Op Wide(Result(B));                                  \
  }                                                                            \
  inline C10_HOST_DEVICE Result operator Op(Other A, H B) {                    \
    return Wide(Result(A)) Op Wide(float(B));                                  \
  }

#define WARPLINT_ARITHMETIC(H, Op, Assign)                                     \
  inline C10_HOST_DEVICE H operator Op(const H &A, const H &B) {               \
    return float(A) Op float(B);                                               \
  }                                                                            \
  inline C10_HOST_DEVICE H &operator Assign(H &A, const H &B) {                \
    return A = A Op B;                                                         \
  }                                                                            \
  inline C10_HOST_DEVICE float &operator Assign(float &A, const H &B) {        \
    return A Assign float(B);                                                  \
  }                                                                            \
  WARPLINT_MIXED(H, Op, float, float, float)                                   \
  WARPLINT_MIXED(H, Op, double, double, double)                                \
  WARPLINT_MIXED(H, Op, int, H, float)                                         \
  WARPLINT_MIXED(H, Op, int64_t, H, float)

#define WARPLINT_SHORT_FLOAT(H, Native, Name, Largest)                         \
  namespace c10 {                                                              \
  struct alignas(2) H {                                                        \
    unsigned short x;                                                          \
    struct from_bits_t {};                                                     \
    static constexpr from_bits_t from_bits() { return {}; }                    \
    H() = default;                                                             \
    constexpr C10_HOST_DEVICE H(unsigned short Bits, from_bits_t) : x(Bits) {} \
    C10_HOST_DEVICE H(float Value)                                             \
        : x(__##Name##_as_ushort(__float2##Name(Value))) {}                    \
    C10_HOST_DEVICE H(const Native &Value) : x(__##Name##_as_ushort(Value)) {} \
    C10_HOST_DEVICE operator float() const {                                   \
      return __##Name##2float(__ushort_as_##Name(x));                          \
    }                                                                          \
    WARPLINT_CONVERSION_OF_##H C10_HOST_DEVICE operator Native() const {       \
      return __ushort_as_##Name(x);                                            \
    }                                                                          \
  };                                                                           \
  inline C10_HOST_DEVICE H operator-(const H &A) { return -float(A); }         \
  WARPLINT_ARITHMETIC(H, +, +=)                                                \
  WARPLINT_ARITHMETIC(H, -, -=)                                                \
  WARPLINT_ARITHMETIC(H, *, *=)                                                \
  WARPLINT_ARITHMETIC(H, /, /=)                                                \
  }                                                                            \
  inline __device__ c10::H __ldg(const c10::H *At) { return *At; }             \
  template <> struct std::numeric_limits<c10::H> {                             \
    static constexpr c10::H max() { return {Largest, {}}; }                    \
    static constexpr c10::H lowest() { return {Largest + 0x8000, {}}; }        \
    static constexpr c10::H infinity() { return {Largest + 1, {}}; }           \
    static c10::H min(), epsilon(), quiet_NaN();                               \
  };                                                                           \
  inline __device__ c10::H atomicAdd(c10::H *At, c10::H Value) {               \
    return atomicAdd(reinterpret_cast<Native *>(At), Value.operator Native()); \
  }

#define WARPLINT_CONVERSION_OF_Half
#define WARPLINT_CONVERSION_OF_BFloat16 explicit
WARPLINT_SHORT_FLOAT(Half, __half, half, 0x7BFF)
WARPLINT_SHORT_FLOAT(BFloat16, __nv_bfloat16, bfloat16, 0x7F7F)

namespace at {
using namespace c10;

template <class T> struct OpMathType {
  using type =
      std::conditional_t<std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>,
                         float, T>;
};
template <class T> using opmath_type = typename OpMathType<T>::type;
template <class T, bool IsCuda>
using acc_type =
    std::conditional_t<std::is_integral_v<T>, int64_t, opmath_type<T>>;

template <class T> C10_HOST_DEVICE T ceil_div(T A, T B) {
  return (A + B - 1) / B;
}
template <class T> C10_HOST_DEVICE T round_up(T A, T B) {
  return ceil_div(A, B) * B;
}
} // namespace at

template <class T> __device__ T gpuAtomicAdd(T *At, std::decay_t<T> Value) {
  if constexpr (std::is_same_v<T, int64_t>)
    return atomicAdd(reinterpret_cast<unsigned long long *>(At), Value);
  else
    return atomicAdd(At, Value);
}
template <class T>
__device__ void gpuAtomicAddNoReturn(T *At, std::decay_t<T> Value) {
  gpuAtomicAdd(At, Value);
}
