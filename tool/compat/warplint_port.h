// Includes CUDA's runtime for a source that is checked for an AMD GPU. Its
// functions with masks of 32 bits get other names.
#pragma once

#define __syncwarp __narrow_syncwarp
#define __ballot_sync __narrow_ballot_sync
#define __activemask __narrow_activemask
#define __all_sync __narrow_all_sync
#define __any_sync __narrow_any_sync
#define __shfl_sync __narrow_shfl_sync
#define __shfl_up_sync __narrow_shfl_up_sync
#define __shfl_down_sync __narrow_shfl_down_sync
#define __shfl_xor_sync __narrow_shfl_xor_sync
#define __match_any_sync __narrow_match_any_sync
#define __match_all_sync __narrow_match_all_sync
#define __reduce_add_sync __narrow_reduce_add_sync
#define __reduce_min_sync __narrow_reduce_min_sync
#define __reduce_max_sync __narrow_reduce_max_sync
#define __reduce_and_sync __narrow_reduce_and_sync
#define __reduce_or_sync __narrow_reduce_or_sync
#define __reduce_xor_sync __narrow_reduce_xor_sync
#include <cuda_runtime.h>
#undef __syncwarp
#undef __ballot_sync
#undef __activemask
#undef __all_sync
#undef __any_sync
#undef __shfl_sync
#undef __shfl_up_sync
#undef __shfl_down_sync
#undef __shfl_xor_sync
#undef __match_any_sync
#undef __match_all_sync
#undef __reduce_add_sync
#undef __reduce_min_sync
#undef __reduce_max_sync
#undef __reduce_and_sync
#undef __reduce_or_sync
#undef __reduce_xor_sync

#include "warplint_wide_warp.h"
