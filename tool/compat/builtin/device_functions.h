// Barriers, warp primitives, atomics, loads with cache hints, and textures.
#pragma once

template <class T> struct __warplint_same {
  typedef T type;
};

void __barrier_sync(unsigned), __barrier_sync_count(unsigned, unsigned);
void __syncthreads(), __threadfence(), __threadfence_block(),
    __threadfence_system(), __nanosleep(unsigned), __brkpt();
__attribute__((noreturn)) void __trap();
int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
unsigned __isShared(const void *), __isGlobal(const void *);
long long clock64();
void cudaGridDependencySynchronize(), cudaTriggerProgrammaticLaunchCompletion();
unsigned __isConstant(const void *), __isLocal(const void *),
    __clusterDimIsSpecified();
size_t __cvta_generic_to_shared(const void *),
    __cvta_generic_to_global(const void *);

#ifdef __HIP__
#define WARPLINT_WARP(T)
#include "../warplint_wide_warp.h"
#else
void __syncwarp(unsigned = 0xffffffff);
int __all_sync(unsigned, int), __any_sync(unsigned, int),
    __uni_sync(unsigned, int);
unsigned __ballot_sync(unsigned, int), __activemask();

#define WARPLINT_WARP(T)                                                       \
  T __shfl_sync(unsigned, T, int, int = warpSize);                             \
  T __shfl_up_sync(unsigned, T, unsigned, int = warpSize);                     \
  T __shfl_down_sync(unsigned, T, unsigned, int = warpSize);                   \
  T __shfl_xor_sync(unsigned, T, int, int = warpSize);                         \
  unsigned __match_any_sync(unsigned, T);                                      \
  unsigned __match_all_sync(unsigned, T, int *);
WARPLINT_WARP(int)
WARPLINT_WARP(unsigned)
WARPLINT_WARP(long)
WARPLINT_WARP(unsigned long)
WARPLINT_WARP(long long)
WARPLINT_WARP(unsigned long long)
WARPLINT_WARP(float)
WARPLINT_WARP(double)

#define WARPLINT_REDUCE(Name)                                                  \
  int __reduce_##Name##_sync(unsigned, int);                                   \
  unsigned __reduce_##Name##_sync(unsigned, unsigned);
WARPLINT_REDUCE(add)
WARPLINT_REDUCE(min)
WARPLINT_REDUCE(max)
WARPLINT_REDUCE(and)
WARPLINT_REDUCE(or)
WARPLINT_REDUCE(xor)
#undef WARPLINT_REDUCE
#endif

// As templates, these give way to a project's own overloads.
#define WARPLINT_SCOPED(Name, ...)                                             \
  template <class T> T Name(T *, __VA_ARGS__);                                 \
  template <class T> T Name##_block(T *, __VA_ARGS__);                         \
  template <class T> T Name##_system(T *, __VA_ARGS__);
#define WARPLINT_ATOMIC(Name)                                                  \
  WARPLINT_SCOPED(Name, typename __warplint_same<T>::type)
WARPLINT_ATOMIC(atomicAdd)
WARPLINT_ATOMIC(atomicSub)
WARPLINT_ATOMIC(atomicExch)
WARPLINT_ATOMIC(atomicMin)
WARPLINT_ATOMIC(atomicMax)
WARPLINT_ATOMIC(atomicInc)
WARPLINT_ATOMIC(atomicDec)
WARPLINT_ATOMIC(atomicAnd)
WARPLINT_ATOMIC(atomicOr)
WARPLINT_ATOMIC(atomicXor)
WARPLINT_SCOPED(atomicCAS, typename __warplint_same<T>::type,
                typename __warplint_same<T>::type)
#undef WARPLINT_ATOMIC
#undef WARPLINT_SCOPED

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define WARPLINT_LOAD(Name) template <class T> T Name(const T *);
#define WARPLINT_STORE(Name)                                                   \
  template <class T> void Name(T *, typename __warplint_same<T>::type);
WARPLINT_LOAD(__ldg)
WARPLINT_LOAD(__ldca)
WARPLINT_LOAD(__ldcg)
WARPLINT_LOAD(__ldcs)
WARPLINT_LOAD(__ldcv)
WARPLINT_LOAD(__ldlu)
WARPLINT_STORE(__stwb)
WARPLINT_STORE(__stcg)
WARPLINT_STORE(__stcs)
WARPLINT_STORE(__stwt)
#undef WARPLINT_LOAD
#undef WARPLINT_STORE

template <class T> T tex1Dfetch(cudaTextureObject_t, int);
template <class T> T tex1D(cudaTextureObject_t, float);
template <class T> T tex2D(cudaTextureObject_t, float, float);
template <class T> T tex3D(cudaTextureObject_t, float, float, float);
template <class T> T tex2DLayered(cudaTextureObject_t, float, float, int);
template <class T> T surf2Dread(cudaSurfaceObject_t, int, int, int = 0);
template <class T> void surf2Dwrite(T, cudaSurfaceObject_t, int, int, int = 0);
