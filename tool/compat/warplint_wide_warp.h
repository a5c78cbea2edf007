// The warp's functions with a mask, as AMD has them: a mask has 64 bits. Where
// ROCm declares its own, those are preferred.
#pragma once

typedef unsigned long long __warplint_mask;

void __syncwarp(__warplint_mask = ~0ULL);
__warplint_mask __ballot_sync(__warplint_mask, int), __activemask();
int __all_sync(__warplint_mask, int), __any_sync(__warplint_mask, int);
template <class T> T __shfl_sync(__warplint_mask, T, int, int = warpSize);
template <class T>
T __shfl_up_sync(__warplint_mask, T, unsigned, int = warpSize);
template <class T>
T __shfl_down_sync(__warplint_mask, T, unsigned, int = warpSize);
template <class T> T __shfl_xor_sync(__warplint_mask, T, int, int = warpSize);
template <class T> __warplint_mask __match_any_sync(__warplint_mask, T);
template <class T> __warplint_mask __match_all_sync(__warplint_mask, T, int *);
template <class T> T __reduce_add_sync(__warplint_mask, T);
template <class T> T __reduce_min_sync(__warplint_mask, T);
template <class T> T __reduce_max_sync(__warplint_mask, T);
template <class T> T __reduce_and_sync(__warplint_mask, T);
template <class T> T __reduce_or_sync(__warplint_mask, T);
template <class T> T __reduce_xor_sync(__warplint_mask, T);
