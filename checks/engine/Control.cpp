// How paths split, jump and meet again.
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

const Step *Interpreter::chosenBy(const Expr *Condition, const Variance &Gate) {
  return Condition && Gate.Why
             ? step(Step::Chosen, Condition->getBeginLoc(), nullptr, Gate.Why)
             : Gate.Why;
}

void Interpreter::enterArm(const Stmt *Construct, const Expr *Condition,
                           const Value &Holds, bool Negated) {
  const Variance Gate = varianceOf(Holds);
  if (Gate.uniformIn(Grid))
    return;
  Guards = &AllGuards.emplace_back(
      Guard{Construct, Condition, Holds, Gate, Negated,
            unsigned(Stack.size() - 1), Loops, Guards,
            (Guards ? Guards->PerThreadGuards : 0) +
                (Gate.perThread() && !isLoop(Construct))});
  Here.EqualDimensions |= Holds.Varying.DeterminesWhen[1];
  if (Holds.Form || !Gate.uniformIn(Warp))
    Here.Lanes = passing(Here.Lanes, Holds);
  announce(&Observer::onArm);
}

void Interpreter::mergeInto(Path &Into, const Path &From, uint64_t Site,
                            const Choice &By) {
  if (!From.Live)
    return;
  if (!Into.Live) {
    Into = From;
    return;
  }
  const bool HasMultiples = !Into.Divisible.empty() || !From.Divisible.empty();
  Into.Cells.combine(From.Cells, Top,
                     [&](unsigned Cell, const Value &A, const Value &B) {
                       Value J = !HasMultiples || A.Number == B.Number
                                     ? choose(A, B, numberOf(Site, Cell), By)
                                     : choose(Into.Divisible.factor(A),
                                              From.Divisible.factor(B),
                                              numberOf(Site, Cell), By);
                       if (J.Undefined && !By.Condition)
                         J.Undefined = undefinedAmong(A, Into.Lanes.possible(),
                                                      B, From.Lanes.possible());
                       return J;
                     });
  for (const Departure &D : From.Gone)
    Into.add(D);
  Into.Lanes = Into.Lanes.join(From.Lanes);
  Into.Divisible.join(From.Divisible);
  Into.Tested.join(From.Tested);
  Into.Passed.join(From.Passed);
  Into.Marks |= From.Marks;
  Into.SharedWritten |= From.SharedWritten;
}

/// The threads that were at \p Entry are together again, but for those that
/// have jumped further.
void Interpreter::reconverge(const Path &Entry) {
  Here.EqualDimensions = Entry.EqualDimensions;
  const bool Whole = all_of(Here.Gone, [&](const Departure &Now) {
    return Now.Gate.uniformIn(Warp) ||
           any_of(Entry.Gone, [&](const Departure &Before) {
             return Before.Cause == Now.Cause;
           });
  });
  Here.Lanes = Whole ? Entry.Lanes : Entry.Lanes.widen();
}

/// Adds to the path what follows from \p Holds being true.
void Interpreter::assume(const Value &Holds) {
  if (const auto Both = Conjunctions.find(Holds.Number);
      Both != Conjunctions.end()) {
    assume(Both->second.first);
    return assume(Both->second.second);
  }
  if (const auto NotBoth = Conjunctions.find(~Holds.Number);
      NotBoth != Conjunctions.end()) {
    const Bounds Tested = Here.Tested;
    const Multiples Divisible = Here.Divisible;
    assume(logicalNot(NotBoth->second.first));
    const Bounds IfFirst = std::exchange(Here.Tested, Tested);
    assume(logicalNot(NotBoth->second.second));
    Here.Tested.join(IfFirst);
    Here.Divisible = Divisible;
    return;
  }
  Here.Divisible.assume(Holds);
  Here.Tested.assume(Holds);
}

void Interpreter::branch(const Stmt *Construct, const Expr *Condition,
                         const Value &Truth, function_ref<void()> Then,
                         function_ref<void()> Else) {
  if (!Here.Live)
    return;
  if (auto Constant = Truth.asConstant())
    return *Constant ? Then() : Else();
  const Value Falsity = logicalNot(Truth);
  auto Excludes = [&](const Value &Holds) {
    return Holds.Form && passing(Here.Lanes, Holds).possible().empty();
  };
  if (Excludes(Truth))
    return Else();
  if (Excludes(Falsity))
    return Then();

  const Guard *Outer = Guards;
  const Path Entry = Here;
  const Variance Gate = varianceOf(Truth);
  auto RunArm = [&](const Value &Holds, bool Negated) {
    const unsigned ExitsBefore = ExitCount;
    assume(Holds);
    enterArm(Construct, Condition, Holds, Negated);
    Negated ? Else() : Then();
    Guards = Outer;
    if (!Here.Live && ExitCount != ExitsBefore)
      Exits.push_back(Holds);
  };
  RunArm(Truth, false);
  Path Other = std::exchange(Here, Entry);
  RunArm(Falsity, true);
  const Phase Ends[] = {Other.Passed, Here.Passed};

  if (Here.Live && Other.Live) {
    mergeInto(Here, Other, site(Construct),
              {Gate, chosenBy(Condition, Gate), &Truth});
    reconverge(Entry);
  } else {
    if (Other.Live)
      std::swap(Here, Other);
    // If all threads took the arm that jumped, none is left here to miss them.
    for (const Departure &D : Other.Gone)
      if (!Here.Live || !Gate.uniformIn(Block) ||
          (D.Target < JumpTargets.size() &&
           !gateSince(D.Target).first.uniformIn(Block)))
        Here.add(D);
  }
  announce(&Observer::onBranch,
           BranchEvent{Construct, Condition, Truth, Entry.Passed, Ends});
}

/// What tells the threads here from the others that opened target \p Index.
std::pair<Variance, const Guard *>
Interpreter::gateSince(unsigned Index) const {
  Variance Gate;
  const Guard *Cause = nullptr;
  auto Add = [&](const Variance &Part, const Guard *From) {
    if (!Cause || Part.Varies > Gate.Varies)
      Cause = From;
    Gate.join(Part);
  };
  for (const Guard *G = Guards; G && G != JumpTargets[Index].Guards;
       G = G->Outer)
    Add(G->Gate, G);
  for (const Departure &D : Here.Gone)
    if (D.Target >= Index)
      Add(D.Gate, D.Cause);
  return {Gate, Cause};
}

unsigned Interpreter::open(JumpKind Kind, const Stmt *Owner) {
  JumpTargets.push_back({Kind, Owner, Guards, Here});
  JumpTargets.back().Destructions = Destructions.size();
  return JumpTargets.size() - 1;
}

/// Threads that leave the loop \p Index in different rounds take different
/// values along, even of what is uniform in each round.
void Interpreter::taintCarried(unsigned Index) {
  auto [Gate, From] = gateSince(Index);
  if (!From)
    return;
  const Step *Cause = chosenBy(From->Condition, Gate);
  Here.Cells.combine(
      JumpTargets[Index].Entry.Cells, Top,
      [&, &Gate = Gate](unsigned, const Value &Now, const Value &Before) {
        return taintChanged(Now, Before, Gate, Cause);
      });
}

void Interpreter::jump(unsigned Index, const Stmt *Jump) {
  if (!Here.Live)
    return;
  if (Jump && JumpTargets[Index].Kind != JumpKind::Goto)
    destroyFrom(JumpTargets[Index].Destructions);
  for (unsigned Left = Index; Left < JumpTargets.size(); ++Left)
    if (JumpTargets[Left].Kind == JumpKind::LeaveLoop) {
      taintCarried(Left);
      ++ExitCount;
    }
  JumpTarget &To = JumpTargets[Index];
  if (Jump)
    announce(&Observer::onJump, To.Kind);
  auto [Gate, Cause] = gateSince(Index);
  if (!To.Arrived.Live)
    To.FirstArrival = Here.Cells;
  mergeInto(To.Arrived, Here, numberOf(site(To.Owner), To.Kind));
  if (Cause && (!To.Cause || Gate.Varies > To.Gate.Varies))
    To.Cause = Cause;
  To.Gate.join(Gate);
  if (Cause && Jump)
    Here.add({Index, To.Kind, To.Owner, Jump, Cause, Gate});
  Here.Live = false;
}

void Interpreter::close() {
  const unsigned Index = JumpTargets.size() - 1;
  jump(Index, nullptr);
  JumpTarget &To = JumpTargets.back();
  const auto Gone = std::move(Here.Gone);
  if (!To.Arrived.Live)
    To.Arrived.Passed = Here.Passed;
  Here = std::move(To.Arrived);
  if (Here.Live && To.Cause) {
    const Step *Cause = chosenBy(To.Cause->Condition, To.Gate);
    Here.Cells.combine(To.FirstArrival, Top,
                       [&](unsigned, const Value &Now, const Value &First) {
                         return taintChanged(Now, First, To.Gate, Cause);
                       });
  }
  if (!Here.Live || To.Cause)
    for (const Departure &D : Gone)
      Here.add(D);
  erase_if(Here.Gone, [&](const Departure &D) { return D.Target >= Index; });
  reconverge(To.Entry);
  JumpTargets.pop_back();
}

} // namespace warplint
