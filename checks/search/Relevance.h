// Which code matters to the search.
#ifndef WARPLINT_SEARCH_RELEVANCE_H
#define WARPLINT_SEARCH_RELEVANCE_H

#include "facts/Targets.h"

namespace warplint {

class Relevance {
public:
  /// What some code holds or calls, one bit each.
  enum Weight : uint8_t {
    /// A write to global memory.
    Stores = 1,
    /// An access to shared memory, or a barrier.
    Shares = 2,
    /// A jump or a trap, outside the callees.
    Leaves = 4
  };

  explicit Relevance(const TargetFacts &Targets) : Targets(Targets) {}

  unsigned of(const clang::Stmt *S);
  unsigned of(const clang::FunctionDecl *F);
  /// Equal for two instantiations that have the same addresses, conditions and
  /// barriers.
  uint64_t likenessOf(const clang::FunctionDecl *F);
  void forget() {
    Weights.clear();
    Likenesses.clear();
  }

private:
  const TargetFacts &Targets;
  llvm::DenseMap<const clang::Stmt *, unsigned> Weights;
  llvm::DenseMap<const clang::FunctionDecl *, uint64_t> Likenesses;
};

} // namespace warplint

#endif // WARPLINT_SEARCH_RELEVANCE_H
