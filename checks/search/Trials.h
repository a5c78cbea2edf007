// Simulates a kernel on a few examples, and keeps the conflicts that none of
// them refutes. A guess can break what a kernel asks of its launch, and so make
// a race that the program never has.
#ifndef WARPLINT_SEARCH_TRIALS_H
#define WARPLINT_SEARCH_TRIALS_H

#include "launch/Scenario.h"
#include "simulation/History.h"

namespace warplint {

class DeviceCode;

/// A run on one example.
struct Trial {
  std::array<int64_t, 3> Block;
  simulation::History Run;
  std::vector<simulation::Conflict> Conflicts;
};

/// Adds the work that it took to \p Steps.
std::vector<Trial> tryKernel(const DeviceCode &Code,
                             const clang::FunctionDecl *Kernel,
                             const BlockShape &Shape, const Contract &Launch,
                             simulation::CallChains &Chains, int64_t &Steps);

/// Whether \p One is between writes in which each thread fills its own cell of
/// dynamic memory. Too large a block runs from one such array into the next.
bool fillsOverlap(const simulation::History &Run,
                  const simulation::Conflict &One);

} // namespace warplint

#endif // WARPLINT_SEARCH_TRIALS_H
