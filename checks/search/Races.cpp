#include "search/Races.h"
#include "model/DeviceCode.h"
#include "search/Trials.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

static const Facts::Register<ConvergenceFacts> Registration;

void ConvergenceFacts::onStatement(const State &Now, const Stmt *S) {
  Scopes Split = isKernel(Now.Root) ? 0 : scopesFrom(Warp);
  for (const Guard *G = Now.Guards; G; G = G->Outer)
    Split |= G->Gate.Varies | G->Gate.Doubts;
  for (const Departure &Left : Now.Here.Gone)
    Split |= Left.Gate.Varies | Left.Gate.Doubts;
  if (Split >> Warp & 1 && isKernel(Now.Root) && Now.hasWholeWarps())
    Split &= scopesFrom(Block);
  Splits[S] |= Split;
}

/// Whether a number from memory picks the cell in a row of each thread's own.
/// The one that is made up need not stay in that row.
static bool picksInRow(const Event &Step) {
  constexpr int64_t ShortestRow = 4;
  const unsigned First = firstThread(Step.Threads);
  return Step.Where.From & CommonData && First + 1 < MaxBlockSize &&
         Step.Threads.contains(First + 1) &&
         Step.Where[First + 1] - Step.Where[First] >= ShortestRow * Step.Bytes;
}

/// What has to hold for two accesses to meet in a real run.
static StringRef assumptionOf(const Event &A, const Event &B) {
  constexpr StringRef SameCell = "the data leads both threads to one cell";
  if (picksInRow(A) || picksInRow(B))
    return SameCell;
  // Arguments that belong together, as a mask and a size do, keep writes apart.
  if ((A.Where.From | B.Where.From) & Guess && !A.reads() && !B.reads())
    return "the sizes let the threads' cells overlap";
  // A range of the data can pick one thread to write a scalar.
  const bool NeedsData =
      std::min(A.Depends, B.Depends) != Chance::None &&
      (std::max(A.Depends, B.Depends) == Chance::Unlikely ||
       (A.Where.commonTo(A.Threads) && B.Where.commonTo(B.Threads)));
  return NeedsData ? SameCell : "";
}

/// The statements that begin after the first access, and before the second.
static ArrayRef<Gap> gapsIn(const History &Run, const Conflict &One) {
  auto After = [&](unsigned Position) {
    return partition_point(
               Run.Gaps, [&](const Gap &G) { return G.Position <= Position; }) -
           Run.Gaps.begin();
  };
  return ArrayRef(Run.Gaps).slice(After(One.First),
                                  After(One.Second) - After(One.First));
}

static bool callsLibrary(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee =
      Call ? followedDefinition(Call->getDirectCallee()) : nullptr;
  return Callee && isLibrary(Callee) && !isa<CXXOperatorCallExpr>(Call);
}

/// An access through a reference, as in an operator, is shown where the cell is
/// chosen.
static RacingAccess sideOf(const Event &Step, unsigned Thread) {
  RacingAccess Side{Step.Is, Step.At, Step.In, Thread};
  auto ChoosesCell = [](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return isa<CallExpr, AsmStmt, ArraySubscriptExpr>(S) ||
           (Name && (!isa<ParmVarDecl>(Name->getDecl()) ||
                     !Name->getDecl()->getType()->isReferenceType()));
  };
  if (Side.In->Caller && !contains(Side.At, ChoosesCell))
    return {Side.Is, Side.In->Call, Side.In->Caller, Thread};
  return Side;
}

static RacingAccess shownFor(const Race &One) {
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
  RacingAccess Side = One.Second;
  while (Side.In != Common && FileOf(Side.At) != FileOf(Home->getBody()))
    Side = {Side.Is, Side.In->Call, Side.In->Caller, Side.Thread};
  return Side;
}

namespace {

/// Gives each race a barrier, unless that of another race ends it too.
class BarrierPlacer {
public:
  explicit BarrierPlacer(const ConvergenceFacts &Convergence)
      : Convergence(Convergence) {}

  /// Returns whether it needs one of its own.
  bool place(const History &Run, const Conflict &One, Race &Found) {
    if (isServed(Run, One, Found.NeedsBlock))
      return false;
    if (!Found.IsSimultaneous && !Found.IsEarly)
      choose(Run, One, Found);
    Chosen[Found.BarrierBefore && !Found.IsWithinStatement
               ? Found.BarrierBefore
               : Run.Events[One.Second].At] |= Found.NeedsBlock;
    return true;
  }

private:
  /// Finds the outermost place, which serves all arms and runs least, and of
  /// those the last.
  void choose(const History &Run, const Conflict &One, Race &Found) const {
    auto Serves = [&](const Gap &G) {
      return G.Threads.contains(One.FirstThread) &&
             G.Threads.contains(One.SecondThread) &&
             Convergence.converges(G.Before, Found.NeedsBlock ? Block : Warp);
    };
    const ArrayRef<Gap> Gaps = gapsIn(Run, One);
    const Gap *Best = nullptr;
    for (const Gap &G : Gaps)
      if ((!Best || G.Depth <= Best->Depth) && Serves(G))
        Best = &G;
    if (Gaps.empty() && Gaps.begin() != Run.Gaps.data() &&
        Run.Events[One.First].Is == Event::Read &&
        isa<Expr>(Gaps.begin()[-1].Before) && Serves(Gaps.begin()[-1])) {
      Best = Gaps.begin() - 1;
      Found.IsWithinStatement = true;
    }
    if (Best) {
      Found.BarrierBefore = Best->Before;
      Found.BarrierIn = Best->In;
    }
  }

  /// Whether the barrier that another race needs would end this one.
  bool isServed(const History &Run, const Conflict &One,
                bool NeedsBlock) const {
    auto Mends = [&](const Stmt *Place) {
      const auto Old = Chosen.find(Place);
      return Old != Chosen.end() && Old->second >= NeedsBlock;
    };
    return any_of(gapsIn(Run, One),
                  [&](const Gap &G) { return Mends(G.Before); }) ||
           any_of(ArrayRef(Run.Events)
                      .slice(One.First + 1, One.Second - One.First),
                  [&](const Event &Step) { return Mends(Step.At); });
  }

  const ConvergenceFacts &Convergence;
  /// The places that have been given a barrier, and whether it is the block's.
  DenseMap<const Stmt *, bool> Chosen;
};

} // namespace

void RaceFinder::search(const FunctionDecl *Kernel, const BlockShape &Shape,
                        const Contract &Launch) {
  // A template can have hundreds of instantiations. Once they have been costly,
  // the ones that are tried lie further and further apart.
  constexpr int64_t StepsPerTemplate = 100000;
  auto &[Count, Steps] = Effort[Kernel->getBody()->getBeginLoc()];
  if (!isPowerOf2_32(++Count) && Steps > StepsPerTemplate)
    return;
  const std::vector<Trial> Trials =
      tryKernel(Code, Kernel, Shape, Launch, Chains, Steps);
  const bool IsGuessed = !Shape.blockSize().asConstant();
  DenseSet<SitePair> Wide, Seen;
  std::vector<std::tuple<const Trial *, Conflict, Race>> All;
  for (const Trial &Made : Trials)
    for (const Conflict &One : Made.Conflicts)
      if (One.MayCrossWarps)
        Wide.insert(Made.Run.sitesOf(One));
  // Rows that write over each other show a wrong guess at the block's shape
  // sooner than a race.
  auto RowsCollide = [&](const Trial &Made, const Conflict &One) {
    return IsGuessed && One.First == One.Second &&
           One.FirstThread / Made.Block[0] != One.SecondThread / Made.Block[0];
  };
  const bool IsTooWide = any_of(Trials, [&](const Trial &Made) {
    return any_of(Made.Conflicts, [&](const Conflict &One) {
      return RowsCollide(Made, One) && fillsOverlap(Made.Run, One);
    });
  });
  for (const Trial &Made : Trials)
    for (const Conflict &One : Made.Conflicts) {
      if (One.IsHarmless)
        continue;
      const Event &A = Made.Run.Events[One.First],
                  &B = Made.Run.Events[One.Second];
      // How a library orders its own steps is not the caller's doing.
      if (A.At == B.At && One.First != One.Second && callsLibrary(A.At) &&
          gapsIn(Made.Run, One).empty())
        continue;
      const Location Cell = Location::of(One.Address);
      const bool HasOneWarp =
          count_if((A.Threads | B.Threads).Warps,
                   [](LaneMask Lanes) { return Lanes; }) == 1;
      const bool NeedsBlock =
          Wide.contains(Made.Run.sitesOf(One)) ||
          (Made.Run.sourcesOf(One) & OwnData && !HasOneWarp) ||
          (IsGuessed && (Made.Run.Threads <= WarpSize || Shape.Size[1].Hi > 1));
      // Sizes in memory that are made up one by one need not fit together, so
      // the arrays that they carve out of dynamic memory may overlap.
      const bool MayOverlap = Made.Run.isDynamic(One) && !A.reads() &&
                              !B.reads() &&
                              Made.Run.sourcesOf(One) & CommonData;
      All.emplace_back(
          &Made, One,
          Race{sideOf(A, One.FirstThread), sideOf(B, One.SecondThread),
               Made.Run.Variables[Cell.Object], Cell.Offset, Made.Block,
               IsGuessed,
               IsTooWide || RowsCollide(Made, One) ? "a block has several rows"
               : MayOverlap ? "the arrays in dynamic shared memory overlap"
                            : assumptionOf(A, B),
               NeedsBlock, One.First == One.Second, One.IsEarly});
    }
  // The surer races come first, and a barrier of the block can serve a warp.
  auto Rank = [](const auto &Entry) {
    const auto &[Made, One, Own] = Entry;
    return std::tuple(Own.isAssumed(), !Own.NeedsBlock, !One.crossesWarps());
  };
  stable_sort(All,
              [&](const auto &A, const auto &B) { return Rank(A) < Rank(B); });
  BarrierPlacer Barriers(Convergence);
  for (auto &[Made, One, Own] : All) {
    if (!Seen.insert(Made->Run.sitesOf(One)).second ||
        !Barriers.place(Made->Run, One, Own))
      continue;
    Own.Shown = shownFor(Own);
    Found[Own.Shown.In->Function].push_back(Own);
  }
}

} // namespace warplint
