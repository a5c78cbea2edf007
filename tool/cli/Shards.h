// What ties the reports of shards together, and how they are read back.
#ifndef WARPLINT_TOOL_CLI_SHARDS_H
#define WARPLINT_TOOL_CLI_SHARDS_H

#include "cli/Commands.h"

namespace warplint {

/// For Report::Run. \p Work is the whole plan, before it is dealt out.
std::map<std::string, std::string> describeRun(const Invocation &Asked,
                                               const Plan &Work);

struct Shards {
  std::vector<Report> Reports;
  /// Says which shard is missing or unreadable; empty if none is.
  std::string Gap;

  /// Fails if none can be read, or if they are parts of different runs.
  static llvm::Expected<Shards> read(llvm::ArrayRef<std::string> Paths);
};

} // namespace warplint

#endif // WARPLINT_TOOL_CLI_SHARDS_H
