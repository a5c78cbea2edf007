// Which threads are missing at a collective, and what they do instead. The
// barriers and the masks are both judged by that.
#ifndef WARPLINT_FACTS_ABSENCES_H
#define WARPLINT_FACTS_ABSENCES_H

#include "facts/Facts.h"
#include "llvm/ADT/MapVector.h"
#include <deque>

namespace warplint {

/// A barrier or a warp primitive that not all of its threads reach.
struct SyncFault {
  enum Kind : uint8_t {
    Skipped,      ///< A branch or a jump takes some threads around it.
    UnevenLoop,   ///< Some threads have left the loop that holds it.
    Exited,       ///< The missing threads have left the kernel.
    EachArm,      ///< Whole warps meet at different barriers.
    MissingLanes, ///< The mask leaves out lanes that arrive.
    StaleMask,    ///< The mask was taken before a loop that lanes leave.
    OtherBallot,  ///< The mask was taken for another condition.
    ActiveMask,   ///< The mask comes from __activemask().
    AbsentWarps,  ///< Whole warps of a wider group are kept away.
    TooFew,       ///< A barrier waits for more threads than can reach it.
    AbsentLane,   ///< What a shuffle reads from an absent lane is stored.
  };
  Kind What;
  PrimitiveCall Primitive;
  /// From the call in the function that splits the threads to the primitive.
  llvm::SmallVector<const clang::Stmt *, 2> Calls;
  const clang::FunctionDecl *Holder = nullptr; ///< Of the first call.
  const clang::Stmt *Construct = nullptr;      ///< The if, loop, switch or ?:.
  const clang::Expr *Condition = nullptr;
  const clang::Stmt *Jump = nullptr; ///< By which the other threads leave.
  Variance Gate;
  const clang::CallExpr *MaskSource = nullptr;
  /// Those of one warp that shows the fault.
  std::optional<LaneMask> Mask, Arriving;
  unsigned WarpIndex = 0;
  /// For a barrier that counts threads, how many it waits for, and for TooFew
  /// how many can come. Zero if that is not known.
  std::optional<unsigned> Expected;
  unsigned Available = 0;
  /// What has to hold for the threads to split; empty if nothing.
  std::string Assumes;
  /// For AbsentLane, the store.
  const clang::Expr *Use = nullptr;

  /// Whether the hardware copes with it.
  bool isMild() const { return What == Exited || What == EachArm; }
};

/// The threads that one condition keeps from the current place. The flags are
/// final when the run has ended.
struct Absence {
  const Guard *Cause;
  /// None if they take the other arm of Cause; else they have taken it, and
  /// jumped.
  std::optional<Departure> Left;
  /// The function that they leave, or the loop.
  uint64_t Context = 0;
  const LoopNest *Loop = nullptr;
  /// Of the collectives that they miss.
  uint64_t Marks = 0;

  /// They have nothing more to do in the kernel.
  bool Finished = false;
  /// They pass the same collectives in the other arms.
  bool MeetsInEachArm = false;
  bool OtherArmWorks = false;
  /// The loop that they leave has no other exit.
  bool OnlyExit = false;
  /// Its bound and its step are multiples of the threads' number, so all leave
  /// it in the same round after all.
  bool EvenRounds = false;
  /// If it counts towards a bound: from the counter's start to that, and what
  /// each round adds, or zero if that is not known.
  std::optional<LaneForm> Span;
  int64_t Step = 0;

  /// Whether they leave a loop by its test.
  bool failsLoopTest() const {
    return Loop && (isLoop(Left->Jump) || OnlyExit);
  }
  /// Whether they are as good as exited: they return, or are past the end of
  /// the grid's work.
  bool hasExited() const;
};

class CollectiveFacts : public Observer {
public:
  /// The faults to report in \p F, in the order in which a thread meets them.
  llvm::SmallVector<const SyncFault *>
  faultsIn(const clang::FunctionDecl *F) const;

protected:
  /// A call that some threads may miss.
  struct Suspect {
    SyncFault Fault;
    std::vector<CallFrame> Stack;
    llvm::SmallVector<const Absence *, 2> Absences;
    /// For a shuffle, the farthest that it reads, and whether it does so past
    /// the segment of its own lane.
    int64_t Distance = 0;
    bool SpansWarp = false;
    /// Where threads have to agree, if that is not in the primitive's group.
    std::optional<Scope> Within;
    /// For a barrier that counts threads, its number.
    std::optional<int64_t> Barrier;

    Scope scope() const { return Within.value_or(*Fault.Primitive.Group); }
  };

  static SyncFault faultAt(const State &Now, const CollectiveEvent &Event);
  /// Keeps \p Call until the run has ended, if a condition that splits its
  /// group keeps threads away, other than those that \p Excuse accepts.
  void
  suspect(const State &Now, const CollectiveEvent &Event, Suspect Call,
          llvm::function_ref<bool(const Guard &, const Departure *)> Excuse);
  /// Suspects a call for a group of several warps that some of them miss.
  void suspectWarps(const State &Now, const CollectiveEvent &Event);
  /// Decides on \p Call, whose fault describes its gravest absence, \p Worst.
  virtual void conclude(const Suspect &Call, const Absence &Worst) = 0;
  /// What \p Missing amounts to; none if it does no harm.
  virtual std::optional<SyncFault::Kind> weigh(const Suspect &Call,
                                               const Absence &Missing) const;
  void record(const SyncFault &Fault);

  void onAccess(const State &Now, const AccessEvent &Access) override;
  void onCollective(const State &Now, const CollectiveEvent &Event) override;
  void onCall(const State &Now, const CallEvent &Call) override;
  void onLoop(const State &Now, const LoopEvent &Loop) override;
  void onFinish(const State &Now) override;

private:
  void onArm(const State &Now) override;
  void onBranch(const State &Now, const BranchEvent &Branch) override;

  void onJump(const State &Now, JumpKind Kind) override;
  Absence &absenceFor(const State &Now, const Guard &Cause,
                      const Departure *Left, Scope Group);
  void noteWork(const State &Now);
  std::string assumptionOf(const State &Now, const Absence &Missing,
                           Scope Group) const;

  /// By the call to report and the primitive that it leads to.
  llvm::MapVector<std::pair<const clang::Stmt *, const clang::Stmt *>,
                  SyncFault>
      Faults;
  std::vector<Suspect> Suspects;
  std::deque<Absence> Absences;
  llvm::DenseMap<std::pair<const Guard *, unsigned>, Absence *> ByCause;
  /// Those whose branch or loop is still running, with their group.
  std::vector<std::pair<Absence *, Scope>> Open;
  /// Those that are Finished so far.
  std::vector<Absence *> Idle;
  /// The running loops, with the scopes that leave them in different rounds.
  llvm::DenseMap<const LoopNest *, Scopes> LeftUnevenly;
  /// The recipe of the size that each branch compares a thread's index with,
  /// and the branches that leave a loop. The others are tail guards.
  llvm::DenseSet<std::pair<const clang::Stmt *, uint64_t>> Limits;
  llvm::DenseSet<const clang::Stmt *> LoopExits;
  /// Counts the stores, collectives and opaque calls.
  unsigned Work = 0;
  /// That count at the start of each arm of a branch.
  llvm::DenseMap<const clang::Stmt *, std::array<unsigned, 2>> WorkAtArms;
};

} // namespace warplint

#endif // WARPLINT_FACTS_ABSENCES_H
