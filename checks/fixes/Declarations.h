// The fixes that change only how an array is declared.
#ifndef WARPLINT_FIXES_DECLARATIONS_H
#define WARPLINT_FIXES_DECLARATIONS_H

#include "facts/Rows.h"
#include "fixes/Fix.h"
#include "fixes/Uses.h"

namespace warplint {

struct DeclarationFixer {
  /// Where the finding is.
  const FunctionText &In;
  const DeviceCode &Code;
  const ConditionalText &Arms;
  UseIndex &Uses;

  /// Adds \p Padding elements to each row of the shared \p Array. This is in
  /// Padding.cpp.
  Fix padRows(const clang::VarDecl *Array, int64_t Padding,
              RowProver &Rows) const;
  /// Makes a local table of constants `static const`.
  Fix makeStatic(const clang::VarDecl *Table) const;
  /// Turns `__constant__` into `__device__`.
  Fix moveToGlobal(const clang::VarDecl *Table) const;

private:
  bool isInReach(clang::SourceLocation Loc) const;
  bool isInMainSource(clang::SourceLocation Loc) const;
  void checkSharedLimit(Fix &Made, const clang::VarDecl *Array,
                        const clang::FunctionDecl *Kernel,
                        uint64_t Added) const;
  bool provesRowsAtLaunches(Fix &Made, const clang::VarDecl *Array,
                            const clang::FunctionDecl *Kernel,
                            RowProver &Rows) const;
};

constexpr llvm::StringLiteral OutOfReach =
    "the declaration is in a macro, or in another file";
std::string namedElsewhere(const clang::VarDecl *Variable);
clang::FixItHint replacement(clang::SourceLocation At, size_t Length,
                             llvm::StringRef Text);

/// Whether \p Variable is an array whose initializer has only constants.
bool isConstantTable(const clang::VarDecl *Variable);

} // namespace warplint

#endif // WARPLINT_FIXES_DECLARATIONS_H
