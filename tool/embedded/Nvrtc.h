// Finds the sources in the string literals of a C++ file that uses NVRTC.
#ifndef WARPLINT_TOOL_EMBEDDED_NVRTC_H
#define WARPLINT_TOOL_EMBEDDED_NVRTC_H

#include "embedded/Source.h"

namespace warplint {

/// Follows literals through `+`, `+=` and variables, by their names.
void readNvrtcSources(HostFile &Host);

} // namespace warplint

#endif // WARPLINT_TOOL_EMBEDDED_NVRTC_H
