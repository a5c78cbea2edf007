// Roughly how long a kernel's accesses take, and what it gains without some.
#ifndef WARPLINT_COST_TRAFFIC_H
#define WARPLINT_COST_TRAFFIC_H

#include "cost/Cost.h"

namespace warplint {

/// A multiprocessor's share of the bandwidth: the cycles for a sector from
/// memory, and for one that is written to the second cache. A wavefront, or a
/// line from the first cache, takes one.
constexpr double MemoryCycles = 2.4, CacheWriteCycles = 1.4;

/// An access with less of what a remedy saves is not the place to start.
constexpr double LeastPart = 0.02;

/// The work of one warp, on three paths that run side by side.
struct Traffic {
  /// In cycles.
  double Global = 0;
  /// Shared and constant memory, and what the first cache holds of local
  /// memory.
  double OnChip = 0;
  double Instructions = 0;

  static Traffic ofInstructions(double Count) { return {0, 0, Count}; }
  Traffic &operator+=(const Traffic &Other);
  Traffic operator*(double Times) const;
  double cycles() const;
  /// The share of the time for all this that goes with \p Saved.
  double shareOf(const Traffic &Saved) const;
};

/// What a remedy takes away from the traffic of a kernel.
struct Saving {
  const clang::FunctionDecl *Root = nullptr;
  Traffic Total, Saved;
};

} // namespace warplint

#endif // WARPLINT_COST_TRAFFIC_H
