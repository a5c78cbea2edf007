// Finds the sources in the string literals of a C++ file that uses NVRTC.
#ifndef WARPLINT_TOOL_EMBEDDED_NVRTC_H
#define WARPLINT_TOOL_EMBEDDED_NVRTC_H

#include "embedded/Source.h"

namespace warplint {

/// Follows literals through `+`, `+=` and variables, by their names.
void readNvrtcSources(HostFile &Host);

/// NVRTC includes none of the host's headers, so its sources define such types
/// as uint64_t in their own way. Keeps those apart from the headers' ones.
void freeHostTypeNames(EmbeddedSource &Source);

} // namespace warplint

#endif // WARPLINT_TOOL_EMBEDDED_NVRTC_H
