#include "search/Races.h"
#include "search/Placement.h"
#include "search/RaceJudge.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

static bool callsLibrary(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee =
      Call ? followedDefinition(Call->getDirectCallee()) : nullptr;
  return Callee && isLibrary(Callee) && !isa<CXXOperatorCallExpr>(Call);
}

static Witness shownFor(const Race &One) {
  auto IsCommon = [&](const CallChain *Link) {
    const CallChain *Other = One.First.In;
    while (Other && Other != Link)
      Other = Other->Caller;
    return Other;
  };
  const CallChain *Common = One.Second.In;
  while (!IsCommon(Common))
    Common = Common->Caller;
  const FunctionDecl *Home = One.BarrierIn ? One.BarrierIn : Common->Function;
  const SourceManager &SM = Home->getASTContext().getSourceManager();
  auto FileOf = [&](const Stmt *S) {
    return SM.getFileID(SM.getFileLoc(S->getBeginLoc()));
  };
  Witness Side = One.Second;
  while (Side.In != Common && FileOf(Side.At) != FileOf(Home->getBody()))
    Side = Side.inCaller();
  return Side;
}

namespace {

struct Candidate {
  const Trial *Made;
  Conflict One;
  bool NeedsBlock;
  std::string Assumes;
};

} // namespace

/// Whether another conflict has the same cause, or it is not the user's doing.
static bool isSecondary(const Trial &Made, const Conflict &One,
                        ArrayRef<Conflict> Early) {
  const Event &A = Made.first(One), &B = Made.second(One);
  // A library orders its own steps.
  if (A.At == B.At && One.First != One.Second && callsLibrary(A.At) &&
      gapsIn(Made.Run, One).empty())
    return true;
  // No barrier helps a read that needs a wait.
  return !One.IsEarly && any_of(Early, [&](const Conflict &Other) {
    const Event &Copy = Made.first(Other);
    const Site Read = Made.second(Other).site();
    return (A.site() == Read && B.At == Copy.At && B.Is == Event::CopyEnd) ||
           (B.site() == Read && A.At == Copy.At);
  });
}

static bool needsBlock(const Trial &Made, const Conflict &One) {
  const LaunchSpace &Space = *Made.Given.Space;
  const ThreadSet Both = Made.first(One).Threads | Made.second(One).Threads;
  const bool HasOneWarp = Both.countWarps() == 1;
  return One.MayCrossWarps ||
         (Made.Run.sourcesOf(One) & OwnData && !HasOneWarp) ||
         (!Space.isBlockKnown() &&
          (Made.Run.Threads <= warpSize() || Space.Shape.Size[1].Hi > 1));
}

/// For each pair of sites, the conflict that assumes least.
static std::vector<Candidate> candidatesIn(Trials &Runs) {
  const SmallVector<const Trial *> Fitting = Runs.fitting();
  if (all_of(Fitting,
             [](const Trial *One) { return One->Found.Shared.empty(); }))
    return {};
  RaceJudge Judge(Runs);
  MapVector<SitePair, Candidate> Best;
  for (const Trial *Made : Fitting) {
    const auto Early = filter_to_vector(
        Made->Found.Shared, [](const Conflict &One) { return One.IsEarly; });
    for (const Conflict &One : Made->Found.Shared) {
      if (One.IsHarmless || isSecondary(*Made, One, Early))
        continue;
      auto [Entry, IsNew] = Best.try_emplace(Made->Run.sitesOf(One));
      Candidate &Old = Entry->second;
      const bool NeedsBlock = needsBlock(*Made, One);
      if (!IsNew && Old.Assumes.empty() &&
          (Old.One.crossesWarps() || !One.crossesWarps())) {
        Old.NeedsBlock |= NeedsBlock;
        continue;
      }
      std::string Assumes = Judge.about(*Made, One);
      const bool Either = NeedsBlock || (!IsNew && Old.NeedsBlock);
      if (IsNew || Assumes.empty())
        Old = {Made, One, Either, std::move(Assumes)};
      Old.NeedsBlock = Either;
    }
  }
  std::vector<Candidate> All;
  append_range(All, make_second_range(Best));
  return All;
}

std::vector<Race> findRaces(Trials &Runs, const ConvergenceFacts &Convergence) {
  std::vector<Candidate> All = candidatesIn(Runs);
  // The surer races come first, and a barrier of the block can serve a warp.
  auto Rank = [](const Candidate &Own) {
    return std::tuple(!Own.Assumes.empty(), !Own.NeedsBlock,
                      !Own.One.crossesWarps());
  };
  stable_sort(All, [&](const Candidate &A, const Candidate &B) {
    return Rank(A) < Rank(B);
  });
  BarrierPlacer Barriers(Convergence);
  std::vector<Race> Found;
  SmallVector<const Candidate *> Origins;
  for (const Candidate &Each : All) {
    const auto &[Made, One, NeedsBlock, Assumes] = Each;
    Race Own{{},
             {},
             Made->Run.Variables[Location::of(One.Address).Object],
             Runs.Space.isBlockKnown() ? 0 : Made->Given.threads(),
             Assumes,
             NeedsBlock,
             One.First == One.Second,
             One.IsEarly};
    if (!Barriers.place(Made->Run, One, Own))
      continue;
    Own.First =
        witnessOf(*Made, Made->first(One), One.FirstThread, One.Address);
    Own.Second =
        witnessOf(*Made, Made->second(One), One.SecondThread, One.Address);
    Own.Shown = shownFor(Own);
    Found.push_back(std::move(Own));
    Origins.push_back(&Each);
  }
  std::map<const Trial *, DenseSet<SitePair>> Remaining;
  for (auto [Own, Source] : zip(Found, Origins)) {
    if (!Own.BarrierBefore || Own.isAssumed())
      continue;
    auto [Entry, IsNew] = Remaining.try_emplace(Source->Made);
    if (IsNew)
      Entry->second = Barriers.remainingIn(Source->Made->Run);
    Own.Persists =
        Entry->second.contains(Source->Made->Run.sitesOf(Source->One));
  }
  return Found;
}

} // namespace warplint
