#include "fixes/Uses.h"
#include "fixes/Compiler.h"
#include "model/Primitives.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// One declaration for all of a name's, and for a template's instances.
static const Decl *keyOf(const Decl *D) {
  if (const FunctionDecl *F = D->getAsFunction()) {
    const FunctionDecl *Pattern = F->getTemplateInstantiationPattern(false);
    D = Pattern ? Pattern : F;
  }
  return D->getCanonicalDecl();
}

static const FunctionDecl *ownerOf(const Decl *D) {
  return isa<VarDecl>(D)
             ? dyn_cast_or_null<FunctionDecl>(D->getParentFunctionOrMethod())
             : nullptr;
}

void UseIndex::scan(const FunctionDecl *F, bool TakesLocals) {
  SmallVector<const Stmt *> Pending{F->getBody()};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      Pending.push_back(Init->getInit());
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (const auto *Name = dyn_cast<DeclRefExpr>(S);
        Name && ownerOf(Name->getDecl()) == (TakesLocals ? F : nullptr))
      Uses[keyOf(Name->getDecl())].push_back({Name, F});
    const size_t First = Pending.size();
    append_range(Pending, S->children());
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

ArrayRef<NameUse> UseIndex::of(const ValueDecl *D) {
  const FunctionDecl *Owner = ownerOf(D);
  if (Scanned.insert(Owner).second) {
    if (Owner)
      scan(Owner, /*TakesLocals=*/true);
    else
      for (const FunctionDecl *F : make_first_range(Code.functions()))
        scan(F, /*TakesLocals=*/false);
  }
  return Uses[keyOf(D)];
}

const FunctionText &UseIndex::textOf(const FunctionDecl *F) {
  return Texts.try_emplace(F, F).first->second;
}

/// Whether \p Directive is `#define MACRO(..., Name, ...)`.
static bool hasParameter(ArrayRef<Lexeme> Directive, StringRef Name) {
  return Directive.size() > 4 && Directive[1].Text == "define" &&
         Directive[3].is(tok::l_paren) &&
         Directive[3].Offset ==
             Directive[2].Offset + Directive[2].Text.size() &&
         any_of(Directive.take_until(
                    [](const Lexeme &T) { return T.is(tok::r_paren); }),
                [&](const Lexeme &T) { return T.Text == Name; });
}

void UseIndex::readFiles() {
  if (!Files.empty())
    return;
  auto NoteSpace = [&](const Lexeme &T) {
    NamesConstantSpace |=
        T.Text == "__isConstant" || T.Text == "__cvta_generic_to_constant" ||
        (T.is(tok::string_literal) && T.Text.contains(".const") &&
         !T.Text.contains(".constant"));
  };
  auto &SM = const_cast<SourceManager &>(Ctx.getSourceManager());
  for (FileEntryRef File : projectFiles(Ctx)) {
    const auto Buffer = SM.getMemoryBufferForFileOrNone(File);
    if (!Buffer)
      continue;
    FileWords &Own = Files[File];
    std::vector<Lexemes> Directives;
    Own.Code = lexemesIn(Buffer->getBuffer(), 0, Buffer->getBufferSize(), Ctx,
                         &Directives);
    for (const Lexeme &T : Own.Code) {
      NoteSpace(T);
      if (T.isWord())
        Own.InCode[T.Text].push_back(T.Offset);
    }
    for (const Lexemes &Directive : Directives)
      if (Directive.size() > 2 && Directive[1].Text == "define")
        for (const Lexeme &T : drop_begin(Directive, 2)) {
          NoteSpace(T);
          if (T.isWord() && !hasParameter(Directive, T.Text))
            Own.InMacros[T.Text].push_back(T.Offset);
        }
  }
}

bool UseIndex::namesConstantSpace() {
  readFiles();
  return NamesConstantSpace;
}

ArrayRef<Lexeme> UseIndex::lexemesBefore(SourceLocation Loc) {
  readFiles();
  const SourceManager &SM = Ctx.getSourceManager();
  const auto [File, Offset] = SM.getDecomposedLoc(Loc);
  const ArrayRef<Lexeme> All = Files[SM.getFileEntryForID(File)].Code;
  return {All.begin(), partition_point(All, [Offset = Offset](const Lexeme &T) {
            return T.Offset < Offset;
          })};
}

bool UseIndex::hasUnseenUses(const ValueDecl *D) {
  readFiles();
  const SourceManager &SM = Ctx.getSourceManager();
  auto PlaceOf = [&](SourceLocation Loc) {
    const auto [File, Offset] = SM.getDecomposedSpellingLoc(Loc);
    return std::pair(SM.getFileEntryForID(File), Offset);
  };
  DenseSet<std::pair<const FileEntry *, unsigned>> Known;
  for (const Decl *Again : keyOf(D)->redecls())
    Known.insert(PlaceOf(Again->getLocation()));
  for (const NameUse &One : of(D))
    Known.insert(PlaceOf(One.Name->getLocation()));
  const FunctionDecl *Owner = ownerOf(D);
  const auto [Home, Declared] = PlaceOf(SM.getFileLoc(D->getLocation()));
  const unsigned End =
      Owner ? SM.getFileOffset(SM.getFileLoc(Owner->getEndLoc())) : UINT_MAX;
  auto Offsets = [&](const StringMap<std::vector<unsigned>> &Words) {
    const auto Found = Words.find(D->getName());
    return Found == Words.end() ? ArrayRef<unsigned>()
                                : ArrayRef(Found->second);
  };
  for (const auto &[File, Words] : Files) {
    auto IsUnseen = [&, File = File](unsigned Offset) {
      return !Known.contains({File, Offset});
    };
    // A macro from elsewhere can only name a local in a body that uses it.
    if ((File == Home || !Owner) && any_of(Offsets(Words.InMacros), IsUnseen))
      return true;
    const ArrayRef<unsigned> All = Offsets(Words.InCode);
    if (File == Home ? std::any_of(lower_bound(All, Declared),
                                   upper_bound(All, End), IsUnseen)
                     : !Owner && any_of(All, [&, File = File](unsigned Offset) {
                         return IsUnseen(Offset) && Arms.isInArm(File, Offset);
                       }))
      return true;
  }
  return false;
}

static bool isCast(const Stmt *S, CastKind Kind) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
  return Cast && Cast->getCastKind() == Kind;
}

ElementUse UseIndex::kindOf(const NameUse &Use) {
  constexpr size_t Deepest = 32;
  const FunctionText &In = textOf(Use.In);
  SmallVector<const Stmt *> Users;
  for (const Stmt *S = Use.Name; Users.size() < Deepest && (S = In.user(S));)
    Users.push_back(S);
  ArrayRef<const Stmt *> Around = Users;
  const Expr *Part = Use.Name;
  // Goes out to the element, and on to the part of it that is used.
  for (; !Around.empty(); Part = cast<Expr>(Around.consume_front())) {
    const auto *Member = dyn_cast<MemberExpr>(Around.front());
    if (Around.size() > 1 && isCast(Around[0], CK_ArrayToPointerDecay) &&
        isa<ArraySubscriptExpr>(Around[1]))
      Around.consume_front();
    else if (!isCast(Around.front(), CK_NoOp) &&
             !(Member && !Member->isArrow() &&
               isa<FieldDecl>(Member->getMemberDecl())))
      break;
  }
  if (Around.empty() || Part->getType()->isArrayType())
    return ElementUse::Other;
  const Stmt *User = Around.front();
  const auto *Copy = dyn_cast<CXXConstructExpr>(User);
  const auto *Assignment = dyn_cast<CXXOperatorCallExpr>(User);
  if (isCast(User, CK_LValueToRValue) ||
      (Assignment && Assignment->getOperator() == OO_Equal &&
       Part->getType().isConstQualified()) ||
      (Copy && Copy->getConstructor()->isCopyConstructor()))
    return ElementUse::Read;
  if (const auto *Op = dyn_cast<UnaryOperator>(User);
      Op && Op->getOpcode() == UO_AddrOf) {
    const auto *const *Taker = find_if(
        drop_begin(Around), [](const Stmt *S) { return !isCast(S, CK_NoOp); });
    const auto *Call =
        Taker == Around.end() ? nullptr : dyn_cast<CallExpr>(*Taker);
    return Call && !userDefinition(Call->getDirectCallee()) &&
                   classifyCall(Call).IsAtomic
               ? ElementUse::Changed
               : ElementUse::Other;
  }
  if (isa<ConditionalOperator>(User))
    return Around.size() > 1 && isCast(Around[1], CK_LValueToRValue)
               ? ElementUse::Read
               : ElementUse::Other;
  // A function can go on from a reference to the next elements.
  if (const auto *Call = dyn_cast<CallExpr>(User);
      Call && !isa<CXXOperatorCallExpr>(Call) &&
      userDefinition(Call->getDirectCallee()))
    return ElementUse::Other;
  // The result of `a = b` or `++a` is the element again, and can be kept too.
  if (isa<BinaryOperator, UnaryOperator>(User))
    return Around.size() > 1 && cast<Expr>(User)->isGLValue() &&
                   isa<Expr, DeclStmt, ReturnStmt>(Around[1]) &&
                   !isa<BinaryOperator>(Around[1]) &&
                   !isCast(Around[1], CK_LValueToRValue)
               ? ElementUse::Other
               : ElementUse::Assigned;
  return isa<CallExpr, MemberExpr>(User) ? ElementUse::Changed
                                         : ElementUse::Other;
}

bool UseIndex::isDeclaredWithOthers(const VarDecl *Variable) {
  const DeclContext *Context = Variable->getLexicalDeclContext();
  auto [Entry, New] = Starts.try_emplace(Context);
  if (New)
    for (const Decl *Other : Context->noload_decls())
      Entry->second[Other->getBeginLoc()] += isa<VarDecl>(Other);
  return Entry->second.lookup(Variable->getBeginLoc()) > 1;
}

bool isPlainConstant(const Expr *E, const ASTContext &Ctx) {
  return !contains(
             E,
             [&](const Stmt *S) {
               const auto *Name = dyn_cast<DeclRefExpr>(S);
               if (!Name)
                 return !isa<IntegerLiteral, FloatingLiteral, CharacterLiteral,
                             CXXBoolLiteralExpr, ParenExpr, CastExpr,
                             UnaryOperator, BinaryOperator, InitListExpr,
                             ImplicitValueInitExpr, ConstantExpr,
                             SubstNonTypeTemplateParmExpr>(S);
               const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
               return Variable
                          ? !Variable->isUsableInConstantExpressions(Ctx) ||
                                !Variable->getType()->isScalarType()
                          : !isa<EnumConstantDecl>(Name->getDecl());
             }) &&
         !E->isValueDependent() &&
         E->isConstantInitializer(const_cast<ASTContext &>(Ctx), false);
}

} // namespace warplint
