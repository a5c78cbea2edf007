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

std::optional<std::string> Source::variableType(const Expr *E) const {
  QualType Type = bare(E)->getType();
  const Expr *Original = inTemplate(E);
  if (const auto *Argument = Type->getAs<SubstTemplateTypeParmType>();
      Argument && Original && Original->getType() == Ctx.DependentTy) {
    // The name is of use only if the parameter is in scope here.
    const TemplateTypeParmDecl *Parameter = Argument->getReplacedParameter();
    if (!isLibrary(Parameter) && !Parameter->isImplicit() &&
        (Argument->getAssociatedDecl() == Function->getPrimaryTemplate() ||
         Argument->getAssociatedDecl() == Function ||
         Argument->getAssociatedDecl() == cast<Decl>(Function->getParent())))
      return Parameter->getNameAsString();
  }
  if (Original)
    Type = Original->getType();
  const auto *Parameter = Type->getAs<TemplateTypeParmType>();
  const auto *Alias = Type->getAs<TypedefType>();
  if (Alias && !isLibrary(Alias->getDecl())) {
    const DeclContext *Home = Alias->getDecl()->getDeclContext();
    bool Visible = Home->getRedeclContext()->Encloses(Function) || Original;
    return Visible               ? Alias->getDecl()->getNameAsString()
           : Home->isNamespace() ? Alias->getDecl()->getQualifiedNameAsString()
                                 : "";
  }
  if (Parameter && Parameter->getDecl() && !Parameter->getDecl()->isImplicit())
    return Parameter->getDecl()->getNameAsString();
  return Original ? std::optional<std::string>("") : std::nullopt;
}

static bool declares(const DeclContext *Context, DeclarationName Name) {
  if (Context->isFunctionOrMethod())
    return any_of(Context->decls(),
                  [&](const Decl *D) {
                    const auto *Named = dyn_cast<NamedDecl>(D);
                    return Named && Named->getDeclName() == Name;
                  }) ||
           (isa<FunctionDecl>(Context) &&
            any_of(cast<FunctionDecl>(Context)->parameters(),
                   [&](const auto *P) { return P->getDeclName() == Name; }));
  if (!Context->isLookupContext())
    return false;
  if (any_of(Context->lookup(Name), [&](const NamedDecl *D) {
        return !Context->isTranslationUnit() ||
               (!isLibrary(D) && !isa<UsingDecl, UsingShadowDecl>(D));
      }))
    return true;
  const auto *Class = dyn_cast<CXXRecordDecl>(Context);
  return Class && any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
           return Parent && declares(Parent, Name);
         });
}

/// Whether a using-directive in \p Context brings in one of the user's \p Name.
static bool imports(const DeclContext *Context, DeclarationName Name) {
  auto Brings = [&](const Decl *D) {
    const auto *Using = dyn_cast<UsingDirectiveDecl>(D);
    return Using && !isLibrary(Using->getNominatedNamespace()) &&
           declares(Using->getNominatedNamespace(), Name);
  };
  bool Found =
      Context->isFileContext() && any_of(Context->using_directives(), Brings);
  if (const auto *F = dyn_cast<FunctionDecl>(Context))
    walk(F, [&](const Stmt *S) {
      const auto *Declarations = dyn_cast<DeclStmt>(S);
      Found |= Declarations && any_of(Declarations->decls(), Brings);
      return !isa<Expr>(S);
    });
  return Found;
}

std::optional<std::string> Source::callee(StringRef Name) const {
  auto [Entry, New] = Callees.try_emplace(Name);
  if (New)
    Entry->second = findCallee(Name);
  return Entry->second;
}

std::optional<std::string> Source::findCallee(StringRef Name) const {
  IdentifierInfo &Identifier = Ctx.Idents.get(Name);
  if (declares(Ctx.getTranslationUnitDecl(), &Identifier))
    return std::nullopt;
  std::string Spelling = Name.str();
  for (const DeclContext *C = Function; C; C = C->getParent())
    if (declares(C, &Identifier) || imports(C, &Identifier)) {
      Spelling.insert(0, "::");
      break;
    }
  return Identifier.hasMacroDefinition() ? "(" + Spelling + ")" : Spelling;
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
