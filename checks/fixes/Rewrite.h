// Builds the edits that replace one construct.
#ifndef WARPLINT_FIXES_REWRITE_H
#define WARPLINT_FIXES_REWRITE_H

#include "fixes/Fix.h"
#include "fixes/FunctionText.h"

namespace warplint {

/// New text and kept operands, in order. Where the operands keep their order,
/// only the text between them is edited, so that fixes inside them still apply.
/// Comments in the replaced text are kept.
class Rewrite {
public:
  /// Replaces \p Whole, which is the text of \p Subject.
  Rewrite(const FunctionText &In, const clang::Stmt *Subject,
          clang::CharSourceRange Whole);
  Rewrite(const FunctionText &In, const clang::Stmt *Subject)
      : Rewrite(In, Subject, In.range(Subject)) {}

  Rewrite &operator<<(llvm::StringRef Text);
  /// Keeps \p E, where it may be any expression but a comma.
  Rewrite &operator<<(const clang::Expr *E);
  /// Keeps \p E as the operand of a unary or multiplicative operator.
  Rewrite &operand(const clang::Expr *E);
  /// Opens a call of the library's \p Function.
  Rewrite &call(llvm::StringRef Function);
  /// Withholds the fix. The first reason given is the one that the user sees.
  void abandon(const llvm::Twine &Why);

  Fix finish(Advice Kind, Changes Differs = 0) const;

private:
  struct Piece {
    std::string Text;
    clang::CharSourceRange Kept;
  };
  /// Empty if a directive stands in the replaced text.
  std::vector<clang::FixItHint> edits() const;
  bool holds(clang::CharSourceRange Range) const;
  std::string commentsIn(clang::SourceLocation From, clang::SourceLocation To,
                         llvm::ArrayRef<Piece> Copied) const;

  const FunctionText &In;
  const clang::Stmt *const Subject;
  const clang::CharSourceRange Whole;
  std::string Obstacle;
  std::vector<Piece> Pieces;
  llvm::SmallVector<std::string, 2> Calls;
};

/// Why there is no fix for code that the file does not spell out.
constexpr llvm::StringLiteral InsideMacro =
    "the code is only a part of what a macro expands to";

} // namespace warplint

#endif // WARPLINT_FIXES_REWRITE_H
