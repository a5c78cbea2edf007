#include "search/Relevance.h"
#include "model/DeviceCode.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const FunctionDecl *calleeOf(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return Call->getDirectCallee();
  const auto *Construct = dyn_cast<CXXConstructExpr>(S);
  return Construct ? Construct->getConstructor() : nullptr;
}

unsigned Relevance::of(const FunctionDecl *F) {
  return F ? of(F->getBody()) & ~Leaves : 0;
}

unsigned Relevance::of(const Stmt *S) {
  if (!S)
    return 0;
  if (const auto [Known, IsNew] = Weights.try_emplace(S); !IsNew)
    return Known->second;
  unsigned All = 0;
  walk(S, [&](const Stmt *Part) {
    if (Part != S && isa<CompoundStmt>(Part)) {
      All |= of(Part);
      return false;
    }
    const auto *Name = dyn_cast<DeclRefExpr>(Part);
    if (Targets.Sharing.contains(Part) || (Name && isShared(Name->getDecl())))
      All |= Shares;
    if (Targets.Storing.contains(Part))
      All |= Stores;
    if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(Part) ||
        isTrap(calleeOf(Part)))
      All |= Leaves;
    All |= of(followedDefinition(calleeOf(Part)));
    return true;
  });
  return Weights[S] = All;
}

uint64_t Relevance::likenessOf(const FunctionDecl *F) {
  if (const auto [Known, IsNew] = Likenesses.try_emplace(F); !IsNew)
    return Known->second;
  const ASTContext &Ctx = F->getASTContext();
  const bool RealsMatter = contains(F->getBody(), [](const Stmt *S) {
    const auto *Cast = dyn_cast<CastExpr>(S);
    return Cast && Cast->getCastKind() == CK_FloatingToIntegral;
  });
  uint64_t Hash = F->getBody()->getBeginLoc().getRawEncoding();
  walk(F, [&](const Stmt *S) {
    Hash = numberOf(Hash, S->getStmtClass());
    if (const auto *If = dyn_cast<IfStmt>(S))
      Hash = numberOf(Hash, If->getElse() != nullptr);
    const auto *E = dyn_cast<Expr>(S);
    if (!E || E->getType().isNull())
      return true;
    const QualType Type = E->getType();
    Hash = numberOf(Hash, bytesOf(Type, Ctx), Type->isUnsignedIntegerType(),
                    Type->isPointerType() ? bytesOf(Type->getPointeeType(), Ctx)
                                          : 0);
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
          Field && !Field->getParent()->isInvalidDecl() &&
          !Field->getParent()->isDependentContext())
        Hash = numberOf(Hash, Ctx.getFieldOffset(Field));
    // A constant counts by its value: `V != 29` is the same for most V.
    if (Type->isArithmeticType() && (Type->isIntegerType() || !RealsMatter) &&
        (isa<DeclRefExpr, SubstNonTypeTemplateParmExpr,
             UnaryExprOrTypeTraitExpr, SizeOfPackExpr, MemberExpr>(E) ||
         Type->isBooleanType() || isa<CastExpr>(E)) &&
        isMadeOfConstants(E))
      if (const std::optional<double> Value = constantValue(E, Ctx)) {
        Hash = numberOf(Hash,
                        Type->isIntegerType() ? bit_cast<uint64_t>(*Value) : 0);
        return false;
      }
    if (const FunctionDecl *Callee = calleeOf(S)) {
      const FunctionDecl *Definition = followedDefinition(Callee);
      // What a library's call does may hang on its template's arguments.
      Hash = numberOf(Hash, Definition       ? likenessOf(Definition)
                            : isPure(Callee) ? numberOf(identifierOf(Callee))
                                             : numberOf(Callee));
    }
    return true;
  });
  return Likenesses[F] = Hash;
}

} // namespace warplint
