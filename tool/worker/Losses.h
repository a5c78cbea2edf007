// Works out what parse errors have cost: `complete` has to be earned.
#ifndef WARPLINT_TOOL_WORKER_LOSSES_H
#define WARPLINT_TOOL_WORKER_LOSSES_H

#include "model/DeviceCode.h"
#include "report/Report.h"
#include "worker/ParseLog.h"

namespace warplint {

/// Fills in the status, the problems and the unanalysed functions of \p File.
void assessLosses(const ParseLog &Log, const DeviceCode &Code,
                  clang::ASTContext &Ctx, FileReport &File);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_LOSSES_H
