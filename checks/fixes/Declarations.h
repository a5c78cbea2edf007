// The fixes that change only how an array is declared.
#ifndef WARPLINT_FIXES_DECLARATIONS_H
#define WARPLINT_FIXES_DECLARATIONS_H

#include "fixes/ConditionalText.h"
#include "fixes/Fix.h"
#include "fixes/FunctionText.h"

namespace warplint {

struct DeclarationFixer {
  /// Where the finding is.
  const FunctionText &In;
  const DeviceCode &Code;
  const ConditionalText &Arms;

  /// Adds \p Padding elements to each row of the shared \p Array.
  Fix padRows(const clang::VarDecl *Array, int64_t Padding) const;
  /// Makes a local table of constants `static const`.
  Fix makeStatic(const clang::VarDecl *Table) const;
  /// Turns `__constant__` into `__device__`.
  Fix moveToGlobal(const clang::VarDecl *Table) const;

private:
  bool isInReach(clang::SourceLocation Loc) const;
  bool isInMainSource(clang::SourceLocation Loc) const;
  /// Whether another build can give \p Declared another size.
  bool mayGrow(const clang::VarDecl *Declared) const;
  void checkSharedLimit(Fix &Made, const clang::VarDecl *Array,
                        uint64_t Added) const;
};

/// Whether \p Variable is an array whose initializer has only constants.
bool isConstantTable(const clang::VarDecl *Variable);

} // namespace warplint

#endif // WARPLINT_FIXES_DECLARATIONS_H
