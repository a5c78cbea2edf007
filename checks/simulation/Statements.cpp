// The control flow of a simulated block.
#include "model/Jumps.h"
#include "simulation/Simulator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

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
          If, If->getCond(), [&] { execute(If->getThen()); },
          [&] { execute(If->getElse()); });
    });
  case Stmt::ForStmtClass:
    return executeScoped([&, For = cast<ForStmt>(S)] {
      execute(For->getInit());
      executeLoop(S, For->getConditionVariableDeclStmt(), For->getCond(),
                  nullptr, For->getBody(), For->getInc());
    });
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    return executeLoop(S, While->getConditionVariableDeclStmt(),
                       While->getCond(), nullptr, While->getBody(), nullptr);
  }
  case Stmt::DoStmtClass:
    return executeLoop(S, nullptr, cast<DoStmt>(S)->getCond(), nullptr,
                       cast<DoStmt>(S)->getBody(), nullptr, false);
  case Stmt::CXXForRangeStmtClass:
    return executeScoped([&, Range = cast<CXXForRangeStmt>(S)] {
      execute(Range->getInit());
      execute(Range->getRangeStmt());
      execute(Range->getBeginStmt());
      execute(Range->getEndStmt());
      executeLoop(S, nullptr, Range->getCond(), Range->getLoopVarStmt(),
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
    if (Last.IsOfParts) {
      synchronizeUnknown(Last.Variable->getInit());
      continue;
    }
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
  if (EndsLoop)
    use(Truth, Condition, "a condition");
  const bool Polls = Truth.From & Polled && !Loops.empty() &&
                     LastPollStep >= Loops.back().FirstStep &&
                     (EndsLoop || Truth.From & Signal);
  if ((Polls || Truth.From & Signal) && step()) {
    // The read of a flag is meant to overlap its write.
    if (Polls && LastPoll)
      Past.Events[*LastPoll].Threads = {};
    synchronizeUnknown(Condition, /*MayTakeTurns=*/Polls);
  }
  return Truth;
}

bool Simulator::mayLeave(const Stmt *Construct) {
  auto [Entry, IsNew] = Leaving.try_emplace(Construct);
  if (IsNew)
    Entry->second = contains(Construct, [](const Stmt *S) {
      return isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(S);
    });
  return Entry->second;
}

Numbers Simulator::branch(const Stmt *Construct, const Expr *Condition,
                          function_ref<void()> Then,
                          function_ref<void()> Else) {
  Numbers Truth = test(Condition);
  const ThreadSet Passing = Truth.trueIn(Active), Failing = Active & ~Passing;
  decide(Construct, Condition, Truth, Passing);
  if (Truth.isUniform())
    LastChoice = Past.Events.size();
  Guards.push_back(Truth.From);
  SaveAndRestore Outer(Undecided);
  Undecided.inheritUnset(Truth);
  ThreadSet After;
  for (auto [Own, Arm] : {std::pair(&Passing, Then), {&Failing, Else}}) {
    if (Own->empty())
      continue;
    Active = *Own;
    Arm();
    After = After | Active;
  }
  Guards.pop_back();
  if (Truth.From & ~frame().Exits && isa<IfStmt>(Construct) &&
      mayLeave(Construct))
    frame().Exits |= Truth.From;
  Active = After;
  return Truth;
}

void Simulator::executeSwitch(const SwitchStmt *Switch) {
  execute(Switch->getInit());
  execute(Switch->getConditionVariableDeclStmt());
  const Numbers Selector = evaluate(Switch->getCond());
  const ScalarType Type = scalarOf(Switch->getCond()->getType());
  Exits Broken{Active, Guards.size()};
  Guards.push_back(0);
  const SwitchCase *Default = nullptr;
  Numbers Any;
  use(Selector, Switch->getCond(), "a condition");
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
    Any = calculate(BO_LOr, Any, Match, Bool);
    const ThreadSet Passing = frame().Waiting[Label] = Match.trueIn(Active);
    decide(Label, Case->getLHS(), Match, Passing);
    Broken.Threads = Broken.Threads & ~Passing;
  }
  if (Default) {
    decide(Default, Switch->getCond(), calculate(BO_Xor, Any, 1, Bool),
           Broken.Threads);
    frame().Waiting[Default] = std::exchange(Broken.Threads, {});
  }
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
    if (isAggregate(Variable->getType()) && sizeOf(Variable->getType()))
      Locals.back().Variable = Variable;
    if (Initial)
      build(Initial, Address);
    if (Initial && destructionOfPartsWaits(Variable->getType()))
      Destructions.push_back({Variable, Active, /*IsOfParts=*/true});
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
