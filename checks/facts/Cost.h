// Roughly how many instructions code takes.
#ifndef WARPLINT_FACTS_COST_H
#define WARPLINT_FACTS_COST_H

#include "facts/Facts.h"
#include "model/Effects.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"

namespace warplint {

/// docs/design.md lists the weights.
class CostModel : public EffectFinder {
public:
  /// \p Known has the rounds of the loops. Without \p CountsMemory, loads and
  /// stores are free.
  explicit CostModel(const Facts &Known, bool CountsMemory = true)
      : Known(Known), CountsMemory(CountsMemory) {}

  unsigned cost(const clang::Stmt *S);
  unsigned cost(const clang::FunctionDecl *F);
  /// The cost of a round after which \p Loop goes on.
  unsigned roundCost(const clang::Stmt *Loop);
  /// Whether \p Cost, in any of \p Places, is that \p Share of the root's
  /// cost.
  bool matters(uint64_t Cost, const Occurrences &Places, double Share);

private:
  unsigned ownCost(const clang::Stmt *S);
  unsigned callCost(const clang::CallExpr *Call);

  const Facts &Known;
  const bool CountsMemory;
  /// A library's work on indices and types is mostly done by the compiler.
  bool InLibrary = false;
  llvm::DenseMap<const clang::Stmt *, unsigned> Costs;
};

} // namespace warplint

#endif // WARPLINT_FACTS_COST_H
