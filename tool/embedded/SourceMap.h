// Moves what is said of an embedded source to the places in its host.
#ifndef WARPLINT_TOOL_EMBEDDED_SOURCEMAP_H
#define WARPLINT_TOOL_EMBEDDED_SOURCEMAP_H

#include "embedded/Source.h"
#include "report/Report.h"

namespace warplint {

/// Makes \p Found, which is about source \p Index, a report on \p Host. A fix
/// is written for its string, or withheld.
void moveToHost(const HostFile &Host, size_t Index, Report &Found);

/// What is to be said of \p Host apart from its sources.
Report reportOnHost(const HostFile &Host);

} // namespace warplint

#endif // WARPLINT_TOOL_EMBEDDED_SOURCEMAP_H
