__global__ void larger(float *v) {
  float x = v[threadIdx.x], y = v[0];
  /* é😀 */ x = x > y ? x : y; // </code><script>document.title = "run"</script>
  if (blockIdx.x) v[1] = x;
}
