#include "fixes/Bounds.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A comparison of the two that lets \p Index be \p Count.
static const BinaryOperator *offByOne(const Decl *Index, const Decl *Count,
                                      const FunctionText &In) {
  const BinaryOperator *Found = nullptr;
  walk(In.Function, [&](const Stmt *S) {
    const auto *Op = dyn_cast<BinaryOperator>(S);
    if (!Op || !Op->isRelationalOp() || Found)
      return true;
    const Decl *Left = variableOf(Op->getLHS()),
               *Right = variableOf(Op->getRHS());
    const BinaryOperatorKind Kind =
        Left == Index ? Op->getOpcode()
                      : BinaryOperator::reverseComparisonOp(Op->getOpcode());
    if (std::minmax(Left, Right) == std::minmax(Index, Count) &&
        (Kind == BO_GT || Kind == BO_LE))
      Found = Op;
    return true;
  });
  return Found;
}

std::optional<Fix> guardIndex(const Stmt *Access, const ParmVarDecl *Count,
                              const FunctionText &In) {
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Access);
  const auto *Index =
      Subscript ? dyn_cast_or_null<VarDecl>(variableOf(Subscript->getIdx()))
                : nullptr;
  const DenseSet<const Decl *> Changed = changedIn(In.Function->getBody());
  if (!Index || !isKernelParameter(variableOf(Subscript->getBase())) ||
      Changed.contains(Count) ||
      Changed.contains(variableOf(Subscript->getBase())))
    return std::nullopt;
  Fix Made{Advice::Guard};
  Made.Differs = InBounds;
  if (const BinaryOperator *Test = offByOne(Index, Count, In)) {
    if (!Test->getOperatorLoc().isFileID())
      return std::nullopt;
    const StringRef Old = Test->getOpcodeStr();
    Made.Edits = {FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(
            Test->getOperatorLoc(),
            Test->getOperatorLoc().getLocWithOffset(int(Old.size()))),
        Old.size() == 1 ? Old.str() + "=" : Old.drop_back().str())};
    return Made;
  }
  const Stmt *Whole = Access;
  while (isa_and_nonnull<Expr>(In.parent(Whole)))
    Whole = In.parent(Whole);
  // Only a plain store can be left out: a call may need all threads.
  const auto *Store = dyn_cast<BinaryOperator>(Whole);
  const CharSourceRange Range = In.range(Whole);
  if (!Store || !Store->isAssignmentOp() ||
      !isa_and_nonnull<CompoundStmt>(In.parent(Whole)) || Range.isInvalid() ||
      !isa<ArraySubscriptExpr>(Store->getLHS()) ||
      !isKernelParameter(variableOf(arrayOf(Store->getLHS()))) ||
      Store->getLHS()->HasSideEffects(In.Ctx) ||
      Store->getRHS()->HasSideEffects(In.Ctx) ||
      contains(In.Function->getBody(),
               [&](const Stmt *S) {
                 const auto *Declared = dyn_cast<DeclStmt>(S);
                 return Declared &&
                        any_of(Declared->decls(), [&](const Decl *D) {
                          return identifierOf(dyn_cast<NamedDecl>(D)) ==
                                 Count->getName();
                        });
               }) ||
      Count->getName().empty())
    return std::nullopt;
  Made.Edits = {FixItHint::CreateInsertion(
      Range.getBegin(),
      formatv("if ({0} < {1}) ", Index->getName(), Count->getName()).str())};
  return Made;
}

static bool isArithmetic(const Expr *E) {
  const auto *Op = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  return Op && (Op->isAdditiveOp() || Op->getOpcode() == BO_Mul);
}

static bool hasProduct(const Expr *E) {
  const auto *Op = isArithmetic(E)
                       ? cast<BinaryOperator>(E->IgnoreParenImpCasts())
                       : nullptr;
  return Op && (Op->getOpcode() == BO_Mul || hasProduct(Op->getLHS()) ||
                hasProduct(Op->getRHS()));
}

/// The operands whose conversion makes each product in \p E wide.
static void addFirstFactors(const Expr *E, SmallVectorImpl<const Expr *> &All) {
  const auto *Op = cast<BinaryOperator>(E->IgnoreParenImpCasts());
  for (const Expr *Operand : {Op->getLHS(), Op->getRHS()})
    if (hasProduct(Operand))
      addFirstFactors(Operand, All);
  if (Op->getOpcode() == BO_Mul && !hasProduct(Op->getLHS()) &&
      !hasProduct(Op->getRHS()))
    All.push_back(Op->getLHS());
}

Fix widenProducts(const CastExpr *Widening, const FunctionText &In) {
  if (!hasProduct(Widening->getSubExpr()))
    return Fix::withheld(Advice::Widen,
                         "the product lies under another operation");
  // The type of a variable that it initialises has the author's spelling.
  QualType Wide = Widening->getType().getUnqualifiedType();
  if (const auto *Written =
          dyn_cast_or_null<ExplicitCastExpr>(In.user(Widening)))
    Wide = Written->getTypeAsWritten().getUnqualifiedType();
  std::string Type = In.spell(Wide, nullptr, Widening->getBeginLoc());
  if (Type.empty())
    Type = Wide.getCanonicalType().getAsString();
  SmallVector<const Expr *> Factors;
  addFirstFactors(Widening->getSubExpr(), Factors);
  Fix Made{Advice::Widen};
  Made.Differs = InWidth;
  for (const Expr *Factor : Factors) {
    const CharSourceRange Range = In.range(Factor),
                          Inner = In.range(Factor->IgnoreParenImpCasts());
    if (Range.isInvalid() || Inner.isInvalid())
      return Fix::withheld(Advice::Widen, "the product is inside a macro");
    Made.Edits.push_back(FixItHint::CreateReplacement(
        Range, formatv("static_cast<{0}>({1})", Type, In.text(Inner)).str()));
  }
  return Made;
}

} // namespace warplint
