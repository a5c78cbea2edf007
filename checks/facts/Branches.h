// The branches that can split a warp, and which of their arms seldom run.
#ifndef WARPLINT_FACTS_BRANCHES_H
#define WARPLINT_FACTS_BRANCHES_H

#include "facts/Facts.h"

namespace warplint {

struct ArmFact {
  /// Whether one lane of a warp takes it.
  bool SingleLane = false;
  /// Whether it keeps a running maximum or minimum, which seldom changes.
  bool KeepsRecord = false;
  /// Where most of its threads leave it by a `continue`, or where it draws a
  /// slot in a list of results. What follows is seldom run.
  const clang::Stmt *RareAfter = nullptr;
};

struct BranchFact {
  Occurrences Places;
  /// For a true condition, and for a false one.
  std::array<ArmFact, 2> Arms;
  /// Equal for branches on one condition, or on its negation.
  uint64_t Recipe = 0;
  /// An upper bound on the values that the condition has in a warp.
  unsigned Ways = 1;
  /// It tests threadIdx alone, in a block no wider than a warp. There an edge
  /// is no rare case.
  bool SplitsNarrowBlock = false;
  /// It asks if an index is negative. That marks a missing neighbour, so it is
  /// a bounds guard.
  bool GuardsIndex = false;
  /// It compares real numbers, or looks for one among many integers. As a
  /// function of the thread's index, that draws a border which few warps cross.
  bool DrawsBorder = false;
  /// It only bounds a position that moves on by a warp's whole span, as `start
  /// + 4 * lane < n` does. One round or block splits there, and no other.
  bool IsTailGuard = false;
  /// The lanes of the first warp for which it is true, if the index tells.
  std::optional<LaneMask> Passing;
  /// The loop in which it picks ever fewer threads, spread over all warps, to
  /// combine cells of shared memory.
  const clang::Stmt *ThinsIn = nullptr;
};

class BranchFacts : public Observer {
public:
  /// Null if \p Construct splits no warp.
  const BranchFact *of(const clang::Stmt *Construct) const;

private:
  void onArm(const State &Now) override;
  void onBranch(const State &Now, const BranchEvent &Branch) override;
  void onJump(const State &Now, JumpKind Kind) override;
  void onAssignment(const State &Now, llvm::function_ref<Value()> Old,
                    const Value &New) override;
  void onAccess(const State &Now, const AccessEvent &Access) override;
  void onIndex(const State &Now, const IndexEvent &Event) override;
  void onFinish(const State &Now) override;

  void noteThinning(const State &Now, const AccessEvent &Access);
  void noteSignTests(const Guard &Arm);
  void noteIndex(const Value &Index);
  void noteRare(const Guard *Arm, const clang::Stmt *After);

  llvm::DenseMap<const clang::Stmt *, BranchFact> Branches;
  /// The branches that test a sign, by the symbols of what they test.
  std::unordered_map<uint64_t, llvm::SmallVector<const clang::Stmt *, 1>>
      SignTests;
  /// For the branches in loops, what they tested in the first round.
  llvm::DenseMap<std::pair<const clang::Stmt *, const LoopNest *>, uint64_t>
      FirstPicks;
  /// The last atomic: the arm that it is in, and its place in that.
  std::pair<const Guard *, const clang::Stmt *> LastAtomic;
};

} // namespace warplint

#endif // WARPLINT_FACTS_BRANCHES_H
