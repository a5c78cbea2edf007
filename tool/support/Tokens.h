// Splits a text into tokens, without preprocessing it.
#ifndef WARPLINT_TOOL_SUPPORT_TOKENS_H
#define WARPLINT_TOOL_SUPPORT_TOKENS_H

#include "clang/Lex/Lexer.h"

namespace warplint {

struct RawToken {
  clang::tok::TokenKind Kind;
  llvm::StringRef Text;
  size_t Offset;
  bool StartsLine;

  size_t end() const { return Offset + Text.size(); }
};

class RawTokens {
public:
  /// A null byte must follow \p Text. Comments are skipped.
  explicit RawTokens(llvm::StringRef Text, size_t From = 0)
      : Whole(Text),
        Lex({}, language(), Text.begin(), Text.begin() + From, Text.end()) {}

  /// At the end, the kind is eof.
  RawToken next() {
    clang::Token Next;
    Lex.LexFromRawLexer(Next);
    const size_t Offset =
        Lex.getBufferLocation() - Whole.begin() - Next.getLength();
    return {Next.getKind(), Whole.substr(Offset, Next.getLength()), Offset,
            Next.isAtStartOfLine()};
  }

private:
  static const clang::LangOptions &language() {
    static const clang::LangOptions Options = [] {
      clang::LangOptions Cxx;
      Cxx.CPlusPlus = Cxx.CPlusPlus11 = Cxx.CPlusPlus14 = true;
      Cxx.LineComment = Cxx.RawStringLiterals = true;
      return Cxx;
    }();
    return Options;
  }

  llvm::StringRef Whole;
  clang::Lexer Lex;
};

/// Whether a part of \p Text has a token that only CUDA code has.
inline bool hasCudaTokens(llvm::StringRef Text, size_t Begin = 0,
                          size_t End = llvm::StringRef::npos) {
  RawTokens Tokens(Text, Begin);
  for (RawToken T = Tokens.next(); T.Kind != clang::tok::eof && T.Offset < End;
       T = Tokens.next())
    if (llvm::is_contained({"__global__", "__device__", "__shared__",
                            "__syncthreads", "threadIdx", "blockIdx"},
                           T.Text) ||
        (T.Kind == clang::tok::lessless && Text.substr(T.end(), 1) == "<"))
      return true;
  return false;
}

/// Whether \p Text has a kernel's body; a declaration or a macro is none.
inline bool definesKernel(llvm::StringRef Text) {
  RawTokens Tokens(Text);
  bool InDirective = false, InHead = false;
  for (RawToken T = Tokens.next(); T.Kind != clang::tok::eof;
       T = Tokens.next()) {
    if (T.StartsLine)
      InDirective = T.Kind == clang::tok::hash;
    if (InHead && T.Kind == clang::tok::l_brace)
      return true;
    InHead = (InHead && T.Kind != clang::tok::semi) ||
             (!InDirective && T.Text == "__global__");
  }
  return false;
}

/// Overwrites a part of \p Text with spaces, and keeps its line breaks.
inline void blankOut(std::string &Text, size_t Begin, size_t End) {
  std::replace_if(
      &Text[Begin], &Text[End], [](char C) { return C != '\n' && C != '\r'; },
      ' ');
}

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_TOKENS_H
