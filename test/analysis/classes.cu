// RUN: warplint variance %s -- | grep -v '^  *|' | sed -E 's/ +[0-9]+ \|.*\/\/ /=/' \
// RUN:   | grep -E '^(uniform|warp-uniform|edge|per-thread|unknown)' > %t
// Each condition's class is the one in the comment on its line.
// RUN: not grep -vE '^(.*)=\1$' %t
// RUN: test "$(wc -l < %t)" = "$(grep -cE '; // [a-z-]+$|[{)] // [a-z-]+$' %s)"
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__device__ void use();
__device__ int external(int *);

__global__ void indices(const int *in, int n) {
  int t = threadIdx.x, all = blockIdx.x * blockDim.x + t;
  if (n > blockIdx.x) use(); // uniform
  if (in[blockIdx.x] < 0) use(); // uniform
  if (in[t] < 0) use(); // per-thread
  if (t / warpSize == n) use(); // warp-uniform
  if ((t & ~31) > n) use(); // warp-uniform
  if (t < 64) use(); // warp-uniform
  if (t < 48) use(); // edge
  if (all >= n) use(); // edge
  if (t % 2) use(); // per-thread
  if (all & 32) use(); // unknown
  if (t + n - t > 4) use(); // uniform
}

__global__ void wide(int n) {
  if (threadIdx.y == n) use(); // warp-uniform
}
__global__ void narrow(int n) {
  if (threadIdx.y == n) use(); // edge
  if (threadIdx.y / 2 == n) use(); // warp-uniform
}
__global__ void __launch_bounds__(64) bounded() {
  if (threadIdx.x < 64) use(); // uniform
}
static void start(dim3 block, int n) { narrow<<<1, block>>>(n); }
void launch(int n) {
  dim3 block(32);
  block.y = 4;
  wide<<<1, block>>>(n);
  start(dim3(16, 16), n);
}

struct Pair { int a, b; };
__device__ void put(int &to, int value) { to = value; }
__device__ int depth(int n) {
  if (n <= 0) return 0; // uniform
  return depth(n - 1) + 1;
}

__global__ void flow(const int *in, int n) {
  int x = 0, i = 0, list[4] = {n, n};
  Pair p{n, n};
  put(p.a, in[threadIdx.x]);
  if (p.a) x = n; // per-thread
  if (p.b) use(); // uniform
  if (x) use(); // per-thread
  x = n;
  if (x) use(); // uniform
  while (i < in[threadIdx.x]) { // per-thread
    if (i == n) use(); // uniform
    ++i;
  }
  if (i == n) use(); // per-thread
  list[1] = i;
  if (list[0]) use(); // uniform
  if (list[n]) use(); // per-thread
  [&] { x = i; }();
  if (x) use(); // per-thread
  if (depth(n)) use(); // uniform
  x = n;
  external(&x);
  if (x) use(); // unknown
}

__global__ void primitives(int *in) {
  __shared__ int flag;
  int x = in[threadIdx.x], lane, warp;
  if (__any_sync(~0u, x)) use(); // warp-uniform
  if (__shfl_sync(~0u, x, 0)) use(); // warp-uniform
  if (__shfl_sync(~0u, x, 0, 16)) use(); // per-thread
  if (atomicAdd(in, 1)) use(); // per-thread
  if (__syncthreads_or(x)) use(); // uniform
  if (threadIdx.x == 0) flag = x; // edge
  if (flag) use(); // warp-uniform
  __syncthreads();
  if (flag) use(); // uniform
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  if (tile.meta_group_rank()) use(); // warp-uniform
  if (tile.thread_rank() & 1) use(); // per-thread
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%warpid;" : "=r"(warp));
  if (lane & 1) use(); // per-thread
  if (warp) use(); // warp-uniform
  asm("ld.global.u32 %0, [%1];" : "=r"(x) : "l"(in));
  if (x) use(); // unknown
}

__device__ void uncalled(int n) {
  if (n) use(); // unknown
}

__global__ void intoABlock(int n) {
  int x = 0;
  goto inside;
  {
    x = 1;
  inside:
    if (n) use(); // uniform
    if (x) use(); // unknown
  }
}

struct Setter {
  int *to;
  __device__ ~Setter() { *to = threadIdx.x; }
};
struct Left : Pair {};
struct Right : Pair {};
struct Both : Left, Right {};

__global__ void aliases(const float2 *in) {
  float4 four = {};
  *(float2 *)&four.x = in[threadIdx.x];
  if (four.y > 0) use(); // per-thread
  float tile[2][2] = {}, *flat = tile[0];
  flat[2] = in[threadIdx.x].x;
  if (tile[1][0] > 0) use(); // per-thread
  int below = threadIdx.x + -32, x = 0, lane;
  if (below / 32 % 2) use(); // edge
  { Setter setter; setter.to = &x; }
  if (x) use(); // unknown
  Both both;
  both.Left::a = threadIdx.x % 3;
  both.Right::a = 0;
  if (both.Left::a) use(); // per-thread
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  if (lane & 1) use(); // per-thread
}

__global__ void rowOfGroup(int *v) {
  v[threadIdx.x] = 0;
  if (cg::this_thread_block().thread_index().y % 2) use(); // unknown
}

__global__ void oneColumn() {
  if (threadIdx.y % 2) use(); // per-thread
}

__global__ void rowOfRegister() {
  int y = threadIdx.x;
  asm("mov.u32 %0, %%tid.y;" : "=r"(y));
  if (y % 2) use(); // unknown
}
