// PyTorch's free functions, streams and guards.
#pragma once

namespace c10 {

struct DeviceGuard {
  explicit DeviceGuard(Anything = {});
};
using OptionalDeviceGuard = DeviceGuard;

namespace cuda {
struct CUDAStream {
  cudaStream_t stream() const;
  operator cudaStream_t() const;
  DeviceIndex device_index() const;
  void synchronize() const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1),
    getDefaultCUDAStream(DeviceIndex = -1),
    getStreamFromPool(bool = false, DeviceIndex = -1);
void setCurrentCUDAStream(CUDAStream), set_device(DeviceIndex),
    device_synchronize();
DeviceIndex current_device(), device_count();
using CUDAGuard = DeviceGuard;
using OptionalCUDAGuard = DeviceGuard;
using CUDAStreamGuard = DeviceGuard;
} // namespace cuda

} // namespace c10

struct cublasContext;

namespace at {

namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(DeviceIndex);
cublasContext *getCurrentCUDABlasHandle();
int warp_size();
} // namespace cuda

// clang-format off
#define WARPLINT_ON_TENSORS(Each)                                              \
  Each(adaptive_avg_pool2d) Each(adaptive_avg_pool3d) Each(avg_pool1d)         \
  Each(avg_pool2d) Each(avg_pool3d) Each(batch_norm) Each(constant_pad_nd)     \
  Each(conv1d) Each(conv2d) Each(conv3d) Each(conv_transpose1d)                \
  Each(conv_transpose2d) Each(conv_transpose3d) Each(convolution)              \
  Each(dropout) Each(elu) Each(embedding) Each(empty_like) Each(full_like)     \
  Each(gelu) Each(group_norm) Each(hardswish) Each(hardtanh)                   \
  Each(instance_norm) Each(layer_norm) Each(leaky_relu) Each(linear)           \
  Each(max_pool1d) Each(max_pool2d) Each(max_pool3d) Each(mish)                \
  Each(ones_like) Each(rand_like) Each(randn_like) Each(silu) Each(softplus)   \
  Each(zeros_like) Each(matmul_out) Each(mm_out) Each(addmm_out) Each(bmm_out) \
  Each(sum_out)
#define WARPLINT_FACTORIES(Each)                                               \
  Each(arange) Each(cat) Each(einsum) Each(empty) Each(empty_strided)          \
  Each(eye) Each(from_blob) Each(full) Each(linspace) Each(ones) Each(rand)    \
  Each(randint) Each(randn) Each(randperm) Each(scalar_tensor) Each(stack)     \
  Each(tensor) Each(zeros)
// clang-format on
#define WARPLINT_ON_TENSOR(Name)                                               \
  Tensor Name(const Tensor &, WARPLINT_ANY_ARGUMENTS);
#define WARPLINT_FACTORY(Name) Tensor Name(WARPLINT_ANY_ARGUMENTS);
WARPLINT_OPERATIONS(WARPLINT_ON_TENSOR)
WARPLINT_ON_TENSORS(WARPLINT_ON_TENSOR)
WARPLINT_FACTORIES(WARPLINT_FACTORY)
Tensor max(const Tensor &), min(const Tensor &),
    max(const Tensor &, const Tensor &), min(const Tensor &, const Tensor &);
std::tuple<Tensor, Tensor> max(const Tensor &, int64_t, bool = false),
    min(const Tensor &, int64_t, bool = false),
    sort(const Tensor &, WARPLINT_ANY_ARGUMENTS),
    topk(const Tensor &, WARPLINT_ANY_ARGUMENTS);
std::optional<Device> device_of(const Tensor &);

namespace indexing {
constexpr std::nullopt_t None = std::nullopt;
constexpr const char *Ellipsis = "...";
struct Slice {
  Slice(Anything = {}, Anything = {}, Anything = {});
};
} // namespace indexing

} // namespace at

namespace pybind11 {
struct module_ {
  template <class... Parts> module_ &def(const char *, Parts...);
  std::string &doc();
};
using module = module_;
struct arg {
  explicit arg(const char *);
  arg operator=(c10::Anything) const;
};
} // namespace pybind11
namespace py = pybind11;

namespace torch {
using namespace at;
using Dtype = ScalarType;
constexpr Dtype kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt,
                kInt64 = kLong, kFloat16 = kHalf, kFloat32 = kFloat,
                kFloat64 = kDouble, kU8 = kByte, kI8 = kChar, kI16 = kShort,
                kI32 = kInt, kI64 = kLong, kF16 = kHalf, kF32 = kFloat,
                kF64 = kDouble;
struct NoGradGuard {};
struct Library {
  template <class... Parts> Library &def(const char *, Parts...);
  template <class... Parts> Library &impl(const char *, Parts...);
};
namespace cuda {
bool is_available();
void synchronize(int64_t = -1);
} // namespace cuda
} // namespace torch
