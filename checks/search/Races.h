// The races in shared memory that the runs of a kernel show.
#ifndef WARPLINT_SEARCH_RACES_H
#define WARPLINT_SEARCH_RACES_H

#include "facts/Convergence.h"
#include "search/Witness.h"

namespace warplint {

struct Race {
  /// In the order of the source, and of a loop's rounds.
  Witness First, Second;
  const clang::VarDecl *Variable;
  /// The size of the block that showed it; zero unless that is a guess.
  int64_t GuessedThreads;
  /// What it needs that the program may never have; empty if nothing.
  std::string Assumes;
  /// Whether __syncwarp() would not do.
  bool NeedsBlock;
  /// Whether both are one step, which no barrier can come between.
  bool IsSimultaneous;
  /// Whether the first is a copy that has not been waited for.
  bool IsEarly;
  /// The statement that a barrier can go before; null if there is none that all
  /// of the threads reach.
  const clang::Stmt *BarrierBefore = nullptr;
  const clang::FunctionDecl *BarrierIn = nullptr;
  /// Whether the two lie in one run of BarrierBefore, which has to be split.
  bool IsWithinStatement = false;
  /// Whether the two still race in another way with that barrier.
  bool Persists = false;
  /// The second access, or the call of it in the file that needs the barrier.
  Witness Shown{};

  bool isAssumed() const { return !Assumes.empty(); }
};

/// One for each barrier that is missing.
std::vector<Race> findRaces(Trials &Runs, const ConvergenceFacts &Convergence);

} // namespace warplint

#endif // WARPLINT_SEARCH_RACES_H
