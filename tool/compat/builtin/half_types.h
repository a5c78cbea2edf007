// A 16-bit floating type H, its pair H2, and their functions.
#pragma once

#define WARPLINT_HALF_OPERATOR(T, Op)                                          \
  T operator Op(const T &, const T &);                                         \
  T &operator Op## = (T &, const T &);

#define WARPLINT_HALF_OPERATORS(T)                                             \
  WARPLINT_HALF_OPERATOR(T, +)                                                 \
  WARPLINT_HALF_OPERATOR(T, -)                                                 \
  WARPLINT_HALF_OPERATOR(T, *)                                                 \
  WARPLINT_HALF_OPERATOR(T, /) T operator-(const T &), operator+(const T &);   \
  bool operator==(const T &, const T &), operator!=(const T &, const T &),     \
                                         operator<(const T &, const T &),      \
                                         operator>(const T &, const T &),      \
                                         operator<=(const T &, const T &),     \
                                         operator>=(const T &, const T &);     \
  WARPLINT_WARP(T)

#define WARPLINT_HALF_MATH(T, Truth, Pair)                                     \
  T __hadd##Pair(T, T), __hsub##Pair(T, T), __hmul##Pair(T, T),                \
      __h##Pair##div(T, T), __hfma##Pair(T, T, T), __hneg##Pair(T),            \
      __habs##Pair(T), __hmax##Pair(T, T), __hmin##Pair(T, T),                 \
      h##Pair##exp(T), h##Pair##exp2(T), h##Pair##log(T), h##Pair##sqrt(T),    \
      h##Pair##rsqrt(T), h##Pair##rcp(T), h##Pair##sin(T), h##Pair##cos(T),    \
      h##Pair##tanh(T), h##Pair##floor(T), h##Pair##rint(T);                   \
  Truth __heq##Pair(T, T), __hne##Pair(T, T), __hlt##Pair(T, T),               \
      __hle##Pair(T, T), __hgt##Pair(T, T), __hge##Pair(T, T),                 \
      __hisnan##Pair(T);

#define WARPLINT_HALF(H, H2, Name)                                             \
  struct H##_raw {                                                             \
    unsigned short x;                                                          \
  };                                                                           \
  struct __align__(2) H {                                                      \
    H() = default;                                                             \
    H(H##_raw);                                                                \
    H(float);                                                                  \
    H(double);                                                                 \
    H(short);                                                                  \
    H(unsigned short);                                                         \
    H(int);                                                                    \
    H(unsigned);                                                               \
    H(long);                                                                   \
    H(unsigned long);                                                          \
    H(long long);                                                              \
    H(unsigned long long);                                                     \
    operator H##_raw() const;                                                  \
    operator float() const;                                                    \
    operator short() const;                                                    \
    operator unsigned short() const;                                           \
    operator int() const;                                                      \
    operator unsigned() const;                                                 \
    operator long long() const;                                                \
    operator unsigned long long() const;                                       \
    operator bool() const;                                                     \
    unsigned short Bits;                                                       \
  };                                                                           \
  struct __align__(4) H2 {                                                     \
    H2() = default;                                                            \
    H2(const H &, const H &);                                                  \
    H x, y;                                                                    \
  };                                                                           \
  WARPLINT_HALF_OPERATORS(H)                                                   \
  WARPLINT_HALF_OPERATORS(H2)                                                  \
  WARPLINT_HALF_MATH(H, bool, )                                                \
  WARPLINT_HALF_MATH(H2, H2, 2)                                                \
  H __float2##Name(float), __float2##Name##_rn(float),                         \
      __float2##Name##_rz(float), __double2##Name(double),                     \
      __int2##Name##_rn(int), __short_as_##Name(short),                        \
      __ushort_as_##Name(unsigned short), __low2##Name(H2), __high2##Name(H2); \
  H2 make_##Name##2(H, H), __halves2##Name##2(H, H), __##Name##2##Name##2(H),  \
      __float2##Name##2_rn(float), __floats2##Name##2_rn(float, float),        \
      __float22##Name##2_rn(float2), __low2##Name##2(H2),                      \
      __high2##Name##2(H2), __lows2##Name##2(H2, H2),                          \
      __highs2##Name##2(H2, H2);                                               \
  float __##Name##2float(H), __low2float(H2), __high2float(H2);                \
  float2 __##Name##22float2(H2);                                               \
  int __##Name##2int_rn(H), __##Name##2int_rz(H), __hisinf(H);                 \
  short __##Name##_as_short(H);                                                \
  unsigned short __##Name##_as_ushort(H);
