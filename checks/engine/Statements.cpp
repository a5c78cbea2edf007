// What each statement does.
#include "engine/Interpreter.h"
#include "clang/AST/Attr.h"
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
    const size_t Outside = Destructions.size();
    executeSequence({Block->body_begin(), Block->size()});
    destroyFrom(Outside);
    Destructions.truncate(Outside);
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
    executeTry(Try);
  } else {
    if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
      noteUnrollLimit(Attributed);
      for (const Attr *One : Attributed->getAttrs())
        if (const auto *Fact = dyn_cast<CXXAssumeAttr>(One);
            Fact && !Fact->getAssumption()->HasSideEffects(*Ctx))
          assume(toBool(rvalue(Fact->getAssumption())));
    }
    for (const Stmt *Child : S->children())
      execute(Child);
  }
}

/// Runs a statement of a function without structured jumps. If it holds a
/// label, it runs even where no thread comes from the statement before it.
void Interpreter::executeLabelled(const Stmt *S, Path &LastLive) {
  auto Arrive = [&](const Stmt *Label) {
    erase_if(Here.Gone, [&](const Departure &D) {
      return D.Kind == JumpKind::Goto && D.Owner == Label;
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
  if (Entered) {
    Here.SharedWritten = true;
    Here.Lanes = JumpTargets[frame().ReturnTarget].Entry.Lanes.widen();
    Here.EqualDimensions = 0;
    Here.Divisible = {};
    Here.Tested = {};
  }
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
        open(JumpKind::Goto, Label);
  };
  const size_t Outside = JumpTargets.size();
  OpenLabels(Statements);
  for (size_t I = 0; I < Statements.size(); ++I) {
    auto Labels = LabelsOf(Statements[I]);
    for (size_t N = Labels.size(); N; --N)
      close();
    ArrayRef<Stmt *> Rest = Statements.drop_front(I);
    if (none_of(Labels, [&](auto *Label) { return jumpsTo(Rest, Label); })) {
      if (Here.Live)
        announce(&Observer::onStatement, Statements[I]);
      execute(Statements[I]);
      if (Statements[I] == PausesAfter && Here.Live) {
        announce(&Observer::onPause);
        jump(frame().ReturnTarget, nullptr);
      }
      continue;
    }
    // A jump back makes a loop of the rest. The labels further on move into it.
    JumpTargets.erase(JumpTargets.begin() + Outside, JumpTargets.end());
    return iterate(Statements[I], [&](unsigned Exit) {
      for (const LabelStmt *Label : Labels)
        open(JumpKind::Goto, Label);
      SmallVector<Stmt *> Round(Rest);
      while (auto *Label = dyn_cast<LabelStmt>(Round.front()))
        Round.front() = Label->getSubStmt();
      executeSequence(Round);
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
/// under it, nor, in a second run, the only way out of a loop.
Value Interpreter::testOf(const Stmt *Construct, bool LeavesLoop) {
  const Expr *Condition = conditionOf(Construct);
  Value Truth = toBool(rvalue(Condition));
  if ((Truth.asConstant() || Truth.asTable()) &&
      ((frame().Jumps && frame().Jumps->holdsLabel(Construct)) ||
       (Distrusts && LeavesLoop && Truth.asConstant() &&
        !constantValue(Condition, *Ctx)))) {
    Value Open = uniformRange(0, 1, site(Condition));
    Open.taint(Truth.variance(), Truth.Varying.Why);
    return Open;
  }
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
      for (unsigned I = JumpTargets.size() - 1; I > frame().ReturnTarget; --I) {
        if (JumpTargets[I].Kind == JumpKind::LeaveSwitch)
          break;
        if (JumpTargets[I].Kind == JumpKind::LeaveLoop) {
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
    Value Truth;
    // An array's length is fixed, wherever the array is.
    if (Range && Condition && Range->getRangeInit()->getType()->isArrayType()) {
      Truth = uniformRange(0, 1, site(Loop));
      if (Here.Live)
        announce(&Observer::onValue, skipReads(Condition), Truth);
    } else {
      Truth = Condition ? testOf(Loop, true)
                        : unknown(Loop, "this range is not instantiated");
    }
    branch(Loop, Condition, Truth, [] {}, [&] { jump(Exit, Loop); });
  };
  if (!Here.Live)
    return;
  iterate(Loop, [&](unsigned Exit) {
    if (!isa<DoStmt>(Loop))
      Test(Exit);
    open(JumpKind::Continue, Loop);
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

/// Nothing for a label other than a case with one known value.
static std::optional<int64_t> valueOfLabel(const Stmt *Label,
                                           const ASTContext &Ctx) {
  const auto *Case = dyn_cast<CaseStmt>(Label);
  Expr::EvalResult Result;
  if (!Case || Case->getRHS() || Case->getLHS()->isValueDependent() ||
      !Case->getLHS()->EvaluateAsInt(Result, Ctx))
    return std::nullopt;
  return Result.Val.getInt().extOrTrunc(64).getZExtValue();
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
    const std::optional<int64_t> Label = valueOfLabel(Case, *Ctx);
    if (!Label || !intType(Condition->getType()))
      return {true, false};
    auto Equal = binary(BO_EQ, Selector, Value::constant(*Label),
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

  const unsigned Exit = open(JumpKind::LeaveSwitch, Switch);
  const Variance Gate = varianceOf(Selector);
  const Choice By{Gate, chosenBy(Condition, Gate)};
  const Value Opaque = opaqueResult(Selector, Value(), site(Switch));
  SaveAndRestore Outer(Guards);
  enterArm(Switch, Condition, Opaque);
  const Path Entry = Here;
  SmallVector<Phase> Ends;
  if (!HasDefault && !Decided) {
    Ends.push_back(Here.Passed);
    jump(Exit, nullptr);
  }
  Here.Live = false;
  // Threads that return from one case are missed after the whole switch.
  Path Left, LastLive = Entry;
  for (const Stmt *S : statementsOf(Switch->getBody())) {
    std::optional<Bounds> Selected;
    const Stmt *Labelled = stripLabels(S, [&](const Stmt *Label) {
      const auto *Case = dyn_cast<CaseStmt>(Label);
      if (Case ? !Chooses(Case).first : Decided && !isa<LabelStmt>(Label))
        return;
      Bounds Own = Entry.Tested;
      if (const auto Equal = valueOfLabel(Label, *Ctx))
        Own.add(Selector, *Equal, *Equal);
      if (Selected)
        Own.join(*Selected);
      Selected = Own;
    });
    if (Selected) {
      Path Arriving = Entry;
      Arriving.Tested = *Selected;
      for (const Departure &D : Here.Gone)
        Left.add(D);
      mergeInto(Here, Arriving, site(S), By);
      Here.EqualDimensions = Entry.EqualDimensions;
      Here.Lanes = Entry.Lanes;
    }
    const bool WasLive = Here.Live;
    if (frame().Jumps) {
      executeLabelled(S, LastLive);
    } else if (Here.Live) {
      execute(Labelled);
    } else if (const auto *Skipped = dyn_cast<DeclStmt>(Labelled)) {
      for (const Decl *D : Skipped->decls())
        frame().Variables[D] = allocate(Value::uniform(site(D)));
    }
    if (WasLive && !Here.Live)
      Ends.push_back(Here.Passed);
  }
  if (Here.Live)
    Ends.push_back(Here.Passed);
  close();
  if (!Gate.uniformIn(Block))
    for (const Departure &D : Left.Gone)
      if (D.Target < Exit && Here.add(D))
        Here.Lanes = Here.Lanes.widen();
  Guards = Outer.get();
  announce(&Observer::onBranch,
           BranchEvent{Switch, Condition, Selector, Entry.Passed, Ends});
}

/// A handler can be entered from anywhere in the block, so it knows nothing of
/// the variables that the block may change.
void Interpreter::executeTry(const CXXTryStmt *Try) {
  const Path Entry = Here;
  execute(Try->getTryBlock());
  Path After = Here;
  Here = Entry;
  for (unsigned Cell : make_second_range(frame().Variables))
    escape(Here.Cells.get(Cell));
  if (frame().This)
    escape(*frame().This);
  for (const Decl *Variable : changedIn(Try->getTryBlock()))
    if (auto Own = frame().Variables.find(Variable);
        Own != frame().Variables.end())
      escape(addressOf(Own->second));
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
    Here = Entry;
    execute(Try->getHandler(I)->getHandlerBlock());
    mergeInto(After, Here, site(Try->getHandler(I)));
  }
  Here = After;
  reconverge(Entry);
}

void Interpreter::executeJump(const Stmt *Jump) {
  if (const auto *Return = dyn_cast<ReturnStmt>(Jump)) {
    if (const Expr *Result = Return->getRetValue()) {
      Value V = bind(Result, frame().Function->getReturnType());
      Here.Cells.set(frame().ResultCell, std::move(V));
    }
    return jump(frame().ReturnTarget, Jump);
  }
  for (unsigned I = JumpTargets.size() - 1; I > frame().ReturnTarget; --I) {
    const JumpTarget &T = JumpTargets[I];
    const auto *Goto = dyn_cast<GotoStmt>(Jump);
    bool Matches = Goto ? T.Kind == JumpKind::Goto &&
                              T.Owner == Goto->getLabel()->getStmt()
                   : isa<ContinueStmt>(Jump)
                       ? T.Kind == JumpKind::Continue
                       : T.Kind == JumpKind::LeaveSwitch ||
                             (T.Kind == JumpKind::LeaveLoop && isLoop(T.Owner));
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
  const Phase &AtEntry = JumpTargets[frame().ReturnTarget].Entry.Passed;
  auto [Gate, Cause] = gateSince(First);
  if (Cause && frame().Jumps->jumpsAhead(Jump)) {
    const auto Labels = frame().Jumps->labels();
    const auto *Label = find(Labels, Goto->getLabel()->getStmt());
    Here.add({First + unsigned(Label - Labels.begin()), JumpKind::Goto, *Label,
              Jump, Cause, Gate});
  } else if (!frame().Jumps->jumpsAhead(Jump) &&
             (!Here.Passed.Of[Block].passedSame(AtEntry.Of[Block]) ||
              (Gate.variesIn(Block) && maySynchronize(frame().Function)))) {
    GivenUp.try_emplace(frame().Function,
                        "has a barrier, and a jump back into a block");
  }
  // What the function returns or writes now depends on who jumped.
  if (!Gate.uniformIn(Grid))
    frame().JumpsVary = true;
  Here.Live = false;
}

/// Whether destroying a \p Type runs a destructor that no table describes.
static bool runsCodeAtItsEnd(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      isModelled(Class))
    return false;
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  auto Runs = [](const auto &Part) { return runsCodeAtItsEnd(Part.getType()); };
  // A library's destructor frees what the object owns, and changes no local.
  return (Destructor && Destructor->isUserProvided() && !isLibrary(Class) &&
          !Destructor->hasTrivialBody()) ||
         any_of(Class->bases(), Runs) ||
         any_of(make_pointee_range(Class->fields()), Runs);
}

/// Whether \p Init is a reference to one of two variables, which the table of
/// library functions gives as a copy.
static bool picksVariable(const Expr *Init) {
  const auto *Call = dyn_cast<CallExpr>(Init->IgnoreParenImpCasts());
  return Call && Call->isGLValue() &&
         is_contained({Primitive::Min, Primitive::Max},
                      classifyCall(Call).Kind);
}

/// Runs the destructors that are due when the threads here leave a scope.
void Interpreter::destroyFrom(size_t First) {
  for (size_t I = Destructions.size(); I > First && Here.Live; --I) {
    const auto [Variable, Cell] = Destructions[I - 1];
    call(destructorOf(Variable->getType()), Variable->getInit(),
         {addressOf(Cell, Variable)});
  }
}

void Interpreter::declare(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || isShared(Variable))
    return;
  unsigned Cell = allocate(Value::uniform(site(Variable)));
  frame().Variables[Variable] = Cell;
  const Expr *Init = Variable->getInit();
  QualType Type = Variable->getType();
  const unsigned SelfPointersBefore = SelfPointerCount;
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
    if (intType(Type) && !V.Form && !V.asConstant() && V.uniformIn(Warp))
      if (std::string &Name = Sizes[V.Number].Name; Name.empty())
        Name = Variable->getNameAsString();
    Here.Cells.set(Cell, Variable->isImplicit()
                             ? V
                             : traced(V, Step::Assigned,
                                      Variable->getLocation(), Variable));
  }
  if (const FunctionDecl *Destructor = Init ? destructorOf(Type) : nullptr;
      Destructor && !frame().Jumps && maySynchronize(Destructor))
    Destructions.emplace_back(Variable, Cell);
  // Any other destructor runs unseen, and may write through what the object
  // holds.
  if ((frame().Jumps && !frame().Jumps->isFixed(Variable)) ||
      SelfPointerCount != SelfPointersBefore ||
      Variable->hasAttr<CleanupAttr>() || runsCodeAtItsEnd(Type))
    escape(addressOf(Cell));
  else if (Type.isDestructedType() ||
           (Type->isReferenceType() && Init && picksVariable(Init)))
    escape(Here.Cells.get(Cell));
  if (const auto *Parts = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Part : Parts->bindings())
      if (const VarDecl *Holder = Part->getHoldingVar())
        declare(Holder);
}

} // namespace warplint
