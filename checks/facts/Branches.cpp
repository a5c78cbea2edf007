#include "facts/Branches.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<BranchFacts> BranchEntry;

const BranchFact *BranchFacts::of(const Stmt *Construct) const {
  const auto Found = Branches.find(Construct);
  return Found == Branches.end() ? nullptr : &Found->second;
}

/// The recipe of the function of the index that has one value in \p Arm; zero
/// if there is none.
static uint64_t pickOf(const Guard &Arm) {
  for (const Comparison &Test : comparisonsOf(Arm.Holds))
    for (auto [Own, Other] : {std::pair(&Test.Left, &Test.Right),
                              std::pair(&Test.Right, &Test.Left)})
      if (Test.IsEquality && Test.OutcomeWhen[1] == true &&
          Own->Varying.DependsOn == Dependence::Derived &&
          !(Own->Varying.Uses & AddressBits) && Other->uniformIn(Block))
        return Own->recipe();
  return 0;
}

static bool isPassedOnce(const Comparison &Test) {
  const std::optional<LaneForm> Difference =
      Test.Left.form().minus(Test.Right.form());
  if (!Difference || Test.IsEquality || Test.IsReal ||
      !Difference->withoutTable().uniformIn(Warp))
    return false;
  const auto [Lo, Hi] = Difference->table().bounds();
  const uint64_t Span = uint64_t(Hi) - Lo;
  return any_of(Difference->terms(), [&](const Term &T) {
    return !T.Symbols.empty() && T.Factor.divisor() > Span;
  });
}

void BranchFacts::onArm(const State &Now) {
  const Guard &Arm = *Now.Guards;
  if (!Arm.Gate.variesIn(Warp) || isLoop(Arm.Construct))
    return;
  BranchFact &Fact = Branches[Arm.Construct];
  Fact.Arms[Arm.Negated].SingleLane |= Now.singleLane();
  Fact.SplitsNarrowBlock |=
      Now.Shape.Size[0].Hi <= warpSize() && Arm.Holds.asTable();
  Fact.Recipe = Arm.Holds.recipe() + (Arm.Negated ? Fact.Recipe : 0);
  if (Arm.Negated)
    return;
  Frequency Runs = Now.frequency();
  Runs.PerThreadGuards -= Arm.Gate.perThread();
  Fact.Places.add(Now, Runs);
  if (Arm.Loops)
    FirstPicks.try_emplace({Arm.Construct, Arm.Loops}, pickOf(Arm));
  const std::optional<LaneTable> Truth = Arm.Holds.asTable();
  Fact.Passing = Truth ? std::optional(Truth->nonZero().warp(0)) : std::nullopt;
  const ArrayRef<Comparison> Tests = comparisonsOf(Arm.Holds);
  Fact.DrawsBorder =
      !Truth && !Tests.empty() && all_of(Tests, [](const Comparison &Test) {
        const ValueRange &Tested =
            (Test.Left.uniformIn(Warp) ? Test.Right : Test.Left).Known;
        return Test.IsReal || (Test.IsEquality &&
                               uint64_t(Tested.Hi) - Tested.Lo > warpSize());
      });
  Fact.IsTailGuard = Tests.size() == 1 && isPassedOnce(Tests.front());
  noteSignTests(Arm);
}

void BranchFacts::onBranch(const State &, const BranchEvent &Branch) {
  if (auto Found = Branches.find(Branch.Construct); Found != Branches.end())
    Found->second.Ways = std::max(Found->second.Ways,
                                  1U << Branch.Selector.Varying.choiceBits());
}

/// The x of `x < 0`, `-1 < x` or `x == -1`; else null.
static const Value *signTested(const Comparison &Test) {
  if (Test.Left.asConstant() == -1)
    return &Test.Right;
  return Test.Right.asConstant() == (Test.IsEquality ? -1 : 0) ? &Test.Left
                                                               : nullptr;
}

void BranchFacts::noteSignTests(const Guard &Arm) {
  const ArrayRef<Comparison> Tests = comparisonsOf(Arm.Holds);
  const Value *Tested =
      Tests.size() == 1 && !Tests[0].IsReal ? signTested(Tests[0]) : nullptr;
  if (!Tested)
    return;
  const LaneForm Form = Tested->form();
  for (const Term &T : Form.terms())
    for (const Symbol &S : T.Symbols)
      if (!S.uniformIn(Warp))
        SignTests[S.Recipe].push_back(Arm.Construct);
}

void BranchFacts::noteIndex(const Value &Index) {
  if (SignTests.empty() || Index.uniformIn(Warp))
    return;
  const LaneForm Form = Index.form();
  for (const Term &T : Form.terms())
    for (const Symbol &S : T.Symbols)
      if (auto Tests = SignTests.extract(S.Recipe))
        for (const Stmt *Construct : Tests.mapped())
          Branches[Construct].GuardsIndex = true;
}

void BranchFacts::onIndex(const State &, const IndexEvent &Event) {
  if (Event.Length)
    noteIndex(Event.Index);
}

void BranchFacts::noteRare(const Guard *Arm, const Stmt *After) {
  if (!Arm || !Arm->Gate.perThread() || isLoop(Arm->Construct))
    return;
  const Stmt *&First = Branches[Arm->Construct].Arms[Arm->Negated].RareAfter;
  First = First ? First : After;
}

void BranchFacts::onJump(const State &Now, JumpKind Kind) {
  const Guard *Filter = Now.Guards;
  if (Kind == JumpKind::Continue && Filter && Filter->Outer &&
      Filter->Outer->Loops == Now.Loops)
    noteRare(Filter->Outer, Filter->Construct);
}

/// As in `if (t % (2 * gap) == 0) cells[t] += cells[t + gap]`, where the test
/// changes from round to round.
void BranchFacts::noteThinning(const State &Now, const AccessEvent &Access) {
  if (!Now.Loops || Access.What != AccessEvent::Write ||
      Access.Pointer.Varying.DependsOn != Dependence::Index ||
      Access.address().Space != MemorySpace::Shared)
    return;
  for (const Guard *G = Now.Guards; G && G->Loops == Now.Loops; G = G->Outer)
    if (const uint64_t Pick = pickOf(*G);
        Pick && FirstPicks.lookup_or({G->Construct, G->Loops}, Pick) != Pick)
      Branches[G->Construct].ThinsIn = Now.Loops->Loop;
}

void BranchFacts::onAccess(const State &Now, const AccessEvent &Access) {
  noteIndex(Access.Pointer);
  noteThinning(Now, Access);
  const Guard *Arm = Now.Guards;
  if (Arm && Access.What == AccessEvent::Atomic)
    LastAtomic = {Arm, Arm->Frame + 1 < Now.Stack.size()
                           ? Now.Stack[Arm->Frame + 1].Call
                           : Access.At};
  if (Access.What == AccessEvent::Write && LastAtomic.first &&
      Access.Pointer.Varying.Uses & OtherThreads &&
      LastAtomic.first->encloses(Arm))
    noteRare(LastAtomic.first, LastAtomic.second);
}

void BranchFacts::onAssignment(const State &Now, function_ref<Value()> Old,
                               const Value &New) {
  const Guard *Arm = Now.Guards;
  if (!Arm || !Arm->Gate.perThread() || New.uniformIn(Grid))
    return;
  for (const Comparison &Test : comparisonsOf(Arm->Holds))
    for (auto [Best, Next] : {std::pair(&Test.Left, &Test.Right),
                              std::pair(&Test.Right, &Test.Left)})
      if (!Test.IsEquality && Test.OutcomeWhen[1] &&
          Next->recipe() == New.recipe() && Best->recipe() == Old().recipe())
        Branches[Arm->Construct].Arms[Arm->Negated].KeepsRecord = true;
}

void BranchFacts::onFinish(const State &) {
  SignTests.clear();
  FirstPicks.clear();
  LastAtomic = {};
}

} // namespace warplint
