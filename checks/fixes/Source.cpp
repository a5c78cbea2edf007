#include "fixes/Source.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Source::Source(const FunctionDecl *F)
    : Function(F), Ctx(F->getASTContext()), SM(Ctx.getSourceManager()) {}

const Stmt *Source::parent(const Stmt *S) const {
  if (Parents.empty())
    walk(Function, [&](const Stmt *Parent) {
      for (const Stmt *Child : Parent->children())
        if (Child)
          Parents[Child] = Parent;
      return true;
    });
  return Parents.lookup(S);
}

const Stmt *Source::user(const Stmt *S) const {
  do
    S = parent(S);
  while (isa_and_nonnull<ParenExpr>(S));
  return S;
}

CharSourceRange Source::range(const Stmt *S) const {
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

CharSourceRange Source::surroundingRange(const Stmt *S) const {
  const CharSourceRange Exact = range(S);
  return Exact.isValid()
             ? Exact
             : Lexer::getAsCharRange(SM.getExpansionRange(S->getSourceRange()),
                                     SM, Ctx.getLangOpts());
}

const FunctionDecl *Source::outermostFunction() const {
  const FunctionDecl *F = Function;
  while (const auto *Outer =
             dyn_cast_or_null<FunctionDecl>(F->getParentFunctionOrMethod()))
    F = Outer;
  return F;
}

StringRef Source::text(CharSourceRange Range) const {
  return Lexer::getSourceText(Range, SM, Ctx.getLangOpts());
}

std::string Source::quote(const Expr *E) const {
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

StringRef Source::macroAt(SourceLocation Loc) const {
  StringRef Name;
  for (; Loc.isMacroID(); Loc = SM.getImmediateMacroCallerLoc(Loc))
    if (SM.isMacroBodyExpansion(Loc))
      Name = Lexer::getImmediateMacroName(Loc, SM, Ctx.getLangOpts());
  return Name;
}

/// What \p E was in the template, if its type was not known there.
const Expr *Source::inTemplate(const Expr *E) const {
  if (!Dependent) {
    Dependent.emplace();
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    auto Collect = [&](const Stmt *S) {
      if (const auto *Part = dyn_cast<Expr>(S); Part && Part->isTypeDependent())
        Dependent->try_emplace({Part->getBeginLoc(), Part->getEndLoc()}, Part);
      return true;
    };
    walk(Pattern ? Pattern : Function, Collect);
  }
  E = bare(E);
  return Dependent->lookup({E->getBeginLoc(), E->getEndLoc()});
}

bool Source::dependsOnTemplate(const Expr *E) const { return inTemplate(E); }

const NameLookup &Source::names() const {
  if (!Names)
    Names.emplace(Function);
  return *Names;
}

std::string Source::nameAt(const TypeDecl *Type, SourceLocation At) const {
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

bool Source::isInTemplate(const Decl *Template) const {
  for (const DeclContext *C = Function; C; C = C->getLookupParent())
    if (const auto *F = dyn_cast<FunctionDecl>(C);
        cast<Decl>(C) == Template || (F && F->getPrimaryTemplate() == Template))
      return true;
  return false;
}

std::optional<std::string> Source::variableType(const Expr *E) const {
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
