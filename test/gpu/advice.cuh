// Advice that has no automatic fix, so both sides are written here.
namespace advice {

__constant__ float InConstant[256];
__device__ float InGlobal[256];

template <int Signs> __device__ __noinline__ float term(float X, float Y) {
  return (Signs & 1 ? -X : X) * Y + (Signs & 2 ? -X : X) * X +
         (Signs & 4 ? -Y : Y) * Y + (Signs & 8 ? -X : X) +
         (Signs & 16 ? -Y : Y);
}
#define FOUR(First)                                                            \
  term<First>, term<(First) + 1>, term<(First) + 2>, term<(First) + 3>
__device__ float (*Terms[32])(float, float) = {FOUR(0),  FOUR(4),  FOUR(8),
                                               FOUR(12), FOUR(16), FOUR(20),
                                               FOUR(24), FOUR(28)};
#undef FOUR

__device__ float targetPerThread(float X, float Y) {
  return Terms[threadIdx.x % 32](X, Y);
}
__device__ float targetPerWarp(float X, float Y) {
  return Terms[(blockIdx.x * blockDim.x + threadIdx.x) / 32 % 32](X, Y);
}
__device__ float signsAsData(float X, float Y) {
  auto Sign = [](unsigned Bit) { return threadIdx.x & Bit ? -1.f : 1.f; };
  return Sign(1) * X * Y + Sign(2) * X * X + Sign(4) * Y * Y + Sign(8) * X +
         Sign(16) * Y;
}

__device__ float constantTable(float X) {
  return InConstant[__float_as_uint(X) % 256];
}
__device__ float globalTable(float X) {
  return InGlobal[__float_as_uint(X) % 256];
}

__device__ float arm(unsigned Which, float X, float Y) {
  if (Which == 0)
    return expf(X) * Y;
  if (Which == 1)
    return logf(2 - X);
  if (Which == 2)
    return sinf(X);
  return tanhf(X * Y);
}
__device__ float armPerThread(float X, float Y) {
  return arm(threadIdx.x % 4, X, Y);
}
__device__ float armPerWarp(float X, float Y) {
  return arm(threadIdx.x / 32 % 4, X, Y);
}

__device__ double doubleByHand(double X, double Y) { return X > Y ? X : Y; }
__device__ double doubleByFmax(double X, double Y) { return fmax(X, Y); }

__device__ int byteByChain(int X) { return X < 0 ? 0 : X > 255 ? 255 : X; }
__device__ int byteByMinMax(int X) { return min(max(X, 0), 255); }

__global__ void threadPerRow(const float *Values, const int *Starts,
                             float *Sums, int Rows) {
  const int Row = blockIdx.x * blockDim.x + threadIdx.x;
  if (Row >= Rows)
    return;
  float Sum = 0;
  for (int I = Starts[Row]; I < Starts[Row + 1]; ++I)
    Sum += expf(Values[I]);
  Sums[Row] = Sum;
}

__global__ void warpPerRow(const float *Values, const int *Starts, float *Sums,
                           int Rows) {
  const int Row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (Row >= Rows)
    return;
  float Sum = 0;
  for (int I = Starts[Row] + threadIdx.x % 32; I < Starts[Row + 1]; I += 32)
    Sum += expf(Values[I]);
  for (int Step = 16; Step; Step /= 2)
    Sum += __shfl_down_sync(~0U, Sum, Step);
  if (threadIdx.x % 32 == 0)
    Sums[Row] = Sum;
}

} // namespace advice
