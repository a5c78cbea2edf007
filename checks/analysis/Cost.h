// Roughly how many instructions code takes, and whether it has side effects.
#ifndef WARPLINT_ANALYSIS_COST_H
#define WARPLINT_ANALYSIS_COST_H

#include "analysis/Facts.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"

namespace warplint {

/// docs/design.md lists the weights.
class CostModel {
public:
  unsigned cost(const clang::Stmt *S);
  /// Whether \p Cost, in any of \p Settings, is that \p Share of the root's
  /// cost.
  bool matters(uint64_t Cost, llvm::ArrayRef<Setting> Settings, double Share);
  /// Whether running \p S twice differs from running it once.
  bool hasEffects(const clang::Stmt *S) { return effects(S, nullptr); }

private:
  unsigned ownCost(const clang::Stmt *S);
  unsigned callCost(const clang::CallExpr *Call);
  bool effects(const clang::Stmt *Root, const clang::FunctionDecl *Owner);

  llvm::DenseMap<const clang::Stmt *, unsigned> Costs;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Effects;
};

/// Whether \p E is a local variable or a part of one.
bool isLocalObject(const clang::Expr *E);

/// Whether \p E may run where a condition used to guard it: it reads no memory,
/// divides nothing and calls nothing.
bool canRunEagerly(const clang::Expr *E);

} // namespace warplint

#endif // WARPLINT_ANALYSIS_COST_H
