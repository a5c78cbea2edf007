#pragma once

#define WARPLINT_COMPLEX(C, T, F)                                              \
  typedef T##2 C;                                                              \
  extern "C" {                                                                 \
  C make_##C(T, T), hipConj##F(C), hipCadd##F(C, C), hipCsub##F(C, C),         \
      hipCmul##F(C, C), hipCdiv##F(C, C), hipCfma##F(C, C, C);                 \
  T hipCreal##F(C), hipCimag##F(C), hipCabs##F(C);                             \
  }
WARPLINT_COMPLEX(hipFloatComplex, float, f)
WARPLINT_COMPLEX(hipDoubleComplex, double, )
#undef WARPLINT_COMPLEX
typedef hipFloatComplex hipComplex;
extern "C" hipComplex make_hipComplex(float, float);
