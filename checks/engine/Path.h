// The state of the interpreter: what the threads hold, and which are there.
#ifndef WARPLINT_ENGINE_PATH_H
#define WARPLINT_ENGINE_PATH_H

#include "engine/Store.h"
#include "clang/AST/Expr.h"

namespace warplint {

/// A condition that lets only some threads into the code under it.
struct Guard {
  const clang::Stmt *Construct;
  const clang::Expr *Condition;
  Variance Gate;
  uint64_t Holds; ///< The number of the value that is true under it.
  const MaskOrigin *FromMask;
  bool Negated; ///< Whether it is the arm for a false condition.
  unsigned Frame;
  /// A bound on the grid's threads, after which the kernel does nothing.
  bool EndsKernel;
  const Guard *Outer;
  unsigned Hurdles; ///< The per-thread branches among it and the outer ones.
};

/// Threads that have jumped ahead to a target, and wait there.
struct Departure {
  unsigned Target;
  const clang::Stmt *Jump;
  const Guard *Cause;
  Variance Gate;
};

struct Path {
  bool Live = false;
  Store Cells;
  /// At most one for each target.
  llvm::SmallVector<Departure, 2> Gone;
  /// The dimensions of threadIdx in which the lanes that are here agree.
  uint8_t Pins = 0;
  /// The lanes of the block's first warp that are here.
  std::optional<uint32_t> Lanes;
  /// Whether shared memory was written since the last barrier.
  bool SharedWritten = false;

  /// Returns whether \p New told anything new.
  bool add(const Departure &New) {
    for (Departure &Old : Gone) {
      if (Old.Target != New.Target)
        continue;
      if (New.Gate.Varies >= Old.Gate.Varies)
        Old = {New.Target, New.Jump, New.Cause, Old.Gate};
      return Old.Gate.join(New.Gate);
    }
    Gone.push_back(New);
    return true;
  }
};

/// A place that jumps lead to. Targets nest, and close from the inside out.
struct Target {
  enum Kind : uint8_t { Return, LeaveLoop, LeaveSwitch, Continue, Label };
  Kind What;
  const void *Owner; ///< The loop, switch, function or label.
  const Guard *Guards;
  Path Entry, Arrived;
  Store FirstArrival;
  Variance Gate;
  const Guard *Cause = nullptr;
};

/// Where a lane mask was taken.
struct MaskOrigin {
  const clang::CallExpr *Call;
  const clang::Expr *Predicate; ///< Null for __activemask().
  uint64_t Number;              ///< Of the predicate.
  bool Partial;                 ///< Whether the predicate varies in a warp.
  const Guard *Guards;
  llvm::SmallVector<Departure, 2> Gone;
};

} // namespace warplint

#endif // WARPLINT_ENGINE_PATH_H
