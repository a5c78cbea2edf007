// The folder from which annotations and SARIF name files.
#ifndef WARPLINT_TOOL_OUTPUT_SOURCEROOT_H
#define WARPLINT_TOOL_OUTPUT_SOURCEROOT_H

#include "report/Report.h"

namespace warplint {

/// GitHub looks a path up from the top of the repository, wherever warplint
/// ran.
class SourceRoot {
public:
  explicit SourceRoot(const Report &Found);

  const std::string &folder() const { return Folder; }
  /// \p Path from the root; as it is if it lies outside.
  std::string relative(llvm::StringRef Path) const;

private:
  std::string Folder;
};

} // namespace warplint

#endif // WARPLINT_TOOL_OUTPUT_SOURCEROOT_H
