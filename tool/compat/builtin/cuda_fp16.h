#pragma once
#include "half_types.h"

WARPLINT_HALF(__half, __half2, half)
typedef __half half;
typedef __half2 half2;
