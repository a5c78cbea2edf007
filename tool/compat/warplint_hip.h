// Precedes a HIP source, which Clang reads in its own mode.
#ifndef WARPLINT_HIP_H
#define WARPLINT_HIP_H
#pragma clang system_header

// That mode is only on so that device code may call the declarations here.
#undef __HIPSTDPAR__
// Clang's <new> needs these, and its wrapper comes to that before <cstdlib>.
extern "C" void *malloc(__SIZE_TYPE__) noexcept, free(void *) noexcept;
#include <__clang_hip_runtime_wrapper.h>

#ifdef __WARPLINT_NO_TOOLKIT__
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
// Each release of ROCm defines these in another way. Plain variables take their
// place.
#define threadIdx __rocm_threadIdx
#define blockIdx __rocm_blockIdx
#define blockDim __rocm_blockDim
#define gridDim __rocm_gridDim
#define warpSize __rocm_warpSize
#include <hip/hip_runtime.h>
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim
#undef warpSize

extern const dim3 threadIdx, blockIdx, blockDim, gridDim;
static constexpr int warpSize = __WARPLINT_AMD_LANES__;

#undef __launch_bounds__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#include "builtin/hip/warplint_macros.h"
#include "warplint_wide_warp.h"
#endif

#endif // WARPLINT_HIP_H
