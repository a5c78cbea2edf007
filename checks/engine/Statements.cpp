// What each statement does.
#include "engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void Interpreter::executeScoped(const Stmt *S) {
  SaveAndRestore Scope(Top);
  execute(S);
}

void Interpreter::execute(const Stmt *S) {
  if (!S || !spend())
    return;
  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
    return;
  }
  if (isa<LabelStmt, SwitchCase>(S))
    return execute(stripLabels(S, [](const Stmt *) {}));

  SaveAndRestore Scope(Top);
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    executeSequence({Block->body_begin(), Block->size()});
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    executeIf(If);
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    execute(For->getInit());
    executeLoop(For, For->getConditionVariableDeclStmt(), nullptr,
                For->getBody(), For->getInc());
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    executeLoop(While, While->getConditionVariableDeclStmt(), nullptr,
                While->getBody(), nullptr);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    executeLoop(Do, nullptr, nullptr, Do->getBody(), nullptr);
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    execute(Range->getInit());
    execute(Range->getRangeStmt());
    execute(Range->getBeginStmt());
    execute(Range->getEndStmt());
    executeLoop(Range, nullptr, Range->getLoopVarStmt(), Range->getBody(),
                Range->getInc());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    executeSwitch(Switch);
  } else if (frame().Jumps && isa<GotoStmt, IndirectGotoStmt>(S)) {
    executeGoto(S);
  } else if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(S)) {
    executeJump(S);
  } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
    executeAsm(Asm);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    execute(Try->getTryBlock());
  } else {
    for (const Stmt *Child : S->children())
      execute(Child);
  }
}

/// Runs a statement of a function without structured jumps. If it holds a
/// label, it runs even where no thread comes from the statement before it.
void Interpreter::executeLabelled(const Stmt *S, Path &LastLive) {
  auto Arrive = [&](const Stmt *Label) {
    erase_if(Here.Gone, [&](const Departure &D) {
      return Targets[D.Target].What == Target::Label &&
             Targets[D.Target].Owner == Label;
    });
  };
  const bool Entered = frame().Jumps->holdsLabel(S);
  if (Here.Live) {
    LastLive = Here;
  } else if (Entered) {
    Here = LastLive;
  } else if (const auto *Skipped = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Skipped->decls())
      escape(addressOf(frame().Variables[D] = allocate({})));
  }
  Here.SharedWritten |= Entered;
  stripLabels(S, Arrive);
  execute(S);
  if (Entered)
    walk(S, [&](const Stmt *Part) {
      Arrive(Part);
      return frame().Jumps->holdsLabel(Part);
    });
}

void Interpreter::executeSequence(ArrayRef<Stmt *> Statements) {
  if (frame().Jumps) {
    Path LastLive;
    for (const Stmt *S : Statements)
      executeLabelled(S, LastLive);
    return;
  }
  auto LabelsOf = [](const Stmt *S) {
    SmallVector<const LabelStmt *, 1> Labels;
    for (; isa<LabelStmt>(S); S = Labels.back()->getSubStmt())
      Labels.push_back(cast<LabelStmt>(S));
    return Labels;
  };
  // The nearest label becomes the innermost target.
  auto OpenLabels = [&](ArrayRef<Stmt *> Ahead) {
    for (const Stmt *S : reverse(Ahead))
      for (const LabelStmt *Label : LabelsOf(S))
        open(Target::Label, Label);
  };
  const size_t Outside = Targets.size();
  OpenLabels(Statements);
  for (size_t I = 0; I < Statements.size(); ++I) {
    auto Labels = LabelsOf(Statements[I]);
    for (size_t N = Labels.size(); N; --N)
      close();
    ArrayRef<Stmt *> Rest = Statements.drop_front(I);
    if (none_of(Labels, [&](auto *Label) { return jumpsTo(Rest, Label); })) {
      execute(Statements[I]);
      continue;
    }
    // A jump back makes a loop of the rest. The labels further on move into it.
    Targets.resize(Outside);
    return iterate(Statements[I], [&](unsigned Exit) {
      for (const LabelStmt *Label : Labels)
        open(Target::Label, Label);
      execute(Statements[I]);
      executeSequence(Rest.drop_front());
      jump(Exit, Statements[I]);
      for (size_t N = Labels.size(); N; --N)
        close();
      // Threads from different rounds can meet anywhere after the jump.
      if (Here.Live)
        taintCarried(Exit);
    });
  }
}

/// The truth of the condition of \p Construct. A constant must not hide a label
/// under it, nor, in a wary run, the only way out of a loop.
Value Interpreter::testOf(const Stmt *Construct, bool LeavesLoop) {
  const Expr *Condition = conditionOf(Construct);
  Value Truth = toBool(rvalue(Condition));
  if (Truth.asConstant() &&
      ((frame().Jumps && frame().Jumps->holdsLabel(Construct)) ||
       (Wary && LeavesLoop && !constantValue(Condition, *Ctx))))
    return uniformRange(0, 1, site(Condition));
  return Truth;
}

void Interpreter::executeIf(const IfStmt *If) {
  if (If->isConsteval())
    return execute(If->isNegatedConsteval() ? If->getThen() : If->getElse());
  execute(If->getInit());
  execute(If->getConditionVariableDeclStmt());
  auto Arm = [&](const Stmt *S) {
    // The compiler may move such an arm behind the loop, where threads from
    // different rounds run it together.
    if (leavesLoop(S))
      for (unsigned I = Targets.size() - 1; I > frame().ReturnTarget; --I) {
        if (Targets[I].What == Target::LeaveSwitch)
          break;
        if (Targets[I].What == Target::LeaveLoop) {
          taintCarried(I);
          break;
        }
      }
    executeScoped(S);
  };
  branch(
      If, If->getCond(),
      testOf(If, leavesLoop(If->getThen()) || leavesLoop(If->getElse())),
      [&] { Arm(If->getThen()); }, [&] { Arm(If->getElse()); });
}

void Interpreter::executeLoop(const Stmt *Loop, const Stmt *Variable,
                              const Stmt *Element, const Stmt *Body,
                              const Expr *Increment) {
  const Expr *Condition = conditionOf(Loop);
  const auto *Range = dyn_cast<CXXForRangeStmt>(Loop);
  auto Test = [&](unsigned Exit) {
    execute(Variable);
    if (!Condition && !Range)
      return;
    Value Truth = Condition ? testOf(Loop, true)
                            : unknown(Loop, "this range is not instantiated");
    // An array's length is fixed, wherever the array is.
    if (Range && Condition && Range->getRangeInit()->getType()->isArrayType()) {
      Truth = uniformRange(0, 1, site(Loop));
      Out.Values[skipReads(Condition)] = {};
    }
    branch(Loop, Condition, Truth, [] {}, [&] { jump(Exit, Loop); });
  };
  if (!Here.Live)
    return;
  iterate(Loop, [&](unsigned Exit) {
    if (!isa<DoStmt>(Loop))
      Test(Exit);
    open(Target::Continue, Loop);
    {
      SaveAndRestore Scope(Top);
      execute(Element);
      execute(Body);
    }
    close();
    execute(Increment);
    if (isa<DoStmt>(Loop))
      Test(Exit);
  });
}

void Interpreter::executeSwitch(const SwitchStmt *Switch) {
  execute(Switch->getInit());
  execute(Switch->getConditionVariableDeclStmt());
  const Expr *Condition = Switch->getCond();
  const Value Selector = rvalue(Condition);
  if (!Here.Live)
    return;
  // Whether the selector may, and whether it must, choose this case.
  auto Chooses = [&](const CaseStmt *Case) -> std::pair<bool, bool> {
    Expr::EvalResult Label;
    if (Case->getRHS() || Case->getLHS()->isValueDependent() ||
        !Case->getLHS()->EvaluateAsInt(Label, *Ctx) ||
        !intType(Condition->getType()))
      return {true, false};
    auto Equal = binary(BO_EQ, Selector,
                        Value::constant(
                            Label.Val.getInt().extOrTrunc(64).getZExtValue()),
                        intType(Condition->getType()))
                     .asConstant();
    return {Equal != 0, Equal == 1};
  };
  bool HasDefault = false, Decided = false;
  for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase()) {
    HasDefault |= isa<DefaultStmt>(Case);
    Decided |= isa<CaseStmt>(Case) && Chooses(cast<CaseStmt>(Case)).second;
  }

  const unsigned Exit = open(Target::LeaveSwitch, Switch);
  const Variance Gate = observe(Selector);
  unsigned &Ways = Out.SwitchWays[Switch];
  Ways = std::max(Ways, 1U << Selector.choiceBits());
  const Step *Cause = choice(Condition, Gate);
  Value Opaque = opaqueResult(Selector, Value(), site(Switch));
  SaveAndRestore Outer(Guards);
  enterArm(Switch, Condition, Opaque);
  const Path Entry = Here;
  if (!HasDefault && !Decided)
    jump(Exit, nullptr);
  Here.Live = false;
  // Threads that return from one case are missed after the whole switch.
  Path Left, LastLive = Entry;
  for (const Stmt *S : statementsOf(Switch->getBody())) {
    bool Entered = false;
    const Stmt *Labelled = stripLabels(S, [&](const Stmt *Label) {
      const auto *Case = dyn_cast<CaseStmt>(Label);
      Entered |= Case ? Chooses(Case).first : !Decided || isa<LabelStmt>(Label);
    });
    if (Entered) {
      for (const Departure &D : Here.Gone)
        Left.add(D);
      mergeInto(Here, Entry, site(S), Gate, Cause);
      Here.Pins = Entry.Pins;
      Here.Lanes = Entry.Lanes;
    }
    if (frame().Jumps) {
      executeLabelled(S, LastLive);
      continue;
    }
    if (!Here.Live && isa<DeclStmt>(Labelled))
      for (const Decl *D : cast<DeclStmt>(Labelled)->decls())
        frame().Variables[D] = allocate(Value::uniform(site(D)));
    execute(Labelled);
  }
  close();
  if (!Gate.uniformIn(Block))
    for (const Departure &D : Left.Gone)
      if (D.Target < Exit)
        Here.add(D);
}

void Interpreter::executeJump(const Stmt *Jump) {
  if (const auto *Return = dyn_cast<ReturnStmt>(Jump)) {
    if (const Expr *Result = Return->getRetValue()) {
      Value V = bind(Result, frame().Function->getReturnType());
      Here.Cells.set(frame().ResultCell, std::move(V));
    }
    return jump(frame().ReturnTarget, Jump);
  }
  for (unsigned I = Targets.size() - 1; I > frame().ReturnTarget; --I) {
    const Target &T = Targets[I];
    const auto *Goto = dyn_cast<GotoStmt>(Jump);
    bool Matches =
        Goto ? T.What == Target::Label && T.Owner == Goto->getLabel()->getStmt()
        : isa<ContinueStmt>(Jump)
            ? T.What == Target::Continue
            : T.What == Target::LeaveSwitch ||
                  (T.What == Target::LeaveLoop &&
                   isLoop(static_cast<const Stmt *>(T.Owner)));
    if (Matches)
      return jump(I, Jump);
  }
  Remaining = 0; // Two loops made of gotos overlap.
}

/// In a function without structured jumps, the threads just go away, and
/// executeLabelled() brings them back.
void Interpreter::executeGoto(const Stmt *Jump) {
  const auto *Goto = dyn_cast<GotoStmt>(Jump);
  if (!Goto)
    rvalue(cast<IndirectGotoStmt>(Jump)->getTarget());
  const unsigned First = frame().ReturnTarget + 1;
  auto [Gate, Cause] = gateSince(First);
  if (Cause && frame().Jumps->jumpsAhead(Jump)) {
    const auto Labels = frame().Jumps->labels();
    const auto *Label = find(Labels, Goto->getLabel()->getStmt());
    Here.add({First + unsigned(Label - Labels.begin()), Jump, Cause, Gate});
  } else if (Gate.variesIn(Block) && maySynchronize(frame().Function)) {
    GivenUp.try_emplace(frame().Function,
                        "has a barrier, and a jump back into a block that only "
                        "some threads take");
  }
  // What the function returns or writes now depends on who jumped.
  if (!Gate.uniformIn(Grid))
    frame().JumpsVary = true;
  Here.Live = false;
}

void Interpreter::declare(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || isShared(Variable))
    return;
  unsigned Cell = allocate(Value::uniform(site(Variable)));
  frame().Variables[Variable] = Cell;
  const Expr *Init = Variable->getInit();
  QualType Type = Variable->getType();
  if (!Init) {
    if (Variable->isCXXForRangeDecl() || Variable->isInvalidDecl())
      Here.Cells.set(Cell, unknown(nullptr, "has no known value", Variable));
  } else if (const auto *Construct =
                 dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit());
             Construct && !Type->isReferenceType() &&
             Ctx->hasSameUnqualifiedType(Construct->getType(), Type)) {
    construct(Construct, addressOf(Cell, Variable));
  } else {
    Value V = bind(Init, Type);
    Here.Cells.set(Cell, Variable->isImplicit()
                             ? V
                             : traced(V, Step::Assigned,
                                      Variable->getLocation(), Variable));
  }
  if (frame().Jumps && !frame().Jumps->isFixed(Variable))
    escape(addressOf(Cell));
  // A destructor runs unseen, and may write through what the object holds.
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition() && !Class->hasTrivialDestructor()) {
    const FunctionDecl *Own = userDefinition(Class->getDestructor());
    escape(Own && !Own->hasTrivialBody() ? addressOf(Cell)
                                         : Here.Cells.get(Cell));
  }
  if (const auto *Parts = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Part : Parts->bindings())
      if (const VarDecl *Holder = Part->getHoldingVar())
        declare(Holder);
}

} // namespace warplint
