// Shows the user's code the macros of nvcc's host compiler.
#ifndef WARPLINT_HOSTMACROS_H
#define WARPLINT_HOSTMACROS_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// -D__WARPLINT_HOST__GNUC__=12 says that the host compiler's __GNUC__ is 12.
constexpr llvm::StringLiteral HostMacroPrefix = "__WARPLINT_HOST";

/// If the flags name a host compiler so, makes __GNUC__, __clang__ and their
/// like that compiler's in the user's files. System headers keep Clang's, or
/// they would use extensions that only GCC has.
void useHostMacros(clang::Preprocessor &PP);

} // namespace warplint

#endif // WARPLINT_HOSTMACROS_H
