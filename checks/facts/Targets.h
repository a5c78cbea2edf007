// The accesses that the search has to reach.
#ifndef WARPLINT_FACTS_TARGETS_H
#define WARPLINT_FACTS_TARGETS_H

#include "facts/Facts.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

class TargetFacts : public Observer {
public:
  /// For each root, the user's accesses to shared memory that it can come to.
  llvm::MapVector<const clang::FunctionDecl *,
                  llvm::SetVector<const clang::Stmt *>>
      Shared;
  /// All accesses to shared memory and all barriers, and the writes elsewhere.
  llvm::DenseSet<const clang::Stmt *> Sharing, Storing;

private:
  void onAccess(const State &Now, const AccessEvent &Event) override;
  void onCollective(const State &Now, const CollectiveEvent &Event) override;
};

} // namespace warplint

#endif // WARPLINT_FACTS_TARGETS_H
