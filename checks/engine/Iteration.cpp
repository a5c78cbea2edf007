// Runs a loop to its fixed point, and reads its inductions off that.
#include "engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// Enough for the steps of a reduction over a warp, and its last test.
static unsigned maxUnrolledRounds() { return logWarpSize() + 2; }

/// Joins the end of a round into \p Head, and returns whether that grew.
bool Interpreter::widenHead(Path &Head, unsigned Cells, uint64_t Site) {
  bool Grew = Here.SharedWritten && !std::exchange(Head.SharedWritten, true);
  Head.Cells.combine(Here.Cells, Cells,
                     [&](unsigned Cell, const Value &Old, const Value &New) {
                       Value Joined =
                           join(Old, New, numberOf(Site, Cell), /*Widen=*/true);
                       Grew |=
                           !Joined.sameFacts(Old) || !Joined.sameNumbers(Old);
                       return Joined;
                     });
  for (const Departure &D : Here.Gone) {
    Grew |= Head.add(D);
    if (!D.Gate.uniformIn(Warp) && Head.Lanes.isExact() &&
        !(Here.Lanes.isExact() &&
          Here.Lanes.possible() == Head.Lanes.possible())) {
      Head.Lanes = Head.Lanes.widen();
      Grew = true;
    }
  }
  return Grew;
}

/// Adds the scalars in \p Current that the loop at \p Site changes.
static void addInductions(const Value &Start, const Value &Current,
                          const Value &Next, uint64_t Site, bool InArray,
                          std::vector<Induction> &All) {
  if (Current.Members) {
    for (const auto &[K, Part] : *Current.Members)
      addInductions(Start.member(K), Part, Next.member(K), numberOf(Site, K),
                    InArray || isElement(K), All);
  } else if (Current.mentions(Site)) {
    All.push_back({Site, Start, Current, Next.form().minus(Current.form()),
                   nullptr, std::nullopt, std::max(Next.ElementSize, 1U),
                   InArray});
  }
}

/// Finds the bound of \p Counter, if \p Test compares it with one.
static void findBound(Induction &Counter, const Comparison &Test,
                      function_ref<bool(const LaneForm &)> IsInvariant) {
  for (auto [Own, Other] : {std::pair(&Test.Left, &Test.Right),
                            std::pair(&Test.Right, &Test.Left)}) {
    if (Counter.Test || !Own->mentions(Counter.Symbol))
      continue;
    // For `i + 1 < n`, the bound is n - 1.
    std::optional<LaneForm> Bound = Counter.Current.form().minus(Own->form());
    if (Bound)
      Bound = Bound->plus(Other->form());
    if (Bound && IsInvariant(*Bound)) {
      Counter.Test = &Test;
      Counter.Bound = std::move(Bound);
    }
  }
}

std::vector<Induction>
Interpreter::inductionsOf(const Store &Start, const Store &Head,
                          const Store &End, unsigned Cells, uint64_t Site) {
  std::vector<Induction> All;
  for (unsigned Cell : Head.differences(Start, Cells))
    addInductions(Start.get(Cell), Head.get(Cell), End.get(Cell),
                  numberOf(Site, Cell), false, All);
  SmallDenseSet<uint64_t> Changing;
  for (const Induction &One : All)
    Changing.insert(One.Symbol >> 1);
  auto IsInvariant = [&](const LaneForm &Form) {
    return all_of(Form.terms(), [&](const Term &T) {
      return none_of(T.Symbols, [&](const Symbol &S) {
        return Changing.contains(S.Number >> 1);
      });
    });
  };
  for (Induction &One : All) {
    if (One.Step && !IsInvariant(*One.Step))
      One.Step.reset();
    for (const Value &Exit : Exits)
      for (const Comparison &Test : comparisonsOf(Exit))
        findBound(One, Test, IsInvariant);
  }
  return All;
}

/// The rounds in which \p Counter reaches its bound, if constants tell. A start
/// that is not known is taken to be zero.
static std::optional<double> tripCountOf(const Induction &Counter) {
  const auto Step = Counter.Step ? Counter.Step->asConstant() : std::nullopt;
  if (!Step || !*Step || !Counter.Bound)
    return std::nullopt;
  const std::optional<LaneForm> Span =
      Counter.Bound->minus(Counter.Start.form());
  std::optional<int64_t> Distance = Span ? Span->asConstant() : std::nullopt;
  if (!Distance && *Step > 0)
    Distance = Counter.Bound->asConstant();
  if (!Distance)
    return std::nullopt;
  return std::ceil(double(*Distance) / double(*Step));
}

std::optional<int64_t> Induction::fewRounds() const {
  constexpr int64_t Few = 16;
  const auto Each = Step ? Step->asConstant() : std::nullopt;
  if (!Test || Each <= 0 || Start.Known.Lo < 0 ||
      Test->Left.Number != Current.Number || Test->Right.Known.Hi / *Each > Few)
    return std::nullopt;
  return std::max<int64_t>(divideCeilSigned(Test->Right.Known.Hi, *Each), 1);
}

/// Where threads do not share a run-time range, each goes through all of it.
static double likelyRounds(std::optional<double> TripCount,
                           ArrayRef<Induction> Inductions) {
  constexpr double WholeRange = 32;
  if (TripCount)
    return std::max(*TripCount, 1.);
  for (const Induction &One : Inductions)
    if (const auto Most = One.fewRounds())
      return std::min(double(*Most), assumedRounds(std::nullopt));
  return any_of(Inductions,
                [](const Induction &One) {
                  return One.Step && One.Bound &&
                         One.Step->asConstant() == One.Unit &&
                         One.Start.uniformIn(Warp) &&
                         One.Bound->uniformIn(Warp);
                })
             ? WholeRange
             : assumedRounds(std::nullopt);
}

/// Whether a counter goes from one constant to another, by whatever steps.
static bool isCounted(ArrayRef<Induction> Inductions) {
  return any_of(Inductions, [](const Induction &One) {
    return One.Start.asTable() && One.Bound && !One.Bound->hasSymbols();
  });
}

/// Runs \p Round until the state at its start stops growing. It is given the
/// target that leaves the loop.
void Interpreter::iterate(const Stmt *Loop,
                          function_ref<void(unsigned)> Round) {
  const unsigned Exit = open(JumpKind::LeaveLoop, Loop), Cells = Top;
  LoopNest *&Entry = Nests[{Loop, Loops}];
  LoopNest &Nest = Entry ? *Entry : *(Entry = new (Kept) LoopNest{Loop, Loops});
  const SaveAndRestore<const LoopNest *> Inside(Loops, &Nest);
  const uint64_t OuterContext = frame().Context;
  const SaveAndRestore OuterCount(ExitCount);
  std::vector<Value> OuterExits = std::move(Exits);
  const uint64_t Site = site(Loop);
  if (auto Earlier = LoopHeads.find(Site >> 1); Earlier != LoopHeads.end())
    Here.Cells.combine(Earlier->second, Cells,
                       [&](unsigned Cell, const Value &Now, const Value &Then) {
                         return rejoin(Now, Then, numberOf(Site, Cell));
                       });

  Path Head = Here;
  unsigned Unrolled = 0;
  bool Widened = false;
  for (bool Grew = true; Grew && Remaining > 0;) {
    Here = Head;
    Exits.clear();
    const size_t EscapedBefore = Escaped.size();
    const unsigned ShufflesBefore = ShortShuffleCount;
    announce(&Observer::onRound);
    Round(Exit);
    Top = Cells;
    if (!Here.Live)
      break;
    // Only the single rounds of a reduction tell which lanes it reads.
    if (ShortShuffleCount != ShufflesBefore && !Widened &&
        !JumpTargets[Exit].Arrived.Live && ++Unrolled <= maxUnrolledRounds()) {
      Head = Here;
      frame().Context = numberOf(Site, Unrolled);
      continue;
    }
    Widened = true;
    Grew = widenHead(Head, Cells, Site) || Escaped.size() > EscapedBefore;
  }

  JumpTarget &Target = JumpTargets[Exit];
  std::vector<Induction> Inductions;
  std::optional<double> TripCount;
  if (Here.Live) {
    DeadEndCount += !Target.Arrived.Live;
    Target.Arrived.Passed.widen(Head.Passed, Here.Passed);
    Target.Arrived.Marks |= Here.Marks;
    Inductions =
        inductionsOf(Target.Entry.Cells, Head.Cells, Here.Cells, Cells, Site);
    for (const Induction &Counter : Inductions)
      if (const std::optional<double> Own = tripCountOf(Counter))
        TripCount = std::min(*Own, TripCount.value_or(*Own));
  } else {
    TripCount = Unrolled;
  }
  if (!Unrolled)
    LoopHeads[Site >> 1] = Head.Cells;
  Nest.TripCount =
      std::max(assumedRounds(TripCount), Nest.TripCount.value_or(0));
  Nest.Likely = std::max(likelyRounds(TripCount, Inductions), Nest.Likely);
  const Variance Gate = Target.Gate;
  Here.Live = false;
  frame().Context = OuterContext;
  close();
  Loops = Nest.Outer;
  announce(&Observer::onLoop, LoopEvent{Nest, Gate, Exits, Inductions,
                                        isUnrolled(Loop, Inductions, TripCount),
                                        TripCount || isCounted(Inductions)});
  Exits = std::move(OuterExits);
}

} // namespace warplint
