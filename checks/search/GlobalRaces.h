// The races in global memory: within a block, and between two of one launch.
#ifndef WARPLINT_SEARCH_GLOBALRACES_H
#define WARPLINT_SEARCH_GLOBALRACES_H

#include "search/Witness.h"

namespace warplint {

struct GlobalRace {
  /// The first is a plain write.
  Witness Write, Other;
  enum Kind : uint8_t {
    /// Both threads read the cell, and write it.
    Update,
    /// Both only write it.
    Overwrite,
    /// The other thread reads it, earlier in the code or later.
    ReadBefore,
    ReadAfter,
    /// The other thread's access is atomic.
    Reset
  } Is;
  bool IsBetweenBlocks = false;
  /// Such as "threadIdx.y", if the two differ only in that, and the index is of
  /// other axes.
  std::string IgnoredAxis;
  std::string Assumes;
  /// Whether data makes the threads set a flag, which may be seen late.
  bool IsFlag = false;
};

/// One for each write that races.
std::vector<GlobalRace> findGlobalRaces(Trials &Runs, bool MayRunMore);

} // namespace warplint

#endif // WARPLINT_SEARCH_GLOBALRACES_H
