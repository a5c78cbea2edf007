// What HIP has on AMD beside CUDA's functions.
#pragma once

unsigned long long __ballot(int), __ballot64(int), __lanemask_lt(),
    __lanemask_gt(), __lanemask_eq();
int __all(int), __any(int);
unsigned __lane_id(), __smid(), __bitextract_u32(unsigned, unsigned, unsigned),
    __bitinsert_u32(unsigned, unsigned, unsigned, unsigned);
unsigned long long __bitextract_u64(unsigned long long, unsigned, unsigned);
long long wall_clock64();
template <class T> T __shfl(T, int, int = warpSize);
template <class T> T __shfl_up(T, unsigned, int = warpSize);
template <class T> T __shfl_down(T, unsigned, int = warpSize);
template <class T> T __shfl_xor(T, int, int = warpSize);
template <class T> unsigned long long __match_any(T);
template <class T> unsigned long long __match_all(T, int *);
template <class T> T unsafeAtomicAdd(T *, typename __warplint_same<T>::type);
template <class T> T safeAtomicAdd(T *, typename __warplint_same<T>::type);
void atomicAddNoRet(float *, float);

// Its vectors have arithmetic. As templates, these give way to a project's own.
template <class V> struct __warplint_vector;
#define WARPLINT_VECTOR(V)                                                     \
  template <> struct __warplint_vector<V> {                                    \
    typedef V type;                                                            \
  };
#define WARPLINT_VECTORS(Name)                                                 \
  WARPLINT_VECTOR(Name##1)                                                     \
  WARPLINT_VECTOR(Name##2) WARPLINT_VECTOR(Name##3) WARPLINT_VECTOR(Name##4)
WARPLINT_VECTORS(char)
WARPLINT_VECTORS(uchar)
WARPLINT_VECTORS(short)
WARPLINT_VECTORS(ushort)
WARPLINT_VECTORS(int)
WARPLINT_VECTORS(uint)
WARPLINT_VECTORS(long)
WARPLINT_VECTORS(ulong)
WARPLINT_VECTORS(longlong)
WARPLINT_VECTORS(ulonglong)
WARPLINT_VECTORS(float)
WARPLINT_VECTORS(double)
#undef WARPLINT_VECTORS
#undef WARPLINT_VECTOR

#define WARPLINT_OPERATOR(Op)                                                  \
  template <class V, class U>                                                  \
  typename __warplint_vector<V>::type operator Op(const V &, const U &);       \
  template <class V>                                                           \
  typename __warplint_vector<V>::type operator Op(decltype(V::x), const V &);  \
  template <class V, class U>                                                  \
  typename __warplint_vector<V>::type &operator Op## = (V &, const U &);
WARPLINT_OPERATOR(+)
WARPLINT_OPERATOR(-)
WARPLINT_OPERATOR(*)
WARPLINT_OPERATOR(/)
WARPLINT_OPERATOR(%)
WARPLINT_OPERATOR(&)
WARPLINT_OPERATOR(|)
WARPLINT_OPERATOR(^)
WARPLINT_OPERATOR(<<)
WARPLINT_OPERATOR(>>)
#undef WARPLINT_OPERATOR
template <class V> typename __warplint_vector<V>::type operator-(const V &);
template <class V>
bool operator==(const V &, const typename __warplint_vector<V>::type &);
template <class V>
bool operator!=(const V &, const typename __warplint_vector<V>::type &);
