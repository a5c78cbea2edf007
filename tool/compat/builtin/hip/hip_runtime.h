// Stands in for HIP's runtime, on AMD and over CUDA: declarations, and no code.
#pragma once
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdlib.h>
#include <thread>

#include "hip_runtime_api.h"
#include "warplint_macros.h"

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(Name) Name
#define HIP_DYNAMIC_SHARED(Type, Name) extern __shared__ Type Name[];

#ifdef __HIP__
#include "amd_functions.h"
#else
#define __HIPCC__
#define __HIP_DEVICE_COMPILE__ 1
#define __shfl(...) __shfl_sync(~0U, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(~0U, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(~0U, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(~0U, __VA_ARGS__)
#define __ballot(Vote) __ballot_sync(~0U, Vote)
#define __all(Vote) __all_sync(~0U, Vote)
#define __any(Vote) __any_sync(~0U, Vote)
#endif
