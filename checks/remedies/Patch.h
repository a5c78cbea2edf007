// Collects the edits of a rewrite that spans a kernel, in its author's layout.
#ifndef WARPLINT_REMEDIES_PATCH_H
#define WARPLINT_REMEDIES_PATCH_H

#include "fixes/Fix.h"
#include "fixes/FunctionText.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

class Patch {
public:
  explicit Patch(const FunctionText &Kernel);

  /// Withholds the fix. The first reason given is the one that the user sees.
  void abandon(const llvm::Twine &Why);
  bool isAbandoned() const { return !Obstacle.empty(); }

  /// \p Wanted, or a name like it, that hides nothing which the kernel uses.
  std::string freshName(llvm::StringRef Wanted);
  /// The text of \p S, with the edits that have been made within it. Those are
  /// then dropped, as the caller puts the text elsewhere.
  std::string take(const clang::Stmt *S);
  /// The text of \p E, in parentheses if it binds less than a product.
  std::string factor(const clang::Expr *E);
  std::string copy(const clang::Stmt *S);

  void replace(const clang::Stmt *S, const llvm::Twine &Text);
  void replace(clang::SourceRange Tokens, const llvm::Twine &Text);
  /// These add statements beside \p S, with braces if it had none. A tab at the
  /// start of a line stands for one step of indentation.
  void before(const clang::Stmt *S, llvm::ArrayRef<std::string> Lines);
  void after(const clang::Stmt *S, llvm::ArrayRef<std::string> Lines);
  /// Replaces the statement \p S, with its semicolon, by several.
  void replaceStatement(const clang::Stmt *S,
                        llvm::ArrayRef<std::string> Lines);
  /// Puts \p Head, such as an `if`, before the statement \p S on its line.
  void prefix(const clang::Stmt *S, const llvm::Twine &Head);
  /// Turns `if (c) return;` into an `if` around the rest of its block, up to
  /// \p Last.
  void invertGuard(const clang::IfStmt *Guard, const clang::Stmt *Last);
  /// Removes the variables that the edits have left without a use.
  void dropUnused();

  Fix finish(Advice Kind, Changes Differs);

private:
  struct Edit {
    clang::SourceLocation Begin, End;
    std::string Text;
    /// Among insertions at one place, the lower comes first.
    int Order = 0;
  };
  clang::CharSourceRange rangeOf(clang::SourceRange Tokens);
  /// With its semicolon, and any #pragma above it.
  clang::CharSourceRange wholeOf(const clang::Stmt *&S);
  /// A line break and the indentation of the line that holds \p At.
  std::string breakAt(clang::SourceLocation At) const;
  std::string layOut(llvm::ArrayRef<std::string> Lines,
                     llvm::StringRef Break) const;
  /// Gives \p S a block if it has none. Returns what leads to the next
  /// statement there.
  std::string enclose(const clang::Stmt *S, clang::CharSourceRange Whole);
  bool isReplaced(clang::SourceLocation At) const;

  const FunctionText &In;
  const clang::SourceManager &SM;
  std::string Step = "  ", Obstacle;
  std::vector<Edit> Edits;
  llvm::StringSet<> Taken;
  llvm::SmallPtrSet<const clang::Stmt *, 4> Enclosed;
};

} // namespace warplint

#endif // WARPLINT_REMEDIES_PATCH_H
