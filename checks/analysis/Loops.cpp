#include "analysis/Loops.h"
#include "analysis/DeviceCode.h"
#include "analysis/Value.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr int64_t FewRounds = 8;

static std::optional<int64_t> integer(const Expr *E, const ASTContext &Ctx) {
  Expr::EvalResult Result;
  if (!E || E->isValueDependent() || !E->EvaluateAsInt(Result, Ctx))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

static const Decl *variableOf(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name ? Name->getDecl() : nullptr;
}

static bool contains(const Stmt *Root, function_ref<bool(const Stmt *)> Test) {
  bool Found = false;
  walk(Root, [&](const Stmt *S) { return !(Found = Found || Test(S)); });
  return Found;
}

static bool isCounted(const Stmt *Loop) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  return isa<CXXForRangeStmt>(Loop) || (For && For->getCond() && For->getInc());
}

const Stmt *bodyOf(const Stmt *Loop) {
  if (const auto *Do = dyn_cast<DoStmt>(Loop))
    return Do->getBody();
  const Stmt *Last = nullptr;
  for (const Stmt *Child : Loop->children())
    Last = Child;
  return Last;
}

bool leavesLoop(const Stmt *Arm) {
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(Arm))
    Arm = Block->body_back();
  return isa_and_nonnull<BreakStmt, ReturnStmt, GotoStmt>(Arm);
}

/// The compound assignments in \p Loop to a variable that its condition reads.
/// Those under a further condition count only with \p Conditional.
static SmallVector<const CompoundAssignOperator *> steps(const Stmt *Loop,
                                                         bool Conditional) {
  SmallVector<const CompoundAssignOperator *> Found;
  walk(Loop, [&](const Stmt *S) {
    const auto *Op = dyn_cast<CompoundAssignOperator>(S);
    if (const Decl *Changed = Op ? variableOf(Op->getLHS()) : nullptr;
        Changed && contains(conditionOf(Loop), [&](const Stmt *Part) {
          return isa<DeclRefExpr>(Part) &&
                 variableOf(cast<Expr>(Part)) == Changed;
        }))
      Found.push_back(Op);
    return S == Loop || (!isLoop(S) && (Conditional || !conditionOf(S)));
  });
  return Found;
}

bool waitsForOthers(const Stmt *Loop) {
  if (isCounted(Loop))
    return false;
  SmallSetVector<const Stmt *, 8> Code;
  Code.insert(Loop);
  auto Listens = [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      if (const FunctionDecl *Callee = userDefinition(Call->getDirectCallee()))
        Code.insert(Callee->getBody());
      return calleeName(Call).starts_with("atomicCAS") ||
             calleeName(Call).starts_with("atomicExch") ||
             calleeName(Call).starts_with("compare_exchange");
    }
    if (const auto *Op = dyn_cast<BinaryOperator>(S);
        Op && Op->isAssignmentOp()) {
      const auto *Ticket = dyn_cast<CallExpr>(Op->getRHS()->IgnoreParenCasts());
      return Ticket && calleeName(Ticket).starts_with("atomic");
    }
    const auto *Read = dyn_cast<ImplicitCastExpr>(S);
    return Read && Read->getCastKind() == CK_LValueToRValue &&
           Read->getSubExpr()->getType().isVolatileQualified();
  };
  for (size_t I = 0; I < Code.size(); ++I)
    if (contains(Code[I], Listens))
      return true;
  return false;
}

static bool isHalving(const Expr *E, const ASTContext &Ctx) {
  const auto *Op = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  if (!Op || !Op->getType()->isIntegerType())
    return false;
  if (is_contained({BO_Div, BO_DivAssign}, Op->getOpcode()))
    return integer(Op->getRHS(), Ctx) == 2;
  return is_contained({BO_Shr, BO_ShrAssign}, Op->getOpcode()) &&
         integer(Op->getRHS(), Ctx) == 1;
}

/// Whether \p S is (a + b) / 2 or a + b / 2.
static bool isMiddle(const Stmt *S, const ASTContext &Ctx) {
  const auto *Op = dyn_cast<BinaryOperator>(S);
  if (!Op)
    return false;
  if (Op->getOpcode() == BO_Add)
    return isHalving(Op->getRHS(), Ctx);
  const auto *Sum = dyn_cast<BinaryOperator>(Op->getLHS()->IgnoreParenCasts());
  return Sum && Sum->isAdditiveOp() && isHalving(Op, Ctx);
}

bool halves(const Stmt *Loop, const ASTContext &Ctx) {
  bool Bisects = false;
  if (!isCounted(Loop))
    walk(Loop, [&](const Stmt *S) {
      Bisects |= isMiddle(S, Ctx);
      return S == Loop || (!isLoop(S) && !conditionOf(S));
    });
  return Bisects || any_of(steps(Loop, false),
                           [&](const Expr *E) { return isHalving(E, Ctx); });
}

bool isShort(const Stmt *Loop, const ASTContext &Ctx) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  const auto *Step =
      For ? dyn_cast_or_null<UnaryOperator>(For->getInc()) : nullptr;
  if (!Step)
    return false;
  const Expr *Limit = nullptr;
  if (const auto *Test = dyn_cast_or_null<BinaryOperator>(For->getCond());
      Test && Step->isIncrementOp() &&
      is_contained({BO_LT, BO_LE}, Test->getOpcode()))
    Limit = Test->getRHS();
  if (const auto *Start = dyn_cast_or_null<DeclStmt>(For->getInit());
      Start && Step->isDecrementOp() && !Start->children().empty())
    Limit = dyn_cast<Expr>(*Start->child_begin());
  if (integer(Limit, Ctx).value_or(FewRounds + 1) <= FewRounds)
    return true;
  const Decl *Counter = variableOf(Step->getSubExpr());
  return Counter && contains(For->getBody(), [&](const Stmt *S) {
           const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
           if (!Element || variableOf(Element->getIdx()) != Counter)
             return false;
           const auto *Array = Ctx.getAsConstantArrayType(
               Element->getBase()->IgnoreParenImpCasts()->getType());
           // An array of one element often ends a structure of any length.
           return Array && Array->getZExtSize() > 1 &&
                  Array->getZExtSize() <= uint64_t(FewRounds);
         });
}

bool isStrided(const Stmt *Loop, const Facts &Known, const ASTContext &Ctx) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  return any_of(steps(Loop, true), [&](const CompoundAssignOperator *Step) {
    if (!is_contained({BO_AddAssign, BO_SubAssign}, Step->getOpcode()) ||
        !Known.of(Step->getRHS()).value_or(Variance()).uniformIn(Warp))
      return false;
    const int64_t Size = integer(Step->getRHS(), Ctx).value_or(WarpSize);
    // A for loop can also share its row among a part of a warp.
    return For && Step == For->getInc() ? Size >= 8 : Size % WarpSize == 0;
  });
}

} // namespace warplint
