// Roughly how many instructions code takes.
#ifndef WARPLINT_COST_COST_H
#define WARPLINT_COST_COST_H

#include "facts/Facts.h"
#include "model/Effects.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"

namespace warplint {

/// docs/design.md lists the weights.
class CostModel : public EffectFinder {
public:
  /// What the arms of a branch count for.
  enum Arms : uint8_t {
    /// The dearest one alone, as for one thread.
    Dearest,
    /// Each by the odds that a warp runs it.
    Typical,
    /// The same, but a costly arm that data guards seldom runs.
    Sparse,
    /// Each in full, but for the rare ones.
    Common
  };

  /// \p Known has the rounds of the loops. Without \p CountsMemory, loads and
  /// stores are free.
  explicit CostModel(const Facts &Known, bool CountsMemory = true,
                     Arms Counted = Dearest)
      : Known(Known), CountsMemory(CountsMemory), Counted(Counted) {}

  unsigned cost(const clang::Stmt *S);
  unsigned cost(const clang::FunctionDecl *F);
  /// How often \p Child runs for each run of \p Parent, which is no loop.
  double oddsOf(const clang::Stmt *Parent, const clang::Stmt *Child);
  /// What \p Call costs by itself, without its arguments.
  unsigned callCost(const clang::CallExpr *Call);
  /// The cost of a round after which \p Loop goes on.
  unsigned roundCost(const clang::Stmt *Loop);
  /// Whether \p Cost, in any of \p Places, is that \p Share of the root's
  /// cost.
  bool matters(uint64_t Cost, const Occurrences &Places, double Share);

private:
  unsigned ownCost(const clang::Stmt *S);

  const Facts &Known;
  const bool CountsMemory;
  const Arms Counted;
  /// A library's work on indices and types is mostly done by the compiler.
  bool InLibrary = false;
  llvm::DenseMap<const clang::Stmt *, unsigned> Costs;
};

} // namespace warplint

#endif // WARPLINT_COST_COST_H
