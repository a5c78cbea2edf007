// A whole kernel: one advection step with a slope limiter made of min and max.
#ifndef REAL
#define REAL float
#endif
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))
typedef REAL real;

__device__ real limitedSlope(real left, real centre, real right) {
  real a = 2 * (centre - left), b = (right - left) / 2, c = 2 * (right - centre);
  real low = LEAST(LEAST(a, b), c), high = MOST(MOST(a, b), c);
  return MOST(low, 0) + LEAST(high, 0);
}

__device__ real flux(const real *u, int step) {
  real upwind = u[0] + limitedSlope(u[-step], u[0], u[step]) / 4;
  return upwind - (u[-step] + limitedSlope(u[-2 * step], u[-step], u[0]) / 4);
}

__global__ void advect(const real *in, real *out, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < 2 || y < 2 || x + 1 >= width || y + 1 >= width) return;
  const real *u = in + y * width + x;
  out[y * width + x] = u[0] - (flux(u, 1) + flux(u, width)) / 4;
}
