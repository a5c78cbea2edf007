#include "domain/Conditions.h"
#include "domain/Arithmetic.h"
#include "domain/BlockShape.h"
#include "domain/Join.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A longer condition keeps its first comparisons.
constexpr size_t MaxComparisons = 8;

static Value boolResult(const Value &A, const Value &B, uint64_t Number) {
  Value R = opaqueResult(A, B, Number);
  R.Pointees.reset();
  // Comparing a value with its neighbour's is no step of a reduction.
  if (std::max(A.Varying.DependsOn, B.Varying.DependsOn) == Dependence::Swapped)
    R.Varying.DependsOn = Dependence::Data;
  R.Known.Lo = 0;
  R.Known.Hi = 1;
  R.normalize();
  return R;
}

static std::optional<LaneForm> negation(const LaneForm &Condition) {
  return LaneForm(1).minus(Condition);
}

/// A condition's form is 0 or 1, whatever its terms could add up to.
static void applyTruth(Value &Result, std::optional<LaneForm> Form) {
  applyForm(Result, std::move(Form), Int64);
}

/// The form of `Difference < 0`, whose symbol \p R is. That has one recipe for
/// `x > 0`, `x >= 1` and `!(x < 1)`.
static std::optional<LaneForm> belowZero(const Value &R,
                                         const LaneForm &Difference) {
  const std::optional<LaneForm> Opposite = LaneForm(-1).minus(Difference);
  if (!Opposite)
    return std::nullopt;
  Symbol Own = *R.form().asSymbol();
  const bool Flipped = Opposite->recipe() < Difference.recipe();
  Own.Recipe = numberOf(BO_LT, (Flipped ? *Opposite : Difference).recipe());
  if (!Flipped)
    return LaneForm(Own);
  Own.Number = numberOf(BO_GE, Own.Number);
  return negation(LaneForm(Own));
}

/// Puts into \p Form the outcomes that \p Test gives for single threads, from
/// the least and the greatest \p Difference that each can have.
static std::optional<LaneForm>
decideByLane(const LaneForm &Form, const LaneForm &Difference, char Id,
             function_ref<std::optional<bool>(int64_t, int64_t)> Test) {
  const auto [Lo, Hi] = Difference.withoutTable().bounds();
  const auto [First, Last] = Difference.table().bounds();
  if (First == Last || !all_of(std::array{Lo, Hi, First, Last}, isInt<40>))
    return Form;
  auto Where = [&, Lo = Lo, Hi = Hi](std::optional<bool> Outcome) {
    return Difference.table().zip(
        0, numberOf(Id, Lo, Hi, Outcome), [&](int64_t Own, int64_t) {
          return int64_t(Test(Own + Lo, Own + Hi) == Outcome);
        });
  };
  const std::optional<LaneTable> Open = Where(std::nullopt), True = Where(true);
  const auto Undecided = Open && True ? Form.times(*Open) : std::nullopt;
  return Undecided ? Undecided->plus(*True) : Form;
}

/// Whether the form of \p V is its very value, with no wrapping around.
static bool isUnwrapped(const Value &V, IntType Type) {
  ValueRange Sum;
  std::tie(Sum.Lo, Sum.Hi) = V.form().bounds();
  return (!V.Form || V.Form->Exact) && Sum.fits(Type) &&
         (Type.Signed || Sum.Lo >= 0);
}

/// The widest scope in which \p Difference, of two values of \p Type, is the
/// same.
static std::optional<Scope> sameWithin(const LaneForm &Difference,
                                       IntType Type) {
  if (Difference.Exact || Type.Width <= 32)
    for (Scope S : {Block, Warp})
      if (Difference.uniformIn(S))
        return S;
  return std::nullopt;
}

static Value less(const Value &A, const Value &B, IntType Type) {
  const bool Ordered =
      Type && (Type.Signed || (A.Known.Lo >= 0 && B.Known.Lo >= 0));
  if (Ordered && (A.Known.Hi < B.Known.Lo || A.Known.Lo >= B.Known.Hi))
    return Value::constant(A.Known.Hi < B.Known.Lo);
  if (Ordered && A.Form && A.Varying.Determines == 1 &&
      isPlaceInRow(*A.Form, B))
    return Value::constant(1);
  Value R = boolResult(A, B, numberOf(BO_LT, Type.Signed, A.Number, B.Number));
  R.Recipe = numberOf(BO_LT, A.recipe(), B.recipe());
  if (!Type)
    return R;
  // The threads' values lie in one aligned run that the bound does not cut. A
  // run that spans the sign bit wraps around.
  for (Scope S : {Warp, Block, Grid}) {
    const uint64_t X = A.Varying.Bits[S], Y = B.Varying.Bits[S];
    const uint64_t Run = maskTrailingOnes<uint64_t>(bit_width(X | Y));
    if (int64_t(Run) >= 0 &&
        ((!Y && !(Run & ~B.Known.Zero)) || (!X && !(Run & ~A.Known.One))))
      R.Varying.Bits[S] = 0;
  }
  R.normalize();
  const std::optional<LaneForm> Difference =
      R.uniformIn(Grid) ? std::nullopt : A.form().minus(B.form());
  if (!Difference)
    return R;
  if (const auto Within = sameWithin(*Difference, Type);
      Within && !R.uniformIn(*Within)) {
    if (A.Varying.DependsOn <= Dependence::Index &&
        (Type.Signed || (A.Known.IsIndex && B.Known.IsIndex))) {
      R.Varying.makeUniformIn(*Within);
    } else if (R.Varying.DependsOn == Dependence::Data) {
      // Only a sum that wraps around in some threads could tell them apart.
      R.Varying.makeUniformIn(*Within);
      R.Varying.Doubts = scopesFrom(Warp);
    }
    R.normalize();
  }
  std::optional<LaneForm> Form = belowZero(R, *Difference);
  if (Form && isUnwrapped(A, Type) && isUnwrapped(B, Type))
    Form = decideByLane(*Form, *Difference, '<', [](int64_t Lo, int64_t Hi) {
      return Hi < 0 || Lo >= 0 ? std::optional(Hi < 0) : std::nullopt;
    });
  applyTruth(R, std::move(Form));
  return R;
}

static Value equal(const Value &A, const Value &B, IntType Type) {
  if (Type && !A.Pointees && !B.Pointees &&
      (A.Known.Hi < B.Known.Lo || B.Known.Hi < A.Known.Lo ||
       (A.Known.One & B.Known.Zero) || (A.Known.Zero & B.Known.One)))
    return Value::constant(0);
  if (A.asConstant() && !B.asConstant())
    return equal(B, A, Type);
  Value R = boolResult(A, B, numberOf(BO_EQ, A.Number + B.Number));
  R.Recipe = numberOf(BO_EQ, A.recipe() + B.recipe());
  const std::optional<LaneForm> Difference =
      !Type || R.uniformIn(Grid) ? std::nullopt : A.form().minus(B.form());
  if (!Difference)
    return R;
  if (const auto Within = sameWithin(*Difference, Type)) {
    R.Varying.makeUniformIn(*Within);
  } else if (const auto Low = sameWithin(*Difference, UInt32);
             Low && !R.uniformIn(*Low)) {
    // Only an offset that wraps around in some threads could tell them apart.
    R.Varying.makeUniformIn(*Low);
    R.Varying.Doubts = scopesFrom(Warp);
  }
  R.Varying.DeterminesWhen[1] = (B.uniformIn(Warp) ? A.Varying.Determines : 0) |
                                (A.uniformIn(Warp) ? B.Varying.Determines : 0);
  R.normalize();
  std::optional<LaneForm> Form = R.form();
  // For what is never negative, `x == 0` is `x < 1`.
  if (B.asConstant() == A.Known.Lo)
    if (const auto Less = Difference->plus(LaneTable(-1)))
      Form = belowZero(R, *Less);
  if (Form && isUnwrapped(A, Type) && isUnwrapped(B, Type))
    Form = decideByLane(*Form, *Difference, '=', [](int64_t Lo, int64_t Hi) {
      return Lo == Hi || Hi < 0 || Lo > 0 ? std::optional(!Lo && !Hi)
                                          : std::nullopt;
    });
  applyTruth(R, std::move(Form));
  return R;
}

static Value withComparison(Value R, Value Left, Value Right, bool IsEquality,
                            IntType Type) {
  if (R.asConstant())
    return R;
  Left.Comparisons = Right.Comparisons = nullptr;
  R.Comparisons = freeze(std::vector{
      Comparison{std::move(Left), std::move(Right), IsEquality, !Type}});
  return R;
}

Value compare(BinaryOperatorKind Op, const Value &A, const Value &B,
              IntType Type) {
  if (Type && A.asConstant() && B.asConstant() && (Op == BO_EQ || Op == BO_LT))
    return Value::constant(*fold(Op, A.Known.Lo, B.Known.Lo, Type),
                           (A.Varying.Uses | B.Varying.Uses) & RunTime);
  switch (Op) {
  case BO_LT:
    return withComparison(less(A, B, Type), A, B, false, Type);
  case BO_GT:
    return compare(BO_LT, B, A, Type);
  case BO_LE:
    return compare(BO_GE, B, A, Type);
  case BO_GE: {
    Value Less = compare(BO_LT, A, B, Type);
    // With a NaN, a >= b is not the negation of a < b.
    if (!Type)
      Less.Number = numberOf(BO_GE, Less.Number);
    return logicalNot(Less);
  }
  case BO_EQ:
    // `flag == true` and `flag != 0` are the flag itself.
    if (Type && A.Known.isTruth() && B.asConstant() && B.Known.isTruth())
      return B.Known.Lo ? A : logicalNot(A);
    return withComparison(equal(A, B, Type), A, B, true, Type);
  case BO_NE:
    return logicalNot(compare(BO_EQ, A, B, Type));
  default:
    return opaqueResult(A, B, numberOf(Op, A.Number, B.Number));
  }
}

Value toBool(const Value &V) {
  if (V.Members)
    return toBool(V.flatten());
  if (V.Known.isTruth() && !V.Pointees)
    return V;
  return compare(BO_NE, V, Value::constant(0), Int64);
}

Value logicalNot(const Value &V) {
  const Value Truth = toBool(V);
  if (auto C = Truth.asConstant())
    return Value::constant(!*C);
  Value R = Truth;
  R.renumber(~Truth.Number);
  R.Recipe = ~Truth.recipe();
  R.Mask = nullptr;
  R.Known.IsIndex = false;
  std::swap(R.Varying.DeterminesWhen[0], R.Varying.DeterminesWhen[1]);
  if (Truth.Comparisons) {
    std::vector<Comparison> Parts = *Truth.Comparisons;
    for (Comparison &Part : Parts)
      std::swap(Part.OutcomeWhen[0], Part.OutcomeWhen[1]);
    R.Comparisons = freeze(std::move(Parts));
  }
  if (!Truth.uniformIn(Grid))
    applyTruth(R, negation(Truth.form()));
  return R;
}

Value logical(bool IsAnd, const Value &A, const Value &B) {
  if (!IsAnd)
    return logicalNot(logical(true, logicalNot(A), logicalNot(B)));
  if (auto C = A.asConstant())
    return *C ? B : A;
  if (auto C = B.asConstant())
    return *C ? A : B;
  Value R = boolResult(A, B, numberOf(BO_LAnd, A.Number + B.Number));
  R.Recipe = numberOf(BO_LAnd, A.recipe() + B.recipe());
  R.Varying.DeterminesWhen[1] =
      A.Varying.DeterminesWhen[1] | B.Varying.DeterminesWhen[1];
  R.Undefined = undefinedAfter(A, Value(), B);
  std::vector<Comparison> Parts;
  for (const Value *Side : {&A, &B})
    for (const Comparison &Part : comparisonsOf(*Side))
      if (Parts.size() < MaxComparisons)
        Parts.emplace_back(Part).OutcomeWhen[0].reset();
  R.Comparisons = freeze(std::move(Parts));
  if (!R.uniformIn(Grid))
    applyTruth(R, A.form().times(B.form()));
  return R;
}

ActiveLanes passing(const ActiveLanes &Lanes, const Value &Condition) {
  if (!Condition.Form || !Condition.Form->Exact)
    return Condition.uniformIn(Warp) ? Lanes : Lanes.widen();
  // In `t < 16 && n > 0` the lanes that may pass do so all or not at all.
  const ArrayRef<Term> Terms = Condition.Form->terms();
  const bool Together = all_of(Terms, [&](const Term &T) {
    return all_of(T.Symbols, [](auto &S) { return S.uniformIn(Warp); }) &&
           (T.Factor.nonZero() & Lanes.possible()) ==
               (Terms.front().Factor.nonZero() & Lanes.possible());
  });
  const ThreadSet Passing = Condition.Form->maybeNonZero();
  const bool AllPass = Condition.uniformIn(Warp) ||
                       !Condition.Form->hasSymbols() ||
                       (Together && all_of(Terms, [](const Term &T) {
                          const auto [Lo, Hi] = T.Factor.bounds();
                          return Hi - Lo <= 1;
                        }));
  return Lanes.where(Passing, AllPass);
}

bool implies(const Value &Premise, const Value &Conclusion,
             const ThreadSet &Among) {
  if (Premise.recipe() == Conclusion.recipe())
    return true;
  const std::optional<LaneForm> Given = Premise.form().byRecipe();
  const std::optional<LaneForm> Wanted = Conclusion.form().byRecipe();
  const auto Missed = Given && Wanted ? negation(*Wanted) : std::nullopt;
  const auto Exceptions = Missed ? Given->times(*Missed) : std::nullopt;
  return Exceptions && (Exceptions->maybeNonZero() & Among).empty();
}

} // namespace warplint
