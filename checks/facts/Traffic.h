// Roughly how long a kernel's accesses take, and what it gains without some.
#ifndef WARPLINT_FACTS_TRAFFIC_H
#define WARPLINT_FACTS_TRAFFIC_H

#include "facts/Cost.h"

namespace warplint {

/// A multiprocessor's share of the bandwidth: the cycles for a sector from
/// memory, and for one that is written to the second cache. A wavefront, or a
/// line from the first cache, takes one.
constexpr double MemoryCycles = 2.4, CacheWriteCycles = 1.4;

/// The gain from which a remedy is worth a warning.
constexpr double WorthwhileGain = 1.2;
/// An access with less of what a remedy saves is not the place to start.
constexpr double LeastPart = 0.02;

/// The cycles that one warp keeps each of two paths busy.
struct Traffic {
  double Global = 0;
  /// Shared memory, and what the first cache holds of local memory.
  double OnChip = 0;
};

/// What a remedy takes away from the traffic of a kernel.
struct Saving {
  const clang::FunctionDecl *Root = nullptr;
  Traffic Total, Saved;

  /// The kernel's time over its time with the remedy. The two paths and the
  /// arithmetic work side by side, so the slowest of them decides.
  /// \p Arithmetic must not count memory.
  double gain(CostModel &Arithmetic) const;
};

} // namespace warplint

#endif // WARPLINT_FACTS_TRAFFIC_H
