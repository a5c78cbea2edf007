// Parts that abstract values share, and the numbers that identify values.
#ifndef WARPLINT_DOMAIN_IMMUTABLE_H
#define WARPLINT_DOMAIN_IMMUTABLE_H

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace warplint {

/// Values are copied all the time, and by one thread, so the count is not
/// atomic.
// NOLINTNEXTLINE(misc-multiple-inheritance): RefCountedBase is a mix-in.
template <typename T> struct Counted : T, llvm::RefCountedBase<Counted<T>> {
  explicit Counted(T Contents) : T(std::move(Contents)) {}
};
template <typename T>
using Immutable = llvm::IntrusiveRefCntPtr<const Counted<T>>;

template <typename T> Immutable<T> freeze(T Contents) {
  return new Counted<T>(std::move(Contents));
}

template <typename T>
bool sameContents(const Immutable<T> &A, const Immutable<T> &B) {
  return A == B ||
         (A && B && static_cast<const T &>(*A) == static_cast<const T &>(*B));
}

template <typename... Parts> uint64_t numberOf(const Parts &...Ps) {
  return llvm::hash_combine(Ps...);
}

} // namespace warplint

#endif // WARPLINT_DOMAIN_IMMUTABLE_H
