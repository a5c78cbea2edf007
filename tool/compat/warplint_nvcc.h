// Makes Clang read CUDA as nvcc does. docs/design.md explains the approach.
#ifndef WARPLINT_NVCC_H
#define WARPLINT_NVCC_H
#pragma clang system_header

// Libraries must take their paths for nvcc, not those for Clang's own CUDA.
#undef __CUDA__

#ifndef __WARPLINT_NO_TOOLKIT__
#define __NV_NO_HOST_COMPILER_CHECK 1
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_config.h>
#include <crt/host_defines.h>
#endif

// nvcc does not overload on execution space and is lax about calls across it.
// So every function but a kernel is an ordinary one here, and the specifiers
// are labels for the analysis. thread_local gives a __shared__ variable its
// static storage and still combines with `static` and `extern`.
#undef __host__
#undef __device__
#undef __constant__
#undef __managed__
#undef __shared__
#define __host__ __attribute__((annotate("cuda.host")))
#define __device__ __attribute__((annotate("cuda.device")))
#define __constant__ __attribute__((annotate("cuda.constant")))
#define __managed__ __attribute__((annotate("cuda.managed")))
#define __shared__ __attribute__((annotate("cuda.shared"))) thread_local

// The first of its lists is the block's shape, and the second the cluster's.
#undef __block_size__
#define __warplint_items(...) __VA_ARGS__
#define __block_size__(Block, ...)                                             \
  __attribute__((annotate("cuda.block_size", __warplint_items Block)))

// A keyword in Clang; CUDA 12's macro breaks the standard library's use of it.
#undef __noinline__
// Clang's built-in of this name cannot be called from an ordinary function.
#define __syncthreads __warplint_syncthreads

#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// What nvcc's front end knows without a declaration.
template <class... Args> void __nv_tex_surf_handler(const char *, Args...);
extern "C" unsigned __match32_any_sync(unsigned, unsigned);
extern "C" unsigned __match64_any_sync(unsigned, unsigned long long);
extern "C" unsigned __match32_all_sync(unsigned, unsigned, int *);
extern "C" unsigned __match64_all_sync(unsigned, unsigned long long, int *);

#define WARPLINT_ATOMIC(Name)                                                  \
  template <class T, class U>                                                  \
  T __nv_atomic_fetch_##Name(volatile T *, U, int, int = 0);                   \
  template <class T, class U>                                                  \
  void __nv_atomic_##Name(volatile T *, U, int, int = 0);
WARPLINT_ATOMIC(add)
WARPLINT_ATOMIC(sub)
WARPLINT_ATOMIC(and)
WARPLINT_ATOMIC(or)
WARPLINT_ATOMIC(xor)
WARPLINT_ATOMIC(min)
WARPLINT_ATOMIC(max)
#undef WARPLINT_ATOMIC
template <class T> T __nv_atomic_load_n(const volatile T *, int, int = 0);
template <class T, class U>
T __nv_atomic_exchange_n(volatile T *, U, int, int = 0);
template <class... Args> void __nv_atomic_load(Args...);
template <class... Args> void __nv_atomic_store(Args...);
template <class... Args> void __nv_atomic_store_n(Args...);
template <class... Args> void __nv_atomic_exchange(Args...);
template <class... Args> bool __nv_atomic_compare_exchange(Args...);
template <class... Args> bool __nv_atomic_compare_exchange_n(Args...);
void __nv_atomic_thread_fence(int, int = 0);

#include "warplint_lambda_traits.h"

#ifndef __WARPLINT_NO_TOOLKIT__
// The toolkit redeclares the standard library's constexpr math functions
// without constexpr, which only nvcc accepts. Divert those declarations.
namespace __warplint_std {
using namespace ::std;
}
#define std __warplint_std
#define __MATH_FUNCTIONS_HPP__
#include <crt/math_functions.h>
#undef __MATH_FUNCTIONS_HPP__
#undef std
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#endif

#ifdef __WARPLINT_AMD_LANES__
#include "warplint_port.h"
#endif
#include <cuda_runtime.h>

#ifndef __WARPLINT_NO_TOOLKIT__
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/math_functions.hpp>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#endif

#endif // WARPLINT_NVCC_H
