#pragma once

#define WARPLINT_COMPLEX(C, T, F)                                              \
  typedef T##2 C;                                                              \
  C make_##C(T, T), cuConj##F(C), cuCadd##F(C, C), cuCsub##F(C, C),            \
      cuCmul##F(C, C), cuCdiv##F(C, C), cuCfma##F(C, C, C);                    \
  T cuCreal##F(C), cuCimag##F(C), cuCabs##F(C);
WARPLINT_COMPLEX(cuFloatComplex, float, f)
WARPLINT_COMPLEX(cuDoubleComplex, double, )
#undef WARPLINT_COMPLEX
typedef cuFloatComplex cuComplex;
cuComplex make_cuComplex(float, float);
