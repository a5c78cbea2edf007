#include "fixes/Fusion.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// Follows a value to where it ends. What it cannot follow may be fused.
/// \c IsProduct says that the value has been multiplied on the way.
class Flow {
public:
  explicit Flow(UseIndex &Uses) : Uses(Uses) {}

  bool fromValue(const Expr *E, const FunctionDecl *F, bool IsProduct) {
    const FunctionText &In = Uses.textOf(F);
    for (const Stmt *User; (User = In.parent(E)); E = cast<Expr>(User)) {
      if (conditionOf(User) == E)
        return false;
      if (isa<ReturnStmt>(User))
        return fromCalls(F, IsProduct);
      if (const auto *Declared = dyn_cast<DeclStmt>(User))
        return any_of(Declared->decls(), [&](const Decl *D) {
          const auto *Variable = dyn_cast<VarDecl>(D);
          return Variable && Variable->getInit() == E &&
                 fromVariable(Variable, IsProduct);
        });
      if (!isa<Expr>(User))
        return isa<AsmStmt>(User);
      if (const auto *Element = dyn_cast<ArraySubscriptExpr>(User);
          Element && Element->getIdx() == E)
        return false;
      if (const auto *Call = dyn_cast<CallExpr>(User))
        return fromArgument(Call, E, IsProduct);
      if (const auto *Op = dyn_cast<BinaryOperator>(User)) {
        if (Op->isComparisonOp() || Op->isLogicalOp() ||
            (Op->getOpcode() == BO_Assign && Op->getLHS() == E))
          return false;
        const bool IsReal = Op->getLHS()->getType()->isFloatingType() ||
                            Op->getRHS()->getType()->isFloatingType();
        const BinaryOperatorKind Kind =
            Op->isCompoundAssignmentOp()
                ? BinaryOperator::getOpForCompoundAssignment(Op->getOpcode())
                : Op->getOpcode();
        if (IsReal && IsProduct && BinaryOperator::isAdditiveOp(Kind))
          return true;
        IsProduct |= IsReal && BinaryOperator::isMultiplicativeOp(Kind);
        if (Op->isAssignmentOp() && fromStore(Op->getLHS(), F, IsProduct))
          return true;
      } else if (const auto *Step = dyn_cast<UnaryOperator>(User)) {
        if (Step->getOpcode() == UO_AddrOf ||
            (Step->isIncrementDecrementOp() && IsProduct))
          return true;
      } else if (!isa<ParenExpr, CastExpr, ConditionalOperator, MemberExpr,
                      ArraySubscriptExpr, FullExpr>(User)) {
        return true;
      }
    }
    return true;
  }

  /// The compiler hands a stored value on to the later loads.
  bool fromStore(const Expr *Target, const FunctionDecl *F, bool IsProduct) {
    for (;;) {
      Target = bare(arrayOf(Target));
      const auto *Op = dyn_cast<UnaryOperator>(Target);
      if (const auto *Member = dyn_cast<MemberExpr>(Target))
        Target = Member->getBase();
      else if (Op && Op->getOpcode() == UO_Deref)
        Target = Op->getSubExpr();
      else
        break;
    }
    const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Target));
    // A pointer that is no kernel's parameter has another name for its memory.
    return !Variable || Variable->getType()->isReferenceType() ||
           (Variable->getType()->isPointerType() &&
            !(isKernel(F) && isKernelParameter(Variable))) ||
           fromVariable(Variable, IsProduct);
  }

  bool fromCalls(const FunctionDecl *F, bool IsProduct) {
    if (!Seen.insert({F, IsProduct}).second)
      return false;
    // A call from another file is inlined only if the function is in a header.
    const SourceManager &SM = F->getASTContext().getSourceManager();
    return isa<CXXMethodDecl>(F) || !SM.isInMainFile(F->getLocation()) ||
           !SM.getFilename(SM.getExpansionLoc(F->getLocation()))
                .ends_with(".cu") ||
           !F->getIdentifier() || Uses.hasUnseenUses(F) ||
           any_of(Uses.of(F), [&](const NameUse &One) {
             const FunctionText &In = Uses.textOf(One.In);
             const Stmt *Decayed = In.user(One.Name);
             const auto *Call = dyn_cast_or_null<CallExpr>(
                 isa_and_nonnull<CastExpr>(Decayed) ? In.user(Decayed)
                                                    : nullptr);
             return !Call || Call->getCallee() != Decayed ||
                    fromValue(Call, One.In, IsProduct);
           });
  }

private:
  bool fromVariable(const VarDecl *Variable, bool IsProduct) {
    if (!Seen.insert({Variable, IsProduct}).second)
      return false;
    return Uses.hasUnseenUses(Variable) ||
           any_of(Uses.of(Variable), [&](const NameUse &One) {
             return One.Name->refersToEnclosingVariableOrCapture() ||
                    fromValue(One.Name, One.In, IsProduct);
           });
  }

  bool fromArgument(const CallExpr *Call, const Expr *Argument,
                    bool IsProduct) {
    const FunctionDecl *Callee = userDefinition(Call->getDirectCallee());
    const size_t Position =
        find(Call->arguments(), Argument) - Call->arg_begin();
    return !Callee || isa<CXXOperatorCallExpr>(Call) ||
           Position >= Callee->getNumParams() ||
           fromVariable(Callee->getParamDecl(Position), IsProduct);
  }

  UseIndex &Uses;
  DenseSet<std::pair<const Decl *, unsigned>> Seen;
};

} // namespace

bool mayBeFused(const Expr *Value, const FunctionDecl *In, UseIndex &Uses) {
  return Flow(Uses).fromValue(Value, In, false);
}

bool mayBeFusedAfterStore(const Expr *Target, const FunctionDecl *In,
                          UseIndex &Uses) {
  return Flow(Uses).fromStore(Target, In, false);
}

bool mayBeFusedByCallers(const FunctionDecl *F, UseIndex &Uses) {
  return Flow(Uses).fromCalls(F, false);
}

} // namespace warplint
