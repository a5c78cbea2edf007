// Builds the edits that replace one construct.
#ifndef WARPLINT_FIXES_REWRITE_H
#define WARPLINT_FIXES_REWRITE_H

#include "fixes/Source.h"

namespace warplint {

/// New text and kept operands, in order. Where the operands keep their order,
/// only the text between them is edited, so that fixes inside them still apply.
/// Comments in the replaced text are kept.
class Rewrite {
public:
  Rewrite(const Source &In, clang::CharSourceRange Whole)
      : In(In), Whole(Whole), Valid(Whole.isValid()) {}
  Rewrite(const Source &In, const clang::Stmt *Whole)
      : Rewrite(In, In.range(Whole)) {}

  Rewrite &operator<<(llvm::StringRef Text);
  /// Keeps \p E, where it may be any expression but a comma.
  Rewrite &operator<<(const clang::Expr *E);
  /// Keeps \p E as the operand of a unary or multiplicative operator.
  Rewrite &operand(const clang::Expr *E);
  /// Opens a call of the library's \p Function.
  Rewrite &call(llvm::StringRef Function);
  void abandon() { Valid = false; }

  /// Empty if the rewrite cannot be made where the construct is used.
  std::vector<clang::FixItHint> edits() const;

private:
  struct Piece {
    std::string Text;
    clang::CharSourceRange Kept;
  };
  bool holds(clang::CharSourceRange Range) const;
  std::string commentsIn(clang::SourceLocation From, clang::SourceLocation To,
                         llvm::ArrayRef<Piece> Copied) const;

  const Source &In;
  const clang::CharSourceRange Whole;
  bool Valid;
  std::vector<Piece> Pieces;
};

} // namespace warplint

#endif // WARPLINT_FIXES_REWRITE_H
