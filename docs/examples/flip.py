from torch.utils.cpp_extension import load_inline

SOURCE = """
__global__ void mirror(const float *in, float *out) {
  __shared__ float s[BLOCK];
  s[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = s[BLOCK - 1 - threadIdx.x];
}
torch::Tensor flip(torch::Tensor x) {
  auto y = torch::empty_like(x);
  mirror<<<1, BLOCK>>>(x.data_ptr<float>(), y.data_ptr<float>());
  return y;
}
"""
DECLARATION = "torch::Tensor flip(torch::Tensor x);"
module = load_inline("flip", DECLARATION, SOURCE, ["flip"], extra_cuda_cflags=["-DBLOCK=256"])
