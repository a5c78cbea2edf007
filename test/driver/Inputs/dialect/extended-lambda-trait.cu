// The __nv_is_extended_device_lambda_closure_type trait.
// flags: --extended-lambda
#define MAX(a, b) ((a) > (b) ? (a) : (b))
template <class F> __global__ void each(float *out, F f) {
  static_assert(__nv_is_extended_device_lambda_closure_type(F), "device lambda wanted");
  out[threadIdx.x] = f(out[threadIdx.x]);
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
void start(float *p) { each<<<1, 32>>>(p, [] __device__(float v) { return v + 1; }); }
