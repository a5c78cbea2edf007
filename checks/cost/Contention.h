// The atomics whose lanes queue up at one address.
#ifndef WARPLINT_COST_CONTENTION_H
#define WARPLINT_COST_CONTENTION_H

#include "cost/Footprint.h"

namespace warplint {

struct ContendedAtomic {
  /// Why nvcc does not combine the lanes.
  enum Obstacle : uint8_t { Real, Wide, AddressVaries, Swaps };
  const clang::Expr *At;
  Obstacle Why;
  /// How many lanes share an address.
  unsigned Lanes;
  Pattern Shown;
  /// Whether data or a run-time size may leave far fewer.
  bool MayBeFewer;
  Saving Mended;
  /// Whether the lanes pass one value, as they do after a reduction.
  bool IsSameValue;
};

/// Adds the cycles that they wait to \p Total.
std::vector<ContendedAtomic> findContention(const KernelRun &Run,
                                            Traffic &Total);

} // namespace warplint

#endif // WARPLINT_COST_CONTENTION_H
