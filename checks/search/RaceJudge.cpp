#include "search/RaceJudge.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

/// So many of the sizes in an address are varied singly.
constexpr size_t MostVaried = 4;
/// With so many runs behind it, a race keeps the doubt that it has.
constexpr size_t MostRunsInAll = 96;

/// Where and when each site of a run touches shared memory.
class RaceJudge::Footprints {
public:
  struct Extent {
    /// For each phase that it has events in, the first and the last.
    SmallDenseMap<unsigned, std::pair<unsigned, unsigned>, 2> Spans;
    int64_t Least = INT64_MAX, Greatest = INT64_MIN;
    ThreadSet Threads;
    /// Whether it reads what no thread ever writes.
    bool IsBlind = false;
  };

  explicit Footprints(const Trial &From) : WasCut(From.Run.WasCut) {
    DenseSet<int64_t> Written;
    for (const Event &One : From.Run.Events)
      if (One.isShared() && !One.reads())
        forEachThread(One.Threads, [&](unsigned T) {
          for (unsigned Byte = 0; Byte < One.Bytes; Byte += BankBytes)
            Written.insert((One.Where[T] + Byte) / BankBytes);
        });
    unsigned Phase = 0;
    for (auto [Position, One] : enumerate(From.Run.Events)) {
      Phase +=
          !One.isAccess() && !One.keepsToWarp() && One.Is != Event::OpaqueCall;
      if (!One.isShared() || One.Threads.empty())
        continue;
      Extent &Own = Sites[One.site()];
      Own.Spans.try_emplace(Phase, Position, 0).first->second.second = Position;
      Own.Threads = Own.Threads | One.Threads;
      forEachThread(One.Threads, [&, &Step = One](unsigned T) {
        Own.Least = std::min(Own.Least, Step.Where[T]);
        Own.Greatest = std::max(Own.Greatest, Step.Where[T]);
        Own.IsBlind =
            Own.IsBlind ||
            (Step.reads() && !Written.contains(Step.Where[T] / BankBytes));
      });
    }
    for (const Conflict &One : From.Found.Shared) {
      const auto [A, B] = From.Run.sitesOf(One);
      Meeting.insert_range(ArrayRef<SitePair>{{A, B}, {B, A}});
    }
  }

  const Extent &at(const Site &Where) const { return Sites.at(Where); }

  /// Whether one follows the other with no barrier of the block between them,
  /// and they do not meet.
  bool avoids(const SitePair &Pair, const Conflict &One) const {
    const auto A = Sites.find(Pair.first), B = Sites.find(Pair.second);
    return A != Sites.end() && B != Sites.end() && !Meeting.contains(Pair) &&
           (One.IsEarly || any_of(A->second.Spans, [&](const auto &Own) {
              const auto Other = B->second.Spans.find(Own.first);
              return Other != B->second.Spans.end() &&
                     Own.second.first <
                         Other->second.second + (One.First == One.Second);
            }));
  }

  const bool WasCut;

private:
  DenseMap<Site, Extent> Sites;
  DenseSet<SitePair> Meeting;
};

static bool rowsCollide(const Trial &Made, const Conflict &One) {
  return One.First == One.Second && One.FirstThread / Made.Given.Block[0] !=
                                        One.SecondThread / Made.Given.Block[0];
}

RaceJudge::RaceJudge(Trials &Runs) : Runs(Runs), Space(Runs.Space) {
  IsTooWide =
      !Space.isBlockKnown() && any_of(Runs.fitting(), [](const Trial *Made) {
        return any_of(Made->Found.Shared, [&](const Conflict &One) {
          return rowsCollide(*Made, One) && Made->fillsOverlap(One);
        });
      });
}

RaceJudge::~RaceJudge() = default;

const RaceJudge::Footprints &RaceJudge::footprintsOf(const Trial &Made) {
  std::unique_ptr<Footprints> &Own = Known[&Made];
  if (!Own)
    Own = std::make_unique<Footprints>(Made);
  return *Own;
}

const RaceJudge::Footprints *RaceJudge::avoidedIn(const Scenario &Other,
                                                  const Trial &Made,
                                                  const Conflict &One) {
  if (Other == Made.Given || Other.IsAllowed < Made.Given.IsAllowed ||
      (Runs.size() > MostRunsInAll && !Runs.hasRun(Other)))
    return nullptr;
  const Trial &Counter = Runs.run(Other);
  const SitePair Pair = Made.Run.sitesOf(One);
  if (Counter.Run.Misfits || !footprintsOf(Counter).avoids(Pair, One))
    return nullptr;
  // A read of what is not filled shows that the kernel is not meant for it.
  const Footprints &Own = footprintsOf(Made), &Others = footprintsOf(Counter);
  for (const Site &At : {Pair.first, Pair.second})
    if (!(One.IsEarly && Other.Block[0] == Made.Given.Block[0]) &&
        Others.at(At).IsBlind && !Own.at(At).IsBlind &&
        (!Others.WasCut || Other.Block != Made.Given.Block))
      return nullptr;
  return &Others;
}

std::string RaceJudge::aboutBlock(const Trial &Made, const Conflict &One) {
  if (Space.isBlockKnown())
    return "";
  if (IsTooWide || rowsCollide(Made, One))
    return "a block has several rows";
  auto Has = [&](Event::Kind What) {
    return any_of(Made.Run.Events,
                  [&](const Event &Step) { return Step.Is == What; });
  };
  const Dimensions Block = Made.Given.Block;
  // A kernel that only ever synchronises a warp may be meant for one.
  SmallVector<Dimensions> Others =
      smallerBlocks(Block, Has(Event::WarpBarrier) && !Has(Event::BlockBarrier),
                    Space.Root, Space.Shape);
  // A missing wait shows in one row too; surplus rows only copy too far.
  if (One.IsEarly)
    Others.push_back(nearestBlock({Block[0], 1, 1}, Space.Root, Space.Shape));
  for (const Dimensions &Other : Others)
    if (avoidedIn(Space.inBlock(Made.Given, Other), Made, One))
      return "a block has " + spell(Block) + " threads";
  return "";
}

/// Whether an index of \p Thread is past the row that it is applied to.
static bool leavesRow(const Event &Step, unsigned Thread) {
  const auto *Place = dyn_cast<Expr>(Step.At);
  for (const Numbers &Index : reverse(Step.Indices)) {
    const auto *Subscript = dyn_cast_or_null<ArraySubscriptExpr>(Place);
    if (!Subscript)
      break;
    Place = Subscript->getBase()->IgnoreParenImpCasts();
    if (const auto *Row = dyn_cast_or_null<ConstantArrayType>(
            Place->getType()->getAsArrayTypeUnsafe());
        Row && uint64_t(Index[Thread]) >= Row->getZExtSize())
      return true;
  }
  return false;
}

/// One size may have any value. It is an assumption that it is large, that it
/// makes two arrays overlap, or that it is at odds with another.
std::string RaceJudge::aboutSizes(const Trial &Made, const Conflict &One) {
  const Event &A = Made.first(One), &B = Made.second(One);
  const Sources InAddress = A.Where.From | B.Where.From;
  const Sources From = InAddress | A.Selecting | B.Selecting;
  const Unknowns Sizes = Space.sizesIn(unknownsIn(From));
  if (!Sizes && !(From & CommonData))
    return "";
  const Scenario &Given = Made.Given;
  std::string Values = Sizes ? Space.spell(Sizes, Given)
                             : "a size in memory is " + itostr(Given.Size);
  if (Space.sizesIn(unknownsIn(InAddress)) &&
      ((!A.reads() && !B.reads()) || Given.How == Sizing::Ragged ||
       Made.isCrowded()))
    return Values;
  if (leavesRow(A, One.FirstThread) || leavesRow(B, One.SecondThread))
    return Values;
  const bool IsAlone =
      popcount(Sizes) + bool(From & CommonData) + !Space.isBlockKnown() == 1;
  const auto [First, Second] = Made.Run.sitesOf(One);
  const Footprints &Own = footprintsOf(Made);
  auto Avoids = [&, &First = First, &Second = Second](const Scenario &Other,
                                                      bool IsLarger) {
    const Footprints *Others =
        Other.Block == Given.Block ? avoidedIn(Other, Made, One) : nullptr;
    if (!Others)
      return false;
    const auto &X = Others->at(First), &Y = Others->at(Second);
    // A guard that keeps threads away says nothing of those that it lets in.
    if (X.Threads.size() < Own.at(First).Threads.size() ||
        Y.Threads.size() < Own.at(Second).Threads.size())
      return false;
    return !IsAlone || !IsLarger || X.Greatest < Y.Least ||
           Y.Greatest < X.Least;
  };
  auto Resized = [&](Unknowns Which, int64_t Size) {
    Scenario Other = Space.scaled(Given, Which, Size);
    if (From & CommonData && Which == Sizes)
      Other.Size = Size;
    return Other;
  };
  const int64_t Threads = Given.threads();
  for (const int64_t Size : {SmallSize, Threads, 16 * Threads})
    if (Avoids(Resized(Sizes, Size), Size > SmallSize))
      return Values;
  const SmallVector<unsigned> Positions = Space.positionsOf(Sizes);
  for (const unsigned Position : ArrayRef(Positions).take_front(MostVaried)) {
    const Unknowns Which = Space.unknownsOf(Position);
    const Scenario Small = Resized(Sizes, SmallSize);
    if (Avoids(Space.scaled(Small, Which, 4 * Threads), true) ||
        (Made.Run.isDynamic(One) &&
         Avoids(Space.scaled(Small, Which, FarOffset), true)) ||
        Avoids(Space.scaled(Resized(Sizes, Threads), Which, SmallSize), false))
      return Values;
  }
  return "";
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

/// Whether smaller numbers in the data would keep the two apart, as they do an
/// index into a row of each thread's own.
bool RaceJudge::needsLargeData(const Trial &Made, const Conflict &One) {
  if (!(Made.Run.sourcesOf(One) & (OwnData | Forgotten)))
    return false;
  Scenario Modest = Made.Given;
  Modest.DataValues = FewDataValues;
  if (avoidedIn(Modest, Made, One))
    return true;
  Modest.DataValues = Modest.Size = 1;
  Modest.Data.clear();
  return avoidedIn(Modest, Made, One);
}

StringRef RaceJudge::aboutData(const Trial &Made, const Conflict &One) {
  const Event &A = Made.first(One), &B = Made.second(One);
  // Sizes in memory that are made up one by one need not fit together.
  if (Made.Run.isDynamic(One) && Made.Run.sourcesOf(One) & CommonData &&
      ((!A.reads() && !B.reads()) || Made.Given.How == Sizing::Small))
    return "the arrays in dynamic shared memory overlap";
  // A range of the data can pick one thread to write a scalar.
  const bool BothRestOnData =
      std::min(A.Depends, B.Depends) != Chance::None &&
      (std::max(A.Depends, B.Depends) == Chance::Unlikely ||
       (A.Where.commonTo(A.Threads) && B.Where.commonTo(B.Threads)));
  return BothRestOnData || picksInRow(A) || picksInRow(B) ||
                 needsLargeData(Made, One)
             ? "the data leads both threads to one cell"
             : "";
}

static std::string aboutCalls(const Trial &Made, const Conflict &One) {
  for (size_t I = One.First; I < One.Second; ++I)
    if (const Event &Step = Made.Run.Events[I]; Step.Is == Event::OpaqueCall) {
      const auto *Call = dyn_cast<CallExpr>(Step.At);
      const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      return Callee ? "'" + Callee->getNameAsString() + "' has no barrier"
                    : "the indirect call between them has no barrier";
    }
  return "";
}

std::string RaceJudge::about(const Trial &Made, const Conflict &One) {
  if (!isKernel(Space.Root)) {
    const Event &A = Made.first(One), &B = Made.second(One);
    if (!Runs.Code.info(Space.Root).ReadsX)
      return "several threads call '" + Space.Root->getNameAsString() +
             "' at once";
    const auto Passed = Space.positionsOf(
        unknownsIn(A.Where.From | B.Where.From | A.Control | B.Control));
    if (!Passed.empty())
      return "all threads pass the same value for " +
             Space.nameOf(Passed.front());
  }
  if (const StringRef Data = aboutData(Made, One); !Data.empty())
    return Data.str();
  if (std::string Call = Made.Run.HasOpaqueCall ? aboutCalls(Made, One) : "";
      !Call.empty())
    return Call;
  const std::string Block = aboutBlock(Made, One);
  return Block.empty() ? aboutSizes(Made, One) : Block;
}

} // namespace warplint
