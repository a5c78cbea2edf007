// Settles the fixes that are safe only if no other file uses a name.
#ifndef WARPLINT_TOOL_DRIVER_OTHERFILES_H
#define WARPLINT_TOOL_DRIVER_OTHERFILES_H

#include "report/Report.h"
#include "support/Sources.h"

namespace warplint {

/// Reads the sources of each such fix's project. Where none can reach its
/// private names, that doubt is lifted; otherwise a note names the one that
/// can.
void settleAcrossFiles(Report &Found, const Overlay &Texts);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_OTHERFILES_H
