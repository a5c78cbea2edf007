// The words that the checks of memory share.
#ifndef WARPLINT_ACCESSWORDING_H
#define WARPLINT_ACCESSWORDING_H

#include "Session.h"
#include "cost/Footprint.h"

namespace warplint {

/// What \p At indexes, in quotes.
std::string quoteArray(const clang::Expr *At, const FunctionText &In);
/// "the first lanes touch sectors 0 4 8 12 ...; a warp needs 32 where 4 would
/// do".
std::string describe(const Pattern &Shown, MemorySpace Space);
/// Adds that, and the call that it holds for.
void showPattern(const Pattern &Shown, MemorySpace Space, Finding &Found);

/// Those of \p All that stand in \p F, in the order of the text.
template <typename T>
std::vector<const T *> foundIn(
    const clang::FunctionDecl *F,
    const llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<T, 0>> &All) {
  std::vector<const T *> Found;
  if (!All.empty())
    walk(F, [&](const clang::Stmt *S) {
      if (const auto Here = All.find(S); Here != All.end())
        llvm::append_range(Found, llvm::make_pointer_range(Here->second));
      return true;
    });
  return Found;
}

/// The kernels in which one of \p All stands at the same place as \p One.
template <typename Range, typename Fact>
void addRoots(const Range &All, const Fact &One, Finding &Found) {
  for (const Fact *Other : All)
    if (Other->At == One.At)
      Found.Roots.insert(Other->Mended.Root);
}

} // namespace warplint

#endif // WARPLINT_ACCESSWORDING_H
