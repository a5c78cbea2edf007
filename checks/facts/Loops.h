// How often each loop runs, and whether a warp waits for its longest lane.
#ifndef WARPLINT_FACTS_LOOPS_H
#define WARPLINT_FACTS_LOOPS_H

#include "facts/Facts.h"
#include <unordered_set>

namespace warplint {

struct LoopFact {
  /// What it is taken to run; see assumedRounds().
  double Rounds = 1;
  /// See LoopNest::Likely.
  double Likely = 1;
  /// Where its trip count is per-thread data, and may well be long and uneven.
  /// The rest describes those places.
  Occurrences Uneven;
  Variance Gate;
  /// Whether it tests floating-point numbers, as for convergence.
  bool ComparesReals = false;
  /// Whether its rounds read along a row and pass nothing on but sums, so that
  /// a warp's lanes could share them and still read side by side.
  bool WalksRow = true;
  /// Whether its own test is the same for all, and threads leave it early.
  bool IsLeftEarly = false;
};

class LoopFacts : public Observer {
public:
  /// Null if no thread reaches \p Loop.
  const LoopFact *of(const clang::Stmt *Loop) const;

private:
  /// An address, or an index into an array of this length.
  struct Use {
    LaneForm Where;
    uint64_t Bytes, Length;
    bool IsGlobalRead = false;
  };
  /// What the current pass over a running loop has seen.
  struct Pass {
    const LoopNest *Nest;
    const Guard *Guards;
    size_t FirstUse;
    unsigned BarriersBefore;
    /// Of the loop's own condition.
    std::optional<Variance> Gate;
    std::vector<Comparison> Tests;
    /// What each round divides by two, and adds one to.
    std::vector<Value> Halved, Incremented;
  };
  /// One that may be uneven, unless another loop shows its bound to be small.
  struct Candidate {
    const clang::Stmt *Loop;
    uint64_t BoundRecipe;
    Frequency Runs;
    Variance Gate;
    bool ComparesReals, WalksRow, IsLeftEarly = false;
  };
  class Judge;

  void onRound(const State &Now) override;
  void onArm(const State &Now) override;
  void onValue(const State &Now, const clang::Expr *E, const Value &V) override;
  void onOperation(const State &Now, clang::BinaryOperatorKind Op,
                   const Value &Left, const Value &Right) override;
  void onIndex(const State &Now, const IndexEvent &Event) override;
  void onAccess(const State &Now, const AccessEvent &Access) override;
  void onCollective(const State &Now, const CollectiveEvent &Event) override;
  void onLoop(const State &Now, const LoopEvent &Loop) override;
  void onFinish(const State &Now) override;

  llvm::DenseMap<const clang::Stmt *, LoopFact> Loops;
  std::vector<Pass> Running;
  std::vector<Use> Uses;
  unsigned Barriers = 0;
  std::vector<Candidate> Candidates;
  /// The recipes of the bounds of short loops, and of small real constants.
  std::unordered_set<uint64_t> SmallBounds;
  /// The recipes of the integers that threads have loaded for themselves.
  std::unordered_set<uint64_t> Loaded;
};

} // namespace warplint

#endif // WARPLINT_FACTS_LOOPS_H
