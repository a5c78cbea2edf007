#pragma once
#include <curand_kernel.h>

typedef curandState hiprandState, hiprandState_t, hiprandStateXORWOW_t;
typedef curandStatePhilox4_32_10_t hiprandStatePhilox4_32_10_t;
typedef curandStateMRG32k3a_t hiprandStateMRG32k3a_t;

#define hiprand curand
#define hiprand_init curand_init
#define hiprand_uniform curand_uniform
#define hiprand_normal curand_normal
#define hiprand_uniform4 curand_uniform4
#define hiprand_uniform_double curand_uniform_double
#define hiprand_normal_double curand_normal_double
