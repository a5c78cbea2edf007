// Checks that what a fix relies on is the same in every build of its code.
#include "fixes/Compiler.h"
#include "fixes/Safety.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// Follows a fix's subjects to the macros and declarations that give them their
/// types and constant values.
class Premises : public ConstDynamicRecursiveASTVisitor {
public:
  Premises(const Fix &Made, const FunctionText &In, const ConditionalText &Arms,
           SourceLocation Site)
      : Made(Made), In(In), Arms(Arms), Site(Site) {}

  void addSubject(const Stmt *S) {
    const CharSourceRange Text = In.surroundingRange(S);
    const auto Before = CharSourceRange::getCharRange(
        In.SM.getExpansionLoc(S->getBeginLoc()), Text.getBegin());
    for (const OpenArgument &Around : openArguments(lexemesIn(Before, In.Ctx)))
      if (Around.Callee.isWord())
        addWord(Around.Callee.Text, Site);
    addText(Text);
    addNeighbours(Text, isa<IfStmt>(S));
    TraverseStmt(S);
    addConsumer(S);
  }

  /// The first name that another build can give another meaning.
  StringRef Varying;
  bool UsesTemplateType = false, UsesTemplateValue = false;

private:
  void doubt(StringRef Name) {
    if (Varying.empty())
      Varying = Name;
  }

  /// `#ifndef N` and -DN are the usual ways to choose a size, which changes no
  /// fix.
  bool isSize(const MacroInfo &Macro) const {
    return !Macro.tokens_empty() &&
           none_of(Macro.tokens(), [&](const Token &T) {
             if (const IdentifierInfo *Word = T.getIdentifierInfo())
               return !findMacro(Word->getName(), Site, In.Ctx);
             if (T.isNot(tok::numeric_constant))
               return false;
             const StringRef Digits(In.SM.getCharacterData(T.getLocation()),
                                    T.getLength());
             return Digits.find_first_of(Digits.starts_with_insensitive("0x")
                                             ? ".pP"
                                             : ".eE") != StringRef::npos;
           });
  }

  void addWord(StringRef Name, SourceLocation At) {
    if (!Words.insert(Name).second)
      return;
    if (Name.starts_with("__CUDA_ARCH") || Arms.redefines(Name, Site))
      return doubt(Name);
    const MacroInfo *Macro = findMacro(Name, At, In.Ctx);
    if (!Macro || In.SM.isInSystemHeader(Macro->getDefinitionLoc()))
      return;
    const bool SetByFlag =
        Arms.hasDefault(Name) ||
        In.SM.isWrittenInCommandLineFile(Macro->getDefinitionLoc());
    if (Arms.isOptional(Macro->getDefinitionLoc(), Site) ||
        (SetByFlag && !FlagsMayChoose && Macro->isObjectLike() &&
         !isSize(*Macro)))
      return doubt(Name);
    for (const Lexeme &T : bodyOf(*Macro))
      if (T.isWord() && !parameterNumber(*Macro, T))
        addWord(T.Text, At);
  }

  void addText(CharSourceRange Range) {
    for (const Lexeme &T : lexemesIn(Range, In.Ctx))
      if (T.isWord())
        addWord(T.Text, Range.getBegin());
  }

  /// A macro beside \p Text that is empty here can be an operator or an `else`
  /// elsewhere.
  void addNeighbours(CharSourceRange Text, bool IsIf) {
    const LangOptions &Lang = In.Ctx.getLangOpts();
    std::optional<Token> Before =
        Lexer::findPreviousToken(Text.getBegin(), In.SM, Lang, false);
    for (int Depth = 0; Before && (Depth || Before->is(tok::r_paren));) {
      Depth += Before->is(tok::r_paren) - Before->is(tok::l_paren);
      Before =
          Lexer::findPreviousToken(Before->getLocation(), In.SM, Lang, false);
    }
    std::optional<Token> After = Token();
    if (Lexer::getRawToken(Text.getEnd(), *After, In.SM, Lang,
                           /*IgnoreWhiteSpace=*/true))
      After.reset();
    while (After && (After->is(tok::comment) || (IsIf && After->is(tok::semi))))
      After = Lexer::findNextToken(After->getLocation(), In.SM, Lang);
    for (const std::optional<Token> &T : {Before, After})
      if (T && T->is(tok::raw_identifier))
        if (const MacroInfo *Macro =
                findMacro(T->getRawIdentifier(), Site, In.Ctx);
            Macro && Macro->tokens_empty())
          addWord(T->getRawIdentifier(), Site);
  }

  /// The type's specifier: an array's length and a function's parameters aside.
  void addType(const TypeSourceInfo *Written) {
    if (!Written)
      return;
    TypeLoc Specifier = Written->getTypeLoc();
    while (TypeLoc Next = Specifier.getNextTypeLoc())
      Specifier = Next;
    if (Specifier.getSourceRange().isValid()) {
      const CharSourceRange Text =
          In.SM.getExpansionRange(Specifier.getSourceRange());
      addText(Text);
      if (Arms.isOptional(Text.getBegin(), Site))
        doubt(In.text(Text));
    }
    TraverseTypeLoc(Specifier);
  }

  void addValue(const Stmt *Definition) {
    if (!Definition)
      return;
    if (Definition->getSourceRange().isValid())
      addText(In.SM.getExpansionRange(Definition->getSourceRange()));
    TraverseStmt(Definition);
  }

  /// With `typedef REAL real`, `fmax(x, real(1))` is also right for
  /// -DREAL=double.
  bool suitsEitherPrecision(const TypedefNameDecl *Alias) const {
    return isFloat(Alias->getUnderlyingType()) &&
           any_of(Made.Edits, [&](const FixItHint &Edit) {
             return StringRef(Edit.CodeToInsert)
                 .contains((Alias->getName() + "(").str());
           });
  }

  void addDeclaration(const NamedDecl *D) {
    if (!D || isLibrary(D) || !Declarations.insert(D).second)
      return;
    // Variables share their names widely, so only one nearby can hide another.
    const StringRef Name = D->getIdentifier() ? D->getName() : "";
    const SourceRange Within = isa<VarDecl, FieldDecl, BindingDecl>(D)
                                   ? In.outermostFunction()->getSourceRange()
                                   : SourceRange();
    const auto *F = dyn_cast<FunctionDecl>(D);
    const bool BodyCounts =
        F && (F->isConstexpr() ||
              F->getDeclaredReturnType()->getContainedDeducedType());
    // An #if can also stand inside the declaration, around a type or a value.
    const bool HasArms =
        (isa<VarDecl, FieldDecl, TypedefNameDecl>(D) || BodyCounts) &&
        Arms.startsIn(D->getSourceRange());
    const bool MayBeImported =
        D->getDeclContext()->isNamespace() && Arms.importsBefore(Site);
    if (HasArms || MayBeImported || Arms.isOptional(D->getLocation(), Site) ||
        Arms.declares(Name, Site, Within))
      doubt(Name.empty() ? "operator" : Name);

    if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
      const SaveAndRestore Inside(FlagsMayChoose, suitsEitherPrecision(Alias));
      addType(Alias->getTypeSourceInfo());
    } else if (const auto *Typed = dyn_cast<DeclaratorDecl>(D)) {
      addType(Typed->getTypeSourceInfo());
    }

    if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      const Expr *Init =
          isa<ParmVarDecl>(D) ? nullptr : Variable->getAnyInitializer();
      if (Init && (Variable->getType()->getContainedDeducedType() ||
                   (Variable->getType().isConstant(In.Ctx) &&
                    !Init->isValueDependent() && Init->isEvaluatable(In.Ctx))))
        addValue(Init);
    } else if (BodyCounts) {
      addValue(F->getBody());
    } else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D)) {
      addValue(Enumerator->getInitExpr());
    } else if (const auto *Binding = dyn_cast<BindingDecl>(D)) {
      addDeclaration(Binding->getDecomposedDecl());
    } else if (const auto *Template = dyn_cast<TypeAliasTemplateDecl>(D)) {
      addDeclaration(Template->getTemplatedDecl());
    }
  }

  void addParameters(const FunctionDecl *F) {
    addDeclaration(F);
    if (F && !isLibrary(F))
      for (const ParmVarDecl *Parameter : F->parameters())
        addType(Parameter->getTypeSourceInfo());
  }

  /// What takes the value of \p S decides how it is rounded, and whether it is
  /// copied.
  void addConsumer(const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    if (isa<ExplicitCastExpr, BinaryOperator>(S) ||
        (isa<ConditionalOperator>(S) && E->isPRValue()))
      return;
    const Stmt *User = In.parent(S);
    while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, ConditionalOperator,
                           InitListExpr, MaterializeTemporaryExpr,
                           ExprWithCleanups>(User))
      User = In.parent(User);
    if (isa_and_nonnull<ReturnStmt>(User) ||
        contains(S, [](const Stmt *Part) { return isa<ReturnStmt>(Part); }))
      addType(In.Function->getTypeSourceInfo());
    else if (!E || !User)
      return;
    else if (const auto *Op = dyn_cast<BinaryOperator>(User);
             Op && Op->isAssignmentOp())
      TraverseStmt(Op->getLHS());
    else if (const auto *Call = dyn_cast<CallExpr>(User))
      addParameters(Call->getDirectCallee());
    else if (const auto *Built = dyn_cast<CXXConstructExpr>(User))
      addParameters(Built->getConstructor());
    else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(User))
      addType(Cast->getTypeInfoAsWritten());
    else if (const auto *Variables = dyn_cast<DeclStmt>(User))
      for (const Decl *D : Variables->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          addType(Variable->getTypeSourceInfo());
  }

  // An index has no say in an element's type.
  bool TraverseArraySubscriptExpr(const ArraySubscriptExpr *E) override {
    return VisitExpr(E) && TraverseStmt(E->getBase());
  }
  bool
  TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc Qualifier) override {
    for (NestedNameSpecifier Part = Qualifier.getNestedNameSpecifier();
         Part.getKind() == NestedNameSpecifier::Kind::Namespace;
         Part = Part.getAsNamespaceAndPrefix().Prefix)
      addDeclaration(dyn_cast<NamespaceAliasDecl>(
          Part.getAsNamespaceAndPrefix().Namespace));
    return ConstDynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(
        Qualifier);
  }
  bool VisitExpr(const Expr *E) override {
    UsesTemplateValue |= isa<SubstNonTypeTemplateParmExpr>(E);
    UsesTemplateType |= !isa<CXXThisExpr>(bare(E)) && In.dependsOnTemplate(E);
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      addDeclaration(Name->getDecl());
    else if (const auto *Member = dyn_cast<MemberExpr>(E))
      addDeclaration(Member->getMemberDecl());
    return true;
  }
  bool VisitTypeLoc(TypeLoc Written) override {
    const Type *T = Written.getTypePtr();
    if (const auto *Alias = dyn_cast<TypedefType>(T))
      addDeclaration(Alias->getDecl());
    else if (const auto *Tag = dyn_cast<TagType>(T))
      addDeclaration(Tag->getDecl());
    else if (const auto *Using = dyn_cast<UsingType>(T))
      for_each(
          std::array<const NamedDecl *, 2>{Using->getDecl(),
                                           Using->getDecl()->getTargetDecl()},
          [&](const NamedDecl *D) { addDeclaration(D); });
    else if (const auto *Instance = dyn_cast<TemplateSpecializationType>(T))
      addDeclaration(Instance->getTemplateName().getAsTemplateDecl());
    else if (const auto *Argument = dyn_cast<SubstTemplateTypeParmType>(T))
      UsesTemplateType |= In.isInTemplate(Argument->getAssociatedDecl());
    return true;
  }

  const Fix &Made;
  const FunctionText &In;
  const ConditionalText &Arms;
  const SourceLocation Site;
  StringSet<> Words;
  bool FlagsMayChoose = false;
  DenseSet<const Decl *> Declarations;
};

} // namespace

/// Whether the fix is right for any value of a template's integer argument.
static bool suitsAnyValue(Advice Kind) {
  return is_contained({Advice::MinMaxInteger, Advice::MergeCalls,
                       Advice::SignFactor, Advice::SignBit, Advice::ZeroTerm},
                      Kind);
}

void checkOtherBuilds(Fix &Made, const FunctionText &In,
                      const ConditionalText &Arms) {
  const SourceLocation Site = Made.Edits.front().RemoveRange.getBegin();
  Premises Found(Made, In, Arms, Site);
  SourceRange All = Site;
  for (const Stmt *S : Made.Subjects) {
    Found.addSubject(S);
    const CharSourceRange Text = In.surroundingRange(S);
    All = {std::min(All.getBegin(), Text.getBegin()),
           std::max(All.getEnd(), Text.getEnd())};
  }

  const SourceRange Function = In.outermostFunction()->getSourceRange();
  // Optional parameters are no concern of the body's statements.
  const SourceRange Body = In.outermostFunction()->getBody()->getSourceRange();
  const bool InBody = In.SM.getExpansionLoc(Body.getBegin()) < Site;
  if (Arms.startsIn(All) || Arms.splitsStatement(InBody ? Body : Function)) {
    Made = Fix::withheld(
        Made.Kind,
        "an #if in this function can change the statements around it");
    return;
  }
  for (const std::string &Name : Made.Calls)
    if (Arms.declares(Name, Site, Function)) {
      Made = Fix::withheld(Made.Kind,
                           "an #if in this function declares '" + Name + "'");
      return;
    }

  auto Doubt = [&](StringRef Name) {
    Made.doubt(InOtherBuilds,
               "an #if or a flag can give '" + Name + "' another meaning");
  };
  if (!Found.Varying.empty())
    Doubt(Found.Varying);
  for (const std::string &Name : Made.Calls)
    if (Arms.redefines(Name, Site) || Arms.declares(Name, Site) ||
        Arms.importsBefore(Site))
      Doubt(Name);

  const bool IsCudaSource =
      sys::path::extension(In.SM.getFilename(Site)) == ".cu";
  if (Found.UsesTemplateType ||
      (Found.UsesTemplateValue && !suitsAnyValue(Made.Kind) &&
       In.outermostFunction()->isTemplateInstantiation())) {
    if (!IsCudaSource || !In.SM.isInMainFile(Site))
      Made.doubt(InOtherInstances, "other files can instantiate this template");
    else if (Arms.variesAnyCode(Site))
      Made.doubt(InOtherInstances,
                 "code under an #if can instantiate this template");
  }

  // The toolkit's headers define __device__ as nothing for a host compiler.
  if (!Made.Calls.empty() && !IsCudaSource && !Arms.needsCudaCompiler(Site) &&
      (isAlsoHostFunction(In.Function) || Arms.canDefineSpecifiers(Site)))
    Made.doubt(ForHostCompiler,
               "a host compiler can read this file alone, and may not know '" +
                   Made.Calls.front() + "'");
}

} // namespace warplint
