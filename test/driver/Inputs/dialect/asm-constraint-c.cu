// Inline asm with the "C" (compile-time string) operand constraint.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
struct Nearest { static constexpr const char suffix[] = ".rn"; };
template <class Mode> __global__ void twice(float *out) {
  float v = out[threadIdx.x];
  asm("add%1.f32 %0, %0, %0;" : "+f"(v) : "C"(Mode::suffix));
  out[threadIdx.x] = v;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
template __global__ void twice<Nearest>(float *);
