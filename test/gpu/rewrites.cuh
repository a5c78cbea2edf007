// The "before" of each rewrite. generate.py has warplint make the "after".
// Each function takes one to three values of one type, and has a finding.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SIGN(x) ((x) > 0 ? 1.f : ((x) < 0 ? -1.f : 0.f))

__device__ float maxOfTwo(float x, float y) { return MAX(x, y); }
__device__ float minOfTwo(float x, float y) { return x <= y ? x : y; }
__device__ float maxOfThree(float x, float y, float z) { return MAX(MAX(x, y), z); }
__device__ float maxOfCalls(float x, float y) { return MAX(atanf(x), tanhf(y)); }
__device__ float maxWithOne(float x) { return MAX(x, 1.f); }
__device__ float maxWithOneFirst(float x) { return MAX(1.f, x); }
__device__ float maxWithZero(float x) { return x > 0 ? x : 0; }
__device__ float minWithZero(float x) { return x < 0 ? x : 0; }
__device__ float minWithOne(float x) { return MIN(x, 1.f); }
__device__ float maxByIf(float x, float y) {
  if (y > x) x = y;
  return x;
}
__device__ float maxInMemory(float x, float y) {
  __shared__ float slots[1024];
  slots[threadIdx.x] = x;
  __syncwarp(__activemask());
  if (y > slots[threadIdx.x]) slots[threadIdx.x] = y;
  __syncwarp(__activemask());
  return slots[threadIdx.x];
}
__device__ __half maxOfHalves(__half x, __half y) { return MAX(x, y); }
__device__ __half minOfHalves(__half x, __half y) { return MIN(x, y); }
__device__ int maxOfInts(int x, int y) { return MAX(x, y); }
__device__ int minOfMixed(int x, int y) { return MIN(x, unsigned(y)); }

__device__ float clampToUnit(float x) { return x < 0.f ? 0.f : x > 1.f ? 1.f : x; }
__device__ float clampToUnitByMacros(float x) { return MIN(MAX(x, 0.f), 1.f); }
__device__ float clampToConstants(float x) { return x < -0.5f ? -0.5f : x > 0.5f ? 0.5f : x; }
__device__ float clampToBounds(float x, float lo, float hi) { return x < lo ? lo : x > hi ? hi : x; }

__device__ float absolute(float x) { return x < 0 ? -x : x; }
__device__ float absoluteReversed(float x) { return x > 0 ? x : -x; }
__device__ double absoluteDouble(double x) { return x < 0 ? -x : x; }
__device__ int absoluteInt(int x) { return x < 0 ? -x : x; }
__device__ float twoWaySign(float x) { return x < 0 ? -1.f : 1.f; }
__device__ float threeWaySign(float x) { return x > 0 ? 1 : (x < 0 ? -1 : 0); }
__device__ float threeWayMacro(float x) { return SIGN(x); }
__device__ float signTransfer(float x, float y) { return y >= 0 ? fabsf(x) : -fabsf(x); }
__device__ double signDouble(double x) { return x < 0 ? -1.0 : 1.0; }
__device__ float signBit(float x) { return *(unsigned *)&x >> 31; }
__device__ float signBitCompared(float x) { return *(int *)&x < 0 ? 2.f : 3.f; }

__device__ float sameCall(float x, float y) {
  return x < -0.3f ? sinf(x) : x < 0.f ? sinf(y) : x < 0.3f ? sinf(x + y) : sinf(x * y);
}
__device__ float signsOnly(float x, float y) {
  return x < -0.3f ? tanhf(y) : x < 0.3f ? -tanhf(y) : tanhf(y);
}

__device__ float doubleLiterals(float x) { return x * 0.3 + 1.7; }
__device__ float doubleFunction(float x) { return fmax(x * 0.3, 0.1); }
__device__ float doubleComparison(float x) { return x > 0.1 ? 2.f : 3.f; }
__device__ float exactProduct(float x) { return x * 0.5; }
__device__ float exactQuotient(float x) { return 3.0 / x; }

__device__ float zeroFactor(float x, float y) {
  constexpr float Shear = 0.f;
  return x + Shear * y;
}
__device__ float zeroAddend(float x) { return x + 0.f; }
__device__ float zeroCoefficients(float x) {
  constexpr float Terms[]{0.f, 1.f, 0.f, -0.16f, 0.f, 0.008f, 0.f, 0.f, 0.f, 0.f};
  float sum = 0.f;
  for (int k = 9; k >= 0; --k) sum = Terms[k] + x * sum;
  return sum;
}

// A chain is reported only where its conditions are seen to vary.
__global__ void callChains(float *v) {
  v[threadIdx.x] = sameCall(v[threadIdx.x], v[0]) + signsOnly(v[threadIdx.x], v[0]);
}
