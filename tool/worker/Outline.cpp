#include "worker/Outline.h"
#include "facts/Accesses.h"
#include "launch/Description.h"
#include "worker/Linter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

std::string shownName(const FunctionDecl *F) {
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern())
    F = Pattern;
  // A lambda's name would hold its line.
  while (const auto *Outer =
             dyn_cast_or_null<FunctionDecl>(F->getParentFunctionOrMethod()))
    F = Outer;
  const auto *Class = dyn_cast<CXXRecordDecl>(F->getDeclContext());
  return (Class ? Class->getNameAsString() + "::" : "") + F->getNameAsString();
}

SmallSetVector<const FunctionDecl *, 2> kernelsReaching(const FunctionDecl *F,
                                                        Session &Unit) {
  const auto &Calls = Unit.facts().get<OddsFacts>();
  const DeviceCode &Code = Unit.analysis().code();
  SmallSetVector<const FunctionDecl *, 2> Kernels;
  const auto Found = Calls.Entries.find(F);
  if (Found == Calls.Entries.end())
    return Kernels;
  for (const FunctionDecl *Root : make_first_range(Found->second))
    if (isKernel(Root) || any_of(Code.functors(), [&](const auto &Functor) {
          return is_contained(Code.bodiesOf(Functor), Root);
        }))
      Kernels.insert(Calls.Outermost.lookup_or(Root, F));
  // What a kernel hands to a library, such as the operator of a reduction.
  if (Kernels.empty() && Code.info(F).AddressTaken)
    Kernels.insert_range(Code.kernelsAbove(F));
  return Kernels;
}

static Span whole(const FunctionDecl *F) {
  const ASTContext &Ctx = F->getASTContext();
  // The tree of an instantiation has lost the `template` line.
  return spanOf({F->getBeginLoc(), F->getBody()->getEndLoc()},
                Ctx.getSourceManager(), Ctx.getLangOpts());
}

namespace {
/// What the instantiations of one function have in common.
struct Instances {
  const FunctionDecl *First;
  bool IsWanted = false;
  SmallSetVector<SourceLocation, 2> Kernels;
  MapVector<SourceLocation, std::pair<const Expr *, Variance>> Conditions;
  MapVector<SourceLocation, ClassifiedAccess> Accesses;
};
} // namespace

using Origins = DenseMap<const Step *, const Step *>;

/// The last step of a chain that has a place. Many conditions share one chain.
static const Step *originOf(const Step *Why, Origins &Known) {
  if (!Why)
    return nullptr;
  if (const auto Old = Known.find(Why); Old != Known.end())
    return Old->second;
  const Step *Later = originOf(Why->Cause, Known);
  return Known[Why] = Later || Why->Loc.isInvalid() ? Later : Why;
}

static Outline outlineOf(const Instances &All, Session &Unit) {
  Origins Known;
  const ASTContext &Ctx = All.First->getASTContext();
  Outline Result{whole(All.First), shownName(All.First)};
  std::vector<Tint> Tints;
  auto Add = [&](const Expr *E, StringRef Class, const std::string &Detail) {
    Span At =
        spanOf(E->getSourceRange(), Ctx.getSourceManager(), Ctx.getLangOpts());
    if (At.Path == Result.At.Path)
      Tints.push_back({std::move(At), Class.str(), Detail});
  };
  for (const auto &[E, Varies] : make_second_range(All.Conditions)) {
    const std::vector<Note> Why = explain(originOf(Varies.Why, Known));
    Add(E, nameOf(Varies.classify()),
        Why.empty() || Varies.uniformIn(Block) ? "" : Why.back().Message);
  }
  for (const ClassifiedAccess &One : make_second_range(All.Accesses))
    if (One.Fact->Space != MemorySpace::Local)
      Add(One.At, nameOf(One.Fact->Class), reportOf(One).summary());
  Result.setTints(Tints);
  if (isKernel(All.First))
    for (const KernelLaunch &One :
         Unit.analysis().launches().of(All.First, /*WholeWarps=*/false))
      Result.Launches.push_back(describe(All.First, One));
  return Result;
}

static bool isLaunched(const FunctionDecl *F, Session &Unit) {
  return any_of(Unit.workload().rootsOf(F), [&](const FunctionDecl *Root) {
    return isKernel(Root) && Unit.analysis().launches().isLaunched(Root);
  });
}

bool isOnlyIncluded(const FunctionDecl *F, Session &Unit) {
  const SourceManager &SM = F->getASTContext().getSourceManager();
  return !isLaunched(F, Unit) &&
         none_of(Unit.workload().rootsOf(F), [&](const FunctionDecl *Root) {
           return SM.isInMainFile(Root->getLocation()) || isLibrary(Root);
         });
}

std::vector<Span> launchedFunctions(Session &Unit) {
  std::vector<Span> All;
  DenseSet<SourceLocation> Texts;
  for (const DeviceFunction &F : Unit.functions())
    if (!F.SM.isInMainFile(F.Function->getLocation()) &&
        isLaunched(F.Function, Unit) &&
        Texts.insert(F.Function->getBody()->getBeginLoc()).second)
      All.push_back(whole(F.Function));
  return All;
}

std::vector<Outline> outlinesOf(Session &Unit,
                                const DenseSet<const FunctionDecl *> &Flagged) {
  MapVector<SourceLocation, Instances> ByText;
  auto EntryOf = [&](const FunctionDecl *F) -> Instances & {
    return ByText.try_emplace(F->getBody()->getBeginLoc(), Instances{F})
        .first->second;
  };
  for (const DeviceFunction &F : Unit.functions()) {
    const bool IsWanted = Flagged.contains(F.Function) ||
                          F.SM.isInMainFile(F.Function->getLocation());
    EntryOf(F.Function).IsWanted |= IsWanted;
    for (const FunctionDecl *Kernel : kernelsReaching(F.Function, Unit)) {
      EntryOf(Kernel).IsWanted |= IsWanted;
      EntryOf(F.Function).Kernels.insert(Kernel->getBody()->getBeginLoc());
    }
  }
  for (const DeviceFunction &F : Unit.functions())
    if (Instances &Own = EntryOf(F.Function); Own.IsWanted)
      walk(F.Function, [&](const Stmt *S) {
        if (const Expr *Condition = conditionOf(S))
          if (const auto Varies = Unit.facts().of(Condition))
            Own.Conditions
                .try_emplace(Condition->getBeginLoc(), Condition, Variance())
                .first->second.second.join(*Varies);
        return true;
      });
  for (const ClassifiedAccess &One : Unit.analysis().accesses())
    if (Instances &Own = EntryOf(One.Function); Own.IsWanted)
      if (auto &Old = Own.Accesses[One.At->getBeginLoc()];
          !Old.Fact || One.Fact->isWorseThan(*Old.Fact))
        Old = One;

  std::vector<Outline> All;
  DenseMap<SourceLocation, std::string> Ids;
  for (const auto &[Loc, Own] : ByText)
    if (Own.IsWanted)
      Ids[Loc] = All.emplace_back(outlineOf(Own, Unit)).id();
  auto Next = All.begin();
  for (const Instances &Own : make_second_range(ByText)) {
    if (!Own.IsWanted)
      continue;
    for (const SourceLocation Kernel : Own.Kernels)
      if (Ids.contains(Kernel))
        Next->Kernels.push_back(Ids[Kernel]);
    ++Next;
  }
  return All;
}

} // namespace warplint
