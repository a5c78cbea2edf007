// Whether a kernel is certain to end, whatever its data.
#ifndef WARPLINT_COMPANION_HANGS_H
#define WARPLINT_COMPANION_HANGS_H

#include "model/DeviceCode.h"

namespace warplint {

/// Why \p Kernel might not; empty if each of its loops counts towards a bound.
/// The libraries that it calls are trusted, unless they wait.
std::string whyItMayHang(const clang::FunctionDecl *Kernel,
                         const DeviceCode &Code);

} // namespace warplint

#endif // WARPLINT_COMPANION_HANGS_H
