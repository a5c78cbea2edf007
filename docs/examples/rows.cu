__global__ void rows(const int *start, const float *v, float *sums) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = start[row]; i < start[row + 1]; ++i)
    sums[row] += expf(v[i]);
}
