// RUN: check-file %s %t
using Op = float (*)(float, float);
__device__ float sum(float a, float b) { return a + b; }
__device__ float gap(float a, float b) { return a - b; }
__device__ float product(float a, float b) { return a * b; }
__device__ Op Signs[] = {sum, gap}, All[] = {sum, gap, product};

struct Shape {
  __device__ virtual float area() const = 0;
  __device__ float one() const { return 1; }
  __device__ float two() const { return 2; }
};
struct Disc final : Shape { __device__ float area() const override { return 3; } };
struct Square : Shape { __device__ float area() const override { return 4; } };

template <class F> __device__ float twice(F f, float x) {
  return f(x, x);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the target of this call varies within a warp{{.*}}[warp-indirect-call]
}

__global__ void pointers(float *v, const int *kind, Op given, int mode) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  v[t] = Signs[t & 1](v[t], 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the target of this call varies within a warp, which then runs up to 2 targets{{.*}}[warp-indirect-call]
  // NOTE: note: 'Signs' is read here
  // NOTE: note: 't' gets its value here
  // NOTE: note: 'threadIdx.x' differs in each thread
  // NOTE: note: the targets differ only in signs: compute 'a + s0 * b', with s0 = {1, -1}
  v[t] = (*All[kind[t]])(v[t], 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: {{.*}}up to 3 targets{{.*}}[warp-indirect-call]
  // NOTE: note: take one path, with the difference between the targets as data
  struct { Op op; } holder{sum};
  if (v[t] < 0) holder.op = product;
  v[t] = holder.op(v[t], 1);
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the target{{.*}}[warp-indirect-call]
  // NOTE: note: the value depends on this condition
  holder.op = given;
  v[t] = holder.op(v[t], 1) + All[mode](1, 2) + All[t / 32 % 3](1, 2) + All[kind[blockIdx.x]](1, 2);
  v[t] = twice(All[t % 3], 1) + twice([&](float a, float b) { return a + t; }, 2);
  if (threadIdx.x == 0) v[0] = All[kind[t]](1, 2);
  v[t] = All[__shfl_sync(~0u, kind[t], 0)](1, 2);
}

__global__ void objects(float *v, Shape **shapes, Disc **discs, Square *squares) {
  int t = threadIdx.x;
  v[t] = shapes[t]->area();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the target of this virtual call varies within a warp, which then runs up to 2 targets{{.*}}[warp-indirect-call]
  auto member = t & 1 ? &Shape::one : &Shape::two;
  v[t] = (shapes[0]->*member)();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the target of this call{{.*}}[warp-indirect-call]
  Disc disc;
  Square square;
  const Shape *local = t & 1 ? (Shape *)&disc : &square;
  v[t] = local->area();
  // CHECK: input.cu:[[@LINE-1]]:{{.*}} warning: the target of this virtual call{{.*}}[warp-indirect-call]
  v[t] = shapes[blockIdx.x]->area() + discs[t]->area() + squares[t].area() + shapes[t]->one();
}
