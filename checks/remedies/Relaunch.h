// Edits the grid and the block in each launch of a kernel.
#ifndef WARPLINT_REMEDIES_RELAUNCH_H
#define WARPLINT_REMEDIES_RELAUNCH_H

#include "remedies/Remedies.h"

namespace warplint {

/// Completes a rewrite of \p Kernel with \p Change to all of its launches, or
/// withholds it if one of them is out of reach.
Fix withLaunches(const KernelText &Kernel, Patch &Edits, LaunchChange Change,
                 Advice Kind, Changes Differs);

} // namespace warplint

#endif // WARPLINT_REMEDIES_RELAUNCH_H
