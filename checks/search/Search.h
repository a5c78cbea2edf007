// Runs each kernel in many scenarios, and keeps the bugs that those show.
#ifndef WARPLINT_SEARCH_SEARCH_H
#define WARPLINT_SEARCH_SEARCH_H

#include "search/Coverage.h"
#include "search/Faults.h"
#include "search/Fit.h"
#include "search/GlobalRaces.h"
#include "search/Halves.h"
#include "search/Overflow.h"
#include "search/QuietKernels.h"
#include "search/Races.h"
#include "search/Relevance.h"

namespace warplint {

/// What is shown in one function.
struct Discoveries {
  std::vector<Race> Races;
  std::vector<GlobalRace> GlobalRaces;
  std::vector<Violation> Violations;
  std::vector<Overflow> Overflows;
  std::vector<HalfWarpFault> HalfWarps;
  /// For a kernel.
  std::vector<Misfit> Misfits;
};

class KernelSearch {
public:
  KernelSearch(const DeviceCode &Code, const Facts &Known, Launches &Host,
               SearchMemory *Memory);

  const Discoveries &in(const clang::FunctionDecl *F) const;
  llvm::ArrayRef<Unchecked> unchecked() const { return Gaps; }

private:
  /// What the instantiations of one template have taken and reached.
  struct Effort {
    int64_t Steps = 0;
    /// The coverage of those that have shown nothing, by their likeness.
    llvm::DenseMap<uint64_t, Coverage> Quiet;
  };

  /// Returns whether it has found anything, or left anything unchecked.
  bool searchRoot(const clang::FunctionDecl *Root);
  void searchTemplate(const clang::FunctionDecl *Pattern, Coverage &Reached);
  /// Returns whether it has found anything.
  bool search(const clang::FunctionDecl *Root, const KernelLaunch &Launch,
              Effort &Spent, Coverage &Reached, llvm::StringRef Assumes = {});
  Discoveries &shownIn(const clang::FunctionDecl *F);
  void keepStrongest();

  const DeviceCode &Code;
  const Facts &Known;
  Launches &Host;
  Relevance Matters;
  simulation::CallChains Chains;
  std::map<clang::SourceLocation, Effort> Efforts;
  llvm::MapVector<const clang::FunctionDecl *, Discoveries> Found;
  std::vector<Unchecked> Gaps;
};

} // namespace warplint

#endif // WARPLINT_SEARCH_SEARCH_H
