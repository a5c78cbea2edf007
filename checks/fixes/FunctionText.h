// One function's source, as a fix has to see it: text, types and names.
#ifndef WARPLINT_FIXES_FUNCTIONTEXT_H
#define WARPLINT_FIXES_FUNCTIONTEXT_H

#include "fixes/NameLookup.h"
#include "model/DeviceCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"

namespace warplint {

class FunctionText {
public:
  explicit FunctionText(const clang::FunctionDecl *F);

  const clang::FunctionDecl *const Function;
  clang::ASTContext &Ctx;
  const clang::SourceManager &SM;

  const clang::Stmt *parent(const clang::Stmt *S) const;
  /// The statement around \p S, past any parentheses.
  const clang::Stmt *user(const clang::Stmt *S) const;

  /// Where \p S stands in the file, if it is written there or is all that a
  /// macro there expands to. Parentheses around it may have to be included.
  clang::CharSourceRange range(const clang::Stmt *S) const;
  /// That range, or else all of the macros that \p S is a part of.
  clang::CharSourceRange surroundingRange(const clang::Stmt *S) const;
  llvm::StringRef text(clang::CharSourceRange Range) const;
  /// For messages: \p E as written, or printed if a macro hides it.
  std::string quote(const clang::Expr *E) const;
  /// The macro that \p Loc is in the body of, as the file names it.
  llvm::StringRef macroAt(clang::SourceLocation Loc) const;

  /// How the source names the type of \p E, if that is a typedef or depends on
  /// a template's argument: another build can then have another type.
  std::optional<std::string> variableType(const clang::Expr *E) const;
  /// How to write the arithmetic \p Type at \p At, so that it follows the
  /// author's macro, typedef or parameter. \p Written, if it is given, is the
  /// declaration's. Empty if there is no such way.
  std::string spell(clang::QualType Type, const clang::TypeSourceInfo *Written,
                    clang::SourceLocation At) const;
  bool dependsOnTemplate(const clang::Expr *E) const;
  /// Whether the function is an instantiation of \p Template, or lies in one.
  bool isInTemplate(const clang::Decl *Template) const;
  /// The function itself, or the one that holds its lambda or local class.
  const clang::FunctionDecl *outermostFunction() const;

  /// Whether the file shows \p E as a cast, so that another one would stack on
  /// it.
  bool isWrittenCast(const clang::Expr *E) const;
  /// Whether the function may have to run at compile time.
  bool mustStayConstexpr() const;

  const NameLookup &names() const;

private:
  const clang::Expr *inTemplate(const clang::Expr *E) const;
  /// The name of \p Type, if it means that at \p At; else empty.
  std::string nameAt(const clang::TypeDecl *Type,
                     clang::SourceLocation At) const;

  mutable std::optional<NameLookup> Names;
  mutable std::unique_ptr<clang::ParentMap> Parents;
  mutable std::optional<
      llvm::DenseMap<std::pair<clang::SourceLocation, clang::SourceLocation>,
                     const clang::Expr *>>
      Dependent;
};

bool isFloat(clang::QualType Type);
bool isDouble(clang::QualType Type);
/// __half or __nv_bfloat16.
bool isHalf(clang::QualType Type);
} // namespace warplint

#endif // WARPLINT_FIXES_FUNCTIONTEXT_H
