// The command line, and what each subcommand does with it.
#ifndef WARPLINT_TOOL_CLI_COMMANDS_H
#define WARPLINT_TOOL_CLI_COMMANDS_H

#include "driver/Planner.h"
#include "driver/Runner.h"
#include "driver/Selector.h"
#include "support/Errors.h"

namespace warplint {

enum class Format : uint8_t { Text, Json, Sarif, GitHub, Html };

struct Invocation {
  std::vector<std::string> Paths, Profiles, Overrides;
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
  std::string NewBaseline, ExportFixes, Functions, CompanionFolder;
};

using CommandResult = llvm::Expected<ExitStatus>;

/// Also prints the notices.
llvm::Expected<Plan> plan(const Invocation &Asked);

CommandResult runConfirm(const Invocation &Asked);
CommandResult runLint(const Invocation &Asked);
CommandResult runVariance(const Invocation &Asked);
/// Joins the JSON reports of shards.
CommandResult runMerge(const Invocation &Asked);
/// Prints a compile_commands.json with which clang-tidy reads nvcc's files.
CommandResult runTranslate(const Invocation &Asked);
CommandResult runExplain(const Invocation &Asked);
CommandResult runServer(const Invocation &Asked);

} // namespace warplint

#endif // WARPLINT_TOOL_CLI_COMMANDS_H
