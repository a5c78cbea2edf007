// Copying a 'Row' needs a builtin that the parser has not declared yet.
struct Tag {
  __device__ Tag &operator=(const Tag &) { return *this; }
};
struct Row {
  Tag tag;
  float cells[4];
};
template <class T> struct Holder {
  using Type = Row;
};
template <class T> __global__ void rotate(typename Holder<T>::Type *rows, T *out) {
  __shared__ T s[256];
  rows[threadIdx.x + 256] = rows[threadIdx.x];
  s[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = s[(threadIdx.x + 1) % 256]; // speaks: shared-race
}
