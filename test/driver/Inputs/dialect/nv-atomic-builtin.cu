// The __nv_atomic_fetch_add built-in with order and scope.
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void entry(float *out, int *ticket) {
  int mine = __nv_atomic_fetch_add(ticket, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  out[threadIdx.x] += mine;
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
