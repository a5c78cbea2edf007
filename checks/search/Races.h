// The races in shared memory that a kernel shows on a few examples.
#ifndef WARPLINT_SEARCH_RACES_H
#define WARPLINT_SEARCH_RACES_H

#include "facts/Facts.h"
#include "launch/Contract.h"
#include "simulation/History.h"

namespace warplint {

class DeviceCode;

/// One side of a race.
struct RacingAccess {
  simulation::Event::Kind Is;
  const clang::Stmt *At;
  const simulation::CallChain *In;
  unsigned Thread;
};

struct Race {
  /// In the order of the source, and of a loop's rounds.
  RacingAccess First, Second;
  const clang::VarDecl *Variable;
  /// Of the cell, in bytes.
  int64_t Offset;
  /// The shape of the block that showed it, and whether that is a guess.
  std::array<int64_t, 3> Block;
  bool BlockIsGuessed;
  /// What it needs that the program may never have; empty if nothing.
  llvm::StringRef Assumes;
  /// Whether __syncwarp() would not do.
  bool NeedsBlock;
  /// Whether both are one step, which no barrier can come between.
  bool IsSimultaneous;
  /// Whether the second reads what a copy has not been waited for.
  bool IsEarly;
  /// The statement that a barrier can go before; null if there is none that all
  /// of the threads reach.
  const clang::Stmt *BarrierBefore = nullptr;
  const clang::FunctionDecl *BarrierIn = nullptr;
  /// Whether the two lie in one run of BarrierBefore, which has to be split.
  bool IsWithinStatement = false;
  /// The second access, or the call of it in the file that needs the barrier.
  RacingAccess Shown{};

  bool isAssumed() const { return !Assumes.empty(); }
};

/// Tells where a barrier could stand, for all inputs and all callers.
class ConvergenceFacts : public Observer {
public:
  /// Whether all threads of each \p Group that begins \p S begin it together.
  bool converges(const clang::Stmt *S, Scope Group) const {
    return !(Splits.lookup_or(S, scopesFrom(Warp)) >> Group & 1);
  }

private:
  void onStatement(const State &Now, const clang::Stmt *S) override;

  llvm::DenseMap<const clang::Stmt *, Scopes> Splits;
};

class RaceFinder {
public:
  RaceFinder(const DeviceCode &Code, const ConvergenceFacts &Convergence)
      : Code(Code), Convergence(Convergence) {}

  /// Adds a race for each barrier that is missing in \p Kernel.
  void search(const clang::FunctionDecl *Kernel, const BlockShape &Shape,
              const Contract &Launch);

  /// By the function that they are shown in.
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Race>> Found;

private:
  const DeviceCode &Code;
  const ConvergenceFacts &Convergence;
  simulation::CallChains Chains;
  /// For the text of each kernel: the searches so far, and their steps.
  llvm::DenseMap<clang::SourceLocation, std::pair<unsigned, int64_t>> Effort;
};

} // namespace warplint

#endif // WARPLINT_SEARCH_RACES_H
