// Which integer parameters of a kernel are switches, and not sizes.
#ifndef WARPLINT_LAUNCH_FLAGS_H
#define WARPLINT_LAUNCH_FLAGS_H

#include "model/DeviceCode.h"

namespace warplint {

/// The parameters that are only tested, never computed with, each with the last
/// constant other than 0 that it is compared to, or else 1. A pointer that is
/// tested anywhere is listed too.
llvm::SmallDenseMap<const clang::Decl *, int64_t>
findFlags(const DeviceCode &Code, const clang::FunctionDecl *Kernel);

} // namespace warplint

#endif // WARPLINT_LAUNCH_FLAGS_H
