#include "search/Search.h"
#include "search/Instances.h"
#include "search/Steering.h"
#include "llvm/ADT/StringExtras.h"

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
    : Code(Code), Known(Known), Host(Host), Memory(Memory),
      Matters(Known.get<TargetFacts>()) {
  const auto &Shared = Known.get<TargetFacts>().Shared;
  if (Memory)
    Digests.emplace(Code, Known, Memory->MainText);
  MapVector<SourceLocation, SmallVector<const FunctionDecl *, 1>> ByText;
  for (const FunctionDecl *Kernel : Code.kernels())
    if (!isLibrary(Kernel) || Shared.contains(Kernel))
      ByText[Kernel->getBody()->getBeginLoc()].push_back(Kernel);
  for (const auto &Instances : make_second_range(ByText))
    searchInstances(Instances);
  Matters.forget();
  for (const FunctionDecl *Root : make_first_range(Shared))
    if (!isKernel(Root) && Code.kernelsAbove(Root).empty())
      add(Root, searchRoot(Root, Host.eachOf(Root)));
  keepStrongest();
}

void KernelSearch::searchInstances(ArrayRef<const FunctionDecl *> Kernels) {
  // Within a recursion, what it has noted depends on where it was first asked.
  Matters.forget();
  std::vector<SearchedKernel> All;
  for (const FunctionDecl *Kernel : Kernels)
    if (Kernel->isDependentContext())
      add(Kernel, searchRoot(Kernel, {}));
    else if (!Host.isDead(Kernel))
      All.push_back({Kernel, Host.eachOf(Kernel)});
  const std::optional<std::string> Key = keyOf(All);
  if (const json::Array *Old = Key ? Memory->Old.getArray(*Key) : nullptr;
      Old && recall(All, *Old)) {
    Memory->New[*Key] = json::Array(*Old);
    return;
  }
  json::Array Kept;
  for (const SearchedKernel &Own : All) {
    Chains.Entered.clear();
    Outcome New = searchRoot(Own.Kernel, Own.Launches);
    if (auto Words = Key && Digests->covers(Own.Kernel, Chains.Entered)
                         ? archive(New, Own, Code)
                         : std::nullopt)
      Kept.push_back(std::move(*Words));
    add(Own.Kernel, std::move(New));
  }
  if (Key && Kept.size() == All.size())
    Memory->New[*Key] = std::move(Kept);
}

std::optional<std::string> KernelSearch::keyOf(ArrayRef<SearchedKernel> All) {
  if (!Digests || All.empty())
    return std::nullopt;
  std::string Key = utostr(Code.instancesLike(All.front().Kernel).size());
  for (const auto &[Kernel, Launches] : All) {
    const std::optional<uint64_t> Digest = Digests->of(Kernel, Launches);
    if (!Digest)
      return std::nullopt;
    Key += (Host.isRuledOut(Kernel) ? '-' : '+') + utohexstr(*Digest);
  }
  return Key;
}

bool KernelSearch::recall(ArrayRef<SearchedKernel> All,
                          const json::Array &Kept) {
  StringSaver Texts(Recalled);
  std::vector<Outcome> Outcomes;
  for (const auto &[Own, Words] : zip(All, Kept))
    if (auto Old = restore(*Words.getAsArray(), Own, Code, Chains, Texts))
      Outcomes.push_back(std::move(*Old));
  if (Outcomes.size() != All.size())
    return false;
  for (auto [Own, Old] : zip(All, Outcomes))
    add(Own.Kernel, std::move(Old));
  return true;
}

Outcome KernelSearch::searchRoot(const FunctionDecl *Root,
                                 ArrayRef<KernelLaunch> All) {
  const auto &Shared = Known.get<TargetFacts>().Shared;
  const auto *Own = Shared.find(Root);
  Coverage Reached;
  Outcome Result;
  if (Root->isDependentContext()) {
    if (Own != Shared.end())
      searchTemplate(Root, Reached, Result.Found);
  } else {
    Effort &Spent = Efforts[Root->getBody()->getBeginLoc()];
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
      bool Any = false;
      for (const KernelLaunch &One : All)
        Any |= search(Root, One, Spent, Reached, Result.Found);
      if (!Any && HasTwins)
        Spent.Quiet[Likeness] = Reached;
    }
  }
  if (Own != Shared.end())
    Result.Gaps = Reached.gapsIn(Root, Own->second.getArrayRef());
  if (const auto Gap = Reached.globalGapIn(Root);
      Gap && isKernel(Root) && !isLibrary(Root))
    Result.Gaps.push_back(*Gap);
  return Result;
}

void KernelSearch::searchTemplate(const FunctionDecl *Pattern,
                                  Coverage &Reached, Discoveries &Into) {
  const std::optional<GuessedInstance> Guess = guessInstance(Pattern);
  if (!Guess)
    return Reached.pass(
        "nothing instantiates the template, and no usual arguments suit it");
  KernelLaunch Launch{{}, Host.of(Pattern, /*WholeWarps=*/false).front().Shape};
  Launch.Shape.limitTo(launchBound(Guess->Function));
  Effort Spent;
  search(Guess->Function, Launch, Spent, Reached, Into, Guess->Assumes);
}

void KernelSearch::add(const FunctionDecl *Root, Outcome New) {
  auto File = [&](auto List, auto FunctionOf) {
    for (auto &One : New.Found.*List)
      (shownIn(FunctionOf(One)).*List).push_back(std::move(One));
  };
  File(&Discoveries::Races,
       [](const Race &One) { return One.Shown.In->Function; });
  File(&Discoveries::GlobalRaces,
       [](const GlobalRace &One) { return One.Write.In->Function; });
  File(&Discoveries::Violations,
       [](const Violation &One) { return One.Access.In->Function; });
  File(&Discoveries::Overflows, std::mem_fn(&Overflow::In));
  File(&Discoveries::HalfWarps, std::mem_fn(&HalfWarpFault::In));
  File(&Discoveries::Misfits, [&](const Misfit &) { return Root; });
  append_range(Gaps, New.Gaps);
}

/// An instance that was guessed stands for its template.
Discoveries &KernelSearch::shownIn(const FunctionDecl *F) {
  const ArrayRef<const FunctionDecl *> Listed = Code.instancesLike(F);
  return Found[Listed.empty() || is_contained(Listed, F) ? F : Listed.front()];
}

bool KernelSearch::search(const FunctionDecl *Root, const KernelLaunch &Launch,
                          Effort &Spent, Coverage &Reached, Discoveries &Into,
                          StringRef Assumes) {
  if (Spent.Steps > StepsPerTemplate) {
    Reached.pass(OutOfBudget);
    return false;
  }
  const bool IsThorough = Spent.Steps <= ThoroughSteps;
  const auto Space = std::make_shared<const LaunchSpace>(Code, Root, Launch);
  Trials Runs(Code, *Space, Chains);
  Reached.add(Runs, explore(Runs, Matters, IsThorough ? StepsPerLaunch : 0));
  bool Any = false;
  auto Keep = [&](auto &List, const auto &New) {
    Any |= !New.empty();
    append_range(List, New);
  };
  std::vector<Race> Races = findRaces(Runs, Known.get<ConvergenceFacts>());
  if (!Assumes.empty()) {
    erase_if(Races, std::mem_fn(&Race::isAssumed));
    for (Race &One : Races)
      One.Assumes = Assumes;
  }
  Keep(Into.Races, Races);
  if (Runs.isOwnKernel() && Assumes.empty()) {
    Keep(Into.GlobalRaces, findGlobalRaces(Runs, IsThorough));
    Keep(Into.Violations, findViolations(Runs, Matters, Launch));
    Keep(Into.Overflows, findOverflows(Runs));
    if (!Host.isRuledOut(Root))
      Keep(Into.HalfWarps, findHalfWarpFaults(Runs));
    Keep(Into.Misfits, findMisfits(Runs, Launch));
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
