// Where the threads are: the part of the interpreter that observers can read.
#ifndef WARPLINT_ENGINE_STATE_H
#define WARPLINT_ENGINE_STATE_H

#include "domain/BlockShape.h"
#include "domain/Bounds.h"
#include "domain/Multiples.h"
#include "domain/Phase.h"
#include "engine/Store.h"
#include "clang/AST/Expr.h"
#include <unordered_map>

namespace warplint {

/// A loop that is running, and those around it, in its callers too.
struct LoopNest {
  const clang::Stmt *Loop;
  const LoopNest *Outer;
  /// Known once the loop has been run, if constants decide it.
  std::optional<double> TripCount;
  /// The best guess at its rounds, for impacts.
  double Likely = 1;

  /// Whether this is \p Inner, or one of those around it.
  bool encloses(const LoopNest *Inner) const;
};

/// How often a loop is taken to run: a few times, unless constants say fewer or
/// far more.
double assumedRounds(std::optional<double> TripCount);

/// A guess at how often a place runs, in one run of its root.
struct Frequency {
  const LoopNest *Loops;
  /// How many per-thread conditions a thread has to pass to get there.
  unsigned PerThreadGuards;

  /// By assumedRounds(), which lets no loop hide the code beside it.
  double estimate() const;
  double likely() const;
};

/// A condition that lets only some threads into the code under it.
struct Guard {
  const clang::Stmt *Construct;
  const clang::Expr *Condition;
  /// What is true under it.
  Value Holds;
  /// The variance of that among the threads that tested it.
  Variance Gate;
  bool Negated; ///< Whether it is the arm for a false condition.
  unsigned Frame;
  const LoopNest *Loops;
  const Guard *Outer;
  unsigned PerThreadGuards; ///< Among it and the outer ones.

  /// Whether this is \p Inner, or one of those around it.
  bool encloses(const Guard *Inner) const;
};

enum class JumpKind : uint8_t {
  Return,
  LeaveLoop,
  LeaveSwitch,
  Continue,
  Goto
};

/// Threads that have jumped ahead to a target, and wait there.
struct Departure {
  unsigned Target;
  JumpKind Kind;
  /// The loop, switch or label that the target belongs to; null for a return.
  const clang::Stmt *Owner;
  /// The statement, or the loop whose own test has failed.
  const clang::Stmt *Jump;
  const Guard *Cause;
  Variance Gate;
};

/// What is known of the threads that are at one place.
struct Path {
  bool Live = false;
  Store Cells;
  /// At most one for each target.
  llvm::SmallVector<Departure, 2> Gone;
  ActiveLanes Lanes;
  /// The dimensions of threadIdx in which a warp's lanes here agree. This finds
  /// a single lane in blocks whose shape is not known.
  uint8_t EqualDimensions = 0;
  Multiples Divisible;
  Bounds Tested;
  Phase Passed;
  /// The marks of the collectives that may lie on the way here.
  uint64_t Marks = 0;
  /// Whether shared memory was written since the last barrier.
  bool SharedWritten = false;

  /// Returns whether \p New told anything new.
  bool add(const Departure &New);
};

/// Where a lane mask was taken.
struct MaskOrigin {
  const clang::CallExpr *Call;
  /// What was balloted; none for __activemask().
  std::optional<Value> Predicate;
  ThreadSet Voters;
  const Guard *Guards;
  llvm::SmallVector<Departure, 2> Gone;
};

struct CallFrame {
  const clang::FunctionDecl *Function;
  const clang::Expr *Call; ///< Null for the root.
  uint64_t Context;        ///< Stands for the chain of calls.
  const LoopNest *Loops;   ///< Around the call.
  bool IsLibrary;
};

/// What is known of a size, beside its range.
struct SizeInfo {
  /// As the code calls it; may be empty.
  std::string Name;
  /// Whether a grid is divided over it, or the host passes its upper bound.
  bool IsLarge = false;
  /// Whether a tail guard or a rounded-up grid expects it to be no multiple.
  bool MayBeRagged = false;
};
/// By the number of the value.
using SizeTable = std::unordered_map<uint64_t, SizeInfo>;

/// What a kernel starts from.
struct LaunchValues {
  llvm::SmallVector<Value, 4> Arguments;
  std::array<ValueRange, 3> GridSize;
  SizeTable Sizes;
};

struct State {
  explicit State(const BlockShape &Shape)
      : Shape(Shape), LaneDimensions(Shape.laneDimensions()) {}

  const BlockShape Shape;
  const uint8_t LaneDimensions;
  /// A kernel, or a function that the file does not show the callers of.
  const clang::FunctionDecl *Root = nullptr;
  /// The grid of its launch, and the sizes that the run has met so far.
  std::array<ValueRange, 3> GridSize;
  SizeTable Sizes;
  /// From the root to the running function.
  std::vector<CallFrame> Stack;
  Path Here;
  /// The innermost of each.
  const Guard *Guards = nullptr;
  const LoopNest *Loops = nullptr;

  /// Whether no warp has more than one lane here.
  bool singleLane() const {
    return !(LaneDimensions & ~Here.EqualDimensions) ||
           Here.Lanes.isSingleLane();
  }
  /// Whether the lanes show that each warp is here whole, or not at all.
  bool hasWholeWarps() const;
  /// The variance of \p V among the threads that are here.
  Variance varianceOf(const Value &V) const;
  Frequency frequency() const;
  /// Calls \p Visit with each comparison whose outcome is known here, from the
  /// guards and from the conditions under which other threads have left.
  void forEachFact(
      llvm::function_ref<void(const Comparison &, bool Outcome, const Guard &)>
          Visit) const;
};

} // namespace warplint

#endif // WARPLINT_ENGINE_STATE_H
