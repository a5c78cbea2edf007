// Which accesses the search has judged.
#ifndef WARPLINT_SEARCH_COVERAGE_H
#define WARPLINT_SEARCH_COVERAGE_H

#include "search/Trials.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {

/// Accesses of one kernel that have not been judged, for one reason.
struct Unchecked {
  const clang::FunctionDecl *Root;
  MemorySpace Space;
  llvm::StringRef Reason;
  /// For shared memory. A gap in global memory is about the whole kernel.
  std::vector<const clang::Stmt *> Accesses;
};

class Coverage {
public:
  /// \p IsDone is false if the search has run out of its budget.
  void add(const Trials &Runs, bool IsDone);
  /// For a kernel that is not run at all.
  void pass(llvm::StringRef Why) { WhyNotRun = Why; }
  std::vector<Unchecked>
  gapsIn(const clang::FunctionDecl *Root,
         llvm::ArrayRef<const clang::Stmt *> Targets) const;
  /// If no run has come to the kernel's end.
  std::optional<Unchecked> globalGapIn(const clang::FunctionDecl *Root) const;

private:
  bool HasEnded = false;
  llvm::DenseSet<const clang::Stmt *> Judged, Unplaced, Unordered;
  llvm::StringRef WhyNotRun = "no launch that was tried reaches them";
};

constexpr llvm::StringLiteral OutOfBudget = "the search has spent its budget";

} // namespace warplint

#endif // WARPLINT_SEARCH_COVERAGE_H
