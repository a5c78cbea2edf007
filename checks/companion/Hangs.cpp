#include "companion/Hangs.h"
#include "model/Effects.h"
#include "model/Primitives.h"
#include "remedies/Polynomial.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// Whether \p Update moves \p Variable by an amount that is no data.
static bool steps(const Stmt *Update, const Decl *Variable) {
  const auto *Op = dyn_cast<BinaryOperator>(Update);
  if (!Op)
    return isa<UnaryOperator>(Update);
  const auto *Inner = dyn_cast<BinaryOperator>(bare(Op->getRHS()));
  return !contains(Op->getRHS(), accessesMemory) &&
         (Op->isCompoundAssignmentOp() ||
          (Inner && (variableOf(Inner->getLHS()) == Variable ||
                     variableOf(Inner->getRHS()) == Variable)));
}

/// Whether each round of \p Loop steps \p Variable, and nothing sets it back.
static bool counts(const Stmt *Loop, const Decl *Variable) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  SmallVector<const Stmt *> Always{conditionOf(Loop),
                                   For ? For->getInc() : nullptr};
  if (!contains(bodyOf(Loop), IsaPred<ContinueStmt>))
    copy_if(statementsOf(bodyOf(Loop)), std::back_inserter(Always),
            IsaPred<Expr>);
  auto Updates = [&](const Stmt *S) {
    return targetOf(S) && variableOf(targetOf(S)) == Variable;
  };
  return any_of(Always,
                [&](const Stmt *Part) {
                  return Part && contains(Part, Updates);
                }) &&
         none_of(std::array<const Stmt *, 2>{bodyOf(Loop), Always[1]},
                 [&](const Stmt *Part) {
                   return Part && contains(Part, [&](const Stmt *S) {
                            return Updates(S) && !steps(S, Variable);
                          });
                 });
}

static bool bounds(const Expr *Test, const Stmt *Loop, const ASTContext &Ctx) {
  if (!Test)
    return false;
  Test = bare(Test);
  const auto *Op = dyn_cast<BinaryOperator>(Test);
  if (Op && Op->getOpcode() == BO_LAnd)
    return bounds(Op->getLHS(), Loop, Ctx) || bounds(Op->getRHS(), Loop, Ctx);
  if (constantValue(Test, Ctx) == 0)
    return true;
  // A count down to zero ends too.
  if (Op && !Op->isRelationalOp() &&
      !(Op->getOpcode() == BO_NE && constantValue(Op->getRHS(), Ctx) == 0))
    return false;
  bool Counts = false;
  const bool Polls = contains(Test, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    Counts |= Name && !Name->getType()->isRealFloatingType() &&
              isLocalObject(Name) && counts(Loop, Name->getDecl());
    return (Call && classifyCall(Call).IsAtomic) ||
           (isa<Expr>(S) && cast<Expr>(S)->getType().isVolatileQualified()) ||
           (accessesMemory(S) && !isInvariantIn(cast<Expr>(S), Loop));
  });
  return Counts && !Polls;
}

/// `do { ... old = atomicCAS(...); } while (old != assumed);` ends for one
/// thread in each round.
static bool retries(const Stmt *Loop) {
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      isa<DoStmt>(Loop) ? bare(conditionOf(Loop)) : nullptr);
  return Test && Test->getOpcode() == BO_NE && variableOf(Test->getLHS()) &&
         variableOf(Test->getRHS()) &&
         contains(bodyOf(Loop), [&](const Stmt *S) {
           const auto *Call = dyn_cast<CallExpr>(S);
           return Call && calleeName(Call) == "atomicCAS" &&
                  is_contained(
                      {variableOf(Test->getLHS()), variableOf(Test->getRHS())},
                      variableOf(Call->getArg(1))) &&
                  !isInvariantIn(Call->getArg(1), Loop);
         });
}

std::string whyItMayHang(const FunctionDecl *Kernel, const DeviceCode &Code) {
  std::string Why;
  for (const FunctionDecl *F : Code.reachableFrom(Kernel))
    if (!isLibrary(F))
      walk(F, [&](const Stmt *S) {
        const auto *Jump = dyn_cast<GotoStmt>(S);
        const auto *Asm = dyn_cast<GCCAsmStmt>(S);
        if ((isLoop(S) && !isa<CXXForRangeStmt>(S) && !retries(S) &&
             !bounds(conditionOf(S), S, F->getASTContext())) ||
            (Jump && Jump->getLabel()->getLocation() < Jump->getGotoLoc()) ||
            (Asm && StringRef(Asm->getAsmString()).contains("bra")))
          Why = "a loop in '" + F->getNameAsString() + "' may never end";
        return Why.empty();
      });
  return Why;
}

} // namespace warplint
