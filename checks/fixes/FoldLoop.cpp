// Writes out a loop that accumulates terms, and leaves out those that are zero.
#include "cost/Cost.h"
#include "fixes/CountedLoop.h"
#include "fixes/Rewrite.h"
#include "model/DeviceCode.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class RoundWriter {
public:
  RoundWriter(const FunctionText &In, const CountedLoop &Loop, const Expr *Sum)
      : In(In), Loop(Loop), Sum(Sum) {}

  /// The text of \p E in this round; empty if it is zero.
  std::string fold(const Expr *Written) {
    const Expr *E = bare(Written);
    const auto *Op = dyn_cast<BinaryOperator>(E);
    if (!Op || !(Op->isAdditiveOp() || Op->getOpcode() == BO_Mul) ||
        !In.Ctx.hasSameUnqualifiedType(Op->getType(), Sum->getType())) {
      auto Coefficient = ArrayElement::from(E, {{Loop.Counter, Round}}, In.Ctx);
      bool Zero = sameExpression(E, Sum, In.Ctx)
                      ? SumIsZero
                      : Coefficient && Coefficient->isZero();
      return Zero ? "" : enclose(Written, substitute(E));
    }
    std::string A = fold(Op->getLHS()), B = fold(Op->getRHS());
    if (!A.empty() && !B.empty())
      return enclose(Written, A + " " + Op->getOpcodeStr().str() + " " + B);
    if (Op->getOpcode() == BO_Mul || (A.empty() && B.empty())) {
      Dropped.push_back(A + B);
      return "";
    }
    if (A.empty() && Op->getOpcode() == BO_Sub)
      return "(-(" + B + "))";
    return enclose(Written, A + B);
  }

  int64_t Round = 0;
  bool SumIsZero = false, Failed = false;
  /// The factors that met a zero.
  std::vector<std::string> Dropped;

private:
  static std::string enclose(const Expr *Written, const std::string &Text) {
    return isa<ParenExpr>(Written->IgnoreImpCasts()) ? "(" + Text + ")" : Text;
  }

  /// The text of \p E with the counter's value in place of its name.
  std::string substitute(const Expr *E) {
    const CharSourceRange Range = In.range(E);
    std::string Text = In.text(Range).str();
    Failed |= Text.empty();
    SmallVector<SourceLocation> Uses;
    walk(E, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (Name && Name->getDecl() == Loop.Counter)
        Uses.push_back(Name->getLocation());
      return true;
    });
    sort(Uses);
    for (SourceLocation Use : reverse(Uses)) {
      if ((Failed |= Use.isMacroID()))
        break;
      Text.replace(In.SM.getFileOffset(Use) -
                       In.SM.getFileOffset(Range.getBegin()),
                   Loop.Counter->getName().size(),
                   Round < 0 ? "(" + itostr(Round) + ")" : itostr(Round));
    }
    return Text;
  }

  const FunctionText &In;
  const CountedLoop &Loop;
  const Expr *Sum;
};

} // namespace

/// Whether the statement before \p Loop declares \p Sum as zero.
static bool startsAtZero(const Expr *Sum, const Stmt *Loop,
                         const FunctionText &In) {
  const auto *Block = cast<CompoundStmt>(In.parent(Loop));
  const auto *At = find(Block->body(), Loop);
  const auto *Before =
      At == Block->body_begin() ? nullptr : dyn_cast<DeclStmt>(At[-1]);
  const auto *Variable =
      dyn_cast<VarDecl>(cast<DeclRefExpr>(bare(Sum))->getDecl());
  if (!Before || !Variable || *std::prev(Before->decl_end()) != Variable ||
      !Variable->getInit())
    return false;
  auto First = ArrayElement::from(Variable->getInit(), CounterValues(), In.Ctx);
  return constantValue(Variable->getInit(), In.Ctx) == 0 ||
         (First && First->isZero());
}

std::optional<Fix> foldLoop(const Expr *Term, const FunctionText &In) {
  const Stmt *Statement = Term;
  while (isa_and_nonnull<Expr>(In.parent(Statement)))
    Statement = In.parent(Statement);
  const Stmt *For = In.parent(Statement);
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(For))
    For = Block->size() == 1 ? In.parent(Block) : nullptr;
  const auto *Update = dyn_cast<BinaryOperator>(Statement);
  std::optional<CountedLoop> Loop =
      For ? CountedLoop::from(For, In.Ctx) : std::nullopt;
  if (!Loop || !Update || In.Function->isTemplateInstantiation() ||
      !is_contained({BO_Assign, BO_AddAssign, BO_SubAssign},
                    Update->getOpcode()) ||
      !isa<DeclRefExpr>(bare(Update->getLHS())) ||
      !isLocalObject(Update->getLHS()) ||
      !Loop->Counter->getType()->isSpecificBuiltinType(BuiltinType::Int) ||
      EffectFinder().hasEffects(Update->getRHS()))
    return std::nullopt;
  const Stmt *Whole =
      isa_and_nonnull<AttributedStmt>(In.parent(For)) ? In.parent(For) : For;
  CharSourceRange Range = In.range(For);
  if (!isa_and_nonnull<CompoundStmt>(In.parent(Whole)) || Range.isInvalid() ||
      For->getBeginLoc().isMacroID() || For->getEndLoc().isMacroID())
    return std::nullopt;
  if (!isa<CompoundStmt>(Loop->Loop->getBody()))
    Range.setEnd(Lexer::findLocationAfterToken(
        For->getEndLoc(), tok::semi, In.SM, In.Ctx.getLangOpts(), false));

  const StringRef Buffer =
      In.SM.getBufferData(In.SM.getFileID(Range.getBegin()));
  const std::string Indent =
      Lexer::getIndentationForLine(Range.getBegin(), In.SM).str();
  std::string Text;
  if (Whole != For) {
    // The #pragma unroll goes with its loop.
    if (Whole->getBeginLoc().isMacroID())
      return std::nullopt;
    const unsigned Offset = In.SM.getFileOffset(Range.getBegin());
    const size_t Hash = Buffer.rfind('#', Offset);
    if (Hash == StringRef::npos)
      return std::nullopt;
    Range.setBegin(Range.getBegin().getLocWithOffset(int(Hash) - int(Offset)));
    if (Hash && Buffer[Hash - 1] == '\n')
      Text = Indent;
  }

  RoundWriter Writer(In, *Loop, Update->getLHS());
  Writer.SumIsZero = startsAtZero(Update->getLHS(), Whole, In);
  SmallVector<std::string> Lines;
  const StringRef Sum = In.text(In.range(Update->getLHS()));
  for (int64_t Round : Loop->Values) {
    Writer.Round = Round;
    const std::string Value = Writer.fold(Update->getRHS());
    const bool Replaces = Update->getOpcode() == BO_Assign;
    if (Value.empty() && (!Replaces || Writer.SumIsZero))
      continue;
    const bool First = Writer.SumIsZero && Update->getOpcode() == BO_AddAssign;
    Writer.SumIsZero = Value.empty();
    if (Value != Sum || !Replaces)
      Lines.push_back((Sum + " " + (First ? "=" : Update->getOpcodeStr()) +
                       " " + (Value.empty() ? "0" : Value) + ";")
                          .str());
  }
  Rewrite Out(In, For, Range);
  Out << Text + join(Lines, Buffer.detectEOL().str() + Indent);
  if (Writer.Failed)
    Out.abandon(InsideMacro);
  // A NaN still shows in the result if its factor is used in another round.
  const bool HidesNaN = any_of(Writer.Dropped, [&](const std::string &Factor) {
    const Regex Use("(^|[^[:alnum:]_])" + Regex::escape(Factor) +
                    "[^[:alnum:]_]");
    return !Factor.empty() &&
           none_of(Lines, [&](StringRef Line) { return Use.match(Line); });
  });
  return Out.finish(Advice::ZeroLoop,
                    (HidesNaN ? ForNaN : 0) | ForInfinity | ForZero);
}

} // namespace warplint
