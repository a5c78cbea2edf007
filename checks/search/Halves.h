// Finds the code that takes a half of a 64-lane warp for a whole one.
#ifndef WARPLINT_SEARCH_HALVES_H
#define WARPLINT_SEARCH_HALVES_H

#include "search/Trials.h"

namespace warplint {

struct HalfWarpFault {
  enum Kind : uint8_t {
    /// The shuffles stop at 16, and what the upper lanes hold reaches no
    /// result.
    DropsHalf,
    /// They stop at 16, and each half goes on with its own part.
    KeepsHalves,
    /// A shuffle crosses from one group of 32 to the other.
    CrossesGroups,
    /// One operation counts by 32, and another by 64.
    MixesSizes
  };
  Kind Is;
  const clang::Expr *At;
  const clang::FunctionDecl *In;
  /// The operation that shows the size of the groups; null if the block's rows
  /// do.
  const clang::Expr *Shows = nullptr;
};

std::vector<HalfWarpFault> findHalfWarpFaults(Trials &Runs);

} // namespace warplint

#endif // WARPLINT_SEARCH_HALVES_H
