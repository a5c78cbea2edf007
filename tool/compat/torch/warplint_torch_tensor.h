// PyTorch's tensors, with their options and accessors.
#pragma once

namespace c10 {

/// An argument whose type does not matter to the analysis.
struct Anything {
  Anything();
  template <class T> Anything(T);
  Anything(std::initializer_list<Anything>);
};
#define WARPLINT_ANY_ARGUMENTS                                                 \
  c10::Anything = {}, c10::Anything = {}, c10::Anything = {},                  \
  c10::Anything = {}, c10::Anything = {}, c10::Anything = {},                  \
  c10::Anything = {}, c10::Anything = {}, c10::Anything = {}

using std::nullopt;
using std::optional;
using string_view = std::string_view;
using DeviceIndex = int8_t;
template <class... Parts> std::string str(const Parts &...);
std::string toString(Anything);

#define WARPLINT_SCALAR_TYPES(Each)                                            \
  Each(uint8_t, Byte) Each(int8_t, Char) Each(int16_t, Short) Each(int, Int)   \
      Each(int64_t, Long) Each(c10::Half, Half) Each(float, Float)             \
          Each(double, Double) Each(bool, Bool) Each(c10::BFloat16, BFloat16)
#define WARPLINT_ENUMERATOR(Type, Name) Name,
enum class ScalarType : int8_t {
  WARPLINT_SCALAR_TYPES(WARPLINT_ENUMERATOR) ComplexFloat,
  ComplexDouble,
  Float8_e4m3fn,
  Float8_e5m2,
  Undefined
};
template <class T> struct CppTypeToScalarType;
namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType Kind>
using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Kind>::type;
} // namespace impl
#define WARPLINT_SCALAR_TYPE(Type, Name)                                       \
  constexpr ScalarType k##Name = ScalarType::Name;                             \
  template <> struct CppTypeToScalarType<Type> {                               \
    static constexpr ScalarType value = k##Name;                               \
  };                                                                           \
  template <> struct impl::ScalarTypeToCPPType<k##Name> {                      \
    using type = Type;                                                         \
  };
WARPLINT_SCALAR_TYPES(WARPLINT_SCALAR_TYPE)
constexpr ScalarType kFloat8_e4m3fn = ScalarType::Float8_e4m3fn,
                     kFloat8_e5m2 = ScalarType::Float8_e5m2,
                     kComplexFloat = ScalarType::ComplexFloat,
                     kComplexDouble = ScalarType::ComplexDouble;
size_t elementSize(ScalarType);

enum class DeviceType : int8_t { CPU, CUDA };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
enum class Layout : int8_t { Strided, Sparse };
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
enum class MemoryFormat : int8_t {
  Contiguous,
  Preserve,
  ChannelsLast,
  ChannelsLast3d
};

struct Device {
  Device(DeviceType, DeviceIndex = -1);
  Device(const std::string &);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const, is_cpu() const;
};
bool operator==(Device, Device), operator!=(Device, Device);

struct TypeMeta {
  ScalarType toScalarType() const;
  size_t itemsize() const;
};
bool operator==(TypeMeta, Anything), operator!=(TypeMeta, Anything);

struct Scalar {
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  Scalar(T);
  template <class T> T to() const;
  float toFloat() const;
  double toDouble() const;
  int toInt() const;
  int64_t toLong() const;
  bool toBool() const;
};

template <class T> class ArrayRef {
public:
  ArrayRef();
  ArrayRef(const T &);
  ArrayRef(const T *, size_t);
  ArrayRef(std::initializer_list<T>);
  ArrayRef(const std::vector<T> &);
  const T &operator[](size_t) const, &at(size_t) const, &front() const,
      &back() const;
  const T *begin() const, *end() const, *data() const;
  size_t size() const;
  bool empty() const, equals(ArrayRef) const;
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<T> vec() const;
  bool operator==(ArrayRef) const, operator!=(ArrayRef) const;
};
using IntArrayRef = ArrayRef<int64_t>;

struct TensorOptions {
  TensorOptions(Anything = {});
  TensorOptions dtype(Anything) const, device(Anything, Anything = {}) const,
      layout(Anything) const, requires_grad(bool) const,
      memory_format(Anything) const, pinned_memory(bool) const;
  template <class T> TensorOptions dtype() const;
  TypeMeta dtype() const;
  Device device() const;
};
TensorOptions dtype(Anything), device(Anything), requires_grad(bool = true);
template <class T> TensorOptions dtype();

template <class T,
          class = std::enable_if_t<
              std::is_same_v<T, ScalarType> || std::is_same_v<T, TypeMeta> ||
              std::is_same_v<T, Device> || std::is_same_v<T, IntArrayRef>>>
std::ostream &operator<<(std::ostream &, T);

} // namespace c10

namespace at {

template <class T> struct DefaultPtrTraits {
  using PtrType = T *;
};
template <class T> struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
class TensorAccessor {
public:
  using PtrType = typename Traits<T>::PtrType;
  C10_HOST_DEVICE TensorAccessor(PtrType Data, const Index *Sizes,
                                 const Index *Strides)
      : data_(Data), sizes_(Sizes), strides_(Strides) {}
  C10_HOST_DEVICE Index size(Index Axis) const { return sizes_[Axis]; }
  C10_HOST_DEVICE Index stride(Index Axis) const { return strides_[Axis]; }
  C10_HOST_DEVICE T *data() const { return data_; }
  C10_HOST_DEVICE decltype(auto) operator[](Index At) const {
    if constexpr (N == 1)
      return data_[strides_[0] * At];
    else
      return TensorAccessor<T, N - 1, Traits, Index>(data_ + strides_[0] * At,
                                                     sizes_ + 1, strides_ + 1);
  }

private:
  PtrType data_;
  const Index *sizes_, *strides_;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
class GenericPackedTensorAccessor {
public:
  C10_HOST_DEVICE Index size(Index Axis) const { return sizes_[Axis]; }
  C10_HOST_DEVICE Index stride(Index Axis) const { return strides_[Axis]; }
  C10_HOST_DEVICE T *data() const { return data_; }
  C10_HOST_DEVICE decltype(auto) operator[](Index At) const {
    return TensorAccessor<T, N, Traits, Index>(data_, sizes_, strides_)[At];
  }

private:
  typename Traits<T>::PtrType data_;
  Index sizes_[N], strides_[N];
};

#define WARPLINT_ACCESSOR                                                      \
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
WARPLINT_ACCESSOR
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int>;
WARPLINT_ACCESSOR
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;

struct DeprecatedTypeProperties {
  ScalarType scalarType() const;
  bool is_cuda() const;
  operator ScalarType() const;
  bool operator==(const DeprecatedTypeProperties &) const;
};

// These are both methods and functions.
// clang-format off
#define WARPLINT_OPERATIONS(Each)                                              \
  Each(abs) Each(add) Each(addmm) Each(all) Each(amax) Each(amin) Each(any)    \
  Each(argmax) Each(argmin) Each(argsort) Each(as_strided) Each(baddbmm)       \
  Each(bmm) Each(ceil) Each(clamp) Each(clamp_max) Each(clamp_min) Each(clone) \
  Each(cos) Each(cumprod) Each(cumsum) Each(detach) Each(diag) Each(div)       \
  Each(dot) Each(eq) Each(erf) Each(exp) Each(flatten) Each(flip) Each(floor)  \
  Each(gather) Each(ge) Each(gt) Each(index_select) Each(inverse) Each(isnan)  \
  Each(le) Each(log) Each(log_softmax) Each(logsumexp) Each(lt)                \
  Each(masked_fill) Each(masked_select) Each(matmul) Each(maximum) Each(mean)  \
  Each(minimum) Each(mm) Each(mul) Each(mv) Each(narrow) Each(ne) Each(neg)    \
  Each(nonzero) Each(norm) Each(outer) Each(permute) Each(pow) Each(prod)      \
  Each(reciprocal) Each(relu) Each(repeat_interleave) Each(reshape) Each(roll) \
  Each(round) Each(rsqrt) Each(scatter) Each(select) Each(sigmoid) Each(sin)   \
  Each(slice) Each(softmax) Each(sqrt) Each(square) Each(squeeze) Each(sub)    \
  Each(sum) Each(t) Each(tanh) Each(transpose) Each(tril) Each(triu)           \
  Each(unsqueeze) Each(var) Each(where)
#define WARPLINT_METHODS(Each)                                                 \
  Each(add_) Each(clamp_) Each(contiguous) Each(copy_) Each(cpu) Each(cuda)    \
  Each(div_) Each(expand) Each(expand_as) Each(fill_) Each(grad) Each(index)   \
  Each(index_add_) Each(index_put_) Each(masked_fill_) Each(mul_)              \
  Each(new_empty) Each(new_full) Each(new_ones) Each(new_zeros)                \
  Each(pin_memory) Each(relu_) Each(repeat) Each(reshape_as) Each(resize_)     \
  Each(resize_as_) Each(scatter_) Each(scatter_add_) Each(squeeze_) Each(std)  \
  Each(sub_) Each(to) Each(toType) Each(transpose_) Each(type_as) Each(unfold) \
  Each(unsqueeze_) Each(view) Each(view_as) Each(zero_)
// clang-format on

class Tensor {
public:
  Tensor();
  int64_t size(int64_t) const, stride(int64_t) const, numel() const,
      dim() const, ndimension() const, element_size() const,
      storage_offset() const, get_device() const;
  size_t nbytes() const, itemsize() const;
  IntArrayRef sizes() const, strides() const;
  bool defined() const, is_cuda() const, is_cpu() const,
      is_contiguous(MemoryFormat = {}) const, is_floating_point() const,
      is_sparse() const, requires_grad() const,
      is_same_size(const Tensor &) const, equal(const Tensor &) const;
  ScalarType scalar_type() const;
  TypeMeta dtype() const;
  DeprecatedTypeProperties &type() const;
  Device device() const;
  Layout layout() const;
  MemoryFormat suggest_memory_format() const;
  TensorOptions options() const;

  void *data_ptr() const, *mutable_data_ptr() const;
  const void *const_data_ptr() const;
  template <class T> T *data_ptr() const;
  template <class T> T *mutable_data_ptr() const;
  template <class T> const T *const_data_ptr() const;
  template <class T> T *data() const;
  template <class T> T item() const;
  Scalar item() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
  WARPLINT_ACCESSOR
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  WARPLINT_ACCESSOR
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const;

#define WARPLINT_METHOD(Name) Tensor Name(WARPLINT_ANY_ARGUMENTS) const;
  WARPLINT_OPERATIONS(WARPLINT_METHOD)
  WARPLINT_METHODS(WARPLINT_METHOD)
  Tensor max() const, min() const, max(const Tensor &) const,
      min(const Tensor &) const;
  std::tuple<Tensor, Tensor> max(int64_t, bool = false) const,
      min(int64_t, bool = false) const, sort(WARPLINT_ANY_ARGUMENTS) const,
      topk(WARPLINT_ANY_ARGUMENTS) const;
  std::vector<Tensor> split(WARPLINT_ANY_ARGUMENTS) const,
      chunk(WARPLINT_ANY_ARGUMENTS) const, unbind(int64_t = 0) const;
  Tensor operator[](Anything) const, operator-() const, operator~() const;
  Tensor &operator+=(Anything), &operator-=(Anything), &operator*=(Anything),
      &operator/=(Anything), &operator=(Scalar) &&;
};
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

#define WARPLINT_TENSOR_OPERATOR(Op)                                           \
  Tensor operator Op(const Tensor &, const Tensor &);                          \
  Tensor operator Op(const Tensor &, Scalar);                                  \
  Tensor operator Op(Scalar, const Tensor &);
WARPLINT_TENSOR_OPERATOR(+)
WARPLINT_TENSOR_OPERATOR(-)
WARPLINT_TENSOR_OPERATOR(*)
WARPLINT_TENSOR_OPERATOR(/)
WARPLINT_TENSOR_OPERATOR(%)
WARPLINT_TENSOR_OPERATOR(&)
WARPLINT_TENSOR_OPERATOR(|)
WARPLINT_TENSOR_OPERATOR(<)
WARPLINT_TENSOR_OPERATOR(>)
WARPLINT_TENSOR_OPERATOR(<=)
WARPLINT_TENSOR_OPERATOR(>=)
WARPLINT_TENSOR_OPERATOR(==)
WARPLINT_TENSOR_OPERATOR(!=)
std::ostream &operator<<(std::ostream &, const Tensor &);

} // namespace at
