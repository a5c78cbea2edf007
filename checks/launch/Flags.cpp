#include "launch/Flags.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// Follows the parameters into variables and callees. Each use that is not
/// understood makes one a size.
class FlagFinder {
public:
  explicit FlagFinder(const FunctionDecl *Kernel)
      : Ctx(Kernel->getASTContext()) {
    for (const ParmVarDecl *Parameter : Kernel->parameters())
      if (Parameter->getType()->isIntegralOrEnumerationType())
        Flags[Origins[Parameter] = Parameter] = 1;
      else if (Parameter->getType()->isPointerType())
        Pointers.insert(Parameter);
  }

  bool visit(const Stmt *S) {
    const auto *Op = dyn_cast<BinaryOperator>(S);
    const auto *Not = dyn_cast<UnaryOperator>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Cast = dyn_cast<CastExpr>(S);
    if (Cast && Cast->getCastKind() == CK_PointerToBoolean)
      test(Cast->getSubExpr());
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      if (!Understood.contains(Name))
        Flags.erase(Origins.lookup(Name->getDecl()));
    } else if (Op && Op->isEqualityOp()) {
      test(Op->getLHS());
      test(Op->getRHS());
      compare(accept(Op->getLHS()), Op->getRHS());
      compare(accept(Op->getRHS()), Op->getLHS());
    } else if (Op && Op->isLogicalOp()) {
      accept(Op->getLHS());
      accept(Op->getRHS());
    } else if (Not && Not->getOpcode() == UO_LNot) {
      accept(Not->getSubExpr());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      for (const Expr *Captured : Lambda->capture_inits())
        if (Captured)
          accept(Captured);
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
      accept(Switch->getCond());
    } else if (const Expr *Condition = conditionOf(S)) {
      accept(Condition);
    } else if (const auto *Declared = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declared->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->getInit())
          flow(Variable->getInit(), Variable);
    } else if (Call && !isa<CXXOperatorCallExpr>(Call)) {
      if (const FunctionDecl *Callee =
              followedDefinition(Call->getDirectCallee()))
        for (auto [Argument, Parameter] :
             zip(Call->arguments(), Callee->parameters()))
          flow(Argument, Parameter);
    }
    return true;
  }

  SmallDenseMap<const Decl *, int64_t> Flags;

private:
  /// The parameter that \p E is, or is flipped by.
  const Decl *accept(const Expr *E) {
    E = E->IgnoreParenCasts();
    if (const auto *Op = dyn_cast<BinaryOperator>(E);
        Op && Op->getOpcode() == BO_Xor) {
      const Decl *Left = accept(Op->getLHS()), *Right = accept(Op->getRHS());
      return Left ? Left : Right;
    }
    const Decl *Origin = Origins.lookup(variableOf(E));
    if (Origin)
      Understood.insert(E);
    return Origin;
  }

  void test(const Expr *E) {
    if (const Decl *Pointer = variableOf(E); Pointers.contains(Pointer))
      Flags[Pointer] = 1;
  }

  void flow(const Expr *E, const VarDecl *Into) {
    if (const Decl *Origin = accept(E))
      Origins[Into] = Origin;
  }

  void compare(const Decl *Origin, const Expr *Other) {
    if (const auto Flag = Flags.find(Origin); Flag != Flags.end())
      if (const double Constant = constantValue(Other, Ctx).value_or(0);
          Constant && std::fabs(Constant) <= INT32_MAX)
        Flag->second = int64_t(Constant);
  }

  const ASTContext &Ctx;
  DenseMap<const Decl *, const Decl *> Origins;
  DenseSet<const Expr *> Understood;
  DenseSet<const Decl *> Pointers;
};

} // namespace

SmallDenseMap<const Decl *, int64_t> findFlags(const DeviceCode &Code,
                                               const FunctionDecl *Kernel) {
  FlagFinder Finder(Kernel);
  for (const FunctionDecl *F : Code.reachableFrom(Kernel))
    walk(F, [&](const Stmt *S) { return Finder.visit(S); });
  return std::move(Finder.Flags);
}

} // namespace warplint
