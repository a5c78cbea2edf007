// The runs of one kernel under one contract.
#ifndef WARPLINT_SEARCH_TRIALS_H
#define WARPLINT_SEARCH_TRIALS_H

#include "launch/Scenario.h"
#include "simulation/Conflicts.h"
#include <deque>

namespace warplint {

/// A run in one scenario.
struct Trial {
  Scenario Given;
  simulation::History Run;
  simulation::Conflicts Found;
  /// Whether the search has chosen it for the code that it reaches, and not
  /// only to compare it with another.
  bool Explores = false;

  const simulation::Event &first(const simulation::Conflict &One) const {
    return Run.Events[One.First];
  }
  const simulation::Event &second(const simulation::Conflict &One) const {
    return Run.Events[One.Second];
  }
  /// Whether threads write over each other in one statement, or fill arrays of
  /// dynamic memory that overlap. They do so in a block that is larger than the
  /// kernel is meant for.
  bool isCrowded() const;
  /// Whether \p One is between writes in which each thread fills its own cell
  /// of dynamic memory.
  bool fillsOverlap(const simulation::Conflict &One) const;
};

class Trials {
public:
  Trials(const DeviceCode &Code, const LaunchSpace &Space,
         simulation::CallChains &Chains)
      : Code(Code), Space(Space), Chains(Chains) {}

  /// Runs each scenario once.
  Trial &run(const Scenario &Given);
  bool hasRun(const Scenario &Given) const;
  /// Those that explore; without the misfits, if any fits.
  llvm::SmallVector<const Trial *> fitting() const;
  llvm::SmallVector<const Trial *> exploring() const;
  size_t size() const { return All.size(); }
  /// Whether it is a kernel of the user's, and not a function or a library's.
  bool isOwnKernel() const {
    return isKernel(Space.Root) && !isLibrary(Space.Root);
  }

  const DeviceCode &Code;
  const LaunchSpace &Space;
  int64_t Steps = 0;

private:
  simulation::CallChains &Chains;
  std::deque<Trial> All;
};

/// Whether \p Thread of \p Step and \p OtherThread of \p Other meet in global
/// memory for any sizes, or both update a cell that their data picks.
bool meetAlways(const simulation::Event &Step, unsigned Thread,
                const Scenario &In, const simulation::Event &Other,
                unsigned OtherThread, const Scenario &OtherIn);

} // namespace warplint

#endif // WARPLINT_SEARCH_TRIALS_H
