#include "model/Effects.h"
#include "model/DeviceCode.h"
#include "model/Primitives.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;
using namespace llvm;

namespace warplint {

bool isLocalObject(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return !Member->isArrow() &&
           !Member->getMemberDecl()->getType()->isReferenceType() &&
           isLocalObject(Member->getBase());
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    const Expr *Base = Subscript->getBase()->IgnoreParenImpCasts();
    return Base->getType()->isArrayType() && isLocalObject(Base);
  }
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasLocalStorage() && !isShared(Variable) &&
         !Variable->getType()->isReferenceType();
}

bool accessesMemory(const Stmt *S) {
  if (const auto *Op = dyn_cast<UnaryOperator>(S))
    return Op->getOpcode() == UO_Deref;
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->isArrow() && isa<FieldDecl>(Member->getMemberDecl()) &&
           !isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts());
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S);
  return Subscript && !Subscript->getType()->isArrayType() &&
         !isLocalObject(Subscript);
}

bool divides(const Stmt *S) {
  const auto *Op = dyn_cast<BinaryOperator>(S);
  return Op && is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign},
                            Op->getOpcode());
}

bool canRunEagerly(const Expr *E) {
  bool Safe = true;
  walk(E, [&](const Stmt *S) {
    const auto *Op = dyn_cast<BinaryOperator>(S);
    const auto *Step = dyn_cast<UnaryOperator>(S);
    Safe &= !accessesMemory(S) && !divides(S) && !isa<CallExpr>(S) &&
            !isa<ArraySubscriptExpr>(S) && !(Op && Op->isAssignmentOp()) &&
            !(Step && Step->isIncrementDecrementOp());
    return Safe;
  });
  return Safe;
}

/// The object that \p E is a field or an element of, or else \p E.
static const Expr *wholeOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !Member->getMemberDecl()->getType()->isReferenceType() &&
      (!Member->isArrow() || isa<CXXThisExpr>(bare(Member->getBase()))))
    return wholeOf(Member->getBase());
  const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
  return Element && bare(Element->getBase())->getType()->isArrayType()
             ? wholeOf(Element->getBase())
             : E;
}

/// Whether \p E does not exist before \p F is called.
static bool belongsTo(const Expr *E, const FunctionDecl *F) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(wholeOf(E)))
    return isLocalObject(E) && !Name->refersToEnclosingVariableOrCapture();
  return isa<CXXThisExpr>(wholeOf(E)) && isa<CXXConstructorDecl>(F);
}

bool EffectFinder::effects(const FunctionDecl *F) {
  if (Effects.try_emplace(F, false).second) {
    bool Inside = effects(F->getBody(), F);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (const CXXCtorInitializer *Part : Constructor->inits())
        Inside |= effects(Part->getInit(), F);
    Effects[F] = Inside;
  }
  return Effects[F];
}

/// With \p Owner, a write to one of its locals does not count.
bool EffectFinder::effects(const Stmt *Root, const FunctionDecl *Owner) {
  bool Found = false;
  auto Writes = [&](const Expr *To) {
    Found |= !Owner || !belongsTo(To, Owner);
  };
  walk(Root, [&](const Stmt *S) {
    if (const auto *Op = dyn_cast<BinaryOperator>(S);
        Op && Op->isAssignmentOp())
      Writes(Op->getLHS());
    if (const auto *Op = dyn_cast<UnaryOperator>(S);
        Op && Op->isIncrementDecrementOp())
      Writes(Op->getSubExpr());
    if (const auto *Asm = dyn_cast<AsmStmt>(S))
      Found |= Asm->isVolatile() ||
               any_of(seq(Asm->getNumClobbers()), [&](unsigned I) {
                 return Asm->getClobber(I) == "memory";
               });
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      if (const FunctionDecl *F = userDefinition(Construct->getConstructor()))
        Found |= effects(F);
    if (const auto *Read = dyn_cast<ImplicitCastExpr>(S))
      Found |= Read->getCastKind() == CK_LValueToRValue &&
               Read->getSubExpr()->getType().isVolatileQualified();
    const auto *Call = dyn_cast<CallExpr>(S);
    if (!Call || Call->isTypeDependent())
      return !Found;
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
    if (const FunctionDecl *F = followedDefinition(Call->getDirectCallee())) {
      // An override can change its object, unless that is const.
      const auto *Method = dyn_cast<CXXMethodDecl>(F);
      Found |=
          effects(F) || (Method && Method->isVirtual() && !Method->isConst());
    } else if (Operator && (Operator->isAssignmentOp() ||
                            is_contained({OO_PlusPlus, OO_MinusMinus},
                                         Operator->getOperator()))) {
      Writes(Call->getArg(0));
    } else {
      PrimitiveCall Kind = classifyCall(Call);
      Found |= Kind.hasEffects() || Kind.Kind == Primitive::PerThread ||
               Kind.Kind == Primitive::Opaque;
    }
    return !Found;
  });
  return Found;
}

} // namespace warplint
