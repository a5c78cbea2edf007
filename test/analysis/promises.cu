// Each marked condition can split a warp, by a way that is easy to overlook.
// REQUIRES: nvcc
// RUN: warplint variance %s -- -arch=sm_90 --expt-relaxed-constexpr | grep '// [s]plits' > %t
// RUN: not grep -E '^(uniform|warp-uniform| )' %t
// RUN: test "$(wc -l < %t)" = "$(grep -c '// [s]plits' %s)"
#include <cooperative_groups.h>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/functional>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/utility>
#include <iostream>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
namespace cg = cooperative_groups;
namespace lib = cuda::std;
__device__ void use();
__device__ int own() { return threadIdx.x; }

__global__ void views() {
  int a[2] = {}, b[2] = {}, c = 0, d = 0, e = 0, f = own();
  lib::span<int> writable(a, 2);
  lib::span<const int> readable(b);
  auto reference = lib::cref(c);
  auto tied = lib::tie(d);
  a[0] = b[0] = c = d = own();
  if (writable[0] & 1) use(); // splits
  if (readable[0] & 1) use(); // splits
  if (reference.get() & 1) use(); // splits
  if (lib::get<0>(tied) & 1) use(); // splits
  lib::swap(e, f);
  if (e & 1) use(); // splits
  int g = 0, h = 0, exponent = 0;
  lib::exchange(g, own());
  lib::fill(&h, &h + 1, own());
  frexpf(own(), &exponent);
  if (g & 1) use(); // splits
  if (h & 1) use(); // splits
  if (exponent & 1) use(); // splits
  lib::optional<int> maybe;
  if (own() & 1) maybe.emplace(1); // splits
  if (maybe.has_value()) use(); // splits
  lib::array<int, 2> list{};
  *list.begin() = own();
  if (list.front() & 1) use(); // splits
  lib::complex<float> z;
  z.real(own());
  if (z.real() > 3) use(); // splits
}

struct Marked {
  int v;
  __device__ Marked() : v(own()) {}
  __device__ Marked(int) : v(0) {}
  __device__ Marked(const Marked &) : v(own()) {}
};
struct Ordered { int v; };
__device__ bool operator<(Ordered a, Ordered) {
  if (a.v & 1) use(); // splits
  return own() & 1;
}
struct Visit {
  __device__ void operator()(int v) const {
    if (v & 1) use(); // splits
  }
};
struct Holder { Marked all[2] = {0, 0}; };
struct Setter {
  int *to;
  __device__ ~Setter() { *to = own(); }
};

__global__ void usersCode(int *v) {
  lib::pair<Marked, int> made;
  if (made.first.v & 1) use(); // splits
  lib::array<Marked, 1> first{{0}}, second = first;
  if (second[0].v & 1) use(); // splits
  Ordered one{0}, two{2}, third{v[own()]};
  (void)(one < two);
  if (lib::min(one, two).v) use(); // splits
  (void)lib::max(third, two);
  Visit visit;
  visit(0);
  thrust::for_each(thrust::seq, v + own(), v + own() + 1, visit);
  Holder holder, copy = holder;
  if (copy.all[1].v & 1) use(); // splits
  int x = 0;
  { Setter setters[1]; setters[0].to = &x; }
  if (x & 1) use(); // splits
}

struct Inward { int v = 0, *p = &v; };
struct Narrow { int bits : 3; };

__global__ void objects(const int *in, int n) {
  Inward inward{};
  inward.v = 0;
  *inward.p = own();
  if (inward.v & 1) use(); // splits
  Narrow narrow{own()};
  if (narrow.bits >> 5) use(); // splits
  int loaded[20], chosen[2] = {};
  for (int i = 0; i < 20; ++i) loaded[i] = in[own() * 20 + i]; // uniform
  if (loaded[0] - loaded[1]) use(); // splits
  chosen[n] = own();
  if (chosen[0] == chosen[1]) use(); // splits
  if ((blockIdx.x * blockDim.x + threadIdx.x) * 1664525u % 5) use(); // splits
}

__global__ void hiddenInputs(unsigned *v) {
  unsigned sum, carry, kept;
  asm volatile("add.cc.u32 %0, %1, %1;" : "=r"(sum) : "r"(v[own()]));
  asm volatile("addc.u32 %0, 0, 0;" : "=r"(carry));
  if (carry) use(); // splits
  asm volatile(".reg .u32 named; mov.u32 named, %0;" ::"r"(own()));
  asm volatile("add.u32 %0, named, 1;" : "=r"(kept));
  if (kept & 1) use(); // splits
  if (cg::this_grid().thread_index().x < 1000) use(); // splits
  int same = 0, sameInTile = 0;
  __match_all_sync(own() & 16 ? 0xffff0000u : 0xffffu, v[own()], &same);
  if (same) use(); // splits
  cg::tiled_partition<8>(cg::this_thread_block()).match_all(v[own()], sameInTile);
  if (sameInTile) use(); // splits
}

__device__ int row(int y = threadIdx.y) { return y; }
__global__ void byDefault(int *v) {
  v[row()] = 1;
  if (threadIdx.x >> 5) use(); // splits
}

__global__ void typedIn() {
  if (threadIdx.y) use(); // splits
}
__global__ void handled() {
  if (threadIdx.y) use(); // splits
}
__block_size__((256, 1, 1)) __global__ void sized(int *v) {
  if (v[threadIdx.x]) use(); // splits
}
void mayThrow();
void launch(int *v, cudaStream_t stream) {
  int typed = 32, width = 32;
  std::cin >> typed;
  typedIn<<<1, dim3(typed, 4)>>>();
  try { width = 8; mayThrow(); width = 32; } catch (...) {}
  handled<<<1, dim3(width, 4)>>>();
  sized<<<8, 1, 0, stream>>>(v);
}

struct Spoils {
  int *to = nullptr;
  __device__ ~Spoils() { *to = own(); }
};
struct HoldsSpoils { Spoils part; };
__device__ void spoil(int **to) { **to = own(); }

__global__ void lateEffects(const float *v, int n) {
  int a = 0, b = 0, c = 0, limit = 9;
  { HoldsSpoils late; late.part.to = &a; }
  if (a & 1) use(); // splits
  { int *to __attribute__((cleanup(spoil))) = &b; }
  if (b & 1) use(); // splits
  const int &least = lib::min(c, limit);
  c = own();
  if (least & 1) use(); // splits
  double picked = own() & 1 ? double(float(n)) : double(__int128(n));
  if (picked > 16777216.) use(); // splits
}

__global__ void __launch_bounds__(32) nestedTiles() {
  auto half = cg::tiled_partition<16>(cg::this_thread_block());
  auto quarter = cg::tiled_partition<4>(half);
  if (quarter.meta_group_rank() >= 2) use(); // splits
}

__global__ void spansFields(const int4 *g) {
  struct { int2 a, b; } cast{}, copied{};
  *(int4 *)&cast.a = g[threadIdx.x];
  if (cast.b.x) use(); // splits
  memcpy(&copied.a, g + threadIdx.x, 16);
  if (copied.b.x) use(); // splits
  struct { int low[2], high[2]; } halves{};
  *(int4 *)halves.low = g[threadIdx.x];
  if (halves.high[0]) use(); // splits
}

struct Step {
  __device__ virtual void run() = 0;
};
struct RowStep : Step {
  __device__ void run() override {
    if (threadIdx.y == 1) use(); // splits
  }
};
__global__ void throughOverride(Step *step) { step->run(); }

__global__ void rankAgainstWidth() {
  if (threadIdx.y) use(); // splits
  if (cg::this_thread_block().thread_rank() < blockDim.x) use(); // splits
  if (cg::this_thread_block().thread_rank() / blockDim.x) use(); // splits
}
