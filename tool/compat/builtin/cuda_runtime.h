// Stands in for the toolkit where there is none: declarations, and no code.
#pragma once

#define __global__ __attribute__((global))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(Bytes) __attribute__((aligned(Bytes)))
#define __builtin_align__(Bytes) __align__(Bytes)
#define __grid_constant__
#define __cluster_dims__(...)
#define __maxnreg__(...)
#define __inline_hint__
#define __nv_pure__
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB
#define CUDART_VERSION 13000
#define __CUDART_API_VERSION 13000
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

#include <assert.h>
#include <limits.h>
#include <new>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "vector_types.h"

#include "cuda_runtime_api.h"
#include "device_functions.h"
#include "math_functions.h"
