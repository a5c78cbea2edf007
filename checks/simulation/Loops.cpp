// The loops of a simulated block, and how they are cut short.
#include "simulation/Simulator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

/// A loop is cut short after two rounds, once it has taken so many steps: more
/// if it touches shared memory, and yet more if it synchronises.
constexpr int64_t QuietSteps = 400, SharingSteps = 800,
                  SynchronizingSteps = 6000;

/// If constants alone decide it, as in the stages of a pipeline, it has more.
constexpr unsigned FixedRounds = 8;

/// Whether the rounds that start at these events make the same accesses after
/// their last barrier, and no choice of the whole block lies among those.
bool Simulator::endsAlike(size_t Before, size_t Last) const {
  auto PartOf = [&](size_t From, size_t To) {
    return filter_to_vector(
        make_pointer_range(ArrayRef(Past.Events).slice(From, To - From)),
        [](const Event *One) { return !One->IsGlobal; });
  };
  const auto Earlier = PartOf(Before, Last),
             Later = PartOf(Last, Past.Events.size());
  for (size_t I = Later.size(); Earlier.size() == Later.size() && I--;) {
    const Event &A = *Earlier[I], &B = *Later[I];
    if (A.site() != B.site() || !(A.Threads == B.Threads) ||
        !calculate(BO_NE, A.Where, B.Where, Long).trueIn(A.Threads).empty())
      return false;
    if (B.Is == Event::BlockBarrier)
      return LastChoice <= size_t(&B - Past.Events.data());
  }
  return false;
}

/// None unless it counts up to a bound that it does not change, with no other
/// way out.
std::optional<Simulator::LastRound> Simulator::lastRoundOf(const Stmt *Loop) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  const auto *Test =
      For && For->getCond() && For->getInc()
          ? dyn_cast<BinaryOperator>(For->getCond()->IgnoreParens())
          : nullptr;
  if (!Test || (Test->getOpcode() != BO_LT && Test->getOpcode() != BO_LE) ||
      mayLeave(For->getBody()))
    return std::nullopt;
  const auto *Counter = dyn_cast_or_null<VarDecl>(variableOf(Test->getLHS()));
  const auto *One = dyn_cast<UnaryOperator>(For->getInc());
  const auto *Several = dyn_cast<CompoundAssignOperator>(For->getInc());
  const Expr *Moved = One && One->isIncrementOp() ? One->getSubExpr()
                      : Several && Several->getOpcode() == BO_AddAssign
                          ? Several->getLHS()
                          : nullptr;
  if (!Counter || !Moved || variableOf(Moved) != Counter ||
      !Counter->getType()->isIntegerType() || sizeOf(Counter->getType()) < 4 ||
      !Test->getRHS()->getType()->isIntegerType() ||
      (Several && !Several->getRHS()->getType()->isIntegerType()) ||
      !frame().Variables.contains(Counter))
    return std::nullopt;
  const DenseSet<const Decl *> Changed = changedIn(For->getBody());
  auto IsFixed = [&](const Expr *E) {
    return !E->HasSideEffects(Ctx, /*IncludePossibleEffects=*/false) &&
           !contains(E, [&](const Stmt *Part) {
             const auto *Name = dyn_cast<DeclRefExpr>(Part);
             return Name && (Name->getDecl() == Counter ||
                             Changed.contains(Name->getDecl()));
           });
  };
  if (Changed.contains(Counter) || !IsFixed(Test->getRHS()) ||
      (Several && !IsFixed(Several->getRHS())))
    return std::nullopt;
  LastRound Last{
      frame().Variables.lookup(Counter), {}, scalarOf(Counter->getType())};
  const Numbers Now = load(Last.Address, Last.Type, nullptr),
                Step = Several ? evaluate(Several->getRHS()) : 1;
  const Numbers Left = calculate(
      BO_Sub, evaluate(Test->getRHS()).plus(-(Test->getOpcode() == BO_LT)), Now,
      Long);
  const Numbers Skipped =
      calculate(BO_Mul, calculate(BO_Div, Left, Step, Long), Step, Long);
  const Numbers Whole = calculate(BO_Add, Now, Skipped, Long);
  Last.Value = convert(Whole, Long, Last.Type);
  if (!Last.Value.isExact() ||
      !calculate(BO_NE, Whole, Last.Value, Long).trueIn(Active).empty() ||
      !calculate(BO_LE, Step, 0, Long).trueIn(Active).empty() ||
      !calculate(BO_LT, Left, 0, Long).trueIn(Active).empty())
    return std::nullopt;
  return Last;
}

void Simulator::repeat(const Stmt *Loop, function_ref<void()> Round) {
  const int64_t Start = Steps;
  const ThreadSet Entered = Active;
  size_t Seen = Past.Events.size();
  const unsigned CommitsBefore = Commits;
  int64_t Limit = QuietSteps;
  bool MeetsOtherWarps = false, MeetsBlock = false;
  const std::optional<unsigned> FirstGridPhase = GridPhase;
  // Where the last two rounds start.
  std::array<size_t, 2> Starts{Seen, Seen};
  for (unsigned Count = 0; step(); ++Count) {
    for (; Seen < Past.Events.size(); ++Seen) {
      const Event &Last = Past.Events[Seen];
      if (Last.Is == Event::Exchange || Last.IsGlobal ||
          Last.Is == Event::OpaqueCall)
        continue;
      Limit =
          std::max(Limit, Last.isAccess() ? SharingSteps : SynchronizingSteps);
      MeetsOtherWarps |= !Last.isAccess() && Last.Is != Event::WarpBarrier &&
                         Last.Is != Event::Unknown;
      MeetsBlock |= Last.Is == Event::BlockBarrier;
    }
    const bool IsFixed =
        Limit > QuietSteps && !Guards.empty() &&
        !(Guards.back() & (Inexact | AnyUnknown | UsesAnyBlockIndex));
    if (Steps > Budget
            ? Count > MeetsOtherWarps
            : Count >= (IsFixed ? FixedRounds : 2) && Steps - Start > Limit)
      break;
    Starts = {Starts[1], Past.Events.size()};
    Round();
  }
  if (Active.empty() || Stopped)
    return;
  Past.WasCut = true;
  // An index is likeliest to leave its array in the last round.
  const std::optional<LastRound> Last =
      Limit < SynchronizingSteps && Steps <= Budget && Copies.empty() &&
              !Loops.empty() && bodyOf(Loops.back().Loop) == Loop
          ? lastRoundOf(Loops.back().Loop)
          : std::nullopt;
  for (LocalObject &Object : Locals)
    Object.loseWrittenSince(Start, Entered);
  if (GridPhase != FirstGridPhase)
    GridPhase.reset();
  for (SharedObject &Object : Shared)
    if (Object.Written >= Start)
      Object.forget();
  // The groups of copies would be miscounted.
  if (!Copies.empty() && Commits != CommitsBefore)
    forgetShared();
  if (Last) {
    store(Last->Address, Last->Type, Last->Value, nullptr);
    Round();
  }
  if (Limit < SynchronizingSteps ||
      (Active == Alive && Entered == Alive && endsAlike(Starts[0], Starts[1])))
    return;
  // The last round is not the one that was run, so nothing is known of the
  // accesses that it leaves open. Other warps would count other rounds.
  SaveAndRestore All(Active, Entered & Alive);
  if (!MeetsOtherWarps)
    record(Event::WarpBarrier, Loop, allLanes());
  else if (Active == Alive)
    record(Event::BlockBarrier, Loop).IsAssumed = true;
  else if (!MeetsBlock)
    record(Event::Unknown, Loop);
  else
    stop("its warps meet in different loops, which are too long to run");
}

void Simulator::executeLoop(const Stmt *Loop, const Stmt *Variable,
                            const Expr *Condition, const Stmt *Element,
                            const Stmt *Body, const Expr *Increment,
                            bool TestsFirst) {
  Exits Broken{{}, Guards.size()}, Continued = Broken;
  SaveAndRestore OuterBreaks(Breaks, &Broken),
      OuterContinues(Continues, &Continued);
  Guards.push_back(0);
  Loops.push_back({Loop, Frames.size(), Steps});
  auto Test = [&] {
    execute(Variable);
    if (!Condition || Active.empty())
      return;
    const Numbers Truth = test(Condition, /*EndsLoop=*/true);
    const ThreadSet Passing = Truth.trueIn(Active);
    decide(Loop, Condition, Truth, Passing);
    Guards.back() |= Truth.From;
    Broken.Threads = Broken.Threads | (Active & ~Passing);
    Active = Passing;
  };
  if (TestsFirst)
    Test();
  repeat(Body, [&] {
    executeScoped([&] {
      execute(Element);
      execute(Body);
    });
    Active = Active | std::exchange(Continued.Threads, {});
    execute(Increment);
    ++Loops.back().Round;
    Test();
  });
  Loops.pop_back();
  Guards.pop_back();
  Active = Active | Broken.Threads;
}

} // namespace warplint::simulation
