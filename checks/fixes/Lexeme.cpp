#include "fixes/Lexeme.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Lexemes lexemesIn(StringRef Buffer, unsigned Begin, unsigned End,
                  const ASTContext &Ctx, std::vector<Lexemes> *Directives) {
  Lexer Lex(SourceLocation(), Ctx.getLangOpts(), Buffer.begin(),
            Buffer.begin() + Begin, Buffer.end());
  Lexemes All;
  bool InDirective = false;
  Token Next;
  for (Lex.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Lex.LexFromRawLexer(Next)) {
    const unsigned Offset = Lex.getCurrentBufferOffset() - Next.getLength();
    if (Offset >= End)
      break;
    if (Next.isAtStartOfLine()) {
      InDirective = Next.is(tok::hash);
      if (InDirective && Directives)
        Directives->emplace_back();
    }
    const Lexeme Found{Next.getKind(), Buffer.substr(Offset, Next.getLength()),
                       Offset};
    if (!InDirective)
      All.push_back(Found);
    else if (Directives)
      Directives->back().push_back(Found);
  }
  return All;
}

Lexemes lexemesIn(CharSourceRange Range, const ASTContext &Ctx) {
  const SourceManager &SM = Ctx.getSourceManager();
  if (Range.isInvalid())
    return {};
  auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
  auto [LastFile, End] = SM.getDecomposedLoc(Range.getEnd());
  const std::optional<StringRef> Buffer =
      File == LastFile ? SM.getBufferDataOrNone(File) : std::nullopt;
  return Buffer ? lexemesIn(*Buffer, Begin, End + Range.isTokenRange(), Ctx)
                : Lexemes();
}

Lexemes bodyOf(const MacroInfo &Macro) {
  Lexemes All;
  for (const Token &T : Macro.tokens()) {
    if (const IdentifierInfo *Word = T.getIdentifierInfo())
      All.push_back({tok::raw_identifier, Word->getName()});
    else
      All.push_back({T.getKind()});
  }
  return All;
}

std::optional<unsigned> parameterNumber(const MacroInfo &Macro,
                                        const Lexeme &Token) {
  for (auto [Number, Parameter] : enumerate(Macro.params()))
    if (Parameter->getName() == Token.Text)
      return Number;
  return std::nullopt;
}

SmallVector<OpenArgument> openArguments(ArrayRef<Lexeme> Before) {
  SmallVector<OpenArgument> Open;
  for (auto [I, T] : enumerate(Before)) {
    if (T.is(tok::l_paren))
      Open.push_back({I ? Before[I - 1] : T});
    else if (T.is(tok::r_paren) && !Open.empty())
      Open.pop_back();
    else if (T.is(tok::comma) && !Open.empty())
      ++Open.back().Number;
  }
  return Open;
}

} // namespace warplint
