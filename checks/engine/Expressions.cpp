// What each expression yields. Calls are in Calls.cpp.
#include "engine/Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static Value constantOf(const APSInt &N) {
  return Value::constant(int64_t(N.extOrTrunc(64).getZExtValue()));
}

/// The cell of the local variable that \p E names, if it holds the value
/// itself.
std::optional<unsigned> Interpreter::plainCell(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  if (!Name || Name->getDecl()->getType()->isReferenceType())
    return std::nullopt;
  auto Found = frame().Variables.find(Name->getDecl());
  if (Found == frame().Variables.end() || Escaped.contains(Found->second))
    return std::nullopt;
  return Found->second;
}

Value Interpreter::rvalue(const Expr *E) {
  E = skipReads(E);
  Value V = [&]() -> Value {
    // A choice between two variables is read in each arm, where more is known.
    if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
      return evaluateChoice(Choice, false);
    if (auto Cell = plainCell(E); Cell && spend())
      return withinType(Here.Cells.get(*Cell), E->getType());
    Operand Result = evaluate(E);
    return Result.IsAddress ? load(Result.V, E) : std::move(Result.V);
  }();
  if (Here.Live && !Launches)
    Out.Values[E].join(observe(V));
  return V;
}

Value Interpreter::lvalue(const Expr *E) {
  Operand Result = evaluate(E);
  return Result.IsAddress ? Result.V : addressOf(allocate(Result.V));
}

Value Interpreter::bind(const Expr *E, QualType To) {
  return To->isReferenceType() ? lvalue(E) : rvalue(E);
}

Interpreter::Operand Interpreter::evaluate(const Expr *E) {
  if (!spend())
    return {};
  E = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return evaluateName(Name);
  if (const auto *Op = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(Op);
  // A template's argument becomes a literal, which can be negative.
  if (const auto *Literal = dyn_cast<IntegerLiteral>(E))
    return {constantOf(
        APSInt(Literal->getValue(), !E->getType()->isSignedIntegerType()))};
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return evaluateMember(Member);
  if (const auto *Op = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(Op);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(Call);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    const Expr *Base = Subscript->getBase();
    Value Pointer =
        Base->getType()->isArrayType() ? decay(lvalue(Base)) : rvalue(Base);
    if (!Base->IgnoreParenImpCasts()->getType()->isArrayType())
      Pointer = acrossRows(Pointer);
    return {elementAddress(Pointer, rvalue(Subscript->getIdx())), true};
  }
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return {evaluateChoice(Choice, E->isGLValue()), E->isGLValue()};
  return evaluateRare(E);
}

Interpreter::Operand Interpreter::evaluateRare(const Expr *E) {
  switch (E->getStmtClass()) {
  case Stmt::FloatingLiteralClass:
    return {Value::uniform(hash_value(cast<FloatingLiteral>(E)->getValue()))};
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return {Value::uniform(numberOf(E)), true};
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
    return {Value::constant(0)};
  case Stmt::ExprWithCleanupsClass:
  case Stmt::ConstantExprClass:
    return evaluate(cast<FullExpr>(E)->getSubExpr());
  case Stmt::CXXBindTemporaryExprClass: {
    Value V = rvalue(cast<CXXBindTemporaryExpr>(E)->getSubExpr());
    escape(V);
    return {V};
  }
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return evaluate(cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement());
  case Stmt::CXXDefaultArgExprClass:
    return evaluate(cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return evaluate(cast<CXXDefaultInitExpr>(E)->getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return evaluate(cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::MaterializeTemporaryExprClass:
    return {lvalue(cast<MaterializeTemporaryExpr>(E)->getSubExpr()), true};
  case Stmt::CompoundLiteralExprClass:
    return evaluate(cast<CompoundLiteralExpr>(E)->getInitializer());
  case Stmt::CXXStdInitializerListExprClass:
    return {rvalue(cast<CXXStdInitializerListExpr>(E)->getSubExpr()).flatten()};
  case Stmt::ArrayInitLoopExprClass:
    return {
        rvalue(cast<ArrayInitLoopExpr>(E)->getCommonExpr()->getSourceExpr())};
  case Stmt::InitListExprClass: {
    const auto *List = cast<InitListExpr>(E);
    if (List->isSemanticForm() && List->getNumInits() == 1 &&
        (List->isGLValue() || List->getType()->isScalarType() ||
         Ctx->hasSameUnqualifiedType(List->getType(),
                                     List->getInit(0)->getType())))
      return evaluate(List->getInit(0));
    return {evaluateList(List, List->inits())};
  }
  case Stmt::CXXParenListInitExprClass:
    return {evaluateList(E, cast<CXXParenListInitExpr>(E)->getInitExprs())};
  case Stmt::LambdaExprClass:
    return {evaluateLambda(cast<LambdaExpr>(E))};
  case Stmt::CXXConstructExprClass:
  case Stmt::CXXTemporaryObjectExprClass: {
    unsigned Cell = allocate(Value::uniform(site(E)));
    construct(cast<CXXConstructExpr>(E), addressOf(Cell));
    return {Here.Cells.get(Cell)};
  }
  case Stmt::CXXThisExprClass:
    if (auto This = captured(nullptr, E))
      return {This->V};
    if (frame().This)
      return {*frame().This};
    break;
  case Stmt::OpaqueValueExprClass:
    if (auto Found = OpaqueValues.find(cast<OpaqueValueExpr>(E));
        Found != OpaqueValues.end())
      return Found->second;
    break;
  case Stmt::PseudoObjectExprClass:
    if (const auto *Property = dyn_cast<MSPropertyRefExpr>(
            cast<PseudoObjectExpr>(E)->getSyntacticForm()))
      if (const auto *Base = dyn_cast<OpaqueValueExpr>(Property->getBaseExpr()))
        if (const auto *Name = dyn_cast<DeclRefExpr>(
                Base->getSourceExpr()->IgnoreParenImpCasts()))
          if (auto V = launchVariable(
                  Name->getDecl(), Property->getPropertyDecl()->getName(), E))
            return {*V};
    return {unknown(E, "this property is not understood")};
  case Stmt::StmtExprClass: {
    const CompoundStmt *Block = cast<StmtExpr>(E)->getSubStmt();
    const auto *Last = dyn_cast_or_null<Expr>(Block->body_back());
    executeSequence(ArrayRef(Block->body_begin(), Block->size() - !!Last));
    return {Last ? rvalue(Last) : Value()};
  }
  case Stmt::CXXNewExprClass: {
    const auto *New = cast<CXXNewExpr>(E);
    Value Pointer = New->getNumPlacementArgs()
                        ? rvalue(New->getPlacementArg(0))
                        : varying(E, Warp, "each thread allocates its own");
    if (auto Size = New->getArraySize())
      rvalue(*Size);
    if (New->hasInitializer())
      store(blur(Pointer), rvalue(New->getInitializer()), E);
    if (New->getNumPlacementArgs())
      return {blur(Pointer)};
    Pointer.Targets =
        share(Places{Place{Place::Heap,
                           false,
                           0,
                           New->getAllocatedType()->getAsCXXRecordDecl(),
                           {}}});
    return {Pointer};
  }
  case Stmt::CXXThrowExprClass:
    Here.Live = false;
    return {};
  case Stmt::UnaryExprOrTypeTraitExprClass:
  case Stmt::CharacterLiteralClass:
  case Stmt::CXXBoolLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::SizeOfPackExprClass:
  case Stmt::TypeTraitExprClass:
  case Stmt::CXXNoexceptExprClass:
  case Stmt::OffsetOfExprClass:
  case Stmt::ConceptSpecializationExprClass:
  case Stmt::RequiresExprClass:
  case Stmt::DependentScopeDeclRefExprClass:
  case Stmt::UnresolvedLookupExprClass: {
    Expr::EvalResult Result;
    if (!E->isValueDependent() && E->EvaluateAsInt(Result, *Ctx))
      return {constantOf(Result.Val.getInt())};
    return {Value::uniform(numberOf(E))};
  }
  default:
    break;
  }

  Value Result = Value::uniform(site(E));
  bool Transparent = isa<CXXDependentScopeMemberExpr, ParenListExpr,
                         CXXUnresolvedConstructExpr>(E) &&
                     !E->children().empty();
  if (!Transparent)
    Result = unknown(E, "this expression is not understood");
  bool IsMember = isa<CXXDependentScopeMemberExpr>(E);
  for (const Stmt *Child : E->children()) {
    const auto *Part = dyn_cast_or_null<Expr>(Child);
    if (!Part)
      continue;
    if (Transparent && IsMember)
      return {blur(cast<CXXDependentScopeMemberExpr>(E)->isArrow()
                       ? rvalue(Part)
                       : lvalue(Part)),
              true};
    Operand Operand = evaluate(Part);
    if (!Transparent)
      escape(Operand.V);
    Result.absorb(
        (Operand.IsAddress ? load(Operand.V, Part) : Operand.V).flatten());
  }
  return {Result};
}

/// Inside a lambda, the address of a captured variable, or for null, `this`.
std::optional<Interpreter::Operand>
Interpreter::captured(const ValueDecl *Variable, const Expr *At) {
  const FunctionDecl *F = frame().Function;
  if (!F || !isLambdaCallOperator(F) || !frame().This)
    return std::nullopt;
  const CXXRecordDecl *Closure = cast<CXXMethodDecl>(F)->getParent();
  for (auto [Capture, Field] : zip(Closure->captures(), Closure->fields())) {
    if (Variable ? !Capture.capturesVariable() ||
                       Capture.getCapturedVar() != Variable
                 : !Capture.capturesThis())
      continue;
    Value Address = fieldAddress(*frame().This, Field);
    bool Indirect = Variable ? Field->getType()->isReferenceType()
                             : Capture.getCaptureKind() == LCK_This;
    return Operand{Indirect ? load(Address, At) : Address, true};
  }
  return std::nullopt;
}

Interpreter::Operand Interpreter::evaluateName(const DeclRefExpr *Name) {
  const ValueDecl *D = Name->getDecl();
  if (auto Found = frame().Variables.find(D);
      Found != frame().Variables.end()) {
    Value Address = addressOf(Found->second, D);
    return {D->getType()->isReferenceType() ? load(Address, Name) : Address,
            true};
  }
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D);
      Enumerator && !Name->isValueDependent())
    return {constantOf(Enumerator->getInitVal())};
  if (isa<FunctionDecl>(D))
    return {
        Value::pointerTo({Place::Function, false, 0, D->getCanonicalDecl(), {}},
                         numberOf(D->getCanonicalDecl())),
        true};
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (Variable && !Name->isValueDependent() && intType(Variable->getType()) &&
      Variable->isUsableInConstantExpressions(*Ctx)) {
    const VarDecl *Definition = nullptr;
    Variable->getAnyInitializer(Definition);
    if (const APValue *V = Definition->evaluateValue(); V && V->isInt())
      return {constantOf(V->getInt())};
  }
  if (auto Capture = captured(D, Name))
    return *Capture;
  if (const auto *Binding = dyn_cast<BindingDecl>(D))
    return Binding->getBinding() ? evaluate(Binding->getBinding())
                                 : Operand{unknown(Name, "is not known", D)};
  if (!Variable)
    return {Value::uniform(numberOf(D))};
  if (Variable->hasLocalStorage() && !isShared(Variable) &&
      !Variable->isConstexpr() && !Name->isNonOdrUse())
    return {unknown(Name, "has no known value", D), true};
  if (auto V = launchVariable(Variable, "", Name); V && V->asConstant())
    return {*V};
  return {Value::pointerTo({Place::Global, false, 0, D, {}}, numberOf(D)),
          true};
}

Interpreter::Operand Interpreter::evaluateMember(const MemberExpr *Member) {
  const Expr *Base = Member->getBase();
  Value Object = Member->isArrow() ? rvalue(Base) : lvalue(Base);
  const ValueDecl *D = Member->getMemberDecl();
  const auto *Field = dyn_cast<FieldDecl>(D);
  if (!Field) {
    Expr::EvalResult Result;
    if (!Member->isValueDependent() && intType(D->getType()) &&
        Member->EvaluateAsInt(Result, *Ctx, Expr::SE_AllowSideEffects))
      return {constantOf(Result.Val.getInt())};
    return {Value::pointerTo({Place::Global, false, 0, D, {}}, numberOf(D)),
            true};
  }
  Value Address = fieldAddress(Object, Field);
  return {Field->getType()->isReferenceType() ? load(Address, Member) : Address,
          true};
}

/// Fields are known by their declaration, so two copies of a base look alike.
static bool mayRepeatBase(const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition())
    return false;
  unsigned Derived = 0;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl())
      Derived += mayRepeatBase(Parent)
                     ? 2
                     : Parent->hasDefinition() && Parent->getNumBases() &&
                           !Parent->isEmpty();
  return Derived > 1;
}

Interpreter::Operand Interpreter::evaluateCast(const CastExpr *Cast) {
  const Expr *From = Cast->getSubExpr();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return {rvalue(From)};
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_BaseToDerived:
  case CK_AddressSpaceConversion:
  case CK_NullToPointer:
  case CK_DerivedToBaseMemberPointer:
  case CK_BaseToDerivedMemberPointer:
    return evaluate(From);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    Operand Object = evaluate(From);
    if (mayRepeatBase(From->getBestDynamicClassType()))
      Object.V = blur(Object.V);
    return Object;
  }
  case CK_ToVoid:
    evaluate(From);
    return {};
  case CK_ArrayToPointerDecay:
    return {decay(lvalue(From))};
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return {evaluate(From).V};
  case CK_BitCast:
    return {reinterpret(rvalue(From))};
  case CK_LValueBitCast:
    return {reinterpret(lvalue(From)), true};
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return {toBool(rvalue(From))};
  default:
    Value V = rvalue(From).flatten();
    if (Cast->getType()->isBooleanType())
      return {binary(BO_NE, V, Value::constant(0), {})};
    return {convert(V, intType(From->getType()), intType(Cast->getType()))};
  }
}

Value Interpreter::arithmetic(BinaryOperatorKind Op, const Value &A,
                              QualType TypeA, const Value &B, QualType TypeB) {
  if (BinaryOperator::isAdditiveOp(Op) &&
      TypeA->isPointerType() != TypeB->isPointerType()) {
    if (TypeB->isPointerType())
      return elementAddress(acrossRows(B), A);
    return elementAddress(
        acrossRows(A),
        Op == BO_Add ? B : binary(BO_Sub, Value::constant(0), B, {64, true}));
  }
  Value Result = binary(Op, A, B, intType(TypeB) ? intType(TypeA) : IntType());
  if (TypeA->isPointerType())
    Result.Targets.reset();
  return Result;
}

Interpreter::Operand Interpreter::evaluateUnary(const UnaryOperator *Op) {
  const Expr *Sub = Op->getSubExpr();
  IntType Type = intType(Op->getType());
  switch (Op->getOpcode()) {
  case UO_AddrOf:
    if (Op->getType()->isMemberDataPointerType())
      return {Value::uniform(site(Op))};
    return {lvalue(Sub)};
  case UO_Deref:
    return {rvalue(Sub), true};
  case UO_Plus:
    return {rvalue(Sub)};
  case UO_Minus:
    return {binary(BO_Sub, Value::constant(0), rvalue(Sub), Type)};
  case UO_Not:
    return {binary(BO_Xor, rvalue(Sub),
                   convert(Value::constant(-1), {64, true}, Type), Type)};
  case UO_LNot:
    return {logicalNot(rvalue(Sub))};
  default:
    break;
  }
  if (!Op->isIncrementDecrementOp())
    return {blur(lvalue(Sub)), true};
  Value Address = lvalue(Sub), Old = load(Address, Sub);
  store(Address,
        arithmetic(Op->isIncrementOp() ? BO_Add : BO_Sub, Old, Sub->getType(),
                   Value::constant(1), Ctx->IntTy),
        Op);
  return Op->isPrefix() ? Operand{Address, true} : Operand{Old};
}

Value Interpreter::evaluateLogical(const BinaryOperator *Op) {
  const bool IsAnd = Op->getOpcode() == BO_LAnd;
  Value A = toBool(rvalue(Op->getLHS())), B = Value::constant(IsAnd);
  branch(
      Op, Op->getLHS(), IsAnd ? A : logicalNot(A),
      [&] { B = toBool(rvalue(Op->getRHS())); }, [] {});
  Value Result = logical(IsAnd, A, B);
  if (Result.Number != A.Number && Result.Number != B.Number) {
    uint64_t Flip = IsAnd ? 0 : AllBits;
    Conjunctions[Result.Number ^ Flip] = {A.Number ^ Flip, B.Number ^ Flip};
  }
  return Result;
}

Interpreter::Operand Interpreter::evaluateBinary(const BinaryOperator *Op) {
  const Expr *Left = Op->getLHS(), *Right = Op->getRHS();
  if (Op->isLogicalOp())
    return {evaluateLogical(Op)};
  if (Op->isCommaOp()) {
    evaluate(Left);
    return evaluate(Right);
  }
  if (Op->isPtrMemOp()) {
    Value Object = Op->getOpcode() == BO_PtrMemI ? rvalue(Left) : lvalue(Left);
    return {elementAddress(blur(Object), rvalue(Right)), true};
  }
  if (!Op->isAssignmentOp()) {
    Value A = rvalue(Left);
    return {arithmetic(Op->getOpcode(), A, Left->getType(), rvalue(Right),
                       Right->getType())};
  }

  Value V = rvalue(Right), Address = lvalue(Left);
  if (Op->isCompoundAssignmentOp()) {
    const auto *Compound = dyn_cast<CompoundAssignOperator>(Op);
    QualType Stored = Left->getType();
    QualType Wide = Compound ? Compound->getComputationLHSType() : Stored;
    auto Convert = [&](const Value &X, QualType From, QualType To) {
      if (Ctx->hasSameUnqualifiedType(From, To))
        return X;
      return To->isBooleanType() ? toBool(X)
                                 : convert(X, intType(From), intType(To));
    };
    V = Convert(
        arithmetic(BinaryOperator::getOpForCompoundAssignment(Op->getOpcode()),
                   Convert(load(Address, Left), Stored, Wide), Wide, V,
                   Right->getType()),
        Wide, Stored);
    if (Here.Live && !Launches)
      Out.Values[Op].join(observe(V));
  }
  if (Left->refersToBitField())
    V = opaqueResult(V, Value(), site(Op));
  const auto *Name = dyn_cast<DeclRefExpr>(Left->IgnoreParens());
  store(Address,
        Name ? traced(V, Step::Assigned, Name->getLocation(), Name->getDecl())
             : V,
        Op);
  return {Address, true};
}

Value Interpreter::evaluateChoice(const AbstractConditionalOperator *Op,
                                  bool AsAddress) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(Op)) {
    Operand Common = evaluate(Short->getCommon());
    OpaqueValues[Short->getOpaqueValue()] = Common;
  }
  Value Truth = toBool(rvalue(Op->getCond()));
  unsigned Cell = allocate({});
  auto Arm = [&](const Expr *E) {
    Value V = AsAddress ? lvalue(E) : rvalue(E);
    Here.Cells.set(Cell, std::move(V));
  };
  branch(
      Op, Op->getCond(), Truth, [&] { Arm(Op->getTrueExpr()); },
      [&] { Arm(Op->getFalseExpr()); });
  return Here.Cells.get(Cell);
}

Value Interpreter::evaluateList(const Expr *List, ArrayRef<Expr *> Items) {
  const CXXRecordDecl *Class = List->getType()->getAsCXXRecordDecl();
  if (List->getType()->isArrayType()) {
    Value Array = Value::constant(0);
    std::optional<Value> Rest;
    const auto *Braces = dyn_cast<InitListExpr>(List);
    if (Braces && Braces->hasArrayFiller())
      Rest = rvalue(Braces->getArrayFiller());
    for (auto [Index, Item] : enumerate(Items)) {
      Value V = rvalue(Item);
      if (Index < TrackedElements)
        Array.setMember(elementKey(Index), V);
      if (Index >= TrackedElements || !Rest)
        Rest = Rest ? join(*Rest, V, site(List)) : V;
    }
    if (Rest)
      Array.setMember(AnyElement, *Rest);
    return Array;
  }
  if (!Class || Class->isUnion() || List->isTypeDependent()) {
    Value All = Value::uniform(site(List));
    for (const Expr *Item : Items)
      All = opaqueResult(All, rvalue(Item).flatten(), All.Number);
    return All;
  }
  // A default member initializer can read the members before it.
  unsigned Cell = allocate(Value::constant(0));
  Value This = addressOf(Cell);
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (!Items.empty())
      storeFields(This, rvalue(Items.consume_front()),
                  Base.getType()->getAsCXXRecordDecl(), List);
  for (const FieldDecl *Field : Class->fields()) {
    if (Items.empty() || Field->isUnnamedBitField())
      continue;
    const Expr *Item = Items.consume_front();
    SaveAndRestore Outer(frame().This);
    if (isa<CXXDefaultInitExpr>(Item))
      frame().This = This;
    Value V = bind(Item, Field->getType());
    store(fieldAddress(This, Field), V, Item);
  }
  return Here.Cells.get(Cell);
}

Value Interpreter::evaluateLambda(const LambdaExpr *Lambda) {
  Value Closure = Value::uniform(site(Lambda));
  for (auto [Field, Init] :
       zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
    if (Init)
      Closure.setMember(fieldKey(Field), bind(Init, Field->getType()));
  // In a template that is not instantiated, the call will not be resolved.
  if (Lambda->getLambdaClass()->isDependentContext())
    for (const auto &Variable : frame().Variables)
      if (Lambda->getCaptureDefault() == LCD_ByRef)
        Escaped.insert(Variable.second);
  return Closure;
}

} // namespace warplint
