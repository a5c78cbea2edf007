// Finds a scenario in which a condition goes the other way.
#ifndef WARPLINT_SEARCH_SOLVER_H
#define WARPLINT_SEARCH_SOLVER_H

#include "launch/Scenario.h"
#include "simulation/History.h"

namespace warplint {

/// \p From with one number changed, so that some thread would have the outcome
/// \p Wanted at \p Where. It keeps as many of the earlier decisions of \p Run
/// as it can. None if no such number is found.
std::optional<Scenario> steer(const Scenario &From,
                              const simulation::History &Run,
                              const simulation::Fork &Where, bool Wanted);

} // namespace warplint

#endif // WARPLINT_SEARCH_SOLVER_H
