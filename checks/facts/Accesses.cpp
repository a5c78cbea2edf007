#include "facts/Accesses.h"
#include "cost/Reuse.h"
#include "facts/Choice.h"
#include "facts/Odds.h"
#include "launch/Sizes.h"
#include "model/DeviceCode.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<AccessFacts> AccessEntry;

void AccessFacts::onEnter(const State &Now) {
  if (!Run)
    Run.emplace(Now);
}

void AccessFacts::onIndex(const State &Now, const IndexEvent &Event) {
  const Place &Array = Event.Pointer.places().front();
  if (Array.Where != Place::Global || !Event.Length ||
      Event.At->getType()->isArrayType() ||
      !isa<ArraySubscriptExpr>(
          bare(cast<ArraySubscriptExpr>(Event.At)->getBase())) ||
      !isShared(Array.Decl))
    return;
  const LaneForm Row = Event.Pointer.form();
  Columns.insert_or_assign(
      {Event.At, Now.Stack.back().Context},
      ColumnIndex{Array.Decl, Event.Index.form(), int64_t(Event.Length),
                  Now.Here.Lanes.possible(),
                  Row.uniformIn(Block) && Row.withoutTable().asSymbol()});
}

/// Whether a test for equality that is no table picks a few threads by their
/// index, as `i == 0` and `i % n == 0` do, or they are in a vector's tail.
static bool isSparse(const State &Now) {
  bool Found = false;
  Now.forEachFact([&](const Comparison &Test, bool Outcome, const Guard &G) {
    Found |= Test.IsEquality && Outcome && G.Gate.variesIn(Warp) &&
             G.Gate.DependsOn < Dependence::Data &&
             !(Test.Left.asTable() && Test.Right.asTable()) &&
             !(Test.Left.uniformIn(Grid) && Test.Right.uniformIn(Grid));
    Found |= G.Gate.variesIn(Warp) && isInTail(Test, Outcome);
  });
  return Found;
}

/// Whether lanes leave a loop by their data, and a branch in a loop parts the
/// rest.
static bool isThinned(const State &Now) {
  bool Parted = false;
  for (const Guard *G = Now.Guards; G; G = G->Outer)
    Parted |= G->Loops && G->Gate.variesIn(Warp) && !isLoop(G->Construct);
  return Parted && any_of(Now.Here.Gone, [](const Departure &D) {
           return D.Kind == JumpKind::LeaveLoop && D.Gate.variesIn(Warp) &&
                  D.Gate.DependsOn == Dependence::Data;
         });
}

/// The share of a block's warps that come here.
static double shareOfWarps(const State &Now) {
  // In a tree reduction, half as many threads go on in each round.
  constexpr double InTree = 0.25;
  for (const Guard *G = Now.Guards; G; G = G->Outer)
    if (G->Loops && !isLoop(G->Construct) &&
        G->Gate.DependsOn == Dependence::Index &&
        !(G->Gate.Uses & BlockIndex) &&
        any_of(comparisonsOf(G->Holds), [](const Comparison &Test) {
          return !Test.IsEquality && Test.Left.asTable() &&
                 Test.Right.uniformIn(Grid) && !Test.Right.asConstant() &&
                 Test.Right.Known.Hi <= MaxBlockSize;
        }))
      return InTree;
  if (!Now.Shape.blockSize().asConstant())
    return 1;
  return double(Now.Here.Lanes.possible().countWarps()) /
         double(divideCeil(Now.Shape.mostThreads(), warpSize()));
}

void AccessFacts::onAccess(const State &Now, const AccessEvent &Event) {
  const auto [At, Stack] = placeOfChoice(Event.At, Now.Stack);
  const auto *Outermost =
      find_if(Stack, [](const CallFrame &Frame) { return !Frame.IsLibrary; });
  const bool Varies = !Event.Pointer.uniformIn(Warp);
  Access New{Event,
             At,
             Stack.end() - Outermost > 1 ? Outermost[1].Call : nullptr,
             Now.singleLane() ? ThreadSet() : Now.Here.Lanes.possible(),
             Now.frequency(),
             Now.Guards,
             Now.Here.Passed.Of[Block].Count,
             (Varies || Event.What == AccessEvent::Atomic) && isSparse(Now),
             Varies && isThinned(Now),
             any_of(Now.Here.Gone, [](const Departure &D) {
               return D.Kind == JumpKind::LeaveLoop &&
                      D.Gate.Uses & OtherThreads;
             })};
  if (New.IsRetried)
    Now.forEachFact([&](const Comparison &Test, bool, const Guard &By) {
      New.ChasesRecord |= !Test.IsEquality && By.Gate.Uses & OtherThreads;
    });
  New.Weight = shareOfWarps(Now);
  // The last pass over a loop stands for all of its rounds.
  const auto [Position, IsNew] = Positions.try_emplace(
      {Event.At, Now.Stack.back().Context, Event.What}, Run->Accesses.size());
  if (IsNew)
    Run->Accesses.push_back(std::move(New));
  else
    Run->Accesses[Position->second] = std::move(New);
}

void AccessFacts::onLocalAccess(const State &Now, const AccessEvent &Event) {
  // Local memory interleaves the lanes, so only the index can part them.
  const Variance Index = Now.varianceOf(Event.Pointer);
  const AccessClass Class =
      Index.uniformIn(Warp)                   ? AccessClass::Efficient
      : !Index.variesIn(Warp)                 ? AccessClass::Unknown
      : Index.DependsOn == Dependence::Coarse ? AccessClass::Efficient
      : Index.DependsOn == Dependence::Data   ? AccessClass::Scattered
                                              : AccessClass::Wasteful;
  join(Event.At, {Event.What,
                  Event.What == AccessEvent::Read &&
                          isKernelParameter(Event.Pointer.places().front().Decl)
                      ? MemorySpace::Constant
                      : MemorySpace::Local,
                  Class,
                  Index.uniformIn(Warp) ? std::optional(1.) : std::nullopt,
                  {},
                  Index.Why});
}

void AccessFacts::onCollective(const State &Now, const CollectiveEvent &Event) {
  if (Now.Loops && Event.Primitive.Group == Block)
    Run->InStep.insert(Now.Loops);
}

void AccessFacts::onLoop(const State &, const LoopEvent &Loop) {
  std::optional<int64_t> Rounds;
  LaneForm Extent;
  bool Accumulates = Loop.Gate.perThread();
  for (const Induction &One : Loop.Inductions) {
    Accumulates |= !One.Step;
    if (!One.Step || !One.Bound)
      continue;
    // Of a bound such as min(start + length, n), the usual side counts.
    const Symbol *Choice = One.Bound->asSymbol();
    const bool IsChoice = Choice && !Choice->uniformIn(Warp) && Choice->From &&
                          Choice->From->Right.terms().empty();
    const std::optional<LaneForm> Span =
        (IsChoice ? Choice->From->Left : *One.Bound).minus(One.Start.form());
    Extent = Span.value_or(Extent);
    const auto Length = Span ? Run->Samples.first(*Span) : std::nullopt;
    const auto Step = Run->Samples.first(*One.Step);
    if (Length && Step && *Step && isInt<32>(*Length))
      Rounds = std::max<int64_t>(divideCeilSigned(*Length, *Step), 1);
    else if (const auto Most = One.fewRounds())
      Rounds = Most;
  }
  for (const Induction &One : Loop.Inductions) {
    const auto Step = One.Step ? Run->Samples.first(*One.Step) : std::nullopt;
    const auto Unit = One.Current.form().factorOf(One.Symbol).asConstant();
    if (Step && Unit && *Unit)
      Run->Counters.insert_or_assign(
          One.Symbol,
          Counter{&Loop.Nest, double(*Step) / double(*Unit), Extent,
                  !One.Start.uniformIn(Warp),
                  !One.Start.uniformIn(Warp) && One.Bound &&
                      One.Bound->uniformIn(Warp) && Loop.Exits.size() == 1 &&
                      comparisonsOf(Loop.Exits[0]).size() == 1,
                  Rounds, Loop.IsUnrolled, Accumulates, Loop.Exits.size() > 1});
  }
}

void AccessFacts::join(const Expr *At, AccessFact New) {
  SmallVector<AccessFact, 1> &All = Classes[At];
  auto *Old = find_if(All, [&](const AccessFact &One) {
    return One.What == New.What && One.Space == New.Space;
  });
  if (Old == All.end())
    All.push_back(std::move(New));
  else if (New.isWorseThan(*Old))
    *Old = std::move(New);
}

void AccessFacts::noteRepeat(const Access &Write, const SizeTable &Sizes) {
  RepeatedWrite New{Write.Weight};
  const LoopNest *Nest = Write.Runs.Loops;
  const auto Own = find_if(Run->Counters, [&](const auto &Entry) {
    return Entry.second.Nest == Nest;
  });
  if (Own == Run->Counters.end()) {
    New.Length = "the number of rounds";
  } else if (!(New.Rounds = Own->second.Rounds)) {
    New.Length = "the number of rounds";
    bool IsLarge = false;
    for (const Term &T : Own->second.Span.terms())
      for (const Symbol &S : T.Symbols) {
        const auto Known = Sizes.find(S.Number);
        IsLarge |= Known != Sizes.end() && Known->second.IsLarge;
        if (Own->second.Span.asSymbol()) {
          New.Length = quoteSize(S.Number, Sizes, New.Length);
          New.Rounds = S.Hi < warpSize() ? std::optional(S.Hi) : std::nullopt;
        }
      }
    if (IsLarge)
      New.Length.clear();
  }
  if (RepeatedWrite &Old = Repeats[Write.At]; Old.Weight <= New.Weight)
    Old = std::move(New);
}

void AccessFacts::onFinish(const State &Now) {
  if (!Run)
    return;
  Run->measure(Now.Sizes);
  findReuse(*Run);
  for (const Access &One : Run->Accesses) {
    const AccessFact Fact{One.Event.What,
                          One.Where.Space,
                          One.Class,
                          One.ways(),
                          One.isWasteful() ? Pattern::of(One) : Pattern(),
                          One.Event.Pointer.Varying.Why};
    join(One.At, Fact);
    if (One.Event.What == AccessEvent::Write && One.Runs.Loops &&
        One.Where.Space == MemorySpace::Global)
      noteRepeat(One, Now.Sizes);
    if (One.At != One.Event.At)
      join(One.Event.At, Fact);
  }

  Traffic Total;
  auto Strided = findStrides(*Run, Total);
  auto Conflicting = findBankConflicts(*Run, Total);
  auto Contended = findContention(*Run, Total);
  auto Keep = [&](auto &Found, auto &Into) {
    for (auto &One : Found) {
      One.Mended.Total = Total;
      Into[One.At].push_back(std::move(One));
    }
  };
  Keep(Strided, Strides);
  Keep(Conflicting, Conflicts);
  Keep(Contended, Atomics);
  // Of several launches, the largest counts.
  if (Traffic &Most = Totals[Now.Root]; Most.cycles() <= Total.cycles())
    Most = Total;
  for (const ColumnIndex &Column : make_second_range(Columns))
    if (leavesRow(Column, *Run))
      UsedFlat.insert(Column.Array);
  Columns.clear();
  Run.reset();
  Positions.clear();
}

} // namespace warplint
