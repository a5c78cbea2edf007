// The fixes that add a barrier.
#ifndef WARPLINT_FIXES_BARRIER_H
#define WARPLINT_FIXES_BARRIER_H

#include "fixes/Fix.h"
#include "fixes/FunctionText.h"

namespace warplint {

/// Puts the call \p Barrier before \p Next, a statement of a block in \p In.
Fix insertBarrier(const clang::Stmt *Next, llvm::StringRef Barrier,
                  const FunctionText &In);

/// Splits \p Assignment, so that \p Barrier comes between \p Read, which is on
/// its right, and \p Write, which is on its left.
Fix splitAtBarrier(const clang::Stmt *Assignment, const clang::Stmt *Read,
                   const clang::Stmt *Write, llvm::StringRef Barrier,
                   const FunctionText &In);

} // namespace warplint

#endif // WARPLINT_FIXES_BARRIER_H
