// A tree of nested ?:, and the rewrites that take work out of its arms.
#ifndef WARPLINT_FIXES_CHAIN_H
#define WARPLINT_FIXES_CHAIN_H

#include "cost/Cost.h"
#include "fixes/Fix.h"
#include "fixes/Rewrite.h"

namespace warplint {

class Chain {
public:
  /// A selection in \p Opaque counts as an arm.
  Chain(const clang::ConditionalOperator *Root,
        const llvm::DenseSet<const clang::Stmt *> &Opaque);

  /// The function that every arm calls, if they differ in just one argument.
  const clang::FunctionDecl *commonCallee(const FunctionText &In) const;
  std::optional<Fix> mergeCalls(const FunctionText &In, CostModel &Costs) const;

  bool differsInSign(const FunctionText &In) const;
  std::optional<Fix> factorSign(const FunctionText &In, CostModel &Costs) const;

  llvm::SetVector<const clang::ConditionalOperator *> Links;
  std::vector<const clang::Expr *> Arms;

private:
  std::optional<unsigned> differingArgument(const FunctionText &In) const;
  bool conditionsHaveEffects(CostModel &Costs) const;
  /// Writes the chain's conditions, and \p Arm for each arm.
  void write(Rewrite &Out, const clang::Expr *E,
             llvm::function_ref<void(const clang::Expr *)> Arm) const;
};

/// \p E without a leading minus, and whether it had one.
std::pair<const clang::Expr *, bool> withoutSign(const clang::Expr *E);

/// Describes one formula for all of \p Functions, if they differ only in signs.
std::optional<std::string>
signsAsData(llvm::ArrayRef<const clang::FunctionDecl *> Functions);

} // namespace warplint

#endif // WARPLINT_FIXES_CHAIN_H
