// The analysis of one translation unit, computed on first use.
#ifndef WARPLINT_ANALYSIS_H
#define WARPLINT_ANALYSIS_H

#include "facts/Facts.h"
#include "launch/Launches.h"
#include "model/DeviceCode.h"

namespace warplint {

struct ConditionClass {
  const clang::FunctionDecl *Function;
  const clang::Expr *Condition;
  VarianceClass Class;
  const Step *Why;
};

class KernelSearch;
struct AccessFact;
struct ClassifiedAccess {
  const clang::FunctionDecl *Function;
  const clang::Expr *At;
  const AccessFact *Fact;
};

class Analysis {
public:
  Analysis(clang::ASTContext &Ctx, LaunchOptions Options);
  ~Analysis();
  Analysis(const Analysis &) = delete;
  Analysis &operator=(const Analysis &) = delete;

  const DeviceCode &code() const { return Code; }
  Launches &launches() { return *Host; }
  /// For the checks. They take a block's width, where it is not known, to be a
  /// multiple of 32, and so stay quiet in case of doubt.
  const Facts &facts();
  /// Each condition of each instantiation. This makes no such assumption.
  std::vector<ConditionClass> conditions();
  /// Each access, at its worst over the instantiations. This rests on facts().
  std::vector<ClassifiedAccess> accesses();
  /// This rests on facts().
  const KernelSearch &search();
  bool hasSearched() const { return bool(Searched); }
  /// The functions that these could not follow to their end. The text says
  /// why, after the function's name.
  const auto &givenUp() const { return GivenUp; }

private:
  void analyse(bool WholeWarps, VarianceFacts &Out,
               std::vector<Observer *> Observers);

  clang::ASTContext &Ctx;
  const LaunchOptions Given;
  const DeviceCode Code;
  llvm::MapVector<const clang::FunctionDecl *, llvm::StringRef> GivenUp;
  std::optional<Launches> Host;
  /// Holds what facts point to.
  llvm::BumpPtrAllocator Kept;
  std::optional<Facts> Likely;
  std::optional<VarianceFacts> Strict;
  std::unique_ptr<KernelSearch> Searched;
};

/// Runs \p Work on a stack that is deep enough for any input within the limits.
void runOnLargeStack(llvm::function_ref<void()> Work);

} // namespace warplint

#endif // WARPLINT_ANALYSIS_H
