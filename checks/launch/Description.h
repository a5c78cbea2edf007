// A contract in words.
#ifndef WARPLINT_LAUNCH_DESCRIPTION_H
#define WARPLINT_LAUNCH_DESCRIPTION_H

#include "launch/Launches.h"

namespace warplint {

/// Such as "grid (n + 255) / 256, block 256; n in [1, 4096], last = n - 1".
std::string describe(const clang::FunctionDecl *Kernel,
                     const KernelLaunch &Launch);

} // namespace warplint

#endif // WARPLINT_LAUNCH_DESCRIPTION_H
