// Loops of known length, and the constants that their counters select.
#ifndef WARPLINT_FIXES_COUNTEDLOOP_H
#define WARPLINT_FIXES_COUNTEDLOOP_H

#include "fixes/Fix.h"
#include "fixes/FunctionText.h"

namespace warplint {

/// A value for each counter.
using CounterValues = llvm::SmallDenseMap<const clang::ValueDecl *, int64_t, 4>;

struct CountedLoop {
  const clang::ForStmt *Loop;
  const clang::VarDecl *Counter;
  llvm::SmallVector<int64_t> Values;

  /// If \p S is a for loop that is short enough for the compiler to unroll.
  static std::optional<CountedLoop> from(const clang::Stmt *S,
                                         const clang::ASTContext &Ctx);
};

/// Each way that the counted loops around \p S can stand when it runs.
std::vector<CounterValues> roundsOf(const clang::Stmt *S,
                                    const FunctionText &In);

/// An element of an array: the variable and the indices.
struct ArrayElement {
  const clang::VarDecl *Array;
  llvm::SmallVector<int64_t, 2> Indices;

  static std::optional<ArrayElement> from(const clang::Expr *E,
                                          const CounterValues &Now,
                                          const clang::ASTContext &Ctx);
  /// Whether the array is constant, and holds a floating-point zero there.
  bool isZero() const;
};

/// Writes the rounds of the loop around \p Term out, without the zero terms.
std::optional<Fix> foldLoop(const clang::Expr *Term, const FunctionText &In);

} // namespace warplint

#endif // WARPLINT_FIXES_COUNTEDLOOP_H
