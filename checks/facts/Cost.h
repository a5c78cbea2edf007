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
  /// Without \p CountsMemory, loads and stores are free.
  explicit CostModel(bool CountsMemory = true) : CountsMemory(CountsMemory) {}

  unsigned cost(const clang::Stmt *S);
  /// The cost of a round after which \p Loop goes on.
  unsigned roundCost(const clang::Stmt *Loop);
  /// Whether \p Cost, in any of \p Settings, is that \p Share of the root's
  /// cost.
  bool matters(uint64_t Cost, llvm::ArrayRef<Setting> Settings, double Share);

private:
  unsigned ownCost(const clang::Stmt *S);
  unsigned callCost(const clang::CallExpr *Call);

  bool CountsMemory;
  llvm::DenseMap<const clang::Stmt *, unsigned> Costs;
};

} // namespace warplint

#endif // WARPLINT_FACTS_COST_H
