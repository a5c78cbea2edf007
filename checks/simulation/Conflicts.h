// Finds the accesses of a history that touch one cell in no certain order.
#ifndef WARPLINT_SIMULATION_CONFLICTS_H
#define WARPLINT_SIMULATION_CONFLICTS_H

#include "simulation/History.h"

namespace warplint::simulation {

struct Conflicts {
  /// For each pair of sites that race, the first such conflict.
  std::vector<Conflict> Shared, Global;
  /// The accesses to shared memory that some warp has made after it may have
  /// waited in a way that is not modelled, and those that one has made before.
  llvm::SmallPtrSet<const clang::Stmt *, 4> Unordered, Judged;
};

/// Whether a conflict in global memory is more than a coincidence of the
/// numbers that were made up.
using ConflictFilter = llvm::function_ref<bool(const Conflict &)>;

/// The time is linear in the accesses. With no filter, it looks only at shared
/// memory.
Conflicts findConflicts(const History &Run, ConflictFilter Holds = nullptr);

} // namespace warplint::simulation

#endif // WARPLINT_SIMULATION_CONFLICTS_H
