// The vector types, and the variables that place a thread in its grid.
#pragma once

#define WARPLINT_VECTORS(Name, T)                                              \
  struct Name##1 { T x; };                                                     \
  struct __align__(2 * sizeof(T)) Name##2 { T x, y; };                         \
  struct Name##3 { T x, y, z; };                                               \
  struct __align__(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) Name##4 {               \
    T x, y, z, w;                                                              \
  };                                                                           \
  Name##1 make_##Name##1(T);                                                   \
  Name##2 make_##Name##2(T, T);                                                \
  Name##3 make_##Name##3(T, T, T);                                             \
  Name##4 make_##Name##4(T, T, T, T);
WARPLINT_VECTORS(char, signed char)
WARPLINT_VECTORS(uchar, unsigned char)
WARPLINT_VECTORS(short, short)
WARPLINT_VECTORS(ushort, unsigned short)
WARPLINT_VECTORS(int, int)
WARPLINT_VECTORS(uint, unsigned)
WARPLINT_VECTORS(long, long)
WARPLINT_VECTORS(ulong, unsigned long)
WARPLINT_VECTORS(longlong, long long)
WARPLINT_VECTORS(ulonglong, unsigned long long)
WARPLINT_VECTORS(float, float)
WARPLINT_VECTORS(double, double)
#undef WARPLINT_VECTORS

#define WARPLINT_WIDE(Name, T)                                                 \
  struct __align__(16) Name##_16a {                                            \
    T x, y, z, w;                                                              \
  };                                                                           \
  struct __align__(32) Name##_32a {                                            \
    T x, y, z, w;                                                              \
  };                                                                           \
  Name##_16a make_##Name##_16a(T, T, T, T);                                    \
  Name##_32a make_##Name##_32a(T, T, T, T);
WARPLINT_WIDE(long4, long)
WARPLINT_WIDE(ulong4, unsigned long)
WARPLINT_WIDE(longlong4, long long)
WARPLINT_WIDE(ulonglong4, unsigned long long)
WARPLINT_WIDE(double4, double)
#undef WARPLINT_WIDE

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1)
      : x(X), y(Y), z(Z) {}
  constexpr dim3(uint3 V) : x(V.x), y(V.y), z(V.z) {}
  constexpr operator uint3() const { return uint3{x, y, z}; }
};

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
#ifdef __HIP__
static constexpr int warpSize = __WARPLINT_AMD_LANES__;
#else
extern const int warpSize;
#endif
