// Runs each kernel in many scenarios, and keeps the bugs that those show.
#ifndef WARPLINT_SEARCH_SEARCH_H
#define WARPLINT_SEARCH_SEARCH_H

#include "search/Archive.h"
#include "search/Digests.h"
#include "search/Relevance.h"

namespace warplint {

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

  /// They share a budget, so they are all kept or all searched.
  void searchInstances(llvm::ArrayRef<const clang::FunctionDecl *> Kernels);
  std::optional<std::string> keyOf(llvm::ArrayRef<SearchedKernel> All);
  bool recall(llvm::ArrayRef<SearchedKernel> All,
              const llvm::json::Array &Kept);
  Outcome searchRoot(const clang::FunctionDecl *Root,
                     llvm::ArrayRef<KernelLaunch> All);
  void searchTemplate(const clang::FunctionDecl *Pattern, Coverage &Reached,
                      Discoveries &Into);
  /// Returns whether it has found anything.
  bool search(const clang::FunctionDecl *Root, const KernelLaunch &Launch,
              Effort &Spent, Coverage &Reached, Discoveries &Into,
              llvm::StringRef Assumes = {});
  /// Files each discovery under the function that it is shown in.
  void add(const clang::FunctionDecl *Root, Outcome New);
  Discoveries &shownIn(const clang::FunctionDecl *F);
  void keepStrongest();

  const DeviceCode &Code;
  const Facts &Known;
  Launches &Host;
  SearchMemory *const Memory;
  std::optional<KernelDigests> Digests;
  llvm::BumpPtrAllocator Recalled;
  Relevance Matters;
  simulation::CallChains Chains;
  std::map<clang::SourceLocation, Effort> Efforts;
  llvm::MapVector<const clang::FunctionDecl *, Discoveries> Found;
  std::vector<Unchecked> Gaps;
};

} // namespace warplint

#endif // WARPLINT_SEARCH_SEARCH_H
