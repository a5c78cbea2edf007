// Recognises a decision, and runs it.
#include "fixes/Decision.h"
#include "fixes/Uses.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static std::optional<int64_t> smallInteger(const Expr *E,
                                           const ASTContext &Ctx) {
  const std::optional<double> N = E->getType()->isIntegralOrEnumerationType()
                                      ? constantValue(E, Ctx)
                                      : std::nullopt;
  return N && std::abs(*N) <= UINT32_MAX ? std::optional(int64_t(*N))
                                         : std::nullopt;
}

static bool hasName(const Expr *E) {
  return contains(E, [](const Stmt *S) {
    return isa<DeclRefExpr, SubstNonTypeTemplateParmExpr>(S) ||
           S->getBeginLoc().isMacroID();
  });
}

Decision::Operand Decision::operandOf(const Expr *E) const {
  E = bare(E);
  const auto *Op = dyn_cast<BinaryOperator>(E);
  if (!Op)
    return {E, E};
  const Expr *Left = Op->getLHS(), *Right = Op->getRHS();
  if (Op->getOpcode() == BO_And && smallInteger(Left, *Ctx))
    std::swap(Left, Right);
  const int64_t By = smallInteger(Right, *Ctx).value_or(-1);
  Operand Inner = By >= 0 && !hasName(Right) ? operandOf(Left) : Operand{};
  if (Inner.Source && Op->getOpcode() == BO_And) {
    Inner.Mask &= By;
  } else if (Inner.Source && Op->getOpcode() == BO_Rem && isPowerOf2_64(By) &&
             bare(Left)->getType()->isUnsignedIntegerType()) {
    Inner.Mask &= By - 1;
  } else if (Inner.Source && Op->getOpcode() == BO_Shr &&
             Inner.Shift + By < 32) {
    Inner.Shift += By;
    Inner.Mask = int64_t(Inner.Mask) >> By;
  } else {
    return {E, E};
  }
  Inner.Whole = E;
  return Inner;
}

/// A null \p Right stands for zero.
bool Decision::addTest(const Stmt *At, const Expr *Left, BinaryOperatorKind Op,
                       const Expr *Right) {
  const std::optional<int64_t> Constant = Right ? smallInteger(Right, *Ctx) : 0;
  if (!Constant || !bare(Left)->getType()->isIntegralOrEnumerationType() ||
      Left->isValueDependent())
    return false;
  const Operand New = operandOf(Left);
  if (!First)
    First = New;
  SharesWhole = SharesWhole && sameExpression(New.Whole, First->Whole, *Ctx);
  SharesSource = SharesSource && isUInt<32>(New.Mask) &&
                 isUInt<32>(New.Mask << New.Shift) &&
                 sameExpression(New.Source, First->Source, *Ctx);
  if (Right && hasName(Right))
    Obstacle = "a table would not follow the names that the tests use";
  if (Left->getType()->isUnsignedIntegerType() && Right &&
      !bare(Left)->getType()->isUnsignedIntegerType())
    Obstacle = "a test compares a signed value as unsigned";
  Tests[At] = {New, Op, *Constant};
  return SharesWhole || SharesSource;
}

bool Decision::addCondition(const Expr *E) {
  E = bare(E);
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot)
    return addCondition(Not->getSubExpr());
  const auto *Op = dyn_cast<BinaryOperator>(E);
  if (Op && Op->isLogicalOp())
    return addCondition(Op->getLHS()) && addCondition(Op->getRHS());
  if (!Op || (!Op->isRelationalOp() && !Op->isEqualityOp()))
    return addTest(E, E, BO_NE, nullptr);
  if (smallInteger(Op->getLHS(), *Ctx))
    return addTest(E, Op->getRHS(),
                   BinaryOperator::reverseComparisonOp(Op->getOpcode()),
                   Op->getLHS());
  return addTest(E, Op->getLHS(), Op->getOpcode(), Op->getRHS());
}

bool Decision::addValue(const Expr *E) {
  if (Type.isNull())
    Type = E->getType();
  const auto *Link = dyn_cast<ConditionalOperator>(bare(E));
  if (!Link) {
    Arms.push_back(E);
    return constantValue(E, *Ctx).has_value();
  }
  // Small integers pass through an int unchanged.
  if (!Ctx->hasSameUnqualifiedType(Link->getType(), Type) &&
      !Ctx->hasSameUnqualifiedType(Link->getType(), Ctx->IntTy) &&
      !(isDouble(Link->getType()) && isFloat(Type)))
    Obstacle = "the arms are converted more than once";
  Conditions.push_back(Link->getCond());
  return addCondition(Link->getCond()) && addValue(Link->getTrueExpr()) &&
         addValue(Link->getFalseExpr());
}

bool Decision::addStatement(const Stmt *S, bool InSwitch) {
  if (!S || isa<NullStmt>(S) || (InSwitch && isa<BreakStmt>(S)))
    return true;
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return all_of(Block->body(), [&](const Stmt *Part) {
      return addStatement(Part, InSwitch);
    });
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    Conditions.push_back(If->getCond());
    return If->getCond() && !If->getInit() && !If->getConditionVariable() &&
           addCondition(If->getCond()) &&
           addStatement(If->getThen(), InSwitch) &&
           addStatement(If->getElse(), InSwitch);
  }
  if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    Conditions.push_back(Switch->getCond());
    return !Switch->getInit() && !Switch->getConditionVariable() &&
           all_of(statementsOf(Switch->getBody()), [&](const Stmt *Part) {
             for (; isa<SwitchCase>(Part);
                  Part = cast<SwitchCase>(Part)->getSubStmt())
               if (const auto *Case = dyn_cast<CaseStmt>(Part);
                   Case && (Case->getRHS() || !addTest(Case, Switch->getCond(),
                                                       BO_EQ, Case->getLHS())))
                 return false;
             return addStatement(Part, true);
           });
  }
  if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    Returns = true;
    return !Target && Return->getRetValue() && addValue(Return->getRetValue());
  }
  const auto *Op = dyn_cast<BinaryOperator>(S);
  if (!Op || Op->getOpcode() != BO_Assign || Returns)
    return false;
  Target = Target ? Target : Op->getLHS();
  return sameExpression(Target, Op->getLHS(), *Ctx) && addValue(Op->getRHS());
}

std::optional<Decision> Decision::from(const ConditionalOperator *Root,
                                       const ASTContext &Ctx) {
  Decision Found(Ctx);
  Found.Parts = {Root};
  return Found.addValue(Root) ? std::optional(std::move(Found)) : std::nullopt;
}

std::optional<Decision> Decision::from(ArrayRef<const Stmt *> Statements,
                                       const ASTContext &Ctx) {
  Decision Found(Ctx);
  for (const Stmt *S : Statements) {
    // A plain assignment would undo the choices before it.
    if (!isa<IfStmt, SwitchStmt, ReturnStmt>(S) ||
        !Found.addStatement(S, false))
      return Found.Parts.empty() ? std::nullopt : from(Found.Parts, Ctx);
    Found.Parts.push_back(S);
    if (isa<ReturnStmt>(S))
      break;
  }
  return Found.First && !Found.Arms.empty() ? std::optional(std::move(Found))
                                            : std::nullopt;
}

bool Decision::holds(const Stmt *Condition, int64_t Selected,
                     bool ByBits) const {
  if (const auto *E = dyn_cast<Expr>(Condition))
    Condition = bare(E);
  const auto Found = Tests.find(Condition);
  if (Found == Tests.end()) {
    if (const auto *Not = dyn_cast<UnaryOperator>(Condition))
      return !holds(Not->getSubExpr(), Selected, ByBits);
    const auto *Op = cast<BinaryOperator>(Condition);
    const bool Left = holds(Op->getLHS(), Selected, ByBits);
    return Left == (Op->getOpcode() == BO_LOr)
               ? Left
               : holds(Op->getRHS(), Selected, ByBits);
  }
  const auto &[Left, Op, Constant] = Found->second;
  const int64_t Own =
      ByBits ? int64_t(Selected >> Left.Shift & Left.Mask) : Selected;
  return Own < Constant   ? is_contained({BO_LT, BO_LE, BO_NE}, Op)
         : Own > Constant ? is_contained({BO_GT, BO_GE, BO_NE}, Op)
                          : is_contained({BO_EQ, BO_LE, BO_GE}, Op);
}

const Expr *Decision::armOf(const Expr *E, int64_t Selected,
                            bool ByBits) const {
  while (const auto *Link = dyn_cast<ConditionalOperator>(bare(E)))
    E = holds(Link->getCond(), Selected, ByBits) ? Link->getTrueExpr()
                                                 : Link->getFalseExpr();
  return E;
}

void Decision::run(ArrayRef<const Stmt *> Statements, int64_t Selected,
                   bool ByBits, Outcome &So) const {
  for (const Stmt *S : Statements) {
    if (So.Returned || So.Broke || !S)
      return;
    while (const auto *Label = dyn_cast<SwitchCase>(S))
      S = Label->getSubStmt();
    So.TestedAgain |= So.Arm && !isa<BreakStmt>(S);
    if (isa<CompoundStmt>(S)) {
      run(statementsOf(S), Selected, ByBits, So);
    } else if (const auto *If = dyn_cast<IfStmt>(S)) {
      run(holds(If->getCond(), Selected, ByBits) ? If->getThen()
                                                 : If->getElse(),
          Selected, ByBits, So);
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
      const SmallVector<const Stmt *> Body = statementsOf(Switch->getBody());
      size_t Matching = Body.size(), Default = Body.size();
      for (auto [Index, Part] : enumerate(Body))
        for (const auto *Label = dyn_cast<SwitchCase>(Part); Label;
             Label = dyn_cast<SwitchCase>(Label->getSubStmt()))
          if (isa<DefaultStmt>(Label))
            Default = Index;
          else if (holds(Label, Selected, ByBits))
            Matching = Index;
      run(ArrayRef(Body).drop_front(Matching < Body.size() ? Matching
                                                           : Default),
          Selected, ByBits, So);
      So.Broke = false;
    } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
      So.Arm = armOf(Return->getRetValue(), Selected, ByBits);
      So.Returned = true;
    } else if (const auto *Assignment = dyn_cast<BinaryOperator>(S)) {
      So.Arm = armOf(Assignment->getRHS(), Selected, ByBits);
    } else {
      So.Broke = isa<BreakStmt>(S);
    }
  }
}

} // namespace warplint
