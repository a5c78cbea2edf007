// The rewrites of a whole kernel, with its launches where those must change.
#ifndef WARPLINT_REMEDIES_REMEDIES_H
#define WARPLINT_REMEDIES_REMEDIES_H

#include "facts/Facts.h"
#include "fixes/Uses.h"
#include "launch/Launches.h"
#include "remedies/Patch.h"
#include "remedies/Polynomial.h"

namespace warplint {

struct KernelText {
  const FunctionText &In;
  const DeviceCode &Code;
  const Facts &Known;
  Launches &Host;
  UseIndex &Uses;
  const ConditionalText &Arms;

  /// What all launches have in common along \p Axis.
  ValueRange blockSize(unsigned Axis) const;
  std::optional<int64_t> width() const;
  /// A patch that is abandoned unless this is a kernel with no #if in it.
  Patch open() const;
  /// Abandons \p Edits unless a launch is seen, the threads work each for
  /// itself, and no callee asks which thread it is.
  void needLoneThreads(Patch &Edits) const;
  /// The arithmetic type of \p E as the author would write it at \p At; empty
  /// if it has no name there.
  std::string typeOf(const clang::Expr *E, const clang::Stmt *At) const;
};

/// Exchanges two axes of the block and the grid.
Fix swapAxes(const KernelText &Kernel, unsigned First, unsigned Second);
/// Turns the run of elements that each thread takes at \p Access into turns.
Fix takeTurns(const KernelText &Kernel, const clang::Expr *Access);
/// Gives a warp what a thread had, and has its lanes share the loops along
/// rows, such as the one around \p Access.
Fix shareRows(const KernelText &Kernel, const clang::Expr *Access);
/// Combines the values of a warp before each of \p Atomics that allows it.
/// \p Wanted must be among those.
Fix sumInWarp(const KernelText &Kernel,
              llvm::ArrayRef<const clang::Expr *> Atomics,
              const clang::Expr *Wanted);

/// A cell of global memory that each round of a loop updates.
struct Accumulation {
  const clang::Expr *Cell;
  /// The outermost loop in which it stays the same cell.
  const clang::Stmt *Loop;
  /// A read there that may, for all that nvcc knows, be of that cell.
  const clang::Expr *Input;
};
std::vector<Accumulation> findAccumulations(const FunctionText &In);
/// For each of \p All that allows it. \p Wanted must be among those.
Fix keepInRegisters(const KernelText &Kernel, llvm::ArrayRef<Accumulation> All,
                    const Accumulation &Wanted);

/// How the lanes' values in \p Variable are combined, so that each has the
/// result.
struct Fold {
  /// A compound operator, such as "+=", or a function, such as "fmaxf".
  std::string By;
  std::string Variable;

  bool isFunction() const { return By.back() != '='; }
};
std::vector<std::string> butterfly(llvm::ArrayRef<Fold> Folds,
                                   llvm::StringRef Counter);

} // namespace warplint

#endif // WARPLINT_REMEDIES_REMEDIES_H
