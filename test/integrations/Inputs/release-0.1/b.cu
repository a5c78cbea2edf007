#include "limit.h"
__global__ void second(float *v) { v[threadIdx.x] = limit(v[threadIdx.x]); }
__global__ void broken(float *v) { v[0] = typo; }
