#include "facts/Branches.h"
#include "model/Effects.h"
#include "model/Primitives.h"
#include "model/Syntax.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// Whether \p E is an address as a number, through up to \p Depth variables.
/// What is loaded from there is data again.
static bool derivesFromAddress(const Expr *E, unsigned Depth) {
  bool Found = false;
  walk(E, [&](const Stmt *S) {
    if (const auto *Cast = dyn_cast<CastExpr>(S))
      Found |= Cast->getCastKind() == CK_PointerToIntegral;
    if (const auto *Name = dyn_cast<DeclRefExpr>(S); Name && Depth && !Found)
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
        Found = derivesFromAddress(Variable->getInit(), Depth - 1);
    return !accessesMemory(S);
  });
  return Found;
}

bool testsAddress(const Expr *Condition) {
  return derivesFromAddress(Condition, 3);
}

bool keepsRecord(const IfStmt *If, const ASTContext &Ctx) {
  const auto *Test = dyn_cast<BinaryOperator>(bare(If->getCond()));
  bool Found = false;
  if (Test && Test->isRelationalOp())
    walk(If->getThen(), [&](const Stmt *S) {
      if (const auto *Op = dyn_cast<BinaryOperator>(S);
          Op && Op->getOpcode() == BO_Assign)
        for (auto [Old, New] : {std::pair(Test->getLHS(), Test->getRHS()),
                                std::pair(Test->getRHS(), Test->getLHS())})
          Found |= sameExpression(Op->getLHS(), Old, Ctx) &&
                   sameExpression(Op->getRHS(), New, Ctx) &&
                   !constantValue(New, Ctx);
      return isa<CompoundStmt>(S);
    });
  return Found;
}

bool guardsIndex(const IfStmt *If, const ASTContext &Ctx) {
  const auto *Test = dyn_cast<BinaryOperator>(bare(If->getCond()));
  const Decl *Index = Test ? variableOf(Test->getLHS()) : nullptr;
  if (!Index || !Test->getLHS()->getType()->isSignedIntegerType())
    return false;
  const std::optional<double> Bound = constantValue(Test->getRHS(), Ctx);
  if (Test->isEqualityOp()
          ? Bound != -1
          : Bound != 0 || !is_contained({BO_GE, BO_LT}, Test->getOpcode()))
    return false;
  return contains(If, [&](const Stmt *S) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
    return Element && contains(Element->getIdx(), [&](const Stmt *Part) {
             return isa<Expr>(Part) && variableOf(cast<Expr>(Part)) == Index;
           });
  });
}

/// Whether \p S draws a slot in a list of results.
static bool appends(const Stmt *S) {
  return isa<DeclStmt>(S) && any_of(S->children(), [](const Stmt *Value) {
           return isa_and_nonnull<Expr>(Value) && isAtomic(cast<Expr>(Value));
         });
}

const Stmt *usualPart(const Stmt *Arm) {
  const auto *Block = dyn_cast<CompoundStmt>(Arm);
  const Stmt *First = Block ? Block->body_front() : nullptr;
  const auto *Filter = dyn_cast_or_null<IfStmt>(First);
  const bool Filters = Filter && !Filter->getElse() &&
                       isa_and_nonnull<ContinueStmt>(lastOf(Filter->getThen()));
  return First && (Filters || appends(First)) ? First : Arm;
}

} // namespace warplint
