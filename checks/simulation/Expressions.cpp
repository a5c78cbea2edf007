// Names, members, casts and choices in a simulated block.
#include "simulation/Simulator.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

Numbers Simulator::evaluate(const Expr *E) {
  E = E->IgnoreParens();
  if (E->isInstantiationDependent() && E->isValueDependent())
    stop();
  if (!step())
    return Numbers::lost();
  if (E->isPRValue() && isAggregate(E->getType())) {
    Numbers Temporary = allocate();
    build(E, Temporary);
    return Temporary;
  }
  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass: {
    const ValueDecl *Named = cast<DeclRefExpr>(E)->getDecl();
    return isa<EnumConstantDecl>(Named) ? evaluateConstant(E)
                                        : evaluateName(Named, E);
  }
  case Stmt::MemberExprClass: {
    const auto *Member = cast<MemberExpr>(E);
    return evaluateMember(evaluate(Member->getBase()), Member->getMemberDecl(),
                          E);
  }
  case Stmt::ArraySubscriptExprClass: {
    const auto *Subscript = cast<ArraySubscriptExpr>(E);
    const Numbers Base = evaluate(Subscript->getBase());
    const Numbers Index = evaluate(Subscript->getIdx());
    Indices[Subscript] = Index;
    return element(Base, Index, Subscript->getIdx()->getType(),
                   sizeOf(E->getType()));
  }
  case Stmt::UnaryOperatorClass:
    return evaluateUnary(cast<UnaryOperator>(E));
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    return evaluateBinary(cast<BinaryOperator>(E));
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return evaluateChoice(cast<AbstractConditionalOperator>(E));
  case Stmt::CXXThisExprClass:
    return captured(nullptr, E).value_or(frame().This);
  case Stmt::MaterializeTemporaryExprClass:
  case Stmt::CompoundLiteralExprClass: {
    Numbers Temporary = allocate();
    build(cast<Expr>(*E->child_begin()), Temporary);
    return Temporary;
  }
  case Stmt::ExprWithCleanupsClass:
  case Stmt::ConstantExprClass:
    return evaluate(cast<FullExpr>(E)->getSubExpr());
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return evaluate(cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return evaluate(cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::CXXDefaultArgExprClass:
    return evaluate(cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return evaluate(cast<CXXDefaultInitExpr>(E)->getExpr());
  case Stmt::InitListExprClass: {
    const auto *List = cast<InitListExpr>(E);
    return List->getNumInits() ? evaluate(List->getInit(0)) : 0;
  }
  case Stmt::OpaqueValueExprClass:
    return OpaqueValues.lookup_or(cast<OpaqueValueExpr>(E), Numbers::lost());
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return globalAddress(0);
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
    return 0;
  case Stmt::CXXNewExprClass: {
    const auto *New = cast<CXXNewExpr>(E);
    Numbers Address = New->getNumPlacementArgs()
                          ? evaluate(New->getPlacementArg(0))
                          : Numbers(globalAddress(Steps), Lost);
    if (New->hasInitializer() && !New->isArray())
      build(New->getInitializer(), Address);
    return Address;
  }
  case Stmt::StmtExprClass: {
    const CompoundStmt *Block = cast<StmtExpr>(E)->getSubStmt();
    const auto *Last = dyn_cast_or_null<Expr>(Block->body_back());
    executeSequence({Block->body_begin(), Block->size() - bool(Last)});
    return Last ? evaluate(Last) : 0;
  }
  default:
    if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E);
        Delete && destructionWaits(Delete->getDestroyedType()))
      synchronizeUnknown(E);
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return evaluateCast(Cast);
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return evaluateCall(Call, {});
    return evaluateConstant(E);
  }
}

/// Lost unless the compiler knows it, or it is a member of Clang's threadIdx or
/// its relatives.
Numbers Simulator::evaluateConstant(const Expr *E) {
  if (const auto Known = Folded.find(E); Known != Folded.end())
    return Known->second.value_or(Numbers::lost());
  std::optional<Numbers> Value;
  Expr::EvalResult Result;
  const auto *Pseudo = dyn_cast<PseudoObjectExpr>(E);
  const auto *Property =
      Pseudo ? dyn_cast<MSPropertyRefExpr>(Pseudo->getSyntacticForm())
             : nullptr;
  const auto *Object =
      Property ? dyn_cast<OpaqueValueExpr>(Property->getBaseExpr()) : nullptr;
  if (const Decl *Variable =
          Object ? variableOf(Object->getSourceExpr()) : nullptr;
      isLaunchVariable(Variable)) {
    Value = launchVariable(cast<VarDecl>(Variable)->getName(),
                           Property->getPropertyDecl()->getName()[0] - 'x');
  } else if (E->isPRValue() && E->EvaluateAsRValue(Result, Ctx) &&
             !Result.HasSideEffects) {
    const ScalarType Type = scalarOf(E->getType());
    if (Result.Val.isInt())
      Value = Type.wrap(Result.Val.getInt().extOrTrunc(64).getZExtValue());
    else if (Result.Val.isFloat() &&
             Result.Val.getFloat().bitcastToAPInt().getBitWidth() <= 64)
      Value = Type.fromReal(Result.Val.getFloat().convertToDouble());
  }
  return (Folded[E] = Value).value_or(Numbers::lost());
}

/// \p Variable is null for `this`.
std::optional<Numbers> Simulator::captured(const ValueDecl *Variable,
                                           const Expr *At) {
  if (!isLambdaCallOperator(frame().Function))
    return std::nullopt;
  const CXXRecordDecl *Closure =
      cast<CXXMethodDecl>(frame().Function)->getParent();
  for (auto [Capture, Field] : zip(Closure->captures(), Closure->fields())) {
    if (Variable ? !Capture.capturesVariable() ||
                       Capture.getCapturedVar() != Variable
                 : !Capture.capturesThis())
      continue;
    const Numbers Address = evaluateMember(frame().This, Field, At);
    return !Variable && Field->getType()->isPointerType()
               ? load(Address, scalarOf(Field->getType()), At)
               : Address;
  }
  return std::nullopt;
}

Numbers Simulator::evaluateName(const ValueDecl *Named, const Expr *At) {
  if (const auto Own = frame().Variables.find(Named);
      Own != frame().Variables.end())
    return Own->second;
  if (const std::optional<Numbers> Outer = captured(Named, At))
    return *Outer;
  if (const auto *Binding = dyn_cast<BindingDecl>(Named);
      Binding && Binding->getBinding())
    return evaluate(Binding->getBinding());
  if (const auto *F = dyn_cast<FunctionDecl>(Named)) {
    if (!is_contained(FunctionPointers, F))
      FunctionPointers.push_back(F);
    return find(FunctionPointers, F) - FunctionPointers.begin() + 1;
  }
  const auto *Variable = dyn_cast<VarDecl>(Named);
  if (!Variable || Variable->getType()->isReferenceType())
    return Numbers::lost();
  return variableAddress(Variable->getCanonicalDecl());
}

Numbers Simulator::evaluateMember(const Numbers &Object,
                                  const ValueDecl *Member, const Expr *At) {
  if (isa<EnumConstantDecl>(Member))
    return evaluateConstant(At);
  if (!isa<FieldDecl, IndirectFieldDecl>(Member))
    return evaluateName(Member, At);
  const Numbers Address = Object.plus(offsetOf(Member));
  return Member->getType()->isReferenceType()
             ? load(Address, scalarOf(Member->getType()), At)
             : Address;
}

int64_t Simulator::baseOffset(const CXXRecordDecl *Derived,
                              const CXXRecordDecl *Base) {
  if (!Derived || !Base || Derived->isInvalidDecl() ||
      Derived->getNumVBases()) {
    stop();
    return 0;
  }
  return Ctx.getASTRecordLayout(Derived)
      .getBaseClassOffset(Base->getDefinition())
      .getQuantity();
}

Numbers Simulator::evaluateCast(const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  // `a = b = c` does not read b again.
  if (const auto *Op = dyn_cast<BinaryOperator>(Operand->IgnoreParens());
      Op && Op->isAssignmentOp() && Cast->getCastKind() == CK_LValueToRValue)
    return evaluateAssignment(Op, /*GivesValue=*/true);
  Numbers Value = evaluate(Operand);
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return load(Value, Operand);
  case CK_LValueToRValueBitCast:
    return load(Value, scalarOf(Cast->getType()), Operand);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    const bool Descends = Cast->getCastKind() == CK_BaseToDerived;
    const CXXRecordDecl *Class = (Descends ? Cast : Operand)
                                     ->getType()
                                     ->getPointeeOrArrayElementType()
                                     ->getAsCXXRecordDecl();
    int64_t Offset = 0;
    for (const CXXBaseSpecifier *Step : Cast->path()) {
      const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
      Offset += baseOffset(std::exchange(Class, Base), Base);
    }
    return Value.plus(Descends ? -Offset : Offset);
  }
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
  case CK_PointerToIntegral:
  case CK_PointerToBoolean:
    Value =
        convert(Value, scalarOf(Operand->getType()), scalarOf(Cast->getType()));
    if (Value.Origin && !Value.Origin->At &&
        Value.Origin->Is == Calculation::Conversion)
      Value.Origin->At = Cast;
    return Value;
  default:
    return Value;
  }
}

Numbers Simulator::evaluateChoice(const AbstractConditionalOperator *Choice) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(Choice)) {
    const Numbers Common = evaluate(Short->getCommon());
    OpaqueValues[Short->getOpaqueValue()] = Common;
  }
  std::optional<Numbers> Result;
  auto Take = [&](const Expr *Arm) {
    const Numbers Own = evaluate(Arm).with(Guards.back() & ~Signal);
    Result = Result ? blend(Active, Own, *Result, Threads) : Own;
  };
  const Numbers Truth = branch(
      Choice, Choice->getCond(), [&] { Take(Choice->getTrueExpr()); },
      [&] { Take(Choice->getFalseExpr()); });
  if (Result)
    Result->inheritUnset(Truth);
  return Result.value_or(Numbers::lost());
}

} // namespace warplint::simulation
