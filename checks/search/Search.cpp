#include "search/Search.h"
#include "search/Instances.h"
#include "search/Steering.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

/// In steps of the simulator: for one launch, and for the instantiations of a
/// template. After the first of those two, each gets a single run.
constexpr int64_t StepsPerLaunch = 150000, ThoroughSteps = 200000,
                  StepsPerTemplate = 500000;

KernelSearch::KernelSearch(const DeviceCode &Code, const Facts &Known,
                           Launches &Host, SearchMemory *Memory)
    : Code(Code), Known(Known), Host(Host), Matters(Known.get<TargetFacts>()) {
  const auto &Shared = Known.get<TargetFacts>().Shared;
  std::optional<QuietKernels> Quiet;
  if (Memory)
    Quiet.emplace(Code, Known.get<TargetFacts>(), Memory->MainText);
  for (const FunctionDecl *Kernel : Code.kernels()) {
    if (isLibrary(Kernel) && !Shared.contains(Kernel))
      continue;
    const uint64_t Digest =
        Quiet && !Kernel->isDependentContext() && !Host.isRuledOut(Kernel)
            ? Quiet->digestOf(Kernel, Host.eachOf(Kernel))
            : 0;
    if (((Digest && Memory->Old.count(Digest)) || !searchRoot(Kernel)) &&
        Digest)
      Memory->New.insert(Digest);
  }
  for (const FunctionDecl *Root : make_first_range(Shared))
    if (!isKernel(Root) && Code.kernelsAbove(Root).empty())
      searchRoot(Root);
  keepStrongest();
}

bool KernelSearch::searchRoot(const FunctionDecl *Root) {
  const auto &Shared = Known.get<TargetFacts>().Shared;
  const auto *Own = Shared.find(Root);
  Coverage Reached;
  bool Any = false;
  if (Root->isDependentContext()) {
    if (Own != Shared.end())
      searchTemplate(Root, Reached);
  } else if (!Host.isDead(Root)) {
    Effort &Spent = Efforts[Root->getBody()->getBeginLoc()];
    const SmallVector<KernelLaunch, 1> All = Host.eachOf(Root);
    const bool HasTwins = Code.instancesLike(Root).size() > 1;
    uint64_t Likeness = HasTwins ? Matters.likenessOf(Root) : 0;
    for (const KernelLaunch &One : All)
      Likeness = numberOf(Likeness, One.Given.digest(/*WithMemory=*/true),
                          One.Shape.mostThreads()) >>
                 1;
    if (const auto Twin = Spent.Quiet.find(Likeness);
        Twin != Spent.Quiet.end()) {
      Reached = Twin->second;
    } else {
      for (const KernelLaunch &One : All)
        Any |= search(Root, One, Spent, Reached);
      if (!Any && HasTwins)
        Spent.Quiet[Likeness] = Reached;
    }
  } else {
    return false;
  }
  const size_t Before = Gaps.size();
  if (Own != Shared.end())
    append_range(Gaps, Reached.gapsIn(Root, Own->second.getArrayRef()));
  if (const auto Gap = Reached.globalGapIn(Root);
      Gap && isKernel(Root) && !isLibrary(Root))
    Gaps.push_back(*Gap);
  return Any || Gaps.size() > Before;
}

void KernelSearch::searchTemplate(const FunctionDecl *Pattern,
                                  Coverage &Reached) {
  const std::optional<GuessedInstance> Guess = guessInstance(Pattern);
  if (!Guess)
    return Reached.pass(
        "nothing instantiates the template, and no usual arguments suit it");
  KernelLaunch Launch{{}, Host.of(Pattern, /*WholeWarps=*/false).front().Shape};
  Launch.Shape.limitTo(launchBound(Guess->Function));
  Effort Spent;
  search(Guess->Function, Launch, Spent, Reached, Guess->Assumes);
}

/// An instance that was guessed stands for its template.
Discoveries &KernelSearch::shownIn(const FunctionDecl *F) {
  const ArrayRef<const FunctionDecl *> Listed = Code.instancesLike(F);
  return Found[Listed.empty() || is_contained(Listed, F) ? F : Listed.front()];
}

bool KernelSearch::search(const FunctionDecl *Root, const KernelLaunch &Launch,
                          Effort &Spent, Coverage &Reached, StringRef Assumes) {
  if (Spent.Steps > StepsPerTemplate) {
    Reached.pass(OutOfBudget);
    return false;
  }
  const bool IsThorough = Spent.Steps <= ThoroughSteps;
  const auto Space = std::make_shared<const LaunchSpace>(Code, Root, Launch);
  Trials Runs(Code, *Space, Chains);
  Reached.add(Runs, explore(Runs, Matters, IsThorough ? StepsPerLaunch : 0));
  bool Any = false;
  auto Keep = [&](auto All, auto List, auto FunctionOf) {
    for (auto &One : All) {
      Any = true;
      const FunctionDecl *In = FunctionOf(One);
      (shownIn(In).*List).push_back(std::move(One));
    }
  };
  std::vector<Race> Races = findRaces(Runs, Known.get<ConvergenceFacts>());
  if (!Assumes.empty()) {
    erase_if(Races, std::mem_fn(&Race::isAssumed));
    for (Race &One : Races)
      One.Assumes = Assumes;
  }
  Keep(std::move(Races), &Discoveries::Races,
       [](const Race &One) { return One.Shown.In->Function; });
  if (Runs.isOwnKernel() && Assumes.empty()) {
    Keep(findGlobalRaces(Runs, IsThorough), &Discoveries::GlobalRaces,
         [](const GlobalRace &One) { return One.Write.In->Function; });
    Keep(findViolations(Runs, Matters, Launch), &Discoveries::Violations,
         [](const Violation &One) { return One.Access.In->Function; });
    Keep(findOverflows(Runs), &Discoveries::Overflows,
         [](const Overflow &One) { return One.In; });
    if (!Host.isRuledOut(Root))
      Keep(findHalfWarpFaults(Runs), &Discoveries::HalfWarps,
           [](const HalfWarpFault &One) { return One.In; });
    Keep(findMisfits(Runs, Launch), &Discoveries::Misfits,
         [&](const Misfit &) { return Root; });
  }
  Spent.Steps += Runs.Steps;
  return Any;
}

/// A place gets the strongest barrier that any launch or instantiation needs.
void KernelSearch::keepStrongest() {
  DenseSet<SourceLocation> NeedBlock;
  for (const Discoveries &Own : make_second_range(Found))
    for (const Race &One : Own.Races)
      if (One.NeedsBlock && !One.isAssumed())
        NeedBlock.insert(One.Shown.At->getBeginLoc());
  const auto &Convergence = Known.get<ConvergenceFacts>();
  for (Discoveries &Own : make_second_range(Found))
    for (Race &One : Own.Races)
      if (!One.NeedsBlock && NeedBlock.contains(One.Shown.At->getBeginLoc())) {
        One.NeedsBlock = true;
        if (One.BarrierBefore &&
            !Convergence.converges(One.BarrierBefore, Block))
          One.BarrierBefore = nullptr;
      }
}

const Discoveries &KernelSearch::in(const FunctionDecl *F) const {
  static const Discoveries None;
  const auto *Own = Found.find(F);
  return Own == Found.end() ? None : Own->second;
}

} // namespace warplint
