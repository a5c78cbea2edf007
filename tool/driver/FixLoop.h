// Fixes and lints again, in memory, until no fix is left.
#ifndef WARPLINT_TOOL_DRIVER_FIXLOOP_H
#define WARPLINT_TOOL_DRIVER_FIXLOOP_H

#include "driver/Fixer.h"
#include "driver/Planner.h"
#include "driver/Runner.h"

namespace warplint {

struct FixLoop {
  const Plan &Work;
  const RunOptions &Running;
  /// Narrows each round's report to what is to be fixed.
  llvm::function_ref<llvm::Error(Report &, const Overlay &)> Select;
  const unsigned Rounds;
  const bool AllowsUnsafe;

  /// The files that are left as they are, and why.
  std::map<std::string, std::string> Spared;
  std::optional<Fixer> Mender;
  /// What remains after the fixes.
  Report Found;

  void spareReadOnly(const Report &Before);
  /// \p Reports has one for each job, and \p Before their selected findings.
  llvm::Error run(llvm::ArrayRef<Report> Reports, const Report &Before);

private:
  llvm::Error converge(std::vector<Report> Reports);
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_FIXLOOP_H
