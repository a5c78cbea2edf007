#include "domain/Address.h"
#include "clang/AST/Decl.h"

using namespace llvm;

namespace warplint {

bool Place::operator==(const Place &Other) const {
  return std::tie(Where, Blurred, Cell, Decl, Path) ==
         std::tie(Other.Where, Other.Blurred, Other.Cell, Other.Decl,
                  Other.Path);
}

bool isInLocalArray(const Place &P) {
  if (P.Where != Place::Local)
    return false;
  if (!P.Blurred || any_of(P.Path, isElement))
    return any_of(P.Path, isElement);
  const auto *Part = P.Path.empty() ? dyn_cast_or_null<clang::ValueDecl>(P.Decl)
                                    : fieldOf(P.Path.back());
  return Part && Part->getType()->isArrayType();
}

const Places &untracked() {
  static const Places Elsewhere(1);
  return Elsewhere;
}

/// Folds \p New into \p Old if they are elements of the same array.
static bool mergeElements(Place &Old, const Place &New) {
  if (Old.Where != New.Where || Old.Cell != New.Cell || Old.Decl != New.Decl ||
      Old.Blurred != New.Blurred || Old.Path.size() != New.Path.size())
    return false;
  for (auto [A, B] : zip(Old.Path, New.Path))
    if (A != B && !(isElement(A) && isElement(B)))
      return false;
  for (auto [A, B] : zip(Old.Path, New.Path))
    if (A != B)
      A = AnyElement;
  return true;
}

Immutable<Places> join(const Immutable<Places> &A, const Immutable<Places> &B) {
  if (A == B)
    return A;
  Places Union = A ? *A : untracked();
  for (const Place &New : B ? *B : untracked())
    if (none_of(Union, [&](Place &Old) { return mergeElements(Old, New); }))
      Union.push_back(New);
  return Union == untracked() ? nullptr : freeze(std::move(Union));
}

void Address::dump(raw_ostream &Out,
                   function_ref<std::string(const Symbol &)> NameOf) const {
  Out << SpaceNames[size_t(Space)] << " ";
  if (const auto *Named = dyn_cast_or_null<clang::NamedDecl>(Object))
    Out << "'" << Named->getNameAsString() << "' ";
  Out << "at ";
  Bytes.dump(Out, NameOf);
}

} // namespace warplint
