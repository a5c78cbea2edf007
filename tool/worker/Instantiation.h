// Has Clang parse and instantiate what the analysis reads, and no more.
#ifndef WARPLINT_TOOL_WORKER_INSTANTIATION_H
#define WARPLINT_TOOL_WORKER_INSTANTIATION_H

#include "model/DeviceCode.h"

namespace warplint {

/// Whether neither the function \p D nor any instantiation of it is followed.
bool isNeverRead(const clang::Decl *D);
/// Calls off the pending instantiation of \p F, unless it is followed.
void skipUnlessFollowed(clang::FunctionDecl *F);

/// Instantiates the functors that launchers are given, as the bodies of those
/// would have. Returns whether there were any to do.
bool instantiateFunctors(const DeviceCode &Code, clang::ASTContext &Ctx);

/// Whether a library function whose body was skipped could still have
/// instantiated some of the user's device code.
bool needsLibraryBodies(const DeviceCode &Code);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_INSTANTIATION_H
