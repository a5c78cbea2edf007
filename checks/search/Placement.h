// Where the barriers go that end some races.
#ifndef WARPLINT_SEARCH_PLACEMENT_H
#define WARPLINT_SEARCH_PLACEMENT_H

#include "search/Races.h"

namespace warplint {

/// The statements that begin after the first access, and before the second.
llvm::ArrayRef<simulation::Gap> gapsIn(const simulation::History &Run,
                                       const simulation::Conflict &One);

/// Gives each race a barrier, unless that of another race ends it too.
class BarrierPlacer {
public:
  explicit BarrierPlacer(const ConvergenceFacts &Convergence)
      : Convergence(Convergence) {}

  /// Returns whether it needs one of its own.
  bool place(const simulation::History &Run, const simulation::Conflict &One,
             Race &Found);
  /// The pairs that still race in \p Run, with all barriers so far put in.
  llvm::DenseSet<simulation::SitePair>
  remainingIn(const simulation::History &Run) const;

private:
  void choose(const simulation::History &Run, const simulation::Conflict &One,
              Race &Found) const;
  bool isServed(const simulation::History &Run, const simulation::Conflict &One,
                bool NeedsBlock) const;

  const ConvergenceFacts &Convergence;
  /// The places that have been given a barrier, and whether it is the block's:
  /// statements, and the accesses that have no statement before them.
  llvm::DenseMap<const clang::Stmt *, bool> Statements, Accesses;
};

} // namespace warplint

#endif // WARPLINT_SEARCH_PLACEMENT_H
