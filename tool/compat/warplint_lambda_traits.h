// nvcc's traits of extended lambdas. Clang cannot see a lambda's specifiers
// from its type, so each trait holds for any lambda.
#ifndef WARPLINT_LAMBDA_TRAITS_H
#define WARPLINT_LAMBDA_TRAITS_H
#pragma clang system_header

#if __cplusplus >= 201103L
constexpr bool __warplint_names_lambda(const char *Text) {
  return *Text && (__builtin_strncmp(Text, "= (lambda at", 12) == 0 ||
                   (*Text != '=' && __warplint_names_lambda(Text + 1)));
}
template <class T> constexpr bool __warplint_is_lambda() {
  return __warplint_names_lambda(__PRETTY_FUNCTION__);
}

#define __nv_is_extended_device_lambda_closure_type(...)                       \
  __warplint_is_lambda<__VA_ARGS__>()
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  __warplint_is_lambda<__VA_ARGS__>()
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  __warplint_is_lambda<__VA_ARGS__>()
#endif

#endif // WARPLINT_LAMBDA_TRAITS_H
