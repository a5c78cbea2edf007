#include "facts/Odds.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<OddsFacts> OddsEntry;

/// For a test that only a special case passes: one row of a grid, one value of
/// the data, and a number that has all but vanished or overflowed.
constexpr double AtBoundary = 0.03, OneValue = RareOdds, Degenerate = 0.001;
/// A block whose size is not known is taken to have so many threads.
constexpr unsigned UsualBlock = 256;

const Odds *OddsFacts::of(const Stmt *Branch) const {
  const auto Found = Branches.find(Branch);
  return Found == Branches.end() ? nullptr : &Found->second;
}

void OddsFacts::onEnter(const State &Now) {
  const CallFrame &Frame = Now.Stack.back();
  Callers &From = Entries[Frame.Function][Now.Root];
  if (Frame.Call)
    if (const Caller New{Now.Stack.end()[-2].Function, Frame.Call};
        !is_contained(From, New))
      From.push_back(New);
  if (!Frame.IsLibrary && !isa<CXXConstructorDecl>(Frame.Function))
    Outermost.try_emplace(Now.Root, Frame.Function);
}

static std::array<double, 2> oddsByTable(const State &Now,
                                         const LaneTable &Truth) {
  const unsigned Threads = std::clamp(UsualBlock, Now.Shape.fewestThreads(),
                                      Now.Shape.mostThreads());
  const ThreadSet All = ThreadSet::firstOf(Threads), True = Truth.nonZero();
  auto Share = [&](const ThreadSet &Some) {
    return double(Some.countWarps()) / double(divideCeil(Threads, warpSize()));
  };
  return {Share(All & True), Share(All & ~True)};
}

/// The outcome for which \p Condition finds a magnitude to be tiny or huge.
static std::optional<bool> degenerateWhen(const Expr *Condition,
                                          const ASTContext &Ctx) {
  constexpr double Tiny = 1e-6, Huge = 1e20;
  const auto *Test = dyn_cast<BinaryOperator>(bare(Condition));
  if (!Test || !Test->isRelationalOp() ||
      !Test->getLHS()->getType()->isFloatingType())
    return std::nullopt;
  for (const Expr *Side : {Test->getLHS(), Test->getRHS()})
    if (const double Limit = constantValue(Side, Ctx).value_or(0);
        Limit > 0 && (Limit <= Tiny || Limit >= Huge)) {
      const bool IsBelow = is_contained({BO_LT, BO_LE}, Test->getOpcode()) ==
                           (Side == Test->getRHS());
      return IsBelow == (Limit <= Tiny);
    }
  return std::nullopt;
}

bool isInTail(const Comparison &Test, bool Outcome) {
  const std::optional<LaneForm> Difference =
      Test.IsEquality || Test.IsReal
          ? std::nullopt
          : Test.Left.form().minus(Test.Right.form());
  if (!Difference)
    return false;
  const LaneTable Table = Difference->table();
  const LaneForm Size = Difference->filter([](const Term &T) {
    return T.Symbols.size() == 1 && T.uniformIn(Grid) &&
           AbsoluteValue(T.Factor[0]) == 1;
  });
  std::optional<LaneForm> Start = Difference->minus(Size);
  if (Start)
    Start = Start->minus(LaneTable(Table[0]));
  if (!Start || Size.terms().size() != 1 || Start->uniformIn(Warp))
    return false;
  const uint64_t Width = AbsoluteValue(Table[0]);
  return Width > 1 && Width <= Start->commonFactor().Factor.divisor() &&
         Outcome == (Size.terms().front().Factor[0] > 0);
}

/// The odds of the arm for \p Outcome, if only an equality or a tail leads
/// there.
static std::optional<double> oddsOfSpecialCase(const Value &Truth, bool Outcome,
                                               const Variance &Gate,
                                               bool IsDispatch) {
  const ArrayRef<Comparison> Tests = comparisonsOf(Truth);
  if (any_of(Tests, [&](const Comparison &Test) {
        return Test.OutcomeWhen[Outcome] &&
               isInTail(Test, *Test.OutcomeWhen[Outcome]);
      }))
    return AtBoundary;
  // A size that only tells one from more, as in `samples > 1`, is more.
  if (Tests.size() == 1 && !Tests[0].IsEquality && !Tests[0].IsReal &&
      Gate.uniformIn(Grid) &&
      (Tests[0].OutcomeWhen[Outcome] == true ? Tests[0].Right.asConstant() == 2
                                             : Tests[0].Left.asConstant() == 1))
    return Degenerate;
  const auto *Needed = find_if(Tests, [&](const Comparison &Test) {
    return Test.IsEquality && Test.OutcomeWhen[Outcome] == true &&
           !(Test.Left.uniformIn(Grid) && Test.Right.uniformIn(Grid));
  });
  const bool AnyWillDo = !Tests.empty() && all_of(Tests, [&](auto &Test) {
    return Test.IsEquality && Test.OutcomeWhen[!Outcome] == false;
  });
  if (Needed == Tests.end() && !AnyWillDo)
    return std::nullopt;
  const Comparison &Test = Needed == Tests.end() ? Tests.front() : *Needed;
  if (Gate.DependsOn <= Dependence::Index)
    return Gate.uniformIn(Grid) ? std::nullopt : std::optional(AtBoundary);
  // Zero and one are the values of a flag.
  const int64_t Constant =
      Test.Right.asConstant().value_or(Test.Left.asConstant().value_or(0));
  if (!IsDispatch && Gate.DependsOn == Dependence::Data &&
      (Test.IsReal || uint64_t(Constant) > 1))
    return OneValue;
  return std::nullopt;
}

void OddsFacts::onBranch(const State &Now, const BranchEvent &Branch) {
  if (!isa<IfStmt, ConditionalOperator, SwitchStmt>(Branch.Construct))
    return;
  const Variance Gate = Branch.Selector.variance();
  const auto *If = dyn_cast<IfStmt>(Branch.Construct);
  const bool HasTwoArms = !If || If->getElse();
  std::array<double, 2> Taken;
  Taken.fill(Gate.perThread() || !HasTwoArms ? 1 : 0.5);
  if (const auto *Switch = dyn_cast<SwitchStmt>(Branch.Construct)) {
    double Cases = 0;
    for (auto *One = Switch->getSwitchCaseList(); One;
         One = One->getNextSwitchCase())
      ++Cases;
    Taken.fill(Gate.perThread() ? 1 : 1 / std::max(Cases, 1.));
  } else if (const auto Table = Branch.Selector.asTable()) {
    Taken = oddsByTable(Now, *Table);
  } else if (const auto Outcome =
                 degenerateWhen(Branch.Condition, Now.Root->getASTContext())) {
    Taken.fill(1);
    Taken[!*Outcome] = Degenerate;
  } else {
    for (const bool Outcome : {true, false})
      if (const auto Rare =
              oddsOfSpecialCase(Branch.Selector, Outcome, Gate, HasTwoArms)) {
        Taken.fill(1);
        Taken[!Outcome] = *Rare;
      }
  }
  Odds &Known = Branches[Branch.Construct];
  for (auto [Old, New] : zip(Known.Taken, Taken))
    Old = std::max(Old, New);
  Known.ByData |= Gate.perThread() && Gate.DependsOn == Dependence::Data;
}

} // namespace warplint
