// The integers and pointers in a function's parameters.
#ifndef WARPLINT_LAUNCH_ARGUMENTS_H
#define WARPLINT_LAUNCH_ARGUMENTS_H

#include "domain/Value.h"
#include "launch/Contract.h"
#include "clang/AST/Decl.h"

namespace warplint {

struct ScalarPart {
  Slot Where;
  /// From the parameter's value to the scalar.
  llvm::SmallVector<Key, 2> Path;
  /// Of width zero for a pointer.
  IntType Type;
  /// Such as "image.channels".
  std::string Name;

  Value in(const Value &Parameter) const;
  void set(Value &Parameter, const Value &New) const;
};

/// Only the first ones of a large parameter. A reference counts as what it
/// refers to.
std::vector<ScalarPart> scalarsOf(const clang::FunctionDecl *F);

/// Names \p F in all files of a program: its own name, a space, and what tells
/// it from others of that name.
std::string symbolOf(const clang::FunctionDecl *F);

} // namespace warplint

#endif // WARPLINT_LAUNCH_ARGUMENTS_H
