// The built-in operators in a simulated block.
#include "simulation/Simulator.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

/// Outside global memory, the hardware computes an address in 32 bits.
Numbers Simulator::element(const Numbers &Address, const Numbers &Index,
                           QualType IndexType, int64_t Bytes) {
  const ScalarType Type = scalarOf(IndexType);
  return advance(Address,
                 Type.Bytes == 4 && !isInBuffer(Address[firstThread(Active)])
                     ? convert(Index, Type, Int)
                     : Index,
                 Bytes);
}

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
  return element(A, B, TypeB, Op == BO_Add ? Size : -Size);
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
    const Numbers Old = convert(load(Address, Place), Type, scalarOf(Wide));
    if (warpSize() == MostLanes)
      noteGrouping(Op, Old, Value);
    Value = convert(
        arithmetic(BinaryOperator::getOpForCompoundAssignment(Op->getOpcode()),
                   Old, Wide, Value, Op->getRHS()->getType()),
        scalarOf(Update->getComputationResultType()), Type);
  }
  checkAlignment(Event::Write, Address, Place->getType(), Place);
  store(Address, Type, Value, Place);
  return GivesValue ? Value : Address;
}

Numbers Simulator::evaluateLogical(const BinaryOperator *Op) {
  std::optional<Numbers> Right;
  auto Go = [&] { Right = evaluate(Op->getRHS()); };
  auto Skip = [] {};
  const bool IsAnd = Op->getOpcode() == BO_LAnd;
  Numbers Left = IsAnd ? branch(Op, Op->getLHS(), Go, Skip)
                       : branch(Op, Op->getLHS(), Skip, Go);
  Left.From &= ~Signal;
  if (!Right)
    return Left;
  if (Right->hasUnset())
    Right->keepUnsetWhere(IsAnd ? Left : calculate(BO_Xor, Left, 1, Bool));
  return calculate(Op->getOpcode(), Left, *Right, Bool);
}

Numbers Simulator::evaluateBinary(const BinaryOperator *Op) {
  if (Op->isAssignmentOp())
    return evaluateAssignment(Op);
  if (Op->isLogicalOp())
    return evaluateLogical(Op);
  const Numbers Left = evaluate(Op->getLHS());
  Numbers Right = evaluate(Op->getRHS());
  if (Op->isCommaOp())
    return Right;
  if (Op->isPtrMemOp() || isAggregate(Op->getLHS()->getType()))
    return Numbers::lost();
  if (warpSize() == MostLanes)
    noteGrouping(Op, Left, Right);
  Numbers Result = arithmetic(Op->getOpcode(), Left, Op->getLHS()->getType(),
                              Right, Op->getRHS()->getType());
  if (Result.Origin)
    Result.Origin->At = Op;
  return Result;
}

} // namespace warplint::simulation
