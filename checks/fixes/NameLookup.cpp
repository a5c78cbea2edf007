#include "fixes/NameLookup.h"
#include "fixes/Compiler.h"
#include "model/DeviceCode.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Scope.h"
#include <deque>

using namespace clang;
using namespace llvm;

namespace warplint {

/// The template parameters that are written before \p Pattern.
static SmallVector<const NamedDecl *> templateParameters(const Decl *Pattern) {
  SmallVector<const NamedDecl *> All;
  if (const auto *F = dyn_cast<FunctionDecl>(Pattern))
    for (unsigned I = 0; I < F->getNumTemplateParameterLists(); ++I)
      append_range(All, *F->getTemplateParameterList(I));
  if (const TemplateParameterList *Own = Pattern->getDescribedTemplateParams())
    append_range(All, *Own);
  return All;
}

/// The names that \p D adds to its block.
static SmallVector<const NamedDecl *> namesFrom(const Decl *D) {
  SmallVector<const NamedDecl *> Names;
  if (const auto *Using = dyn_cast<BaseUsingDecl>(D))
    append_range(Names, Using->shadows());
  else if (const auto *Named = dyn_cast<NamedDecl>(D))
    Names.push_back(Named);
  if (const auto *Enum = dyn_cast<EnumDecl>(D); Enum && !Enum->isScoped())
    append_range(Names, Enum->enumerators());
  if (const auto *Parts = dyn_cast<DecompositionDecl>(D))
    append_range(Names, Parts->bindings());
  if (const auto *Union = dyn_cast<RecordDecl>(D);
      Union && Union->isAnonymousStructOrUnion())
    append_range(Names, Union->fields());
  return Names;
}

std::vector<NameLookup::Local> NameLookup::localsOf(const DeclContext *Entity) {
  std::vector<Local> Locals;
  auto Add = [&](const auto &Names, SourceRange Visible = {}) {
    for (const NamedDecl *Name : Names)
      Locals.push_back({Name, Visible});
  };
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Entity)) {
    const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
    Add(templateParameters(Pattern ? Pattern : Class));
  }
  const auto *F = dyn_cast<FunctionDecl>(Entity);
  if (!F)
    return Locals;
  if (isLambdaCallOperator(F))
    for (const LambdaCapture &Capture :
         cast<CXXRecordDecl>(F->getParent())->captures())
      if (Capture.capturesVariable())
        Locals.push_back({Capture.getCapturedVar()});
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern())
    F = Pattern;
  Add(templateParameters(F));
  Add(F->parameters());
  walk(F, [&](const Stmt *Block) {
    for (const Stmt *S : Block->children()) {
      while (isa_and_nonnull<SwitchCase, LabelStmt>(S))
        S = isa<LabelStmt>(S) ? cast<LabelStmt>(S)->getSubStmt()
                              : cast<SwitchCase>(S)->getSubStmt();
      if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(S))
        for (const Decl *D : Declarations->decls())
          Add(namesFrom(D), {S->getBeginLoc(), Block->getEndLoc()});
    }
    return true;
  });
  return Locals;
}

NameLookup::NameLookup(const FunctionDecl *F) : Ctx(F->getASTContext()) {
  for (const DeclContext *C = F; C; C = C->getLookupParent())
    if (!C->isTransparentContext())
      Contexts.push_back({C, localsOf(C)});
  std::reverse(Contexts.begin(), Contexts.end());
}

static NameLookup::Results resultsOf(LookupResult &Found) {
  Found.suppressDiagnostics();
  NameLookup::Results All;
  for (const NamedDecl *D : Found)
    All.push_back(D->getUnderlyingDecl());
  return All;
}

NameLookup::Results NameLookup::find(StringRef Name, SourceLocation At) const {
  Sema &Analyser = semaOf(Ctx);
  const SourceManager &SM = Ctx.getSourceManager();
  const IdentifierInfo *Identifier = &Ctx.Idents.get(Name);
  auto IsVisible = [&](SourceRange Range) {
    return Range.isInvalid() ||
           SM.isPointWithin(SM.getExpansionLoc(At),
                            SM.getExpansionLoc(Range.getBegin()),
                            SM.getExpansionLoc(Range.getEnd()));
  };
  std::deque<clang::Scope> Scopes;
  auto Enter = [&]() -> clang::Scope & {
    return Scopes.emplace_back(Scopes.empty() ? nullptr : &Scopes.back(),
                               clang::Scope::DeclScope, Ctx.getDiagnostics());
  };
  SmallVector<NamedDecl *> Entered;
  for (const Context &C : Contexts) {
    Enter().setEntity(const_cast<DeclContext *>(C.Entity));
    for (const Local &L : C.Locals) {
      auto *D = const_cast<NamedDecl *>(L.Declared);
      auto *Using = dyn_cast<UsingDirectiveDecl>(D);
      if ((!Using && D->getIdentifier() != Identifier) || !IsVisible(L.Visible))
        continue;
      if (Using) {
        Scopes.back().PushUsingDirective(Using);
        continue;
      }
      Enter().AddDecl(D);
      Analyser.IdResolver.AddDecl(D);
      Entered.push_back(D);
    }
  }
  LookupResult Found(Analyser, Identifier, At, Sema::LookupOrdinaryName);
  Analyser.LookupName(Found, &Scopes.back());
  for (NamedDecl *D : reverse(Entered))
    Analyser.IdResolver.RemoveDecl(D);
  return resultsOf(Found);
}

NameLookup::Results NameLookup::findGlobal(StringRef Name) const {
  Sema &Analyser = semaOf(Ctx);
  LookupResult Found(Analyser, &Ctx.Idents.get(Name), {},
                     Sema::LookupOrdinaryName);
  Analyser.LookupQualifiedName(Found, Ctx.getTranslationUnitDecl());
  return resultsOf(Found);
}

std::optional<std::string>
NameLookup::callee(StringRef Name, SourceLocation At,
                   ArrayRef<Expr *> Arguments) const {
  const Results Global = findGlobal(Name);
  const MacroInfo *Macro = findMacro(Name, At, Ctx);
  if (Global.empty() || (Macro && Macro->isObjectLike()) ||
      !all_of(Global, [](const NamedDecl *D) {
        return D->getAsFunction() && isLibrary(D);
      }))
    return std::nullopt;
  // After `using namespace std`, its templates lose to the toolkit's overloads.
  Results Here = find(Name, At);
  ADLResult ByArguments;
  semaOf(Ctx).ArgumentDependentLookup(&Ctx.Idents.get(Name), At, Arguments,
                                      ByArguments);
  copy_if(ByArguments, std::back_inserter(Here),
          [](const NamedDecl *D) { return !isModelled(D); });
  const bool FindsLibrary =
      all_of(Global,
             [&](const NamedDecl *D) { return is_contained(Here, D); }) &&
      all_of(Here, [&](const NamedDecl *D) {
        return is_contained(Global, D) ||
               (isLibrary(D) && D->isInStdNamespace());
      });
  const std::string Spelling = ((FindsLibrary ? "" : "::") + Name).str();
  return Macro ? "(" + Spelling + ")" : Spelling;
}

} // namespace warplint
