// Has Python find the sources in its own files. The program is in python/.
#ifndef WARPLINT_TOOL_EMBEDDED_PYTHON_H
#define WARPLINT_TOOL_EMBEDDED_PYTHON_H

#include "embedded/Source.h"
#include "llvm/ADT/ArrayRef.h"

namespace warplint {

/// Fills in each of \p Hosts from its path and its bytes.
void readPython(llvm::ArrayRef<HostFile *> Hosts,
                const std::string &CacheFolder);

} // namespace warplint

#endif // WARPLINT_TOOL_EMBEDDED_PYTHON_H
