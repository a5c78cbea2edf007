#include "fixes/Rewrite.h"
#include "analysis/DeviceCode.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Rewrite &Rewrite::operator<<(StringRef Text) {
  Pieces.push_back({Text.str(), {}});
  return *this;
}

bool Rewrite::holds(CharSourceRange Range) const {
  return Valid && Range.isValid() && Whole.getBegin() <= Range.getBegin() &&
         Range.getEnd() <= Whole.getEnd() &&
         Range.getAsRange() != Whole.getAsRange();
}

/// The text of an operand that stands in the body of a macro, if it is only a
/// literal or a name, perhaps negated.
static std::string spellingOf(const Expr *E, const Source &In) {
  E = bare(E);
  if (const auto *Op = dyn_cast<UnaryOperator>(E);
      Op && Op->getOpcode() == UO_Minus) {
    std::string Inner = spellingOf(Op->getSubExpr(), In);
    return Inner.empty() || Inner.front() == '-' ? "" : "-" + Inner;
  }
  if (E->getBeginLoc() != E->getEndLoc())
    return "";
  // The token may be all of another macro, such as FLT_MAX.
  SourceLocation Loc = E->getBeginLoc(), Outer;
  while (Loc.isMacroID() && In.SM.isMacroBodyExpansion(Loc) &&
         In.SM.isAtStartOfImmediateMacroExpansion(Loc, &Outer))
    Loc = Outer;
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
    Valid &= !Pieces.back().Text.empty();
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
  std::optional<std::string> Name = In.callee(Function);
  Valid &= Name.has_value();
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

std::vector<FixItHint> Rewrite::edits() const {
  if (!Valid)
    return {};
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
