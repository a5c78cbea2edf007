#include "fixes/Chain.h"
#include "model/DeviceCode.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Chain::Chain(const ConditionalOperator *Root,
             const DenseSet<const Stmt *> &Opaque) {
  SmallVector<const Expr *> Pending{Root};
  while (!Pending.empty()) {
    const Expr *E = Pending.pop_back_val();
    const auto *Link = dyn_cast<ConditionalOperator>(bare(E));
    if (!Link || Opaque.contains(Link)) {
      Arms.push_back(E);
      continue;
    }
    Links.insert(Link);
    Pending.append({Link->getFalseExpr(), Link->getTrueExpr()});
  }
}

void Chain::write(Rewrite &Out, const Expr *E,
                  function_ref<void(const Expr *)> Arm) const {
  const auto *Link = dyn_cast<ConditionalOperator>(bare(E));
  if (!Link || !Links.contains(Link))
    return Arm(E);
  const auto *Op = dyn_cast<BinaryOperator>(bare(Link->getCond()));
  if (isa<ConditionalOperator>(bare(Link->getCond())) ||
      (Op && Op->isAssignmentOp()))
    Out.operand(Link->getCond());
  else
    Out << Link->getCond();
  Out << " ? ";
  write(Out, Link->getTrueExpr(), Arm);
  Out << " : ";
  write(Out, Link->getFalseExpr(), Arm);
}

bool Chain::conditionsHaveEffects(CostModel &Costs) const {
  return any_of(Links, [&](const ConditionalOperator *Link) {
    return Costs.hasEffects(Link->getCond());
  });
}

static const CallExpr *plainCall(const Expr *Arm) {
  const auto *Call = dyn_cast<CallExpr>(bare(Arm));
  return Call && Call->getStmtClass() == Stmt::CallExprClass &&
                 Call->getDirectCallee()
             ? Call
             : nullptr;
}

std::optional<unsigned> Chain::differingArgument(const FunctionText &In) const {
  const CallExpr *First = plainCall(Arms.front());
  std::optional<unsigned> Differing;
  for (const Expr *Arm : Arms) {
    const CallExpr *Call = plainCall(Arm);
    if (!Call || !First ||
        Call->getDirectCallee() != First->getDirectCallee() ||
        Call->getNumArgs() != First->getNumArgs())
      return std::nullopt;
    for (unsigned I = 0; I < Call->getNumArgs(); ++I)
      if (!sameExpression(Call->getArg(I), First->getArg(I), In.Ctx) &&
          std::exchange(Differing, I).value_or(I) != I)
        return std::nullopt;
  }
  return Differing;
}

const FunctionDecl *Chain::commonCallee(const FunctionText &In) const {
  return differingArgument(In) ? plainCall(Arms.front())->getDirectCallee()
                               : nullptr;
}

/// Whether a ?: can pass on \p Argument just as the call received it, if its
/// other arm is \p First. It must not convert, nor copy an object.
static bool canSelect(const Expr *Argument, const Expr *First,
                      const ASTContext &Ctx) {
  const Expr *Written = bare(Argument);
  const QualType Type = Written->getType();
  const auto *Cast = dyn_cast<CastExpr>(Argument);
  if (!Ctx.hasSameUnqualifiedType(Type, bare(First)->getType()) ||
      isa<CXXDefaultArgExpr, InitListExpr, CXXStdInitializerListExpr>(
          Written) ||
      (Cast && Cast->getCastKind() == CK_NullToPointer))
    return false;
  // A class is built from braces or from another type only as an argument.
  if (const auto *Built = dyn_cast<CXXConstructExpr>(Written);
      Built && !isa<CXXTemporaryObjectExpr>(Built))
    return false;
  const bool SameCategory =
      Written->getValueKind() == bare(First)->getValueKind();
  if (Argument->isGLValue())
    return SameCategory && Argument->getType().isConstQualified();
  return SameCategory || Type.isTriviallyCopyableType(Ctx);
}

std::optional<Fix> Chain::mergeCalls(const FunctionText &In,
                                     CostModel &Costs) const {
  const std::optional<unsigned> Differing = differingArgument(In);
  if (!Differing)
    return std::nullopt;
  const CallExpr *First = plainCall(Arms.front());
  auto Selected = [&](const Expr *Arm) {
    return plainCall(Arm)->getArg(*Differing);
  };
  Rewrite Out(In, Links.front());
  if (conditionsHaveEffects(Costs))
    Out.abandon("a condition has a side effect");
  for (const Expr *Arm : Arms) {
    const Expr *Callee = plainCall(Arm)->getCallee();
    if (Costs.hasEffects(Callee))
      Out.abandon(In.quote(Callee) + " has a side effect");
    if (!canSelect(Selected(Arm), Selected(First), In.Ctx))
      Out.abandon("a selection cannot pass on " + In.quote(Selected(Arm)) +
                  " unchanged");
  }
  Out << First->getCallee() << "(";
  for (auto [Index, Argument] : enumerate(First->arguments())) {
    if (isa<CXXDefaultArgExpr>(Argument))
      break;
    if (Index != *Differing && Costs.hasEffects(Argument))
      Out.abandon(In.quote(Argument) + " has a side effect");
    Out << (Index ? ", " : "");
    if (Index == *Differing)
      write(Out, Links.front(), [&](const Expr *Arm) { Out << Selected(Arm); });
    else
      Out << Argument;
  }
  return (Out << ")").finish(Advice::MergeCalls);
}

std::pair<const Expr *, bool> withoutSign(const Expr *E) {
  const auto *Op = dyn_cast<UnaryOperator>(bare(E));
  if (!Op || (Op->getOpcode() != UO_Minus && Op->getOpcode() != UO_Plus))
    return {bare(E), false};
  auto [Inner, Negative] = withoutSign(Op->getSubExpr());
  return {Inner, Negative != (Op->getOpcode() == UO_Minus)};
}

bool Chain::differsInSign(const FunctionText &In) const {
  const Expr *Common = withoutSign(Arms.front()).first;
  return (isFloat(Common->getType()) || isDouble(Common->getType())) &&
         !constantValue(Common, In.Ctx) && all_of(Arms, [&](const Expr *Arm) {
           return sameExpression(withoutSign(Arm).first, Common, In.Ctx);
         });
}

std::optional<Fix> Chain::factorSign(const FunctionText &In,
                                     CostModel &Costs) const {
  const Expr *Common = withoutSign(Arms.front()).first;
  const ConditionalOperator *Root = Links.front();
  if (conditionsHaveEffects(Costs) || Costs.hasEffects(Common))
    return Fix::withheld(Advice::SignFactor, "the chain has a side effect");
  if (Root->isGLValue())
    return std::nullopt;
  const bool Enclose = Root->getQuestionLoc().isMacroID();
  Rewrite Out(In, Root);
  Out << (Enclose ? "((" : "(");
  write(Out, Root, [&](const Expr *Arm) {
    Out << (withoutSign(Arm).second ? "-1.f" : "1.f");
  });
  (Out << ") * ").operand(Common) << (Enclose ? ")" : "");
  const bool Flushes = flushesSubnormals(In.Ctx) && isFloat(Common->getType());
  return Out.finish(Advice::SignFactor, Flushes ? ForSubnormal : 0);
}

} // namespace warplint
