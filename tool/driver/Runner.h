// Runs jobs in parallel, each in a process of its own, so that a crash or a
// hang costs one file.
#ifndef WARPLINT_TOOL_DRIVER_RUNNER_H
#define WARPLINT_TOOL_DRIVER_RUNNER_H

#include "support/Process.h"
#include "support/Sources.h"
#include "worker/Job.h"

namespace warplint {

constexpr unsigned DefaultTimeLimit = 120;

struct RunOptions {
  unsigned Threads = 0, TimeLimit = DefaultTimeLimit;
  std::string CacheFolder;
  bool SkipsLibraryBodies = true, ShowsProgress = false;
  const std::atomic<bool> *Cancel = nullptr;
  /// Where to keep a worker that is started ahead of the next run. It ends with
  /// the thread that calls runJobs().
  std::unique_ptr<Subprocess> *Standby = nullptr;
};

/// One report for each job.
std::vector<Report> runJobs(std::vector<Job> Jobs, const Overlay &Texts,
                            const RunOptions &Options);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_RUNNER_H
