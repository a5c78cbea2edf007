// What names, members, casts and the rarer expressions yield.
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
  if (Here.Live)
    announce(&Observer::onValue, E, V);
  return V;
}

Value Interpreter::lvalue(const Expr *E) {
  const unsigned SelfPointersBefore = SelfPointerCount;
  Operand Result = evaluate(E);
  if (Result.IsAddress)
    return std::move(Result.V);
  Value Temporary = addressOf(allocate(std::move(Result.V)));
  if (SelfPointerCount != SelfPointersBefore)
    escape(Temporary);
  return Temporary;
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
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return {evaluateSubscript(Subscript), true};
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return {evaluateChoice(Choice, E->isGLValue()), E->isGLValue()};
  return evaluateRare(E);
}

Interpreter::Operand Interpreter::evaluateRare(const Expr *E) {
  switch (E->getStmtClass()) {
  case Stmt::FloatingLiteralClass: {
    const auto *Literal = cast<FloatingLiteral>(E);
    Value V = Value::uniform(hash_value(Literal->getValue()));
    V.Recipe = hash_value(APFloat(Literal->getValueAsApproximateDouble()));
    return {V};
  }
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
    return {evaluateArrayCopy(cast<ArrayInitLoopExpr>(E))};
  case Stmt::ArrayInitIndexExprClass:
    return {Value::uniform(site(E))};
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
    return {takeTemporary(Cell, E)};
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
    Pointer.Pointees =
        freeze(Places{Place{Place::Heap,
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
  // Of the device's properties.
  if (isHost() && identifierOf(Field) == "warpSize" && isStandard(Field))
    return {Value::constant(warpSize())};
  Value Address = fieldAddress(Object, Field);
  return {Field->getType()->isReferenceType() ? load(Address, Member) : Address,
          true};
}

Value Interpreter::evaluateSubscript(const ArraySubscriptExpr *Subscript) {
  const Expr *Base = Subscript->getBase();
  const QualType Whole = Base->IgnoreParenImpCasts()->getType();
  Value Pointer =
      Base->getType()->isArrayType() ? decay(lvalue(Base)) : rvalue(Base);
  if (!Whole->isArrayType())
    Pointer = acrossRows(Pointer);
  const Value Index = rvalue(Subscript->getIdx());
  const auto *Array = Ctx->getAsConstantArrayType(Whole);
  if (Here.Live)
    announce(&Observer::onIndex, IndexEvent{Subscript, Pointer, Index,
                                            Array ? Array->getZExtSize() : 0});
  return elementAddress(Pointer, Index, sizeOf(Subscript->getType()));
}

/// Whether a base of \p Class can lie at another address than the whole.
static bool mayMoveBase(const CXXRecordDecl *Class) {
  return Class && Class->hasDefinition() && !Class->isStandardLayout() &&
         (Class->getNumBases() > 1 || Class->isDynamicClass() ||
          any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
            return mayMoveBase(Base.getType()->getAsCXXRecordDecl());
          }));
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
  if (const auto Whole = isHost() ? roundedQuotient(Cast) : std::nullopt)
    return {*Whole};
  const Expr *From = Cast->getSubExpr();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return {rvalue(From)};
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_NullToPointer:
  case CK_DerivedToBaseMemberPointer:
  case CK_BaseToDerivedMemberPointer:
    return evaluate(From);
  case CK_BaseToDerived:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    Operand Object = evaluate(From);
    const bool Down = Cast->getCastKind() == CK_BaseToDerived;
    const QualType Derived = (Down ? Cast : From)->getType();
    const CXXRecordDecl *Class = Derived->isPointerType()
                                     ? Derived->getPointeeCXXRecordDecl()
                                     : Derived->getAsCXXRecordDecl();
    if (!Down && mayRepeatBase(Class))
      Object.V = blur(Object.V);
    if ((Object.IsAddress || Derived->isPointerType()) &&
        !Object.V.pointsToLocal() && mayMoveBase(Class))
      Object.V = elementAddress(Object.V, Value::uniform(numberOf(Cast)), 1);
    return Object;
  }
  case CK_PointerToIntegral:
  case CK_IntegralToPointer: {
    const Value V = rvalue(From).flatten();
    const IntType To = intType(Cast->getType());
    Value Result = opaqueResult(V, Value(), V.Number);
    Result.Recipe = V.Recipe;
    Result.Form = Result.Pointees ? nullptr : V.Form;
    if (To && V.Varying.Bits[Warp])
      Result.Varying.Uses |= AddressBits;
    return {To && !Result.Pointees ? convert(Result, Int64, To) : Result};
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
    return {reinterpret(rvalue(From),
                        Cast->getType()->isPointerType()
                            ? sizeOf(Cast->getType()->getPointeeType())
                            : 0)};
  case CK_LValueBitCast:
    return {reinterpret(lvalue(From), sizeOf(Cast->getType())), true};
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return {toBool(rvalue(From))};
  default:
    return {convertNumber(rvalue(From).flatten(), From->getType(),
                          Cast->getType())};
  }
}

Value Interpreter::convertNumber(const Value &V, QualType From,
                                 QualType To) const {
  const IntType Old = intType(From), New = intType(To);
  if (To->isBooleanType())
    return Old ? toBool(V) : binary(BO_NE, V, Value::constant(0), {});
  Value Result = convert(V, Old, New);
  // The domains do not tell the other types apart.
  if ((!Old || !New) && !Result.asConstant())
    Result.Number =
        numberOf(Result.Number, To->getCanonicalTypeUnqualified().getTypePtr());
  return Result;
}

} // namespace warplint
