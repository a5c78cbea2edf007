#include "fixes/Premises.h"
#include "fixes/Compiler.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// The words between \p Loc and the end of the declaration or statement before
/// it. They include macros that are empty here, and the arms that are skipped.
static SmallVector<StringRef> headBefore(SourceLocation Loc,
                                         const ASTContext &Ctx) {
  const SourceManager &SM = Ctx.getSourceManager();
  const auto [File, End] = SM.getDecomposedLoc(Loc);
  const StringRef Text = SM.getBufferData(File);
  // A comment or a default argument in the head may hold these characters too.
  for (size_t Begin = End;;) {
    const size_t Stop = Text.find_last_of(";{}", Begin);
    Begin = Stop == StringRef::npos ? 0 : Text.rfind('\n', Stop) + 1;
    SmallVector<StringRef> Words;
    const Lexemes All = lexemesIn(Text, Begin, End, Ctx);
    int Depth = 0;
    for (const Lexeme &T : reverse(All)) {
      Depth += T.is(tok::r_paren) - T.is(tok::l_paren);
      if (Depth <= 0 && T.is(tok::semi, tok::l_brace, tok::r_brace))
        return Words;
      if (Depth <= 0 && T.isWord())
        Words.push_back(T.Text);
    }
    if (!Begin)
      return Words;
  }
}

namespace {

class Premises : public ConstDynamicRecursiveASTVisitor {
public:
  Premises(ArrayRef<FixItHint> Edits, const FunctionText &In,
           const ConditionalText &Arms, SourceLocation Site)
      : Edits(Edits), In(In), Arms(Arms), Site(Site) {}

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

  void addExactly(const Stmt *S) {
    const SaveAndRestore Inside(Flags, MayChooseNothing);
    addValue(S);
  }

  void addSpecifiers(const VarDecl *Variable) {
    const SourceLocation Name = In.SM.getExpansionLoc(Variable->getLocation());
    // An arm can hold a specifier alone, and so end before the declaration.
    if (Arms.endsInPartBefore(Name))
      doubt(Variable->getName());
    for (const StringRef Word : headBefore(Name, In.Ctx))
      if (Arms.mayExpandTo(Word, {"static", "extern", "const", "constexpr",
                                  "volatile", "register", "thread_local",
                                  "__shared__", "__device__", "__constant__",
                                  "__managed__"}) ||
          isEmptyMacro(Word))
        addWord(Word, Name);
  }

  void addVariable(const VarDecl *Variable) {
    const SaveAndRestore Inside(Flags, MayChooseNothing);
    addSpecifiers(Variable);
    addText(In.SM.getExpansionRange(Variable->getSourceRange()));
    addDeclaration(Variable);
  }

  void addBody(const FunctionDecl *F) {
    const SaveAndRestore Inside(Flags, MayChooseNothing);
    if (Arms.startsIn(F->getSourceRange()))
      doubt(F->getIdentifier() ? F->getName() : "operator");
    addParameters(F);
    addValue(F->getBody());
  }

  Doubts Result;

private:
  /// What a -D, or a default under #ifndef, may decide without harm.
  enum Freedom : uint8_t { MayChooseNothing, MayChooseSize, MayChooseAll };

  void doubt(StringRef Name) { Result.add({Name}); }

  /// Whether this is the first time that \p Item is looked at so strictly.
  template <typename Map, typename T> bool isNew(Map &Seen, T Item) {
    auto [Entry, New] = Seen.try_emplace(Item, Flags);
    return New ||
           std::exchange(Entry->second, std::min(Entry->second, Flags)) > Flags;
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

  bool isEmptyMacro(StringRef Name) const {
    const MacroInfo *Macro = findMacro(Name, Site, In.Ctx);
    return Macro && Macro->tokens_empty();
  }

  bool mayChoose(const MacroInfo &Macro) const {
    return Flags == MayChooseAll ||
           (Flags == MayChooseSize && (!Macro.isObjectLike() || isSize(Macro)));
  }

  void addWord(StringRef Name, SourceLocation At) {
    if (!isNew(Words, Name))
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
        ((SetByFlag ||
          Arms.comesFromIncluder(Macro->getDefinitionLoc(), Site)) &&
         !mayChoose(*Macro)))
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
      if (T && T->is(tok::raw_identifier) &&
          isEmptyMacro(T->getRawIdentifier()))
        addWord(T->getRawIdentifier(), Site);
  }

  /// The type's specifier: an array's length and a function's parameters aside.
  void addType(const TypeSourceInfo *Written) {
    if (!Written)
      return;
    TypeLoc Specifier = Written->getTypeLoc();
    for (; TypeLoc Next = Specifier.getNextTypeLoc(); Specifier = Next)
      if (const auto Array = Specifier.getAs<ArrayTypeLoc>();
          Array && Flags == MayChooseNothing)
        addValue(Array.getSizeExpr());
    // An integer can choose a number's type: conditional_t<WIDE, double,
    // float>.
    const SaveAndRestore Inside(
        Flags, Flags == MayChooseSize && Specifier.getType()->isArithmeticType()
                   ? MayChooseNothing
                   : Flags);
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
           any_of(Edits, [&](const FixItHint &Edit) {
             return StringRef(Edit.CodeToInsert)
                 .contains((Alias->getName() + "(").str());
           });
  }

  void addDeclaration(const NamedDecl *D) {
    if (!D || isLibrary(D) || !isNew(Declarations, D))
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
        (isa<VarDecl, FieldDecl, TypedefNameDecl>(D) || BodyCounts ||
         (isa<TagDecl>(D) && Flags == MayChooseNothing)) &&
        Arms.startsIn(D->getSourceRange());
    const bool MayBeImported =
        D->getDeclContext()->isNamespace() && Arms.importsBefore(Site);
    if (HasArms || MayBeImported || Arms.isOptional(D->getLocation(), Site) ||
        Arms.declares(Name, Site, Within) ||
        Arms.comesFromIncluder(D->getLocation(), Site))
      doubt(Name.empty() ? "operator" : Name);

    if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
      const SaveAndRestore Inside(
          Flags, suitsEitherPrecision(Alias) ? MayChooseAll : Flags);
      addType(Alias->getTypeSourceInfo());
    } else if (const auto *Typed = dyn_cast<DeclaratorDecl>(D)) {
      addType(Typed->getTypeSourceInfo());
    }

    if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      const Expr *Init =
          isa<ParmVarDecl>(D) ? nullptr : Variable->getAnyInitializer();
      if (Init && (Flags == MayChooseNothing ||
                   Variable->getType()->getContainedDeducedType() ||
                   (Variable->getType().isConstant(In.Ctx) &&
                    !Init->isValueDependent() && Init->isEvaluatable(In.Ctx))))
        addValue(Init);
    } else if (BodyCounts) {
      addValue(F->getBody());
    } else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D)) {
      addValue(Enumerator->getInitExpr());
      // Its value can follow from those before it.
      if (Flags == MayChooseNothing)
        addDeclaration(cast<EnumDecl>(Enumerator->getDeclContext()));
    } else if (const auto *Tag = dyn_cast<TagDecl>(D)) {
      if (Flags == MayChooseNothing && Tag->getDefinition())
        addParts(Tag->getDefinition());
    } else if (const auto *Binding = dyn_cast<BindingDecl>(D)) {
      addDeclaration(Binding->getDecomposedDecl());
    } else if (const auto *Template = dyn_cast<TypeAliasTemplateDecl>(D)) {
      addDeclaration(Template->getTemplatedDecl());
    }
  }

  /// All that decides the layout of a class, or the values of an enumeration.
  void addParts(const TagDecl *Definition) {
    addDeclaration(Definition);
    addText(In.SM.getExpansionRange(Definition->getSourceRange()));
    for (const Decl *Part : Definition->decls())
      if (isa<FieldDecl, EnumConstantDecl>(Part))
        addDeclaration(cast<NamedDecl>(Part));
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Definition))
      for (const CXXBaseSpecifier &Base : Class->bases())
        addType(Base.getTypeSourceInfo());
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
    return VisitExpr(E) && TraverseStmt(E->getBase()) &&
           (Flags != MayChooseNothing || TraverseStmt(E->getIdx()));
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
    if (isa<SubstNonTypeTemplateParmExpr>(E) || E->isValueDependent()) {
      Result.UsesTemplateValue |= !E->isValueDependent();
      Result.RestsOnArgument |= Flags == MayChooseNothing;
    }
    Result.UsesTemplateType |=
        !isa<CXXThisExpr>(bare(E)) && In.dependsOnTemplate(E);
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
      Result.UsesTemplateType |= In.isInTemplate(Argument->getAssociatedDecl());
    else if (isa<TemplateTypeParmType>(T))
      Result.UsesTemplateType |= Flags == MayChooseNothing;
    // The class behind a template's argument or name has a size too.
    if (Flags == MayChooseNothing && !T->isDependentType())
      addDeclaration(T->getAsTagDecl());
    return true;
  }

  const ArrayRef<FixItHint> Edits;
  const FunctionText &In;
  const ConditionalText &Arms;
  const SourceLocation Site;
  Freedom Flags = MayChooseSize;
  StringMap<Freedom> Words;
  DenseMap<const Decl *, Freedom> Declarations;
};

} // namespace

void Doubts::add(const Doubts &Other) {
  if (Varying.empty())
    Varying = Other.Varying;
  UsesTemplateType |= Other.UsesTemplateType;
  UsesTemplateValue |= Other.UsesTemplateValue;
  RestsOnArgument |= Other.RestsOnArgument;
}

Doubts doubtsOf(const Fix &Made, SourceLocation Site, const FunctionText &In,
                const ConditionalText &Arms) {
  Premises Found(Made.Edits, In, Arms, Site);
  for (const Stmt *S : Made.Given.Subjects)
    Found.addSubject(S);
  for (const Stmt *S : Made.Given.Values)
    Found.addExactly(S);
  for (const VarDecl *Variable : Made.Given.Specified)
    Found.addSpecifiers(Variable);
  for (const VarDecl *Variable : Made.Given.Variables)
    Found.addVariable(Variable);
  return Found.Result;
}

Doubts doubtsOf(const FunctionText &Body, const ConditionalText &Arms) {
  const FunctionDecl *F = Body.Function;
  Premises Found({}, Body, Arms, Body.SM.getExpansionLoc(F->getLocation()));
  Found.addBody(F);
  return Found.Result;
}

bool mayBeConstexpr(const FunctionText &In, const ConditionalText &Arms) {
  auto HeadSays = [&](const FunctionDecl *F) {
    const SourceLocation Body =
        In.SM.getExpansionLoc(F->getBody()->getBeginLoc());
    return any_of(headBefore(Body, In.Ctx), [&](StringRef Word) {
      return Arms.mayExpandTo(Word, {"constexpr", "consteval"});
    });
  };
  return HeadSays(In.outermostFunction()) ||
         (In.Function != In.outermostFunction() && HeadSays(In.Function));
}

} // namespace warplint
