// alignas among the specifiers, and asm operands without a comma.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void entry(float *out) {
  __shared__ alignas(16) float tile[32];
  asm volatile("st.global.f32 [%1], %0;" ::"f"(tile[0]) "l"(out) : "memory");
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
