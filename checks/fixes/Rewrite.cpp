#include "fixes/Rewrite.h"
#include "model/DeviceCode.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Rewrite::Rewrite(const FunctionText &In, const Stmt *Subject,
                 CharSourceRange Whole)
    : In(In), Subject(Subject), Whole(Whole) {
  if (Whole.isInvalid())
    abandon(InsideMacro);
}

void Rewrite::abandon(const Twine &Why) {
  if (Obstacle.empty())
    Obstacle = Why.str();
}

Rewrite &Rewrite::operator<<(StringRef Text) {
  Pieces.push_back({Text.str(), {}});
  return *this;
}

bool Rewrite::holds(CharSourceRange Range) const {
  return Whole.isValid() && Range.isValid() &&
         Whole.getBegin() <= Range.getBegin() &&
         Range.getEnd() <= Whole.getEnd() &&
         Range.getAsRange() != Whole.getAsRange();
}

/// The text of an operand that stands in the body of a macro, if it is only a
/// literal or a name, perhaps negated.
static std::string spellingOf(const Expr *E, const FunctionText &In) {
  E = bare(E);
  if (const auto *Op = dyn_cast<UnaryOperator>(E);
      Op && Op->getOpcode() == UO_Minus) {
    std::string Inner = spellingOf(Op->getSubExpr(), In);
    return Inner.empty() || Inner.front() == '-' ? "" : "-" + Inner;
  }
  if (E->getBeginLoc() != E->getEndLoc())
    return "";
  // The token may be all of another macro, such as FLT_MAX.
  SourceLocation Loc = E->getBeginLoc();
  while (Loc.isMacroID() && In.SM.isMacroBodyExpansion(Loc)) {
    const SourceRange Use = In.SM.getImmediateExpansionRange(Loc).getAsRange();
    const int Length = Lexer::MeasureTokenLength(In.SM.getSpellingLoc(Loc),
                                                 In.SM, In.Ctx.getLangOpts());
    if (Use.getBegin() != Use.getEnd() ||
        !In.SM.isAtStartOfImmediateMacroExpansion(Loc) ||
        !In.SM.isAtEndOfImmediateMacroExpansion(Loc.getLocWithOffset(Length)))
      break;
    Loc = Use.getBegin();
  }
  SmallString<32> Buffer;
  return Lexer::getSpelling(In.SM.getSpellingLoc(Loc), Buffer, In.SM,
                            In.Ctx.getLangOpts())
      .str();
}

Rewrite &Rewrite::operator<<(const Expr *E) {
  E = bare(E);
  const auto *Op = dyn_cast<BinaryOperator>(E);
  const bool Comma = Op && Op->isCommaOp();
  if (Comma)
    *this << "(";
  if (CharSourceRange Range = In.range(E); holds(Range)) {
    Pieces.push_back({In.text(Range).str(), Range});
  } else {
    Pieces.push_back({spellingOf(E, In), {}});
    if (Pieces.back().Text.empty())
      abandon("a macro computes the operand " + In.quote(E));
  }
  return Comma ? *this << ")" : *this;
}

Rewrite &Rewrite::operand(const Expr *E) {
  const Expr *Inner = bare(E);
  if (isa<BinaryOperator, AbstractConditionalOperator, UnaryOperator,
          CXXOperatorCallExpr>(Inner))
    return *this << "(" << E << ")";
  return *this << E;
}

Rewrite &Rewrite::call(StringRef Function) {
  SmallVector<Expr *> Operands;
  walk(Subject, [&](const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S);
        E && !E->isTypeDependent() && E->getType()->getAsTagDecl())
      Operands.push_back(const_cast<Expr *>(E));
    return true;
  });
  std::optional<std::string> Name =
      In.names().callee(Function, Subject->getBeginLoc(), Operands);
  if (!Name)
    abandon("'" + Function + "' is not the library's function alone here");
  Calls.push_back(Function.str());
  return *this << Name.value_or("") << "(";
}

/// The comments between two places, but for those inside \p Copied. Where a
/// directive stands between them, the result is "#".
std::string Rewrite::commentsIn(SourceLocation From, SourceLocation To,
                                ArrayRef<Piece> Copied) const {
  auto [File, Offset] = In.SM.getDecomposedLoc(From);
  StringRef Buffer = In.SM.getBufferData(File);
  Lexer Lex(In.SM.getLocForStartOfFile(File), In.Ctx.getLangOpts(),
            Buffer.begin(), Buffer.begin() + Offset, Buffer.end());
  Lex.SetCommentRetentionState(true);
  std::string Comments;
  Token Next;
  for (Lex.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Next.getLocation() < To;
       Lex.LexFromRawLexer(Next)) {
    SourceLocation At = Next.getLocation();
    if (Next.is(tok::hash) && At != Whole.getBegin())
      return "#";
    if (Next.isNot(tok::comment) || any_of(Copied, [&](const Piece &P) {
          return P.Kept.isValid() && P.Kept.getBegin() <= At &&
                 At < P.Kept.getEnd();
        }))
      continue;
    StringRef Comment(In.SM.getCharacterData(At), Next.getLength());
    Comments += Comment.rtrim('\r');
    if (Comment.starts_with("//"))
      Comments +=
          (Buffer.detectEOL() + Lexer::getIndentationForLine(At, In.SM)).str();
    else
      Comments += " ";
  }
  return Comments;
}

Fix Rewrite::finish(Advice Kind, Changes Differs) const {
  if (!Obstacle.empty())
    return Fix::withheld(Kind, Obstacle);
  Fix Result{Kind, edits(), Differs};
  if (Result.isWithheld())
    return Fix::withheld(Kind, "a directive stands inside the code");
  Result.Given.Subjects.push_back(Subject);
  Result.Given.Calls = Calls;
  return Result;
}

std::vector<FixItHint> Rewrite::edits() const {
  std::vector<FixItHint> Edits;
  SourceLocation At = Whole.getBegin();
  std::string Gap;
  bool CrossesDirective = false;
  auto Flush = [&](SourceLocation To) {
    std::string Comments = commentsIn(At, To, Pieces);
    CrossesDirective |= Comments == "#";
    Gap = To == Whole.getEnd() && !Comments.empty() ? " " + Comments + Gap
                                                    : Gap + Comments;
    auto Range = CharSourceRange::getCharRange(At, To);
    if (Gap != In.text(Range))
      Edits.push_back(FixItHint::CreateReplacement(Range, Gap));
    Gap.clear();
  };
  for (const Piece &P : Pieces) {
    if (P.Kept.isInvalid() || P.Kept.getBegin() < At) {
      Gap += P.Text;
      continue;
    }
    Flush(P.Kept.getBegin());
    At = P.Kept.getEnd();
  }
  Flush(Whole.getEnd());
  if (CrossesDirective)
    return {};
  // `return(a<b?a:b)` must not become one word.
  if (!Edits.empty() &&
      Edits.front().RemoveRange.getBegin() == Whole.getBegin() &&
      In.SM.getFileOffset(Whole.getBegin())) {
    char Before = In.SM.getCharacterData(Whole.getBegin())[-1];
    std::string &Text = Edits.front().CodeToInsert;
    if (!Text.empty() && (isAlnum(Before) || Before == '_' ||
                          (Before == Text.front() && Before != '(')))
      Text.insert(0, " ");
  }
  return Edits;
}

} // namespace warplint
