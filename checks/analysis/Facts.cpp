#include "analysis/Facts.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace llvm;

namespace warplint {

double Setting::frequency() const {
  return std::pow(LoopRounds, Loops ? Loops->Depth : 0) *
         std::pow(0.5, Hurdles);
}

std::optional<Variance> Facts::of(const Expr *E) const {
  std::optional<Variance> Result;
  SmallVector<const Expr *> Pending{E};
  while (!Pending.empty()) {
    const Expr *Part = Pending.pop_back_val();
    if (auto Found = Values.find(skipReads(Part)); Found != Values.end()) {
      if (!Result)
        Result.emplace();
      Result->join(Found->second);
    }
    const Expr *Inner = Part->IgnoreParenImpCasts();
    const auto *Not = dyn_cast<UnaryOperator>(Inner);
    if (const auto *Logical = dyn_cast<BinaryOperator>(Inner);
        Logical && Logical->isLogicalOp())
      Pending.append({Logical->getRHS(), Logical->getLHS()});
    else if (Not && Not->getOpcode() == UO_LNot)
      Pending.push_back(Not->getSubExpr());
  }
  return Result;
}

SmallVector<const SyncFault *>
Facts::syncFaultsIn(const FunctionDecl *F) const {
  SmallVector<const SyncFault *> Found;
  for (const SyncFault &Fault : make_second_range(SyncFaults))
    if (Fault.Holder == F)
      Found.push_back(&Fault);
  return Found;
}

const Expr *skipReads(const Expr *E) {
  E = E->IgnoreParens();
  const auto *Read = dyn_cast<ImplicitCastExpr>(E);
  return Read && Read->getCastKind() == CK_LValueToRValue
             ? Read->getSubExpr()->IgnoreParens()
             : E;
}

const Expr *conditionOf(const Stmt *S) {
  switch (S->getStmtClass()) {
  case Stmt::IfStmtClass:
    return cast<IfStmt>(S)->getCond();
  case Stmt::ForStmtClass:
    return cast<ForStmt>(S)->getCond();
  case Stmt::CXXForRangeStmtClass:
    return cast<CXXForRangeStmt>(S)->getCond();
  case Stmt::WhileStmtClass:
    return cast<WhileStmt>(S)->getCond();
  case Stmt::DoStmtClass:
    return cast<DoStmt>(S)->getCond();
  case Stmt::SwitchStmtClass:
    return cast<SwitchStmt>(S)->getCond();
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return cast<AbstractConditionalOperator>(S)->getCond();
  default:
    return nullptr;
  }
}

bool isLoop(const Stmt *S) {
  return isa_and_nonnull<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

} // namespace warplint
