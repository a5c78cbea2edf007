// Turns the paths that the user names into jobs.
#ifndef WARPLINT_TOOL_DRIVER_PLANNER_H
#define WARPLINT_TOOL_DRIVER_PLANNER_H

#include "driver/Database.h"
#include "driver/Toolkit.h"
#include "support/Sources.h"
#include "worker/Job.h"
#include "llvm/Support/Error.h"
#include <set>

namespace warplint {

/// What becomes of a named file that is no .cu or .cuh file, is not compiled as
/// CUDA and has no CUDA in its own text.
enum class HostFiles : uint8_t {
  Lint,
  /// Left out, unless CUDA code beside it or in the database includes it.
  Skip,
  /// The same, but any CUDA file of the project may be the one.
  SkipAfterSearch,
};

struct PlanOptions {
  std::string BuildFolder, CudaPath, Checks, BlockShape, CacheFolder;
  /// What follows "--"; no database is read then.
  std::optional<std::vector<std::string>> FixedFlags;
  bool AllArchitectures = false;
  /// Whether all headers but those of the compiler and the toolkit are
  /// reported.
  bool LintsLibraries = false;
  HostFiles Others = HostFiles::Lint;
};

struct Plan {
  std::vector<Job> Jobs;
  /// The files for which no job could be made, and those that are passed over.
  Report Refused;
  /// The files that were asked for, each with the path of its database, if any.
  std::map<std::string, std::string> Wanted;
  /// For the user to read; none of them stops the work.
  std::set<std::string> Notices;
  /// See HeaderFinder::Ambiguous.
  std::map<std::string, std::vector<std::string>> Ambiguous;

  /// Whether a file has neither a database nor flags after "--".
  bool LacksFlags = false;
};

/// With no \p Paths, plans the whole database.
llvm::Expected<Plan> makePlan(llvm::ArrayRef<std::string> Paths,
                              const PlanOptions &Options,
                              const Overlay &Texts = {});

/// The files of the jobs, in the order in which they are dealt out to shards.
std::vector<std::string> dealingOrder(const Plan &Work);
/// Keeps share \p Index of \p Count, which counts from 1. Shares are of about
/// equal size, and depend only on the files' names and sizes.
void keepShard(Plan &Work, unsigned Index, unsigned Count);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_PLANNER_H
