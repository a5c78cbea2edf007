__global__ void rows(const int *start, float *v) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = start[row]; i < start[row + 1]; ++i)
    v[row] += expf(v[i]);
}
