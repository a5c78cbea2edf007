// The warp's functions with a mask, as AMD has them: a mask has 64 bits. Where
// ROCm declares its own, those are preferred.
#pragma once

typedef unsigned long long __warplint_mask;

void __syncwarp(__warplint_mask = ~0ULL);
__warplint_mask __ballot_sync(__warplint_mask, int), __activemask();
int __all_sync(__warplint_mask, int), __any_sync(__warplint_mask, int);
template <class Mask, class T> T __shfl_sync(Mask, T, int, int = warpSize);
template <class Mask, class T>
T __shfl_up_sync(Mask, T, unsigned, int = warpSize);
template <class Mask, class T>
T __shfl_down_sync(Mask, T, unsigned, int = warpSize);
template <class Mask, class T> T __shfl_xor_sync(Mask, T, int, int = warpSize);
template <class Mask, class T> __warplint_mask __match_any_sync(Mask, T);
template <class Mask, class T> __warplint_mask __match_all_sync(Mask, T, int *);
template <class Mask, class T> T __reduce_add_sync(Mask, T);
template <class Mask, class T> T __reduce_min_sync(Mask, T);
template <class Mask, class T> T __reduce_max_sync(Mask, T);
template <class Mask, class T> T __reduce_and_sync(Mask, T);
template <class Mask, class T> T __reduce_or_sync(Mask, T);
template <class Mask, class T> T __reduce_xor_sync(Mask, T);
