// Follows kernels and launchers to their callers in the project's other files.
#ifndef WARPLINT_DRIVER_CALLERS_H
#define WARPLINT_DRIVER_CALLERS_H

#include "driver/Planner.h"
#include "driver/Runner.h"

namespace warplint {

/// One report for each job. A job whose findings wait for callers that other
/// files have is given their contracts, keeps them in \p Work, and runs again.
/// Those files need not be among the linted ones, so a shard, the hook and the
/// server see what a whole run does.
std::vector<Report> runWithCallers(Plan &Work, const PlanOptions &Planning,
                                   const Overlay &Texts,
                                   const RunOptions &Running);

} // namespace warplint

#endif // WARPLINT_DRIVER_CALLERS_H
