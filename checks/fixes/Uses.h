// Everything that names a variable, for a fix that changes its declaration.
#ifndef WARPLINT_FIXES_USES_H
#define WARPLINT_FIXES_USES_H

#include "fixes/FunctionText.h"

namespace warplint {

struct VariableUses {
  /// A variable outside functions has to be in the main file.
  VariableUses(const clang::VarDecl *Variable, const DeviceCode &Code);

  struct Use {
    const clang::DeclRefExpr *Name;
    const clang::FunctionDecl *In;
    /// From the innermost on, without parentheses.
    llvm::SmallVector<const clang::Stmt *> Around;
  };
  /// In sizeof and in lambdas too.
  std::vector<Use> All;
  /// Whether the text has its name elsewhere, as in a type or under an #if.
  bool HasOthers = false;
};

/// What the statements around a use do with the array that it names.
enum class ElementUse : uint8_t {
  Read,
  /// Assigned, or handed to an atomic, an operator or the library.
  Changed,
  /// It is used whole, by row, cast or measured, or an address is kept.
  Other
};
ElementUse elementUse(const VariableUses::Use &Use);

/// Whether \p Variable shares its specifiers with another one.
bool isDeclaredWithOthers(const clang::VarDecl *Variable);

/// Whether nvcc takes \p E for a constant too.
bool isPlainConstant(const clang::Expr *E, const clang::ASTContext &Ctx);

} // namespace warplint

#endif // WARPLINT_FIXES_USES_H
