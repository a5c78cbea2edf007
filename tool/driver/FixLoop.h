// Fixes and lints again, in memory, until no fix is left.
#ifndef WARPLINT_TOOL_DRIVER_FIXLOOP_H
#define WARPLINT_TOOL_DRIVER_FIXLOOP_H

#include "driver/Fixer.h"
#include "driver/Planner.h"
#include "driver/Runner.h"
#include "support/Sources.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace warplint {

class FixLoop {
public:
  struct Options {
    /// Narrows each round's report to what is to be fixed.
    llvm::function_ref<llvm::Error(Report &, const Overlay &)> Select;
    /// Asked once for each file that has a fix.
    llvm::function_ref<bool(const std::string &)> MayChange;
    unsigned Rounds;
    bool AllowsUnsafe;
  };

  /// \p Reports has one for each job, and \p Selected their selected findings.
  FixLoop(const Plan &Work, const RunOptions &Running, Options Chosen,
          std::vector<Report> Reports, Report Selected)
      : Found(std::move(Selected)), Work(Work), Running(Running),
        Chosen(Chosen), Reports(std::move(Reports)) {}

  llvm::Error run();

  Fixer Edited;
  /// What remains after the fixes.
  Report Found;
  /// The fixes with which the code does not parse, and the parser's first
  /// words.
  std::vector<Message> Declined;

private:
  using Fixes = std::vector<const Reported *>;
  /// Fresh reports, by the index of their job.
  using Trial = std::map<size_t, Report>;

  Fixes nextFixes();
  /// Those of \p Jobs that read a file of \p Tried.
  std::vector<size_t> readers(llvm::ArrayRef<size_t> Jobs,
                              llvm::ArrayRef<const Reported *> Tried) const;
  Trial lint(llvm::ArrayRef<size_t> Jobs, const Fixes &Tried) const;
  /// The jobs that parse worse in \p Fresh than they did.
  std::vector<size_t> damaged(const Trial &Fresh) const;
  void bisect(llvm::ArrayRef<size_t> Jobs,
              llvm::ArrayRef<const Reported *> Suspects, Fixes &Accepted);

  const Plan &Work;
  const RunOptions &Running;
  const Options Chosen;
  std::vector<Report> Reports;
  llvm::StringMap<bool> Changeable;
  llvm::StringSet<> DeclinedKeys;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_FIXLOOP_H
