// Decides what the jobs of one run precompile, and which start first.
#ifndef WARPLINT_TOOL_DRIVER_SCHEDULE_H
#define WARPLINT_TOOL_DRIVER_SCHEDULE_H

#include "cache/Cache.h"
#include "support/Sources.h"
#include "worker/Job.h"

namespace warplint {

/// A file that is being edited gets all of its start precompiled. In a first
/// run over many, each gets only what enough of them share.
void choosePrefixes(llvm::ArrayRef<Job *> Jobs, const Cache &Store,
                    const Overlay &Texts, bool HasSpareCore);

/// Puts first the jobs that look longest, so that none is left to run alone.
void sortLongestFirst(std::vector<Job *> &Jobs, const Overlay &Texts);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_SCHEDULE_H
