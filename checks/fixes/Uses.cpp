#include "fixes/Uses.h"
#include "fixes/Lexeme.h"
#include "model/Primitives.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static void collect(const Stmt *S, const VarDecl *Variable,
                    const FunctionDecl *In, SmallVector<const Stmt *> &Around,
                    std::vector<VariableUses::Use> &All) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S);
      Name && Name->getDecl()->getCanonicalDecl() == Variable)
    All.push_back({Name, In, {Around.rbegin(), Around.rend()}});
  const size_t Depth = Around.size();
  if (!isa<ParenExpr>(S))
    Around.push_back(S);
  for (const Stmt *Child : S->children())
    if (Child)
      collect(Child, Variable, In, Around, All);
  Around.truncate(Depth);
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

VariableUses::VariableUses(const VarDecl *Variable, const DeviceCode &Code) {
  const ASTContext &Ctx = Variable->getASTContext();
  const SourceManager &SM = Ctx.getSourceManager();
  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod());
  SmallVector<const Stmt *> Around;
  auto Search = [&](const FunctionDecl *F) {
    if (F->getBody())
      collect(F->getBody(), Variable->getCanonicalDecl(), F, Around, All);
  };
  if (Owner)
    Search(Owner);
  else
    for_each(make_first_range(Code.functions()), Search);

  const auto [File, Declared] =
      SM.getDecomposedLoc(SM.getFileLoc(Variable->getLocation()));
  DenseSet<unsigned> Known{Declared};
  for (const Use &One : All)
    if (const auto [Own, Offset] =
            SM.getDecomposedSpellingLoc(One.Name->getLocation());
        Own == File)
      Known.insert(Offset);
  const StringRef Text = SM.getBufferData(File);
  const unsigned End =
      Owner ? SM.getFileOffset(SM.getFileLoc(Owner->getEndLoc())) : Text.size();
  std::vector<Lexemes> Directives;
  Lexemes Words = lexemesIn(Text, 0, End, Ctx, &Directives);
  erase_if(Words,
           [First = Declared](const Lexeme &T) { return T.Offset < First; });
  for (const Lexemes &Directive : Directives)
    if (!hasParameter(Directive, Variable->getName()))
      append_range(Words, Directive);
  HasOthers = any_of(Words, [&](const Lexeme &T) {
    return T.Text == Variable->getName() && !Known.contains(T.Offset);
  });
}

static bool isCast(const Stmt *S, CastKind Kind) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
  return Cast && Cast->getCastKind() == Kind;
}

ElementUse elementUse(const VariableUses::Use &Use) {
  ArrayRef<const Stmt *> Around = Use.Around;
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
  return isa<BinaryOperator, UnaryOperator, CallExpr, MemberExpr>(User)
             ? ElementUse::Changed
             : ElementUse::Other;
}

bool isDeclaredWithOthers(const VarDecl *Variable) {
  return any_of(Variable->getLexicalDeclContext()->noload_decls(),
                [&](const Decl *Other) {
                  return Other != Variable && isa<VarDecl>(Other) &&
                         Other->getBeginLoc() == Variable->getBeginLoc();
                });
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
