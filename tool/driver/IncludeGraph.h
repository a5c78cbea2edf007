// Which file includes which.
#ifndef WARPLINT_TOOL_DRIVER_INCLUDEGRAPH_H
#define WARPLINT_TOOL_DRIVER_INCLUDEGRAPH_H

#include "driver/Flags.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

/// What each #include line of \p Text names, with its first quote or bracket.
std::vector<std::string> includesIn(const std::string &Text);

/// Follows #include lines by their text, whatever conditions are around them.
class IncludeGraph {
public:
  /// All that \p File includes, directly or not, from beside it or \p Given.
  llvm::StringSet<> transitiveIncludes(const std::string &File,
                                       const Flags &Given);

private:
  llvm::StringMap<std::vector<std::string>> Names;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_INCLUDEGRAPH_H
