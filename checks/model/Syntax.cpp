#include "model/Syntax.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void walk(const Stmt *Root, function_ref<bool(const Stmt *)> Visit) {
  SmallVector<const Stmt *, 32> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S || !Visit(S) ||
        isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, PseudoObjectExpr>(S))
      continue;
    size_t First = Pending.size();
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      append_range(Pending, Lambda->capture_inits());
    else
      for (const Stmt *Child : S->children())
        Pending.push_back(Child);
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

void walk(const FunctionDecl *F, function_ref<bool(const Stmt *)> Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      walk(Init->getInit(), Visit);
  walk(F->getBody(), Visit);
}

bool sameExpression(const Expr *A, const Expr *B, const ASTContext &Ctx) {
  A = A->IgnoreParenImpCasts();
  B = B->IgnoreParenImpCasts();
  if (A->getStmtClass() != B->getStmtClass())
    return false;
  FoldingSetNodeID First, Second;
  A->Profile(First, Ctx, /*Canonical=*/true);
  B->Profile(Second, Ctx, /*Canonical=*/true);
  return First == Second;
}

std::optional<double> constantValue(const Expr *E, const ASTContext &Ctx) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->getType()->isArithmeticType() ||
      !E->EvaluateAsRValue(Result, Ctx) || Result.HasSideEffects)
    return std::nullopt;
  if (Result.Val.isInt())
    return Result.Val.getInt().roundToDouble(Result.Val.getInt().isSigned());
  if (!Result.Val.isFloat())
    return std::nullopt;
  APFloat Number = Result.Val.getFloat();
  bool Inexact = false;
  Number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &Inexact);
  return Number.convertToDouble();
}

SmallVector<const Stmt *> statementsOf(const Stmt *Body) {
  if (const auto *Block = dyn_cast<CompoundStmt>(Body))
    return SmallVector<const Stmt *>(Block->body());
  return {Body};
}

const Stmt *lastOf(const Stmt *S) {
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    S = Block->body_back();
  return S;
}

const Expr *skipReads(const Expr *E) {
  E = E->IgnoreParens();
  const auto *Read = dyn_cast<ImplicitCastExpr>(E);
  return Read && Read->getCastKind() == CK_LValueToRValue
             ? Read->getSubExpr()->IgnoreParens()
             : E;
}

StringRef identifierOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

DenseSet<const Decl *> changedIn(const Stmt *Root) {
  DenseSet<const Decl *> Changed;
  walk(Root, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Changed.insert(Name->getDecl());
    const auto *Read = dyn_cast<ImplicitCastExpr>(S);
    return !Read || Read->getCastKind() != CK_LValueToRValue ||
           !variableOf(Read);
  });
  return Changed;
}

const Decl *variableOf(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name ? Name->getDecl() : nullptr;
}

const Expr *arrayOf(const Expr *Place) {
  while (const auto *Element = dyn_cast<ArraySubscriptExpr>(bare(Place)))
    Place = Element->getBase();
  return Place;
}

bool contains(const Stmt *Root, function_ref<bool(const Stmt *)> Test) {
  bool Found = false;
  walk(Root, [&](const Stmt *S) { return !(Found = Found || Test(S)); });
  return Found;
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
  return isa_and_nonnull<BreakStmt, ReturnStmt, GotoStmt>(lastOf(Arm));
}

const Expr *bare(const Expr *E) {
  for (const Expr *Last = nullptr; E != Last;) {
    Last = E;
    E = E->IgnoreImplicit();
    if (const auto *Parentheses = dyn_cast<ParenExpr>(E))
      E = Parentheses->getSubExpr();
    else if (const auto *Copy = dyn_cast<CXXConstructExpr>(E);
             Copy && Copy->getConstructor()->isCopyOrMoveConstructor() &&
             Copy->getParenOrBraceRange().isInvalid())
      E = Copy->getArg(0);
  }
  return E;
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

uint64_t bytesOf(QualType Type, const ASTContext &Ctx) {
  if (Type.isNull() || Type->isDependentType() || !Type->isObjectType() ||
      Type->isPlaceholderType() || Type->isUndeducedType() ||
      Type->isIncompleteType() || !Type->isConstantSizeType())
    return 0;
  const RecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Class && Class->isInvalidDecl()
             ? 0
             : Ctx.getTypeSizeInChars(Type).getQuantity();
}

bool isMadeOfConstants(const Expr *E) {
  return !contains(E, [](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
      return Variable ? !Variable->isConstexpr()
                      : isa<BindingDecl>(Name->getDecl());
    }
    const auto *Call = dyn_cast<CallExpr>(S);
    return isa<CXXThisExpr>(S) || (Call && !Call->getNumArgs());
  });
}

std::optional<int64_t> templateNumber(const CXXRecordDecl *Class,
                                      unsigned Position) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (!Instance || Instance->getTemplateArgs().size() <= Position)
    return std::nullopt;
  const TemplateArgument &Argument = Instance->getTemplateArgs()[Position];
  if (Argument.getKind() != TemplateArgument::Integral)
    return std::nullopt;
  return Argument.getAsIntegral().getExtValue();
}

} // namespace warplint
