// Reads the folders of headers that a Makefile names, without running it.
#ifndef WARPLINT_TOOL_DRIVER_MAKEFILE_H
#define WARPLINT_TOOL_DRIVER_MAKEFILE_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace warplint {

/// What follows -I in the Makefile that is nearest to \p Folder, at or below \p
/// Root.
std::vector<std::string> foldersInMakefile(llvm::StringRef Folder,
                                           llvm::StringRef Root);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_MAKEFILE_H
