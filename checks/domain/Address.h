// The domain of pointers: what they can point to, and where in it.
#ifndef WARPLINT_DOMAIN_ADDRESS_H
#define WARPLINT_DOMAIN_ADDRESS_H

#include "domain/Immutable.h"
#include "domain/LaneForm.h"

namespace clang {
class Decl;
class FieldDecl;
} // namespace clang

namespace warplint {

/// Selects a part of an object: an array element, or a field (by the address
/// of its declaration).
using Key = uint64_t;
constexpr Key AnyElement = 0;
/// Elements past these are tracked together.
constexpr int64_t TrackedElements = 16;
inline bool isElement(Key K) { return K <= Key(TrackedElements); }
inline Key elementKey(std::optional<int64_t> Index) {
  return Index && *Index >= 0 && *Index < TrackedElements ? *Index + 1
                                                          : AnyElement;
}
inline Key fieldKey(const clang::Decl *Field) {
  return reinterpret_cast<uintptr_t>(Field);
}

inline const clang::FieldDecl *fieldOf(Key K) {
  assert(!isElement(K));
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const clang::FieldDecl *>(K);
}

/// Something that a pointer can point to.
struct Place {
  enum Kind : uint8_t { Elsewhere, Local, Global, Function, Heap };
  Kind Where = Elsewhere;
  /// Somewhere under Path, seen as another type.
  bool Blurred = false;
  unsigned Cell = 0;                 ///< For Local.
  const clang::Decl *Decl = nullptr; ///< The variable, function or class.
  llvm::SmallVector<Key, 2> Path;

  bool operator==(const Place &Other) const;
};

/// Whether it lies in an array that is a local variable, or a part of one.
bool isInLocalArray(const Place &P);

/// Contract: a pointer points to one of its places. Elsewhere is any memory but
/// the locals that are still tracked.
using Places = llvm::SmallVector<Place, 1>;

/// One place, elsewhere. A null pointer to places stands for this.
const Places &untracked();
/// The union, with the elements of one array folded into AnyElement. A program
/// has finitely many places, so this needs no widening.
Immutable<Places> join(const Immutable<Places> &A, const Immutable<Places> &B);

/// Where each thread reads or writes.
struct Address {
  MemorySpace Space = MemorySpace::Unknown;
  /// The variable, if it is known to be one.
  const clang::Decl *Object = nullptr;
  /// From the start of Object. Without one, a symbol stands for the pointer
  /// that it started from.
  LaneForm Bytes;

  void dump(llvm::raw_ostream &Out,
            llvm::function_ref<std::string(const Symbol &)> NameOf) const;
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_ADDRESS_H
