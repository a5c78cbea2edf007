// What the search has to show.
#ifndef WARPLINT_SEARCH_DISCOVERIES_H
#define WARPLINT_SEARCH_DISCOVERIES_H

#include "search/Coverage.h"
#include "search/Faults.h"
#include "search/Fit.h"
#include "search/GlobalRaces.h"
#include "search/Halves.h"
#include "search/Overflow.h"
#include "search/Races.h"

namespace warplint {

struct Discoveries {
  std::vector<Race> Races;
  std::vector<GlobalRace> GlobalRaces;
  std::vector<Violation> Violations;
  std::vector<Overflow> Overflows;
  std::vector<HalfWarpFault> HalfWarps;
  /// For a kernel.
  std::vector<Misfit> Misfits;
};

/// Of the search from one root.
struct Outcome {
  Discoveries Found;
  std::vector<Unchecked> Gaps;
};

} // namespace warplint

#endif // WARPLINT_SEARCH_DISCOVERIES_H
