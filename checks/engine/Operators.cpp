// What the operators yield.
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Value Interpreter::arithmetic(BinaryOperatorKind Op, const Value &A,
                              QualType TypeA, const Value &B, QualType TypeB) {
  if (BinaryOperator::isAdditiveOp(Op) &&
      TypeA->isPointerType() != TypeB->isPointerType()) {
    if (TypeB->isPointerType())
      return elementAddress(acrossRows(B), A, sizeOf(TypeB->getPointeeType()));
    return elementAddress(
        acrossRows(A),
        Op == BO_Add ? B : binary(BO_Sub, Value::constant(0), B, Int64),
        sizeOf(TypeA->getPointeeType()));
  }
  if (Here.Live)
    announce(&Observer::onOperation, Op, A, B);
  // As in `i < n`, where i counts the threads of the grid.
  if (BinaryOperator::isRelationalOp(Op))
    for (auto [Index, Size] : {std::pair(&A, &B), std::pair(&B, &A)})
      if (Index->Varying.Uses & BlockIndex &&
          Index->Varying.DependsOn < Dependence::Data &&
          Size->uniformIn(Grid) && !Size->asConstant()) {
        const LaneForm Bound = Size->form().withoutTable();
        if (Bound.terms().size() == 1 && Bound.terms()[0].Symbols.size() == 1)
          Sizes[Bound.terms()[0].Symbols[0].Number].IsLarge = true;
      }
  if (TypeA->isPointerType() && BinaryOperator::isComparisonOp(Op))
    return compare(Op, A.flatten(), B.flatten(), {64, false});
  Value Result = binary(Op, A, B, intType(TypeB) ? intType(TypeA) : IntType());
  if (TypeA->isPointerType())
    Result.Pointees.reset();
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
                   convert(Value::constant(-1), Int64, Type), Type)};
  case UO_LNot:
    return {logicalNot(rvalue(Sub))};
  default:
    break;
  }
  if (!Op->isIncrementDecrementOp())
    return {blur(lvalue(Sub)), true};
  Value Address = lvalue(Sub), Old = load(Address, Sub);
  const Value New = arithmetic(Op->isIncrementOp() ? BO_Add : BO_Sub, Old,
                               Sub->getType(), Value::constant(1), Ctx->IntTy);
  store(Address, fitToField(New, Sub->getSourceBitField(), Op), Sub);
  return Op->isPrefix() ? Operand{Address, true} : Operand{Old};
}

Value Interpreter::evaluateLogical(const BinaryOperator *Op) {
  const bool IsAnd = Op->getOpcode() == BO_LAnd;
  Value A = toBool(rvalue(Op->getLHS())), B = Value::constant(IsAnd);
  branch(
      Op, Op->getLHS(), IsAnd ? A : logicalNot(A),
      [&] { B = toBool(rvalue(Op->getRHS())); }, [] {});
  Value Result = logical(IsAnd, A, B);
  if (!A.asConstant() && !B.asConstant() && !Result.asConstant() &&
      (isHost() || Result.uniformIn(Grid)) && Result.Number != A.Number &&
      Result.Number != B.Number)
    Conjunctions.insert_or_assign(
        IsAnd ? Result.Number : ~Result.Number,
        IsAnd ? std::pair(A, B) : std::pair(logicalNot(A), logicalNot(B)));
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
    return {elementAddress(blur(Object), rvalue(Right), 0), true};
  }
  if (!Op->isAssignmentOp()) {
    const Value A = rvalue(Left), B = rvalue(Right);
    if (Op->getType()->isPointerType() && A.pointsToLocal() && Here.Live)
      announce(&Observer::onIndex, IndexEvent{Op, A, B, 0});
    return {
        arithmetic(Op->getOpcode(), A, Left->getType(), B, Right->getType())};
  }

  Value V = rvalue(Right), Address = lvalue(Left);
  if (Op->isCompoundAssignmentOp()) {
    const auto *Compound = dyn_cast<CompoundAssignOperator>(Op);
    QualType Stored = Left->getType();
    QualType Wide = Compound ? Compound->getComputationLHSType() : Stored;
    auto Convert = [&](const Value &X, QualType From, QualType To) {
      return Ctx->hasSameUnqualifiedType(From, To) ? X
                                                   : convertNumber(X, From, To);
    };
    V = Convert(
        arithmetic(BinaryOperator::getOpForCompoundAssignment(Op->getOpcode()),
                   Convert(load(Address, Left), Stored, Wide), Wide, V,
                   Right->getType()),
        Wide, Stored);
    if (Here.Live)
      announce(&Observer::onValue, Op, V);
  }
  V = fitToField(V, Left->getSourceBitField(), Op);
  if (Here.Live)
    announce(&Observer::onAssignment, [&] { return peek(Address, Left); }, V);
  const auto *Name = dyn_cast<DeclRefExpr>(Left->IgnoreParens());
  store(Address,
        Name ? traced(V, Step::Assigned, Name->getLocation(), Name->getDecl())
             : V,
        Left);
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

} // namespace warplint
