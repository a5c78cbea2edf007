// The built-in operators in a simulated block.
#include "simulation/Simulator.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

Numbers Simulator::arithmetic(BinaryOperatorKind Op, const Numbers &A,
                              QualType TypeA, const Numbers &B,
                              QualType TypeB) {
  if (!BinaryOperator::isAdditiveOp(Op) ||
      (!TypeA->isPointerType() && !TypeB->isPointerType()))
    return calculate(Op, A, B, scalarOf(TypeA));
  if (!TypeA->isPointerType())
    return arithmetic(Op, B, TypeB, A, TypeA);
  const int64_t Size = std::max<int64_t>(sizeOf(TypeA->getPointeeType()), 1);
  if (TypeB->isPointerType())
    return calculate(BO_Div, calculate(BO_Sub, A, B, Long), Size, Long);
  return calculate(Op, A, calculate(BO_Mul, B, Size, Long), Long);
}

Numbers Simulator::evaluateUnary(const UnaryOperator *Op) {
  const Expr *Operand = Op->getSubExpr();
  Numbers Value = evaluate(Operand);
  const ScalarType Type = scalarOf(Operand->getType());
  if (Op->isIncrementDecrementOp()) {
    const Numbers Old = load(Value, Operand);
    if (Operand->getObjectKind() == OK_Ordinary)
      store(Value, Type,
            arithmetic(Op->isIncrementOp() ? BO_Add : BO_Sub, Old,
                       Operand->getType(), Type.IsReal ? Type.fromReal(1) : 1,
                       Ctx.IntTy),
            Operand);
    return Op->isPrefix() ? Value : Old;
  }
  switch (Op->getOpcode()) {
  case UO_Minus:
    return calculate(BO_Sub, 0, Value, Type);
  case UO_Not:
    return calculate(BO_Xor, Value, -1, Type);
  case UO_LNot:
    return calculate(BO_Xor, Value, 1, Bool);
  default:
    return Value;
  }
}

Numbers Simulator::evaluateAssignment(const BinaryOperator *Op,
                                      bool GivesValue) {
  const Expr *Place = Op->getLHS();
  Numbers Value = evaluate(Op->getRHS());
  Numbers Address = evaluate(Place);
  if (Place->getObjectKind() != OK_Ordinary || isAggregate(Place->getType()))
    return GivesValue ? Numbers::lost() : Address;
  const ScalarType Type = scalarOf(Place->getType());
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(Op)) {
    const QualType Wide = Update->getComputationLHSType();
    Value = convert(
        arithmetic(BinaryOperator::getOpForCompoundAssignment(Op->getOpcode()),
                   convert(load(Address, Place), Type, scalarOf(Wide)), Wide,
                   Value, Op->getRHS()->getType()),
        scalarOf(Update->getComputationResultType()), Type);
  }
  store(Address, Type, Value, Place);
  return GivesValue ? Value : Address;
}

Numbers Simulator::evaluateBinary(const BinaryOperator *Op) {
  if (Op->isAssignmentOp())
    return evaluateAssignment(Op);
  if (Op->isLogicalOp()) {
    const bool IsAnd = Op->getOpcode() == BO_LAnd;
    std::optional<Numbers> Result;
    auto Take = [&](const Numbers &Own) {
      Result = Result ? blend(Active, Own, *Result, Threads) : Own;
      Result->From |= Guards.back() & ~Signal;
    };
    auto Right = [&] { Take(evaluate(Op->getRHS())); };
    auto Short = [&] { Take(!IsAnd); };
    if (IsAnd)
      branch(Op->getLHS(), Right, Short);
    else
      branch(Op->getLHS(), Short, Right);
    return Result.value_or(Numbers::lost());
  }
  const Numbers Left = evaluate(Op->getLHS());
  Numbers Right = evaluate(Op->getRHS());
  if (Op->isCommaOp())
    return Right;
  if (Op->isPtrMemOp() || isAggregate(Op->getLHS()->getType()))
    return Numbers::lost();
  return arithmetic(Op->getOpcode(), Left, Op->getLHS()->getType(), Right,
                    Op->getRHS()->getType());
}

} // namespace warplint::simulation
