// The command line, and what each subcommand does with it.
#ifndef WARPLINT_TOOL_CLI_COMMANDS_H
#define WARPLINT_TOOL_CLI_COMMANDS_H

#include "driver/Planner.h"
#include "driver/Runner.h"
#include "driver/Selector.h"
#include "support/Errors.h"

namespace warplint {

enum class Format : uint8_t { Text, Json, Sarif, GitHub, Html };

struct Request {
  std::vector<std::string> Paths, Profiles;
  PlanOptions Planning;
  RunOptions Running;
  SelectOptions Selecting;
  Format Output = Format::Text;
  bool Fixes = false, FixesUnsafe = false, Diffs = false, Explains = false;
  bool SortsByImpact = false, IsVerbose = false, Counts = false;
  /// Standard input, under the name that it was given.
  Overlay Texts;
  size_t Top = SIZE_MAX;
  unsigned Shard = 1, Shards = 1;
  std::string NewBaseline, ExportFixes, Functions;
};

using CommandResult = llvm::Expected<ExitStatus>;

CommandResult runLint(const Request &Asked);
CommandResult runVariance(const Request &Asked);
/// Joins the JSON reports of shards.
CommandResult runMerge(const Request &Asked);
/// Prints a compile_commands.json with which clang-tidy reads nvcc's files.
CommandResult runTranslate(const Request &Asked);
CommandResult runExplain(const Request &Asked);
CommandResult runServer(const Request &Asked);

} // namespace warplint

#endif // WARPLINT_TOOL_CLI_COMMANDS_H
