#include "fixes/FunctionText.h"
#include "fixes/Compiler.h"
#include "fixes/Lexeme.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warplint {

FunctionText::FunctionText(const FunctionDecl *F)
    : Function(F), Ctx(F->getASTContext()), SM(Ctx.getSourceManager()) {}

const Stmt *FunctionText::parent(const Stmt *S) const {
  if (!Function->getBody())
    return nullptr;
  if (!Parents) {
    Parents = std::make_unique<ParentMap>(Function->getBody());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        Parents->addStmt(Init->getInit());
  }
  return Parents->getParent(S);
}

const Stmt *FunctionText::user(const Stmt *S) const {
  return parent(S) ? Parents->getParentIgnoreParens(S) : nullptr;
}

CharSourceRange FunctionText::range(const Stmt *S) const {
  for (; S; S = parent(S)) {
    CharSourceRange Range = Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(S->getSourceRange()), SM,
        Ctx.getLangOpts());
    if (Range.isValid())
      return Range;
    if (!isa_and_nonnull<ParenExpr, ImplicitCastExpr>(parent(S)))
      break;
  }
  return {};
}

CharSourceRange FunctionText::surroundingRange(const Stmt *S) const {
  const CharSourceRange Exact = range(S);
  return Exact.isValid()
             ? Exact
             : Lexer::getAsCharRange(SM.getExpansionRange(S->getSourceRange()),
                                     SM, Ctx.getLangOpts());
}

const FunctionDecl *FunctionText::outermostFunction() const {
  const FunctionDecl *F = Function;
  while (const auto *Outer =
             dyn_cast_or_null<FunctionDecl>(F->getParentFunctionOrMethod()))
    F = Outer;
  return F;
}

StringRef FunctionText::text(CharSourceRange Range) const {
  return Lexer::getSourceText(Range, SM, Ctx.getLangOpts());
}

std::string FunctionText::quote(const Expr *E) const {
  constexpr size_t Longest = 48;
  std::string Text = text(range(bare(E))).str();
  if (Text.empty() || Text.find('\n') != std::string::npos) {
    Text.clear();
    raw_string_ostream Out(Text);
    bare(E)->printPretty(Out, nullptr, Ctx.getPrintingPolicy());
  }
  if (Text.size() > Longest)
    Text = Text.substr(0, Longest - 3) + "...";
  return "'" + Text + "'";
}

StringRef FunctionText::macroAt(SourceLocation Loc) const {
  StringRef Name;
  for (; Loc.isMacroID(); Loc = SM.getImmediateMacroCallerLoc(Loc))
    if (SM.isMacroBodyExpansion(Loc))
      Name = Lexer::getImmediateMacroName(Loc, SM, Ctx.getLangOpts());
  return Name;
}

/// Walks the text of \p F's template, or of \p F, with its lambdas.
static void walkPattern(const FunctionDecl *F,
                        function_ref<void(const Stmt *)> Visit) {
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
  std::function<bool(const Stmt *)> Enter = [&](const Stmt *S) {
    Visit(S);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      walk(Lambda->getBody(), Enter);
    return true;
  };
  walk(Pattern ? Pattern : F, Enter);
}

/// What \p E was in the template, if its type was not known there.
const Expr *FunctionText::inTemplate(const Expr *E) const {
  if (!Dependent) {
    Dependent.emplace();
    auto Collect = [&](const Stmt *S) {
      if (const auto *Part = dyn_cast<Expr>(S); Part && Part->isTypeDependent())
        Dependent->try_emplace({Part->getBeginLoc(), Part->getEndLoc()}, Part);
    };
    // A generic lambda's own template has the outer arguments filled in.
    if (outermostFunction() != Function)
      walkPattern(outermostFunction(), Collect);
    walkPattern(Function, Collect);
  }
  E = bare(E);
  return Dependent->lookup({E->getBeginLoc(), E->getEndLoc()});
}

bool FunctionText::dependsOnTemplate(const Expr *E) const {
  return inTemplate(E);
}

bool FunctionText::isWrittenCast(const Expr *E) const {
  return isa<ExplicitCastExpr>(bare(E)) &&
         !SM.isMacroBodyExpansion(bare(E)->getBeginLoc());
}

/// Whether a constant that \p S declares or asserts is computed by \p Lambda.
static bool needsConstant(const Stmt *S, const FunctionDecl *Lambda) {
  auto Calls = [&](const Stmt *Value) {
    return contains(Value, [&](const Stmt *Part) {
      const auto *Call = dyn_cast<CallExpr>(Part);
      return Call && Call->getDirectCallee() == Lambda;
    });
  };
  if (isa<ConstantExpr>(S))
    return Calls(S);
  const auto *Declarations = dyn_cast<DeclStmt>(S);
  return Declarations && any_of(Declarations->decls(), [&](const Decl *D) {
           if (const auto *Assertion = dyn_cast<StaticAssertDecl>(D))
             return Calls(Assertion->getAssertExpr());
           const auto *Variable = dyn_cast<VarDecl>(D);
           return Variable &&
                  (Variable->isConstexpr()
                       ? Calls(Variable->getInit()) ||
                             Variable->getType()->getAsCXXRecordDecl() ==
                                 Lambda->getParent()
                       : Calls(Variable->getInit()) &&
                             Variable->isUsableInConstantExpressions(
                                 D->getASTContext()));
         });
}

bool FunctionText::mustStayConstexpr() const {
  if (!isLambdaCallOperator(Function) || !Function->isConstexpr())
    return Function->isConstexpr();
  // Clang makes every lambda constexpr that can be.
  const FunctionDecl *Outer = outermostFunction();
  const auto Head = CharSourceRange::getCharRange(
      SM.getFileLoc(cast<CXXRecordDecl>(Function->getParent())->getLocation()),
      SM.getFileLoc(Function->getBody()->getBeginLoc()));
  return Outer->isConstexpr() ||
         any_of(lexemesIn(Head, Ctx),
                [](const Lexeme &T) {
                  return T.Text == "constexpr" || T.Text == "consteval";
                }) ||
         contains(Outer->getBody(),
                  [&](const Stmt *S) { return needsConstant(S, Function); });
}

const NameLookup &FunctionText::names() const {
  if (!Names)
    Names.emplace(Function);
  return *Names;
}

std::string FunctionText::nameAt(const TypeDecl *Type,
                                 SourceLocation At) const {
  const NameLookup::Results Found = names().find(Type->getName(), At);
  if (Found.size() == 1) {
    // An instantiation's typedef is another declaration at the same place, and
    // each declaration of a template has its own parameters.
    const auto *Wanted = dyn_cast<TemplateTypeParmDecl>(Type);
    const auto *Parameter = dyn_cast<TemplateTypeParmDecl>(Found.front());
    if (Wanted && Parameter
            ? Wanted->getIndex() == Parameter->getIndex() &&
                  Wanted->getDepth() == Parameter->getDepth()
            : Found.front()->getCanonicalDecl()->getLocation() ==
                  Type->getCanonicalDecl()->getLocation())
      return Type->getNameAsString();
  }
  const auto *Home = dyn_cast<NamespaceDecl>(Type->getDeclContext());
  return Home && isa<TypedefNameDecl>(Type) && !Type->isInAnonymousNamespace()
             ? "::" + Type->getQualifiedNameAsString()
             : "";
}

bool FunctionText::isInTemplate(const Decl *Template) const {
  for (const DeclContext *C = Function; C; C = C->getLookupParent())
    if (const auto *F = dyn_cast<FunctionDecl>(C);
        cast<Decl>(C) == Template || (F && F->getPrimaryTemplate() == Template))
      return true;
  return false;
}

std::optional<std::string> FunctionText::variableType(const Expr *E) const {
  QualType Type = bare(E)->getType();
  const SourceLocation At = E->getBeginLoc();
  const Expr *Original = inTemplate(E);
  if (const auto *Argument = Type->getAs<SubstTemplateTypeParmType>();
      Argument && Original && Original->getType() == Ctx.DependentTy) {
    const TemplateTypeParmDecl *Parameter = Argument->getReplacedParameter();
    if (!isLibrary(Parameter) && !Parameter->isImplicit() &&
        isInTemplate(Argument->getAssociatedDecl()))
      return nameAt(Parameter, At);
  }
  if (Original)
    Type = Original->getType();
  const auto *Parameter = Type->getAs<TemplateTypeParmType>();
  const auto *Alias = Type->getAs<TypedefType>();
  if (Alias && !isLibrary(Alias->getDecl()))
    return nameAt(Alias->getDecl(), At);
  if (Parameter && Parameter->getDecl() && !Parameter->getDecl()->isImplicit())
    return nameAt(Parameter->getDecl(), At);
  return Original ? std::optional<std::string>("") : std::nullopt;
}

std::string FunctionText::spell(QualType Type, const TypeSourceInfo *Written,
                                SourceLocation At) const {
  TypeLoc Specifier = Written ? Written->getTypeLoc() : TypeLoc();
  while (Specifier && Specifier.getNextTypeLoc())
    Specifier = Specifier.getNextTypeLoc();
  if (Specifier && Specifier.getBeginLoc().isMacroID() &&
      Ctx.hasSameUnqualifiedType(Specifier.getType(), Type)) {
    const StringRef Name = text(Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(Specifier.getSourceRange()), SM,
        Ctx.getLangOpts()));
    const MacroInfo *Macro = findMacro(Name, At, Ctx);
    if (Macro && Macro == findMacro(Name, Specifier.getBeginLoc(), Ctx))
      return Name.str();
  }
  for (const clang::Type *T = Type.getTypePtr(); !isa<BuiltinType>(T);) {
    if (const auto *Alias = dyn_cast<TypedefType>(T))
      return nameAt(Alias->getDecl(), At);
    if (const auto *Argument = dyn_cast<SubstTemplateTypeParmType>(T))
      return isInTemplate(Argument->getAssociatedDecl())
                 ? nameAt(Argument->getReplacedParameter(), At)
                 : "";
    const clang::Type *Next =
        T->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr();
    if (isa<DecltypeType>(T) || Next == T)
      return "";
    T = Next;
  }
  return Type.getCanonicalType().getUnqualifiedType().getAsString(
      Ctx.getPrintingPolicy());
}

bool isFloat(QualType Type) {
  return Type->isSpecificBuiltinType(BuiltinType::Float);
}

bool isDouble(QualType Type) {
  return Type->isSpecificBuiltinType(BuiltinType::Double);
}

bool isHalf(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() &&
         is_contained({"__half", "__nv_bfloat16"}, Class->getName());
}

} // namespace warplint
