// One translation unit to lint: all that a worker needs to know.
#ifndef WARPLINT_TOOL_WORKER_JOB_H
#define WARPLINT_TOOL_WORKER_JOB_H

#include "embedded/Source.h"
#include "report/Report.h"
#include "support/Json.h"
#include "support/Sources.h"
#include "worker/Settings.h"

namespace warplint {

struct Job {
  std::string File, Directory;
  /// For Clang's driver, without the file.
  std::vector<std::string> Arguments;
  /// Headers that the parser must not find: a guessed folder has them, and so
  /// do others.
  std::vector<std::string> Unsettled;
  Settings Chosen;
  /// The files that the user asked for: File, or some that it includes.
  std::vector<std::string> Requested;
  /// The top of the project; the headers of other people are a library's. Empty
  /// if no header counts as that, unless it is a system header.
  std::string Home;
  /// Whether no repository has shown where that is.
  bool HomeIsGuessed = false;
  /// Whether a database or the command line has given the build's macros.
  bool FollowsBuild = false;
  bool WantsFindings = true, WantsConditions = false, WantsCompanions = false;
  /// For those, as `NAME=VALUE`.
  std::vector<std::string> Overrides;
  /// If not empty, globs for the functions whose conditions are wanted.
  std::string Functions;
  /// The names of the functions whose calls in this file are wanted, and the
  /// contracts of the calls in other files that this one waits for.
  std::vector<std::string> Wanted, Calls;
  Overlay Texts;
  /// For a source in a string, which is in no file.
  std::optional<std::string> OwnText;
  std::vector<Guess> Guesses;
  /// The file that holds that string, and which of its sources it is. A worker
  /// is not told.
  std::shared_ptr<const HostFile> Host;
  size_t Index = 0;
  /// Of the arguments, those that are the project's own. A worker is not told.
  std::vector<std::string> OwnArguments;
  /// Takes C++23's rule for references in constant expressions. A worker sets
  /// it for a second parse.
  bool AllowsUnknownReferences = false;

  // The rest changes how fast the answer comes, not what it is.
  std::string CacheFolder;
  /// Which of prefixesOf() to precompile: the first that can be.
  std::vector<int64_t> Precompile;
  /// The order in which a prefix takes the file's standard headers.
  std::vector<std::string> HeaderOrder;
  /// Whether it is one of few, and so likely to come again with a small change.
  bool IsBeingEdited = false;
  /// Whether a prefix that the cache lacks is made on another core, for the
  /// next time, while the job does without it.
  bool PrecompilesAside = false;
  bool SkipsLibraryBodies = true;
  unsigned TimeLimit = 0;

  /// Equal for two jobs only if the same files give the same answer.
  std::string key() const;
};

llvm::json::Value toJSON(const Job &J);
bool fromJSON(const llvm::json::Value &In, Job &J, llvm::json::Path At);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_JOB_H
