// The control flow of a simulated block.
#include "model/Jumps.h"
#include "simulation/Simulator.h"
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

void Simulator::execute(const Stmt *S) {
  if (!S || !step())
    return;
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass: {
    const auto *Block = cast<CompoundStmt>(S);
    return executeScoped(
        [&] { executeSequence({Block->body_begin(), Block->size()}); });
  }
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
    return;
  case Stmt::IfStmtClass:
    return executeScoped([&, If = cast<IfStmt>(S)] {
      if (If->isConsteval())
        return execute(If->isNegatedConsteval() ? If->getThen()
                                                : If->getElse());
      execute(If->getInit());
      execute(If->getConditionVariableDeclStmt());
      branch(
          If->getCond(), [&] { execute(If->getThen()); },
          [&] { execute(If->getElse()); });
    });
  case Stmt::ForStmtClass:
    return executeScoped([&, For = cast<ForStmt>(S)] {
      execute(For->getInit());
      executeLoop(For->getConditionVariableDeclStmt(), For->getCond(), nullptr,
                  For->getBody(), For->getInc());
    });
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    return executeLoop(While->getConditionVariableDeclStmt(), While->getCond(),
                       nullptr, While->getBody(), nullptr);
  }
  case Stmt::DoStmtClass:
    return executeLoop(nullptr, cast<DoStmt>(S)->getCond(), nullptr,
                       cast<DoStmt>(S)->getBody(), nullptr, false);
  case Stmt::CXXForRangeStmtClass:
    return executeScoped([&, Range = cast<CXXForRangeStmt>(S)] {
      execute(Range->getInit());
      execute(Range->getRangeStmt());
      execute(Range->getBeginStmt());
      execute(Range->getEndStmt());
      executeLoop(nullptr, Range->getCond(), Range->getLoopVarStmt(),
                  Range->getBody(), Range->getInc());
    });
  case Stmt::SwitchStmtClass:
    return executeScoped([&] { executeSwitch(cast<SwitchStmt>(S)); });
  case Stmt::ReturnStmtClass:
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
  case Stmt::GotoStmtClass:
    return executeJump(S);
  case Stmt::GCCAsmStmtClass:
    return executeAsm(cast<GCCAsmStmt>(S));
  case Stmt::AttributedStmtClass:
    return execute(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::NullStmtClass:
    return;
  default:
    if (const auto *E = dyn_cast<Expr>(S))
      return executeScoped([&] { evaluate(E); });
    stop();
  }
}

void Simulator::executeScoped(function_ref<void()> Body) {
  const size_t Objects = Locals.size(), Pending = Destructions.size();
  Body();
  while (Destructions.size() > Pending) {
    const Destruction Last = Destructions.pop_back_val();
    SaveAndRestore Others(Active, Last.Threads);
    const CXXDestructorDecl *Destructor =
        Last.Variable->getType()->getAsCXXRecordDecl()->getDestructor();
    call(followedDefinition(Destructor), Last.Variable->getInit(),
         frame().Variables.lookup(Last.Variable));
  }
  Locals.resize(Objects);
}

void Simulator::noteGap(const Stmt *Before) {
  if (!frame().Entry && !Active.empty() && !Past.Events.empty() &&
      !splitsWarp())
    Past.Gaps.push_back({Before, frame().Function, unsigned(Past.Events.size()),
                         unsigned(Guards.size()), Active});
}

void Simulator::executeSequence(ArrayRef<Stmt *> Statements) {
  auto Pass = [&] {
    for (const Stmt *S : Statements) {
      const Stmt *Bare = stripLabels(S, [&](const Stmt *Label) {
        Active = Active | frame().Waiting.lookup(Label);
        frame().Waiting.erase(Label);
      });
      noteGap(S);
      execute(Bare);
    }
  };
  Pass();
  if (frame().Waiting.empty())
    return;
  // A jump back makes a loop.
  auto Jumped = [&] {
    ThreadSet Back;
    for (const Stmt *S : Statements)
      stripLabels(S, [&](const Stmt *Label) {
        Back = Back | frame().Waiting.lookup(Label);
      });
    return Back;
  };
  ThreadSet Done = std::exchange(Active, Jumped());
  repeat(Statements.empty() ? nullptr : Statements.front(), [&] {
    Active = {};
    Pass();
    Done = Done | std::exchange(Active, Jumped());
  });
  // It is not known where the threads of such a loop end up.
  if (!Active.empty())
    return stop();
  Active = Done;
}

Numbers Simulator::test(const Expr *Condition, bool EndsLoop) {
  Numbers Truth =
      convert(evaluate(Condition), scalarOf(Condition->getType()), Bool);
  if (Truth.From & (EndsLoop ? Polled | Signal : Signal) && step()) {
    // The read of a flag is meant to overlap its write.
    if (Truth.From & Polled && LastPoll)
      Past.Events[*LastPoll].Threads = {};
    synchronizeUnknown(Condition);
  }
  return Truth;
}

void Simulator::branch(const Expr *Condition, function_ref<void()> Then,
                       function_ref<void()> Else) {
  const Numbers Truth = test(Condition);
  const ThreadSet Passing = Truth.trueIn(Active), Failing = Active & ~Passing;
  if (Truth.isUniform())
    LastChoice = Past.Events.size();
  Guards.push_back(Truth.From);
  ThreadSet After;
  for (auto [Own, Arm] : {std::pair(&Passing, Then), {&Failing, Else}}) {
    if (Own->empty())
      continue;
    Active = *Own;
    Arm();
    After = After | Active;
  }
  Guards.pop_back();
  Active = After;
}

/// Whether the rounds that start at these events make the same accesses after
/// their last barrier, and no choice of the whole block lies among those.
bool Simulator::endsAlike(size_t Before, size_t Last) const {
  const size_t Length = Past.Events.size() - Last;
  for (size_t I = Length; Length == Last - Before && I--;) {
    const Event &A = Past.Events[Before + I], &B = Past.Events[Last + I];
    if (A.site() != B.site() || !(A.Threads == B.Threads) ||
        !calculate(BO_NE, A.Where, B.Where, Long).trueIn(A.Threads).empty())
      return false;
    if (B.Is == Event::BlockBarrier)
      return LastChoice <= Last + I;
  }
  return false;
}

void Simulator::repeat(const Stmt *Loop, function_ref<void()> Round) {
  const int64_t Start = Steps;
  const ThreadSet Entered = Active;
  size_t Seen = Past.Events.size();
  const unsigned CommitsBefore = Commits;
  int64_t Limit = QuietSteps;
  bool MeetsOtherWarps = false;
  // Where the last two rounds start.
  std::array<size_t, 2> Starts{Seen, Seen};
  for (unsigned Count = 0; step(); ++Count) {
    for (; Seen < Past.Events.size(); ++Seen) {
      const Event &Last = Past.Events[Seen];
      if (Last.Is == Event::Exchange)
        continue;
      Limit =
          std::max(Limit, Last.isAccess() ? SharingSteps : SynchronizingSteps);
      MeetsOtherWarps |= !Last.isAccess() && Last.Is != Event::WarpBarrier &&
                         Last.Is != Event::Unknown;
    }
    const bool IsFixed =
        Limit > QuietSteps && !Guards.empty() && !Guards.back();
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
  for (LocalObject &Object : Locals)
    Object.loseWrittenSince(Start);
  for (SharedObject &Object : Shared)
    if (Object.Written >= Start)
      Object.forget();
  // The groups of copies would be miscounted.
  if (!Copies.empty() && Commits != CommitsBefore)
    forgetShared();
  if (Limit < SynchronizingSteps ||
      (Active == Alive && Entered == Alive && endsAlike(Starts[0], Starts[1])))
    return;
  // The last round is not the one that was run, so nothing is known of the
  // accesses that it leaves open. Other warps would count other rounds.
  SaveAndRestore All(Active, Entered & Alive);
  if (!MeetsOtherWarps)
    record(Event::WarpBarrier, Loop, AllLanes);
  else if (Active == Alive)
    record(Event::BlockBarrier, Loop);
  else
    stop();
}

void Simulator::executeLoop(const Stmt *Variable, const Expr *Condition,
                            const Stmt *Element, const Stmt *Body,
                            const Expr *Increment, bool TestsFirst) {
  Exits Broken{{}, Guards.size()}, Continued = Broken;
  SaveAndRestore OuterBreaks(Breaks, &Broken),
      OuterContinues(Continues, &Continued);
  Guards.push_back(0);
  auto Test = [&] {
    execute(Variable);
    if (!Condition || Active.empty())
      return;
    const Numbers Truth = test(Condition, /*EndsLoop=*/true);
    const ThreadSet Passing = Truth.trueIn(Active);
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
    Test();
  });
  Guards.pop_back();
  Active = Active | Broken.Threads;
}

void Simulator::executeSwitch(const SwitchStmt *Switch) {
  execute(Switch->getInit());
  execute(Switch->getConditionVariableDeclStmt());
  const Numbers Selector = evaluate(Switch->getCond());
  const ScalarType Type = scalarOf(Switch->getCond()->getType());
  Exits Broken{Active, Guards.size()};
  Guards.push_back(0);
  const SwitchCase *Default = nullptr;
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Label;
      continue;
    }
    const Numbers Low = evaluate(Case->getLHS());
    const Numbers Match =
        Case->getRHS()
            ? calculate(BO_LE, calculate(BO_Sub, Selector, Low, {}),
                        calculate(BO_Sub, evaluate(Case->getRHS()), Low, {}),
                        {})
            : calculate(BO_EQ, Selector, Low, Type);
    Guards.back() |= Match.From;
    Broken.Threads =
        Broken.Threads & ~(frame().Waiting[Label] = Match.trueIn(Active));
  }
  if (Default)
    frame().Waiting[Default] = std::exchange(Broken.Threads, {});
  SaveAndRestore Outer(Breaks, &Broken);
  Active = {};
  auto *Body = const_cast<Stmt *>(Switch->getBody());
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  executeSequence(Block ? ArrayRef(Block->body_begin(), Block->size())
                        : ArrayRef(Body));
  Guards.pop_back();
  Active = Active | Broken.Threads;
}

void Simulator::executeJump(const Stmt *Jump) {
  if (const auto *Goto = dyn_cast<GotoStmt>(Jump)) {
    ThreadSet &Waiting = frame().Waiting[Goto->getLabel()->getStmt()];
    Waiting = Waiting | Active;
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Jump)) {
    if (const Expr *Value = Return->getRetValue())
      build(Value, Numbers(frame().Result));
    if (Frames.size() == 1)
      Alive = Alive & ~Active;
  } else {
    Exits &Target = *(isa<BreakStmt>(Jump) ? Breaks : Continues);
    Target.Threads = Target.Threads | Active;
    // What made these leave now guards the threads that stay.
    for (Sources One : drop_begin(Guards, Target.Guard))
      Guards[Target.Guard] |= One & ~Picks;
  }
  Active = {};
}

void Simulator::declare(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || isShared(Variable))
    return;
  const Expr *Initial = Variable->getInit();
  if (Variable->getType()->isReferenceType() && Initial) {
    const Numbers Address = evaluate(Initial);
    frame().Variables[Variable] = Address;
  } else {
    const Numbers Address = frame().Variables[Variable] = allocate();
    if (Initial)
      build(Initial, Address);
    const CXXRecordDecl *Class = Variable->getType()->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && Class->hasNonTrivialDestructor() &&
        followedDefinition(Class->getDestructor()) && Initial)
      Destructions.push_back({Variable, Active});
  }
  if (const auto *Parts = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Part : Parts->bindings())
      if (const VarDecl *Holder = Part->getHoldingVar())
        declare(Holder);
}

} // namespace warplint::simulation
