// Which file includes which.
#ifndef WARPLINT_TOOL_DRIVER_INCLUDEGRAPH_H
#define WARPLINT_TOOL_DRIVER_INCLUDEGRAPH_H

#include "support/Sources.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

/// The first of \p Folders that has the file \p Name; empty if none has.
llvm::StringRef homeOf(llvm::StringRef Name,
                       llvm::ArrayRef<std::string> Folders);

/// Follows #include lines by their text, whatever conditions are around them.
class IncludeGraph {
public:
  explicit IncludeGraph(const Overlay &Texts) : Texts(Texts) {}

  /// Is given the name of a header that was not found, with its first quote or
  /// bracket. Returns the folder in which to go on, or an empty one.
  using Fallback = llvm::function_ref<std::string(llvm::StringRef)>;

  /// All that \p File includes, directly or not, from beside it or from the
  /// user's folders among Clang's \p Flags.
  llvm::StringSet<> transitiveIncludes(const std::string &File,
                                       llvm::ArrayRef<std::string> Flags,
                                       Fallback Elsewhere = nullptr);

private:
  const Overlay &Texts;
  llvm::StringMap<std::vector<std::string>> Names;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_INCLUDEGRAPH_H
