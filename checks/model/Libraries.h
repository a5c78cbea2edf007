// Which functions of other people's headers the analysis reads. The parser
// skips the rest, so nothing may depend on whether those have a body.
#ifndef WARPLINT_MODEL_LIBRARIES_H
#define WARPLINT_MODEL_LIBRARIES_H

#include "clang/AST/Decl.h"

namespace warplint {

/// Whether \p D comes from a system header. No finding stands there.
bool isLibrary(const clang::Decl *D);
/// Whether \p D belongs to the toolkit or to the standard library. The tables
/// in Primitives.cpp and Launchers.cpp stand in for their functions.
bool isModelled(const clang::Decl *D);

/// Whether the analysis would read the body of \p F. Of other libraries, it
/// reads what runs on the device, and the templates that are given the user's
/// code, as they may launch it.
bool isFollowed(const clang::FunctionDecl *F);
/// The definition of \p F, if it is followed and has a body.
const clang::FunctionDecl *followedDefinition(const clang::FunctionDecl *F);
/// The same, but only if it is the user's.
const clang::FunctionDecl *userDefinition(const clang::FunctionDecl *F);

} // namespace warplint

#endif // WARPLINT_MODEL_LIBRARIES_H
