#include "search/Coverage.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

void Coverage::add(const Trials &Runs, bool IsDone) {
  if (!IsDone)
    WhyNotRun = OutOfBudget;
  for (const Trial *Made : Runs.fitting()) {
    Judged.insert_range(Made->Found.Judged);
    Unordered.insert_range(Made->Found.Unordered);
    Unplaced.insert_range(Made->Run.Unplaced);
    // The reads by which threads wait are meant to overlap a write.
    for (const Event &Step : Made->Run.Events)
      if (Step.isShared() && Step.Threads.empty())
        Judged.insert(Step.At);
    HasEnded |= Made->Run.WhyStopped.empty();
    if (!Made->Run.WhyStopped.empty())
      WhyNotRun = Made->Run.WhyStopped;
  }
}

std::optional<Unchecked> Coverage::globalGapIn(const FunctionDecl *Root) const {
  if (Root->isDependentContext())
    return Unchecked{Root, MemorySpace::Global,
                     "nothing instantiates the template"};
  return HasEnded
             ? std::nullopt
             : std::optional(Unchecked{Root, MemorySpace::Global, WhyNotRun});
}

std::vector<Unchecked> Coverage::gapsIn(const FunctionDecl *Root,
                                        ArrayRef<const Stmt *> Targets) const {
  const SourceManager &SM = Root->getASTContext().getSourceManager();
  // The two interpreters need not name the same part of an expression.
  using Ranges = std::vector<std::pair<SourceLocation, SourceLocation>>;
  auto RangeOf = [&](const Stmt *S) {
    const CharSourceRange Range = SM.getExpansionRange(S->getSourceRange());
    return std::pair(Range.getBegin(), Range.getEnd());
  };
  std::map<const DenseSet<const Stmt *> *, Ranges> Written;
  auto Has = [&](const DenseSet<const Stmt *> &Some, const Stmt *Target) {
    if (Some.contains(Target))
      return true;
    auto [Entry, IsNew] = Written.try_emplace(&Some);
    if (IsNew)
      transform(Some, std::back_inserter(Entry->second), RangeOf);
    return any_of(Entry->second, [Own = RangeOf(Target)](const auto &Other) {
      return Own.first <= Other.second && Other.first <= Own.second;
    });
  };
  MapVector<StringRef, std::vector<const Stmt *>> ByReason;
  for (const Stmt *Target : Targets)
    if (!Has(Judged, Target))
      ByReason[Has(Unordered, Target) ? "threads may wait for each other there "
                                        "in a way that is not modelled"
               : Has(Unplaced, Target) ? "their addresses could not be computed"
                                       : WhyNotRun]
          .push_back(Target);
  std::vector<Unchecked> All;
  for (auto &[Reason, Accesses] : ByReason)
    All.push_back({Root, MemorySpace::Shared, Reason, std::move(Accesses)});
  return All;
}

} // namespace warplint
