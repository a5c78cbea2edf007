// Finds the device code that an #if has left out for want of a macro.
#ifndef WARPLINT_TOOL_WORKER_SWITCHEDOFF_H
#define WARPLINT_TOOL_WORKER_SWITCHEDOFF_H

#include "model/DeviceCode.h"
#include "worker/Job.h"
#include "worker/ParseLog.h"

namespace warplint {

/// Where a build has given the macros, or another arm has a kernel of the same
/// name, such a kernel goes into \p PassedOver. Otherwise \p File is
/// incomplete. A macro that \p J undefines is off on purpose.
void assessSwitchedOff(const Job &J, const ParseLog &Log,
                       const DeviceCode &Code, clang::ASTContext &Ctx,
                       FileReport &File, std::vector<Message> &PassedOver);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_SWITCHEDOFF_H
