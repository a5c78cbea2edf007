// Where a barrier could stand, for all inputs and all callers.
#ifndef WARPLINT_FACTS_CONVERGENCE_H
#define WARPLINT_FACTS_CONVERGENCE_H

#include "facts/Facts.h"

namespace warplint {

class ConvergenceFacts : public Observer {
public:
  /// Whether all threads of each \p Group that begins \p S begin it together.
  bool converges(const clang::Stmt *S, Scope Group) const {
    return !(Splits.lookup_or(S, scopesFrom(Warp)) >> Group & 1);
  }

private:
  void onStatement(const State &Now, const clang::Stmt *S) override;

  llvm::DenseMap<const clang::Stmt *, Scopes> Splits;
};

} // namespace warplint

#endif // WARPLINT_FACTS_CONVERGENCE_H
