// How paths split, jump and meet again.
#include "engine/Interpreter.h"
#include "facts/Loops.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

const Step *Interpreter::choice(const Expr *Condition, const Variance &Gate) {
  return Condition && Gate.Why
             ? step(Step::Chosen, Condition->getBeginLoc(), nullptr, Gate.Why)
             : Gate.Why;
}

/// The value that \p S tests, if it is an if with a bound on a variable.
static const Decl *boundVariable(const Stmt *S) {
  const auto *If = dyn_cast_or_null<IfStmt>(S);
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      If && If->getCond() ? If->getCond()->IgnoreParens() : nullptr);
  const auto *Name =
      Test && Test->getOpcode() == BO_LT
          ? dyn_cast<DeclRefExpr>(Test->getLHS()->IgnoreParenImpCasts())
          : nullptr;
  return Name ? Name->getDecl() : nullptr;
}

/// Whether each arm of \p Later is under a bound on the index that \p Guard
/// bounds. The threads that have no work in one have none in the other.
static bool guardsSameIndex(const Stmt *Later, const Stmt *Guard) {
  const Decl *Index = boundVariable(Guard);
  while (Index && boundVariable(Later) == Index)
    Later = cast<IfStmt>(Later)->getElse();
  return !Later;
}

/// Whether \p Wanted is the last thing that \p S does, or the last but for more
/// work under the same kind of bound.
static bool endsWith(const Stmt *S, const Stmt *Wanted) {
  while (S && S != Wanted) {
    if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
      auto Last = find_if(reverse(Block->body()), [&](const Stmt *Child) {
        const auto *Return = dyn_cast<ReturnStmt>(Child);
        return Child == Wanted ||
               (!isa<NullStmt>(Child) && (!Return || Return->getRetValue()) &&
                !(guardsSameIndex(Child, Wanted) &&
                  is_contained(Block->body(), Wanted)));
      });
      S = Last == Block->body_rend() ? nullptr : *Last;
    } else if (const auto *If = dyn_cast<IfStmt>(S)) {
      if (endsWith(If->getThen(), Wanted))
        return true;
      S = If->getElse();
    } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
      S = Attributed->getSubStmt();
    } else if (const auto *Full = dyn_cast<FullExpr>(S)) {
      S = Full->getSubExpr();
    } else {
      return false;
    }
  }
  return S;
}

bool Interpreter::endsKernel(const Stmt *S, const Frame &In) {
  return In.EndsKernel && (!In.Function || endsWith(In.Function->getBody(), S));
}

void Interpreter::recordSetting(const Stmt *S) {
  unsigned Hurdles = Guards ? Guards->Hurdles : 0;
  for (const Departure &D : Here.Gone)
    Hurdles += D.Gate.perThread() && !isLoop(D.Jump);
  const Setting Now{Frames[1].Function,
                    Nest && Nest->Loop == S ? Nest->Outer : Nest, Hurdles};
  // The runs from one root follow each other.
  auto &Known = Out.Settings[S];
  if (Known.empty() || Known.back().Root != Now.Root)
    Known.push_back(Now);
  else if (Now.frequency() > Known.back().frequency())
    Known.back() = Now;
}

void Interpreter::enterArm(const Stmt *Construct, const Expr *Condition,
                           const Value &Holds, bool Negated) {
  Variance Gate = observe(Holds);
  if (Gate.uniformIn(Grid))
    return;
  const auto *If = dyn_cast<IfStmt>(Construct);
  bool IsBound = Holds.UsesBlockIndex && !Gate.perThread() &&
                 (If ? !If->getElse() : isLoop(Construct));
  if (!Launches && !isLoop(Construct) && (Gate.perThread() || Holds.Lanes))
    recordSetting(Construct);
  const unsigned Hurdles =
      (Guards ? Guards->Hurdles : 0) + (Gate.perThread() && !isLoop(Construct));
  Guards = new (Scratch) Guard{Construct,
                               Condition,
                               Gate,
                               Holds.Number,
                               Holds.FromMask,
                               Negated,
                               unsigned(Frames.size() - 1),
                               IsBound && endsKernel(Construct),
                               Guards,
                               Hurdles};
  Here.Pins |= Holds.PinsWhen[1];
  if (!Launches && !Gate.uniformIn(Warp)) {
    if (singleLane())
      Out.Leaders.insert(Condition);
    if (Holds.Lanes && Shape.Size[0].Hi <= WarpSize)
      Out.NarrowSplits.insert(Condition);
  }
  if (Here.Lanes && Holds.Lanes) {
    for (auto [Lane, True] : enumerate(*Holds.Lanes))
      if (!True)
        *Here.Lanes &= ~(1U << Lane);
  } else if (!Gate.uniformIn(Warp)) {
    Here.Lanes.reset();
  }
}

void Interpreter::mergeInto(Path &Into, const Path &From, uint64_t Site,
                            const Variance &Gate, const Step *Cause) {
  if (!From.Live)
    return;
  if (!Into.Live) {
    Into = From;
    return;
  }
  Into.Cells.combine(
      From.Cells, Top, [&](unsigned Cell, const Value &A, const Value &B) {
        return taintChanged(join(A, B, numberOf(Site, Cell)), A, Gate, Cause);
      });
  for (const Departure &D : From.Gone)
    Into.add(D);
  Into.SharedWritten |= From.SharedWritten;
}

static bool sameDepartures(const Path &A, const Path &B) {
  return llvm::equal(A.Gone, B.Gone,
                     [](const Departure &X, const Departure &Y) {
                       return X.Cause == Y.Cause;
                     });
}

void Interpreter::branch(const Stmt *Construct, const Expr *Condition,
                         const Value &Truth, function_ref<void()> Then,
                         function_ref<void()> Else) {
  if (!Here.Live)
    return;
  if (auto Constant = Truth.asConstant())
    return *Constant ? Then() : Else();

  const Guard *Outer = Guards;
  const Path Entry = Here;
  const Variance Gate = observe(Truth);
  enterArm(Construct, Condition, Truth);
  Then();
  Path Other = std::exchange(Here, Entry);
  Guards = Outer;
  enterArm(Construct, Condition, logicalNot(Truth), /*Negated=*/true);
  Else();
  Guards = Outer;

  if (Here.Live && Other.Live) {
    mergeInto(Here, Other, site(Construct), Gate, choice(Condition, Gate));
    Here.Pins = Entry.Pins;
    Here.Lanes = sameDepartures(Here, Entry) ? Entry.Lanes : std::nullopt;
    return;
  }
  if (Other.Live)
    std::swap(Here, Other);
  // If all threads took the arm that jumped, none is left here to miss them.
  for (const Departure &D : Other.Gone)
    if (!Here.Live || !Gate.uniformIn(Block) ||
        (D.Target < Targets.size() &&
         !gateSince(D.Target).first.uniformIn(Block)))
      Here.add(D);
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
  for (const Guard *G = Guards; G && G != Targets[Index].Guards; G = G->Outer)
    Add(G->Gate, G);
  for (const Departure &D : Here.Gone)
    if (D.Target >= Index)
      Add(D.Gate, D.Cause);
  return {Gate, Cause};
}

unsigned Interpreter::open(Target::Kind What, const void *Owner) {
  Targets.push_back({What, Owner, Guards, Here, {}, {}, {}});
  return Targets.size() - 1;
}

/// Threads that leave the loop \p Index in different rounds take different
/// values along, even of what is uniform in each round.
void Interpreter::taintCarried(unsigned Index) {
  auto [Gate, From] = gateSince(Index);
  if (!From)
    return;
  const Step *Cause = choice(From->Condition, Gate);
  Here.Cells.combine(
      Targets[Index].Entry.Cells, Top,
      [&, &Gate = Gate](unsigned, const Value &Now, const Value &Before) {
        return taintChanged(Now, Before, Gate, Cause);
      });
}

void Interpreter::jump(unsigned Index, const Stmt *Jump) {
  if (!Here.Live)
    return;
  for (unsigned Left = Index; Left < Targets.size(); ++Left)
    if (Targets[Left].What == Target::LeaveLoop)
      taintCarried(Left);
  Target &To = Targets[Index];
  auto [Gate, Cause] = gateSince(Index);
  if (!To.Arrived.Live)
    To.FirstArrival = Here.Cells;
  mergeInto(To.Arrived, Here, numberOf(site(To.Owner), To.What), {}, nullptr);
  if (Cause && (!To.Cause || Gate.Varies > To.Gate.Varies))
    To.Cause = Cause;
  To.Gate.join(Gate);
  if (Cause && Jump)
    Here.add({Index, Jump, Cause, Gate});
  Here.Live = false;
}

void Interpreter::close() {
  unsigned Index = Targets.size() - 1;
  jump(Index, nullptr);
  Target &To = Targets.back();
  auto Gone = std::move(Here.Gone);
  Here = std::move(To.Arrived);
  if (Here.Live && To.Cause) {
    const Step *Cause = choice(To.Cause->Condition, To.Gate);
    Here.Cells.combine(To.FirstArrival, Top,
                       [&](unsigned, const Value &Now, const Value &First) {
                         return taintChanged(Now, First, To.Gate, Cause);
                       });
  }
  if (!Here.Live || To.Cause)
    for (const Departure &D : Gone)
      Here.add(D);
  erase_if(Here.Gone, [&](const Departure &D) { return D.Target >= Index; });
  Here.Pins = To.Entry.Pins;
  Here.Lanes = sameDepartures(Here, To.Entry) ? To.Entry.Lanes : std::nullopt;
  Targets.pop_back();
}

/// Runs \p Round until the state at its start stops growing. It is given the
/// target that leaves the loop.
void Interpreter::iterate(const Stmt *Loop,
                          function_ref<void(unsigned)> Round) {
  const unsigned Exit = open(Target::LeaveLoop, Loop), Cells = Top;
  const uint64_t Site = site(Loop);
  const SaveAndRestore<const LoopNest *> Inside(
      Nest, new (Out.Steps) LoopNest{
                Loop, Nest, roundsOf(Loop) * (Nest ? Nest->Rounds : 1)});
  if (auto Earlier = LoopHeads.find(Site >> 1); Earlier != LoopHeads.end())
    Here.Cells.combine(Earlier->second, Cells,
                       [&](unsigned Cell, const Value &Now, const Value &Then) {
                         return rejoin(Now, Then, numberOf(Site, Cell));
                       });
  Path Head = Here;
  for (bool Grew = true; Grew && Remaining > 0;) {
    Here = Head;
    size_t EscapedBefore = Escaped.size();
    Round(Exit);
    Top = Cells;
    if (!Here.Live)
      break;
    Grew = Escaped.size() > EscapedBefore ||
           (Here.SharedWritten && !std::exchange(Head.SharedWritten, true));
    Head.Cells.combine(Here.Cells, Cells,
                       [&](unsigned Cell, const Value &Old, const Value &New) {
                         Value Joined = join(Old, New, numberOf(Site, Cell),
                                             /*Widen=*/true);
                         Grew |=
                             !Joined.sameFacts(Old) || !Joined.sameNumbers(Old);
                         return Joined;
                       });
    for (const Departure &D : Here.Gone)
      if (Head.add(D)) {
        Grew = true;
        Head.Lanes.reset();
      }
  }
  LoopHeads[Site >> 1] = Head.Cells;
  if (!Launches)
    Out.LoopExits[Loop].join(Targets[Exit].Gate);
  DeadEnds += Here.Live && !Targets[Exit].Arrived.Live;
  const bool Uneven = Targets[Exit].Gate.perThread();
  Here.Live = false;
  close();
  if (!Launches && Uneven)
    recordSetting(Loop);
}

} // namespace warplint
