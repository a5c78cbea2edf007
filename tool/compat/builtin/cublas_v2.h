// cuBLAS is host code. These are the types that helpers and kernels share.
#pragma once
#include "cuComplex.h"
#include "cuda_bf16.h"

typedef struct cublasContext *cublasHandle_t;
enum cublasStatus_t { CUBLAS_STATUS_SUCCESS };
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
