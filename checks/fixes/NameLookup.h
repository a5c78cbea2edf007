// What a name would mean, if a fix wrote it at some place in a function.
#ifndef WARPLINT_FIXES_NAMELOOKUP_H
#define WARPLINT_FIXES_NAMELOOKUP_H

#include "clang/AST/ASTContext.h"

namespace warplint {

/// The parser's scopes are gone when a check runs. This enters them again, and
/// has Sema look the name up. Members of namespaces and classes count even if
/// they are declared after the function.
class NameLookup {
public:
  using Results = llvm::SmallVector<const clang::NamedDecl *>;

  explicit NameLookup(const clang::FunctionDecl *F);

  /// What \p Name finds at \p At, past any using-declarations.
  Results find(llvm::StringRef Name, clang::SourceLocation At) const;
  /// What `::Name` finds.
  Results findGlobal(llvm::StringRef Name) const;

  /// How to call the library's function \p Name at \p At, past the user's own
  /// declarations and macros of that name, and past those that the type of one
  /// of \p Arguments would bring in.
  std::optional<std::string>
  callee(llvm::StringRef Name, clang::SourceLocation At,
         llvm::ArrayRef<clang::Expr *> Arguments) const;

private:
  /// A parameter, or a declaration in a function's body.
  struct Local {
    const clang::NamedDecl *Declared;
    /// Invalid if it is visible throughout its context.
    clang::SourceRange Visible;
  };
  struct Context {
    const clang::DeclContext *Entity;
    std::vector<Local> Locals;
  };
  static std::vector<Local> localsOf(const clang::DeclContext *Entity);

  clang::ASTContext &Ctx;
  /// From the translation unit to the function.
  llvm::SmallVector<Context, 4> Contexts;
};

} // namespace warplint

#endif // WARPLINT_FIXES_NAMELOOKUP_H
