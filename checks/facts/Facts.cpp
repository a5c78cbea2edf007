#include "facts/Facts.h"

using namespace clang;
using namespace llvm;

namespace warplint {

double Setting::frequency() const {
  return (Loops ? Loops->Rounds : 1) * std::pow(0.5, Hurdles);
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

} // namespace warplint
