// What the analysis found out about a translation unit. The checks read this.
#ifndef WARPLINT_FACTS_FACTS_H
#define WARPLINT_FACTS_FACTS_H

#include "facts/Meetings.h"
#include "model/Primitives.h"
#include "model/Syntax.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

namespace warplint {

struct IndirectCall {
  Variance Target;
  /// Empty if the file does not show them.
  llvm::SmallSetVector<const clang::FunctionDecl *, 4> Candidates;
};

struct ConstantRead {
  const clang::NamedDecl *Table = nullptr;
  Variance Address;
  /// An upper bound on the addresses that one warp asks for.
  unsigned Ways = 1;
};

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
  std::optional<uint32_t> Mask, Arriving;
  /// Whether the threads that miss it have nothing more to do.
  bool EndsKernel = false;

  /// Whether the hardware copes with it.
  bool isMild() const { return What == Exited || What == EachArm; }
};

/// A loop that is running, and those around it, in its callers too.
struct LoopNest {
  const clang::Stmt *Loop;
  const LoopNest *Outer;
  double Rounds; ///< A guess, for all of them together.
};

/// Where a statement runs below one root, at the place where it runs most.
struct Setting {
  const clang::FunctionDecl *Root;
  const LoopNest *Loops;
  /// How many per-thread conditions a thread has to pass to get there.
  unsigned Hurdles;

  /// A guess at how often it runs, in one run of the root.
  double frequency() const;
};

struct AssemblyText {
  bool IsBarrier, OnlyComputes;
  llvm::StringRef Register; ///< The special one that it reads, if that is all.
};

struct Facts {
  /// Joined over all callers, by skipReads(). An expression that no thread
  /// reaches is absent.
  llvm::DenseMap<const clang::Expr *, Variance> Values;
  llvm::MapVector<const clang::CallExpr *, IndirectCall> IndirectCalls;
  llvm::MapVector<const clang::Expr *, ConstantRead> ConstantReads;
  /// By the call to report and the primitive that it leads to.
  llvm::MapVector<std::pair<const clang::Stmt *, const clang::Stmt *>,
                  SyncFault>
      SyncFaults;
  /// Conditions that give one of their arms to a single lane of a warp.
  llvm::DenseSet<const clang::Expr *> Leaders;
  /// Conditions on threadIdx alone, in a block no wider than a warp. There an
  /// edge is no rare case.
  llvm::DenseSet<const clang::Expr *> NarrowSplits;
  /// An upper bound on the cases that one warp takes.
  llvm::DenseMap<const clang::Stmt *, unsigned> SwitchWays;
  /// What decides in which round a thread leaves a loop.
  llvm::DenseMap<const clang::Stmt *, Variance> LoopExits;
  /// Of each branch and loop that can split a warp, and each read in
  /// ConstantReads; one for each root.
  llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<Setting, 1>> Settings;
  /// The functions that run on the device, with or without a specifier.
  llvm::SetVector<const clang::FunctionDecl *> Functions;
  /// What each text of an asm statement does.
  llvm::StringMap<AssemblyText> Assembly;
  Meetings Met;
  llvm::BumpPtrAllocator Steps;

  /// None if no thread reaches \p E. Each operand of && and || counts, since
  /// each is a branch.
  std::optional<Variance> of(const clang::Expr *E) const;
  /// The faults to report in \p F, in the order in which a thread meets them.
  llvm::SmallVector<const SyncFault *>
  syncFaultsIn(const clang::FunctionDecl *F) const;
};

/// \p E without parentheses, and without the read that makes it a value.
const clang::Expr *skipReads(const clang::Expr *E);

} // namespace warplint

#endif // WARPLINT_FACTS_FACTS_H
