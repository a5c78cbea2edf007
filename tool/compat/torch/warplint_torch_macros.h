// PyTorch's macros for checks, dispatch and modules.
#pragma once

namespace c10 {
template <class... Parts> [[noreturn]] void fail(const Parts &...);
template <class... Parts> void warn(const Parts &...);
} // namespace c10

#define TORCH_CHECK(Test, ...)                                                 \
  if (!(Test)) {                                                               \
    ::c10::fail(__VA_ARGS__);                                                  \
  }
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_EQ(A, B) TORCH_CHECK((A) == (B))
#define TORCH_CHECK_NE(A, B) TORCH_CHECK((A) != (B))
#define TORCH_CHECK_LT(A, B) TORCH_CHECK((A) < (B))
#define TORCH_CHECK_LE(A, B) TORCH_CHECK((A) <= (B))
#define TORCH_CHECK_GT(A, B) TORCH_CHECK((A) > (B))
#define TORCH_CHECK_GE(A, B) TORCH_CHECK((A) >= (B))
#define TORCH_WARN(...) ::c10::warn(__VA_ARGS__)
#define TORCH_WARN_ONCE TORCH_WARN
#define AT_ASSERT(...)                                                         \
  do {                                                                         \
    TORCH_CHECK(__VA_ARGS__)                                                   \
  } while (false)
#define AT_ASSERTM AT_ASSERT
#define AT_ERROR(...) ::c10::fail(__VA_ARGS__)
#define C10_CUDA_CHECK(Call)                                                   \
  do {                                                                         \
    ::c10::warn(Call);                                                         \
  } while (false)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

#define AT_PRIVATE_CASE_TYPE_USING_HINT(Kind, Alias, ...)                      \
  case Kind: {                                                                 \
    using Alias = ::c10::impl::ScalarTypeToCPPTypeT<Kind>;                     \
    return __VA_ARGS__();                                                      \
  }
#define AT_DISPATCH_CASE(Kind, ...)                                            \
  AT_PRIVATE_CASE_TYPE_USING_HINT(Kind, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_SWITCH(Type, Name, ...)                                    \
  [&] {                                                                        \
    switch (::c10::ScalarType(Type)) {                                         \
      __VA_ARGS__                                                              \
    default:                                                                   \
      ::c10::fail(Name);                                                       \
    }                                                                          \
  }()

#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__)                                \
  AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)                                   \
  AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                        \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)

// The types of a group, and up to three more.
#define WARPLINT_DISPATCH0(Group, Type, Name, ...)                             \
  AT_DISPATCH_SWITCH(Type, Name, AT_DISPATCH_CASE_##Group(__VA_ARGS__))
#define WARPLINT_DISPATCH1(Group, A, Type, Name, ...)                          \
  AT_DISPATCH_SWITCH(Type, Name,                                               \
                     AT_DISPATCH_CASE_##Group(__VA_ARGS__)                     \
                         AT_DISPATCH_CASE(A, __VA_ARGS__))
#define WARPLINT_DISPATCH2(Group, A, B, Type, Name, ...)                       \
  AT_DISPATCH_SWITCH(Type, Name,                                               \
                     AT_DISPATCH_CASE_##Group(__VA_ARGS__)                     \
                         AT_DISPATCH_CASE(A, __VA_ARGS__)                      \
                             AT_DISPATCH_CASE(B, __VA_ARGS__))
#define WARPLINT_DISPATCH3(Group, A, B, C, Type, Name, ...)                    \
  AT_DISPATCH_SWITCH(                                                          \
      Type, Name,                                                              \
      AT_DISPATCH_CASE_##Group(__VA_ARGS__) AT_DISPATCH_CASE(A, __VA_ARGS__)   \
          AT_DISPATCH_CASE(B, __VA_ARGS__) AT_DISPATCH_CASE(C, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...)                                        \
  WARPLINT_DISPATCH0(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...)                                    \
  WARPLINT_DISPATCH1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...)                                   \
  WARPLINT_DISPATCH2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...)                                   \
  WARPLINT_DISPATCH3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...)                                        \
  WARPLINT_DISPATCH0(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...)                                    \
  WARPLINT_DISPATCH1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND2(...)                                   \
  WARPLINT_DISPATCH2(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND3(...)                                   \
  WARPLINT_DISPATCH3(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) WARPLINT_DISPATCH0(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...)                                         \
  WARPLINT_DISPATCH1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...)                                        \
  WARPLINT_DISPATCH2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...)                                        \
  WARPLINT_DISPATCH3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...)                               \
  WARPLINT_DISPATCH1(FLOATING_TYPES, ::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(Type, Name, ...)                    \
  AT_DISPATCH_SWITCH(Type, Name,                                               \
                     AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)               \
                         AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__))
#define AT_DISPATCH_INDEX_TYPES(Type, Name, ...)                               \
  AT_DISPATCH_SWITCH(                                                          \
      Type, Name,                                                              \
      AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__)       \
          AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))

#define WARPLINT_JOINED(A, B) A##B
#define WARPLINT_MODULE(Line, ...)                                             \
  static void WARPLINT_JOINED(__warplint_module_, Line)(__VA_ARGS__)
#define PYBIND11_MODULE(Name, Module)                                          \
  WARPLINT_MODULE(__LINE__, ::pybind11::module_ &Module)
#define TORCH_LIBRARY(Name, Module)                                            \
  WARPLINT_MODULE(__LINE__, ::torch::Library &Module)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(Name, Key, Module) TORCH_LIBRARY(Name, Module)
#define TORCH_FN(Function) Function
