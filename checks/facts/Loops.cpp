#include "facts/Loops.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<LoopFacts> LoopEntry;

/// Rows this short leave half a warp idle if each gets a warp of its own.
constexpr int64_t FewRounds = 16;
/// A step this large shares a row among the lanes of a warp, or of a part of
/// one.
constexpr int64_t SharedStep = 8;
/// Narrower rows are as a rule the coordinates of one item.
constexpr int64_t Coordinates = 4;

const LoopFact *LoopFacts::of(const Stmt *Loop) const {
  const auto Found = Loops.find(Loop);
  return Found == Loops.end() ? nullptr : &Found->second;
}

void LoopFacts::onRound(const State &Now) {
  if (Running.empty() || Running.back().Nest != Now.Loops)
    Running.push_back({Now.Loops, Now.Guards, Uses.size()});
  Pass &Current = Running.back();
  Current = {Now.Loops, Now.Guards, Current.FirstUse, Barriers};
  Uses.resize(Current.FirstUse);
}

void LoopFacts::onArm(const State &Now) {
  const Guard &Arm = *Now.Guards;
  if (!isLoop(Arm.Construct))
    return;
  Running.back().Gate = Arm.Gate;
  Running.back().Tests = comparisonsOf(Arm.Holds);
}

void LoopFacts::onValue(const State &, const Expr *E, const Value &V) {
  if (const auto *Real = dyn_cast<FloatingLiteral>(E);
      Real && Real->getValueAsApproximateDouble() <= FewRounds)
    SmallBounds.insert(V.recipe());
}

void LoopFacts::onOperation(const State &Now, BinaryOperatorKind Op,
                            const Value &Left, const Value &Right) {
  if (Running.empty() || Now.Guards != Running.back().Guards ||
      Left.uniformIn(Warp))
    return;
  const std::optional<int64_t> By = Right.asConstant();
  if ((Op == BO_Div && By == 2) || (Op == BO_Shr && By == 1))
    Running.back().Halved.push_back(Left);
  if (Op == BO_Add && By == 1)
    Running.back().Incremented.push_back(Left);
}

void LoopFacts::onIndex(const State &, const IndexEvent &Event) {
  if (!Running.empty() && Event.Length && !Event.Index.asConstant())
    Uses.push_back({Event.Index.form(), 0, Event.Length});
}

void LoopFacts::onAccess(const State &, const AccessEvent &Access) {
  const bool Reads = Access.What == AccessEvent::Read;
  if (Reads && Access.At->getType()->isIntegerType() &&
      !Access.Data.uniformIn(Warp))
    Loaded.insert(Access.Data.recipe());
  if (!Running.empty() && Access.Pointer.Form)
    Uses.push_back({*Access.Pointer.Form, std::max(Access.Bytes, 1U), 0,
                    Reads && Access.address().Space != MemorySpace::Shared});
}

void LoopFacts::onCollective(const State &, const CollectiveEvent &Event) {
  Barriers += Event.Primitive.Group != Warp;
}

/// The questions about one finished loop.
class LoopFacts::Judge {
public:
  Judge(const LoopFacts &Known, const Pass &Last, const LoopEvent &Loop)
      : Known(Known), Last(Last), Loop(Loop),
        Uses(ArrayRef(Known.Uses).drop_front(Last.FirstUse)) {
    for (const Induction &One : Loop.Inductions)
      if (any_of(Last.Tests, [&](const Comparison &Test) {
            return Test.Left.mentions(One.Symbol) ||
                   Test.Right.mentions(One.Symbol);
          }))
        Tested.push_back(&One);
  }

  /// The induction that runs to a bound in equal steps; null if none does.
  const Induction *counter() const {
    const auto *Found = find_if(Tested, [](const Induction *One) {
      return One->Bound && One->Step && One->Step->asConstant();
    });
    return Found == Tested.end() ? nullptr : *Found;
  }

  /// Whether the step is a number of threads, so that they share a row.
  bool isStrided() const {
    return any_of(Tested, [](const Induction *One) {
      if (!One->Step || !One->Step->uniformIn(Warp))
        return false;
      const std::optional<int64_t> Step = One->Step->asConstant();
      const uint64_t Items = AbsoluteValue(Step.value_or(0)) / One->Unit;
      return !Step || (Items >= SharedStep &&
                       (isPowerOf2_64(Items) || Items % warpSize() == 0));
    });
  }

  /// Whether each round halves what is left, as in a binary search. That takes
  /// almost equally long in all threads.
  bool halves() const {
    // The test may go by way of what was loaded from the middle.
    return any_of(Loop.Inductions, [&](const Induction &One) {
      return !One.Step && (is_contained(Tested, &One) || !counter()) &&
             any_of(Last.Halved, [&](const Value &Whole) {
               return Whole.mentions(One.Symbol);
             });
    });
  }

  /// Whether a small constant, a small array or a narrow row bounds the count.
  bool isShort() const {
    const Induction *Counter = counter();
    if (!Counter)
      return any_of(Tested, [&](const Induction *One) {
        return One->Bound && Known.SmallBounds.count(One->Bound->recipe()) &&
               any_of(Last.Incremented,
                      [&](const Value &V) { return V.Number == One->Symbol; });
      });
    const Comparison &Test = *Counter->Test;
    const Value &Limit =
        Test.Left.mentions(Counter->Symbol) ? Test.Right : Test.Left;
    const bool Rises = Counter->Step->asConstant() > 0;
    return (Rises ? Limit : Counter->Start).Known.Hi <= FewRounds ||
           any_of(Uses, [&](const Use &U) { return isNarrow(U, *Counter); });
  }

  /// Whether a guard keeps the rows that could fill a warp from the loop.
  bool takesShortRows(const State &Now) const {
    const Induction *Counter = counter();
    const std::optional<LaneForm> Length =
        Counter ? Counter->Bound->minus(Counter->Start.form()) : std::nullopt;
    bool Found = false;
    if (Length)
      Now.forEachFact([&](const Comparison &Test, bool Outcome, const Guard &) {
        const Value &Less = Outcome ? Test.Left : Test.Right;
        const Value &More = Outcome ? Test.Right : Test.Left;
        Found |= !Test.IsEquality && More.Known.Hi <= warpSize() &&
                 is_contained({Length->recipe(), Counter->Bound->recipe()},
                              Less.recipe());
      });
    return Found;
  }

  bool walksRow() const {
    const Induction *Counter = counter();
    auto IsUsed = [&](const Induction &One) {
      return any_of(Uses,
                    [&](auto &U) { return U.Where.mentions(One.Symbol); });
    };
    return Counter && hasStoredLength(*Counter) &&
           any_of(Uses,
                  [&](const Use &U) {
                    const double Slope = slope(U, *Counter);
                    return U.IsGlobalRead && Slope && Slope <= SectorBytes;
                  }) &&
           none_of(Loop.Inductions,
                   [&](const Induction &One) {
                     return &One != Counter && (One.InArray || IsUsed(One));
                   }) &&
           none_of(Uses, [&](auto &U) { return interleaves(U, *Counter); });
  }

private:
  /// Whether the rounds follow from integers in memory, such as a row's
  /// offsets, and not from a box around a shape or the like.
  bool hasStoredLength(const Induction &Counter) const {
    const std::optional<LaneForm> Length =
        Counter.Bound->minus(Counter.Start.form());
    return Length && all_of(Length->terms(), [&](const Term &T) {
             return all_of(T.Symbols, [&](const Symbol &S) {
               return S.uniformIn(Warp) || Known.Loaded.count(S.Recipe);
             });
           });
  }

  /// How far \p U moves when \p Counter grows by one; zero if no constant.
  static double slope(const Use &U, const Induction &Counter) {
    const auto Moves = U.Where.factorOf(Counter.Symbol).asConstant();
    const auto Own =
        Counter.Current.form().factorOf(Counter.Symbol).asConstant();
    return Moves && Own.value_or(0)
               ? std::abs(double(*Moves) * Counter.Unit / double(*Own))
               : 0;
  }

  /// Whether \p U runs along a small array, or along rows as in v[12 * t + i].
  static bool isNarrow(const Use &U, const Induction &Counter) {
    // An array of one element often ends a structure of any length.
    if (U.Length)
      return U.Length > 1 && U.Length <= FewRounds &&
             U.Where.mentions(Counter.Symbol);
    const double Slope = slope(U, Counter);
    return Slope && any_of(U.Where.terms(), [&](const Term &T) {
             if (T.uniformIn(Warp) || T.mentions(Counter.Symbol) ||
                 T.Symbols.size() + !T.Factor.asConstant() > 1)
               return false;
             const double Row =
                 T.Symbols.empty() ? T.Factor.stride() : T.Factor.divisor();
             return Row > Coordinates * Slope && Row <= FewRounds * Slope;
           });
  }

  /// Whether neighbouring threads read neighbouring elements in each round, as
  /// in the ELLPACK format.
  static bool interleaves(const Use &U, const Induction &Counter) {
    const double Slope = slope(U, Counter);
    return U.Bytes && U.Where.mentions(Counter.Symbol) &&
           (!Slope || Slope > double(FewRounds * U.Bytes)) &&
           U.Where.table().stride() == U.Bytes;
  }

  const LoopFacts &Known;
  const Pass &Last;
  const LoopEvent &Loop;
  const ArrayRef<Use> Uses;
  SmallVector<const Induction *, 2> Tested;
};

/// Whether \p Exit is taken when a counter reaches its bound.
static bool endsCount(const Value &Exit, const LoopEvent &Loop) {
  return any_of(Loop.Inductions, [&](const Induction &One) {
    return One.Step && any_of(comparisonsOf(Exit), [&](const Comparison &Test) {
             return &Test == One.Test;
           });
  });
}

void LoopFacts::onLoop(const State &Now, const LoopEvent &Loop) {
  LoopFact &Fact = Loops[Loop.Nest.Loop];
  Fact.Rounds = std::max(Fact.Rounds, assumedRounds(Loop.Nest.TripCount));
  Fact.Likely = std::max(Fact.Likely, Loop.Nest.Likely);
  if (Running.empty() || Running.back().Nest != &Loop.Nest)
    return;
  Pass Last = std::move(Running.back());
  Running.pop_back();
  const Expr *Condition = conditionOf(Loop.Nest.Loop);
  if (!Condition || constantValue(Condition, Now.Root->getASTContext())) {
    const bool Counts = !Loop.Exits.empty() && endsCount(Loop.Exits[0], Loop);
    Last.Gate = Counts ? Now.varianceOf(Loop.Exits[0]) : Loop.Gate;
    for (const Value &Exit : Loop.Exits.take_front(Counts ? 1 : SIZE_MAX))
      append_range(Last.Tests, comparisonsOf(Exit));
  }

  const Variance Gate = Last.Gate.value_or(Variance());
  const bool Reals = any_of(Last.Tests, std::mem_fn(&Comparison::IsReal));
  // A series that runs until it converges or escapes makes its own data.
  if (Gate.perThread() && (Gate.DependsOn == Dependence::Data || Reals) &&
      isLoop(Loop.Nest.Loop)) {
    const Judge Verdict(*this, Last, Loop);
    const Induction *Counter = Verdict.counter();
    const uint64_t Bound = Counter ? Counter->Bound->recipe() : 0;
    // One that polls, retries or draws from a queue runs as long as other
    // threads make it.
    const bool Waits = (Gate.Uses & OtherThreads && !Counter) ||
                       Barriers != Last.BarriersBefore;
    if (Verdict.isShort()) {
      if (Counter)
        SmallBounds.insert(Bound);
    } else if (!Waits && !Verdict.isStrided() && !Verdict.halves() &&
               !Verdict.takesShortRows(Now)) {
      Candidates.push_back({Loop.Nest.Loop, Bound, Now.frequency(), Gate, Reals,
                            !Reals && Verdict.walksRow()});
    }
  }
  // A path that ends by its data keeps its lane idle until the last one has.
  if (!Gate.perThread() && Loop.Gate.perThread() &&
      Loop.Gate.DependsOn == Dependence::Data &&
      !(Loop.Gate.Uses & OtherThreads) && Barriers == Last.BarriersBefore &&
      Loop.Nest.TripCount.value_or(INFINITY) > Coordinates &&
      isLoop(Loop.Nest.Loop) && Gate.uniformIn(Warp))
    Candidates.push_back(
        {Loop.Nest.Loop, 0, Now.frequency(), Loop.Gate, false, false, true});
  if (Running.empty())
    Uses.clear();
}

void LoopFacts::onFinish(const State &Now) {
  for (const Candidate &One : std::exchange(Candidates, {})) {
    if (SmallBounds.count(One.BoundRecipe))
      continue;
    LoopFact &Fact = Loops[One.Loop];
    Fact.Uneven.add(Now, One.Runs);
    Fact.Gate.join(One.Gate);
    Fact.ComparesReals |= One.ComparesReals;
    Fact.WalksRow &= One.WalksRow;
    Fact.IsLeftEarly |= One.IsLeftEarly;
  }
  Loaded.clear();
  SmallBounds.clear();
}

} // namespace warplint
