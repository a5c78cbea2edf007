#include "worker/Instantiation.h"
#include "fixes/Compiler.h"
#include "model/Purity.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/ScopeExit.h"

using namespace clang;
using namespace llvm;

namespace warplint {

bool isNeverRead(const Decl *D) {
  const FunctionDecl *F = D->getAsFunction();
  if (!F || !isLibrary(F))
    return false;
  return F->isDependentContext() ? isModelled(F) : !isFollowed(F);
}

void skipUnlessFollowed(FunctionDecl *F) {
  // Sema takes a function with a skipped body to be defined already.
  if (!F->isConstexpr() && !F->getReturnType()->isUndeducedType() &&
      !F->isDefaulted() && !F->isDefined() && !isFollowed(F))
    F->setHasSkippedBody();
}

/// Null if \p Item does not tell.
static QualType typeOf(const LaunchItem &Item, Sema &S, SourceLocation At) {
  if (Item.Iterator.isNull())
    return Item.Is == LaunchItem::Index ? S.Context.getPointerDiffType()
                                        : QualType();
  if (Item.Iterator->isPointerType())
    return Item.Iterator->getPointeeType();
  CXXRecordDecl *Class = Item.Iterator->getAsCXXRecordDecl();
  LookupResult Found(S, &S.Context.Idents.get("value_type"), At,
                     Sema::LookupOrdinaryName);
  Found.suppressDiagnostics();
  const auto *Alias = Class && S.LookupQualifiedName(Found, Class)
                          ? Found.getAsSingle<TypedefNameDecl>()
                          : nullptr;
  return Alias ? Alias->getUnderlyingType() : QualType();
}

/// The operator() that a call with the fewest items goes to; null if none does.
static FunctionDecl *resolveCall(const LaunchedFunctor &Functor, Sema &S) {
  constexpr size_t MostParameters = 2;
  ASTContext &Ctx = S.Context;
  const SourceLocation At = Functor.Call->getBeginLoc();
  auto Variable = [&](QualType Type) -> Expr * {
    return new (Ctx) OpaqueValueExpr(At, Type, VK_LValue);
  };
  SmallVector<Expr *> Passed;
  for (const LaunchItem &Item :
       Functor.itemsFor(std::max(Functor.Items.size(), MostParameters))) {
    const QualType Type = typeOf(Item, S, At);
    if (Type.isNull() || Type->isVoidType())
      break;
    Passed.push_back(Variable(Type));
    const EnterExpressionEvaluationContext Unevaluated(
        S, Sema::ExpressionEvaluationContext::Unevaluated);
    const Sema::SFINAETrap Trap(S);
    SmallVector<Expr *> Copy = Passed;
    const ExprResult Made = S.BuildCallToObjectOfClassType(
        nullptr, Variable(Ctx.getCanonicalTagType(Functor.Class)), At, Copy,
        At);
    if (Made.isUsable() && !Trap.hasErrorOccurred())
      if (auto *Call = dyn_cast<CallExpr>(Made.get()->IgnoreImplicit()))
        return Call->getDirectCallee();
  }
  return nullptr;
}

bool instantiateFunctors(const DeviceCode &Code, ASTContext &Ctx) {
  Sema &S = semaOf(Ctx);
  // If a guess at the types is wrong, needsLibraryBodies() finds that out.
  S.Diags.setSuppressAllDiagnostics(true);
  const scope_exit Restore([&] { S.Diags.setSuppressAllDiagnostics(false); });
  bool Any = false;
  for (const LaunchedFunctor &Functor : Code.functors())
    for (NamedDecl *Operator : callOperatorsOf(Functor.Class)) {
      auto *F = dyn_cast<FunctionDecl>(Operator);
      if (!F && Functor.IsMain)
        F = resolveCall(Functor, S);
      if (!F || !F->isImplicitlyInstantiable() || Code.functions().contains(F))
        continue;
      S.InstantiateFunctionDefinition(Functor.Call->getBeginLoc(), F,
                                      /*Recursive=*/true,
                                      /*DefinitionRequired=*/false,
                                      /*AtEndOfTU=*/true);
      Any = true;
    }
  if (Any)
    S.PerformPendingInstantiations();
  return Any;
}

static bool isBroken(const FunctionDecl *F) {
  return F->isInvalidDecl() || contains(F->getBody(), [](const Stmt *S) {
           return isa<Expr>(S) && cast<Expr>(S)->containsErrors();
         });
}

/// Whether an instantiation of the template \p F may come to a launch.
static bool mayLaunch(const FunctionDecl *F,
                      DenseMap<const FunctionDecl *, bool> &Seen) {
  if (!F || isLibrary(F))
    return false;
  if (const auto [Old, IsNew] = Seen.try_emplace(F, isKernel(F));
      !IsNew || Old->second)
    return Old->second;
  const bool May = contains(F->getBody(), [&](const Stmt *S) {
    const auto *Overloads = dyn_cast<OverloadExpr>(S);
    return isa<CUDAKernelCallExpr>(S) ||
           (Overloads && any_of(Overloads->decls(), [&](const NamedDecl *D) {
              return mayLaunch(D->getUnderlyingDecl()->getAsFunction(), Seen);
            }));
  });
  return Seen[F] = May;
}

bool needsLibraryBodies(const DeviceCode &Code) {
  auto PatternOf = [](const CXXRecordDecl *Class) {
    const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
    return (Pattern ? Pattern : Class)->getLocation();
  };
  for (const LaunchedFunctor &Functor : Code.functors())
    if (const auto Bodies = Code.bodiesOf(Functor);
        Bodies.empty() || any_of(Bodies, isBroken))
      return true;
  DenseSet<SourceLocation> Classes;
  DenseMap<const FunctionDecl *, bool> Seen;
  for (const FunctionDecl *F : make_first_range(Code.functions()))
    if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
        Method && F->isDependentContext() &&
        (isDeviceFunction(F) || mayLaunch(F, Seen)))
      Classes.insert(Method->getParent()->getLocation());
  auto Instantiates = [&](const Stmt *S) {
    const FunctionDecl *Callee = nullptr;
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Callee = dyn_cast<FunctionDecl>(Name->getDecl());
    else if (const auto *Call = dyn_cast<CallExpr>(S))
      Callee = Call->getDirectCallee();
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      Callee = Construct->getConstructor();
    if (!Callee || !Callee->isTemplateInstantiation() || isFollowed(Callee) ||
        Callee->isConstexpr() || Callee->isDefaulted())
      return false;
    bool Found = false;
    forEachUserClass(Callee, [&](const CXXRecordDecl *Class) {
      Found |= Classes.contains(PatternOf(Class));
    });
    return Found;
  };
  return !Classes.empty() &&
         any_of(make_first_range(Code.functions()), [&](const FunctionDecl *F) {
           return contains(F->getBody(), Instantiates);
         });
}

} // namespace warplint
