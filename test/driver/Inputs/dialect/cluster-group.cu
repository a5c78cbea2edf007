// cooperative_groups::this_cluster.
#include <cooperative_groups.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void paired(float *out) {
  auto cluster = cooperative_groups::this_cluster();
  cluster.sync();
  out[threadIdx.x] += cluster.block_rank();
  out[threadIdx.x] = MAX(out[threadIdx.x], 1.5f);
}
