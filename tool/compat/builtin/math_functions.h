// What CUDA adds to the C library's mathematics, and its arithmetic intrinsics.
#pragma once

#define WARPLINT_MATH(Name)                                                    \
  extern "C" float Name##f(float) noexcept;                                    \
  extern "C" double Name(double) noexcept;                                     \
  float Name(float);
WARPLINT_MATH(rsqrt)
WARPLINT_MATH(rcbrt)
WARPLINT_MATH(sinpi)
WARPLINT_MATH(cospi)
WARPLINT_MATH(erfinv)
WARPLINT_MATH(erfcinv)
WARPLINT_MATH(erfcx)
WARPLINT_MATH(normcdf)
WARPLINT_MATH(normcdfinv)
WARPLINT_MATH(cyl_bessel_i0)
WARPLINT_MATH(cyl_bessel_i1)
#undef WARPLINT_MATH

#define WARPLINT_BOUNDS(Result, A, B)                                          \
  Result min(A, B);                                                            \
  Result max(A, B);
#define WARPLINT_INTEGER_BOUNDS(T)                                             \
  WARPLINT_BOUNDS(T, T, T)                                                     \
  WARPLINT_BOUNDS(unsigned T, unsigned T, unsigned T)                          \
  WARPLINT_BOUNDS(unsigned T, T, unsigned T)                                   \
  WARPLINT_BOUNDS(unsigned T, unsigned T, T)
WARPLINT_INTEGER_BOUNDS(int)
WARPLINT_INTEGER_BOUNDS(long)
WARPLINT_INTEGER_BOUNDS(long long)
WARPLINT_BOUNDS(float, float, float)
WARPLINT_BOUNDS(double, double, double)
WARPLINT_BOUNDS(double, float, double)
WARPLINT_BOUNDS(double, double, float)
#undef WARPLINT_INTEGER_BOUNDS
#undef WARPLINT_BOUNDS

unsigned umin(unsigned, unsigned), umax(unsigned, unsigned);
long long llmin(long long, long long), llmax(long long, long long);
unsigned long long ullmin(unsigned long long, unsigned long long),
    ullmax(unsigned long long, unsigned long long);
float exp10(float), fdividef(float, float), rhypotf(float, float),
    norm3df(float, float, float), rnorm3df(float, float, float),
    norm4df(float, float, float, float);
double rhypot(double, double), norm3d(double, double, double),
    rnorm3d(double, double, double);
void sincos(float, float *, float *), sincospif(float, float *, float *),
    sincospi(float, float *, float *), sincospi(double, double *, double *);

// The C library declares most of the fast float functions already.
float __saturatef(float), __fdividef(float, float);

#define WARPLINT_ROUNDED(Mode)                                                 \
  float __fadd_##Mode(float, float), __fsub_##Mode(float, float),              \
      __fmul_##Mode(float, float), __fdiv_##Mode(float, float),                \
      __fmaf_##Mode(float, float, float), __frcp_##Mode(float),                \
      __fsqrt_##Mode(float), __frsqrt_##Mode(float), __int2float_##Mode(int),  \
      __uint2float_##Mode(unsigned), __ll2float_##Mode(long long),             \
      __ull2float_##Mode(unsigned long long), __double2float_##Mode(double);   \
  double __dadd_##Mode(double, double), __dsub_##Mode(double, double),         \
      __dmul_##Mode(double, double), __ddiv_##Mode(double, double),            \
      __fma_##Mode(double, double, double), __drcp_##Mode(double),             \
      __dsqrt_##Mode(double), __int2double_##Mode(int),                        \
      __uint2double_##Mode(unsigned), __ll2double_##Mode(long long),           \
      __ull2double_##Mode(unsigned long long);                                 \
  int __float2int_##Mode(float), __double2int_##Mode(double);                  \
  unsigned __float2uint_##Mode(float), __double2uint_##Mode(double);           \
  long long __float2ll_##Mode(float), __double2ll_##Mode(double);              \
  unsigned long long __float2ull_##Mode(float), __double2ull_##Mode(double);
WARPLINT_ROUNDED(rn)
WARPLINT_ROUNDED(rz)
WARPLINT_ROUNDED(ru)
WARPLINT_ROUNDED(rd)
#undef WARPLINT_ROUNDED

float __int_as_float(int), __uint_as_float(unsigned);
double __longlong_as_double(long long), __hiloint2double(int, int);
long long __double_as_longlong(double), __mul64hi(long long, long long);
unsigned long long __umul64hi(unsigned long long, unsigned long long),
    __brevll(unsigned long long);
int __float_as_int(float), __double2hiint(double), __double2loint(double),
    __mul24(int, int), __mulhi(int, int), __hadd(int, int), __rhadd(int, int),
    __clz(int), __clzll(long long), __ffs(int), __ffsll(long long),
    __popc(unsigned), __popcll(unsigned long long), __dp4a(int, int, int),
    __dp4a(char4, char4, int);
unsigned __float_as_uint(float), __umul24(unsigned, unsigned),
    __umulhi(unsigned, unsigned), __brev(unsigned), __sad(int, int, unsigned),
    __usad(unsigned, unsigned, unsigned),
    __byte_perm(unsigned, unsigned, unsigned), __fns(unsigned, unsigned, int),
    __dp4a(unsigned, unsigned, unsigned),
    __funnelshift_l(unsigned, unsigned, unsigned),
    __funnelshift_r(unsigned, unsigned, unsigned),
    __funnelshift_lc(unsigned, unsigned, unsigned),
    __funnelshift_rc(unsigned, unsigned, unsigned);

#define WARPLINT_PACKED(Name)                                                  \
  unsigned __v##Name##2(unsigned, unsigned), __v##Name##4(unsigned, unsigned);
WARPLINT_PACKED(add)
WARPLINT_PACKED(addss)
WARPLINT_PACKED(addus)
WARPLINT_PACKED(sub)
WARPLINT_PACKED(subss)
WARPLINT_PACKED(subus)
WARPLINT_PACKED(cmpeq)
WARPLINT_PACKED(cmpne)
WARPLINT_PACKED(cmpgtu)
WARPLINT_PACKED(cmpltu)
WARPLINT_PACKED(cmpgts)
WARPLINT_PACKED(cmplts)
WARPLINT_PACKED(maxs)
WARPLINT_PACKED(maxu)
WARPLINT_PACKED(mins)
WARPLINT_PACKED(minu)
WARPLINT_PACKED(absdiffu)
WARPLINT_PACKED(sadu)
WARPLINT_PACKED(avgu)
#undef WARPLINT_PACKED

#define WARPLINT_DPX(Name)                                                     \
  int Name##_s32(int, int, int), Name##_s32_relu(int, int, int);               \
  unsigned Name##_u32(unsigned, unsigned, unsigned),                           \
      Name##_s16x2(unsigned, unsigned, unsigned),                              \
      Name##_u16x2(unsigned, unsigned, unsigned),                              \
      Name##_s16x2_relu(unsigned, unsigned, unsigned);
WARPLINT_DPX(__vimax3)
WARPLINT_DPX(__vimin3)
WARPLINT_DPX(__viaddmax)
WARPLINT_DPX(__viaddmin)
#undef WARPLINT_DPX
