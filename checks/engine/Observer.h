// The events that the interpreter announces. It knows nothing of who listens.
#ifndef WARPLINT_ENGINE_OBSERVER_H
#define WARPLINT_ENGINE_OBSERVER_H

#include "engine/State.h"
#include "model/Primitives.h"

namespace warplint {

/// A branch, once all its arms have been run.
struct BranchEvent {
  /// An if, ?:, &&, ||, switch or indirect call, or a loop for its test.
  const clang::Stmt *Construct;
  const clang::Expr *Condition;
  const Value &Selector;
  Phase Entry;
  /// At the end of each arm, or where its threads jumped away.
  llvm::ArrayRef<Phase> Ends;
};

/// A scalar that a loop changes.
struct Induction {
  /// The number of the symbol that stands for the rounds so far.
  uint64_t Symbol;
  Value Start, Current;
  /// What each round adds, if that is the same in all rounds.
  std::optional<LaneForm> Step;
  /// An exit's comparison of it with something that the loop does not change.
  const Comparison *Test = nullptr;
  /// The value that it has where that comparison tips.
  std::optional<LaneForm> Bound;
  /// The step of `++`: a pointer counts in bytes.
  unsigned Unit = 1;
  /// Whether it is an element of a local array.
  bool InArray = false;

  /// The most rounds, if the range of a bound such as `n % 8` allows only a
  /// few.
  std::optional<int64_t> fewRounds() const;
};

/// A loop, once its rounds have reached a fixed point.
struct LoopEvent {
  const LoopNest &Nest;
  /// What decides in which round a thread leaves.
  Variance Gate;
  /// The conditions under which threads leave, in the order of a round. Those
  /// that are constant are left out.
  llvm::ArrayRef<Value> Exits;
  llvm::ArrayRef<Induction> Inductions;
  /// Whether nvcc is likely to write all of its rounds out.
  bool IsUnrolled;
  /// Whether constants decide how many there are.
  bool IsCounted;
};

/// An index is applied to an array or a pointer.
struct IndexEvent {
  const clang::Expr *At;
  const Value &Pointer, &Index;
  /// That of the array; zero if it is not known.
  uint64_t Length;
};

/// A read or write of memory.
struct AccessEvent {
  enum Kind : uint8_t { Read, Write, Atomic };
  Kind What;
  const clang::Expr *At;
  Value Pointer;
  /// What is read, written or handed to the atomic.
  Value Data;
  /// Zero if that is not known.
  unsigned Bytes;
  /// Whether it is one instruction, whatever the type of At.
  bool IsWhole = false;

  Address address() const;
};

inline llvm::StringRef nameOf(AccessEvent::Kind What) {
  constexpr llvm::StringRef Names[] = {"read", "write", "atomic"};
  return Names[What];
}

struct CallEvent {
  const clang::Expr *Call; ///< Null for an asm statement.
  /// For a call through a pointer or a virtual one, what it may go to.
  const Value *Callee;
  /// Whether it may do anything, unseen.
  bool IsOpaque;
};

/// A barrier, a vote, a shuffle or a reduction.
struct CollectiveEvent {
  const clang::Stmt *Call;
  PrimitiveCall Primitive;
  /// The lanes that it names.
  Value Mask;
  /// For a shuffle: the lane, distance or bits, and the width of a segment.
  Value Lane, Width;
  /// One bit, which Path::Marks has on every path from here on.
  uint64_t Mark = 0;
  /// For a barrier: its number, and how many threads it waits for, if it says.
  Value Barrier = Value::constant(0);
  std::optional<Value> Count;
};

/// A launch, or a call of a function that another file waits for.
struct LaunchEvent {
  const clang::CallExpr *Call;
  const Value &Callee;
  /// The grid, the block and the shared bytes; empty for a call.
  llvm::ArrayRef<Value> Sizes;
  /// Without the object of a method. A reference is passed as its referent.
  llvm::ArrayRef<Value> Arguments;
};

/// A place is announced once for each calling context, and again in each pass
/// over a loop around it. The first pass stands for the first round, and the
/// last one for all rounds, so every execution is described by some event.
///
/// A call that is answered from a summary replays the accesses and collectives
/// inside it, as their meaning depends on the caller's guards.
class Observer {
public:
  virtual ~Observer() = default;

  /// A run over host code begins, with these arguments, as in LaunchEvent.
  virtual void onStart(const State &, llvm::ArrayRef<Value>) {}
  /// The run has come past Interpreter::PausesAfter.
  virtual void onPause(const State &) {}
  /// A function is entered; the first is the root.
  virtual void onEnter(const State &) {}
  /// The root has ended. Guards, symbols and tables end with it.
  virtual void onFinish(const State &) {}

  /// Before each statement of a compound statement.
  virtual void onStatement(const State &, const clang::Stmt *) {}
  virtual void onValue(const State &, const clang::Expr *, const Value &) {}
  virtual void onOperation(const State &, clang::BinaryOperatorKind,
                           const Value & /*Left*/, const Value & /*Right*/) {}
  /// For each subscript, and for each addition to a pointer to a local.
  virtual void onIndex(const State &, const IndexEvent &) {}
  virtual void onAssignment(const State &, llvm::function_ref<Value()> /*Old*/,
                            const Value & /*New*/) {}
  /// Outside the thread's locals.
  virtual void onAccess(const State &, const AccessEvent &) {}
  /// To an element of a local array, or of one in a parameter.
  virtual void onLocalAccess(const State &, const AccessEvent &) {}
  virtual void onCall(const State &, const CallEvent &) {}
  virtual void onCollective(const State &, const CollectiveEvent &) {}

  // On the host.
  virtual void onLaunch(const State &, const LaunchEvent &) {}
  virtual void onAllocation(const State &, const clang::Expr *,
                            const Value & /*Pointer*/,
                            const Value & /*Bytes*/) {}
  /// A pointer to a kernel goes where it cannot be followed.
  virtual void onEscape(const State &, const clang::FunctionDecl *) {}

  /// An arm is entered, whose guard is now the innermost.
  virtual void onArm(const State &) {}
  virtual void onBranch(const State &, const BranchEvent &) {}
  /// The threads that are here jump away.
  virtual void onJump(const State &, JumpKind) {}
  /// A pass over the innermost loop begins.
  virtual void onRound(const State &) {}
  virtual void onLoop(const State &, const LoopEvent &) {}
};

} // namespace warplint

#endif // WARPLINT_ENGINE_OBSERVER_H
