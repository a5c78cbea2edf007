// Reads CMake's presets.
#ifndef WARPLINT_TOOL_DRIVER_PRESETS_H
#define WARPLINT_TOOL_DRIVER_PRESETS_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace warplint {

/// The binaryDir of each preset of the project in \p Source.
std::vector<std::string> presetFolders(llvm::StringRef Source);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_PRESETS_H
