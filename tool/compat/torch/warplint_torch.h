// Stands in for PyTorch where there is none: what extensions commonly use.
// The build makes each header of headers.txt include this one.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <cstdint>
#include <iostream>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include <cuda.h>

#include "warplint_torch_numbers.h"
#include "warplint_torch_tensor.h"

#include "warplint_torch_functions.h"
#include "warplint_torch_macros.h"
