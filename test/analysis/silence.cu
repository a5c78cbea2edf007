// Whatever comes before it, a plain divergent barrier is found.
// RUN: check-file %s %t
#define ODD_THREADS_WAIT if (threadIdx.x % 2) __syncthreads(); v[threadIdx.x] += v[0]

template <int I> __device__ int last() {
  if constexpr (I == -1) return 1;
  else return 2;
  __builtin_unreachable();
}
template <int I, long L, signed char C> __global__ void negative(int *v) {
  if (I >= 0 || L >= 0 || C >= 0 || last<I>() != 1) { ODD_THREADS_WAIT; }
  ODD_THREADS_WAIT;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
}
template __global__ void negative<-1, -5, -128>(int *);

// No thread leaves these helpers, as far as the analysis can tell.
__device__ int misread(int kind) {
  if (kind == 1) return 1;
  __builtin_unreachable();
}
__device__ void endless(int limit) {
  while (true)
    if (limit > 5) break;
}
__global__ void deadEnds(int *v, int n) {
  if (blockIdx.x > n) return;
  v[0] = misread(2);
  endless(0);
  ODD_THREADS_WAIT;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
}

__global__ void persistent(volatile int *v) {
  while (true) v[threadIdx.x] += 1;
}

__global__ void intoBlock(int *v, int n) {
  ODD_THREADS_WAIT;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
  const int t = threadIdx.x;
  if (n) goto inside;
  return;
  if (false) {
  inside:
    if (t % 2) __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
  }
  __syncthreads();
  if (v[t]) goto past;
  __syncthreads();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
  { v[0] = 1; past: v[1] = 2; }
  __syncthreads();
}

__global__ void intoLoops(int *v, int n) {
  int i = 0;
  switch (n % 2) {
  case 0: do { v[i++] = 0;
  case 1: v[i++] = 1; } while (i < n);
  }
  if (n > 3) goto middle;
again:
  v[i++] = 2;
middle:
  if (i < 2 * n) goto again;
  ODD_THREADS_WAIT;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
}

// No thread gets past the trap, and the rest is read all the same.
__global__ void otherArchitecture(int *v) {
  __trap();
  ODD_THREADS_WAIT;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
}

#if __GNUC__ >= 5 && !defined(__clang__)
__global__ void hostCompiler(int *v) {
  ODD_THREADS_WAIT;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
}
#endif

// A jump ahead, from the head of a loop that gotos make.
__global__ void leavesGotoLoop(int *v) {
again:
  if (v[1]) goto done;
  if (v[0] > 3) goto again;
done:
  ODD_THREADS_WAIT;
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
}

// A jump into a block spoils only the variables that it can carry past.
__global__ void jumpsElsewhere(int *v, int n) {
  for (int step = 128; step; step /= 2) {
    if (threadIdx.x < step) v[threadIdx.x] += v[threadIdx.x + step];
    __syncthreads();
  }
  switch (n) {
  case 0: goto other;
  case 1: other: v[0] = 1;
  }
  for (int i = threadIdx.x; i < n; i += 256) { __shared__ int s[256]; s[threadIdx.x] = v[i]; __syncthreads(); v[i] = s[0]; }
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} remark: if 'n' is no multiple of 256,
  __syncthreads();
}

__global__ void otherSpellings(int *v, int id) {
  if (threadIdx.x % 2) __barrier_sync(0);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
  if (threadIdx.x % 3) asm volatile("bar.sync %0;" : : "r"(id));
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: only some threads
  v[threadIdx.x] += v[0];
}
