// The driver API is host code, and is not declared.
#pragma once
#include <stdint.h>

#define CUDA_VERSION 13000
