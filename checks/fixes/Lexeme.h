// Tokens as they are written, whether or not the preprocessor passed them on.
#ifndef WARPLINT_FIXES_LEXEME_H
#define WARPLINT_FIXES_LEXEME_H

#include "clang/AST/ASTContext.h"

namespace clang {
class MacroInfo;
} // namespace clang

namespace warplint {

struct Lexeme {
  clang::tok::TokenKind Kind;
  /// Empty for the punctuation of a macro's body.
  llvm::StringRef Text;
  /// In its file; 0 in a macro's body.
  unsigned Offset = 0;

  /// An identifier or a keyword.
  bool isWord() const { return Kind == clang::tok::raw_identifier; }
  template <typename... Kinds> bool is(Kinds... Any) const {
    return ((Kind == Any) || ...);
  }
};
using Lexemes = std::vector<Lexeme>;

/// Those that start in [Begin, End) of the null-terminated \p Buffer. The lines
/// of directives are left out, and added to \p Directives if that is given.
Lexemes lexemesIn(llvm::StringRef Buffer, unsigned Begin, unsigned End,
                  const clang::ASTContext &Ctx,
                  std::vector<Lexemes> *Directives = nullptr);
/// None unless \p Range lies in one file.
Lexemes lexemesIn(clang::CharSourceRange Range, const clang::ASTContext &Ctx);
Lexemes bodyOf(const clang::MacroInfo &Macro);
/// Which parameter of \p Macro the token is, if any.
std::optional<unsigned> parameterNumber(const clang::MacroInfo &Macro,
                                        const Lexeme &Token);

struct OpenArgument {
  Lexeme Callee;
  unsigned Number = 0;
};
/// For `F(a, G(b`, argument 1 of F and argument 0 of G.
llvm::SmallVector<OpenArgument> openArguments(llvm::ArrayRef<Lexeme> Before);

} // namespace warplint

#endif // WARPLINT_FIXES_LEXEME_H
