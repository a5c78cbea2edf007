// The conditions that compare a thread's place in the grid with a size.
#ifndef WARPLINT_SEARCH_TAILGUARDS_H
#define WARPLINT_SEARCH_TAILGUARDS_H

#include "search/Trials.h"

namespace warplint {

struct TailGuard {
  /// The comparison, which has a calculation.
  simulation::Numbers Truth;
  unsigned Thread, Axis;
  bool EndsLoop;

  /// Whether the first thread of the block \p Index does as that of the first
  /// block.
  bool admits(Scenario Given, int64_t Index) const;
  /// How many blocks it admits.
  int64_t countBlocks(const Scenario &Given) const;
};

llvm::SmallVector<TailGuard> tailGuardsOf(const Trial &Made);
/// \p Given, in the last block that the guards of \p Like admit.
Scenario inLastBusyBlock(const Scenario &Given, const Trial &Like);

} // namespace warplint

#endif // WARPLINT_SEARCH_TAILGUARDS_H
