// Narrows a report to what the user wants to see, for the command and the
// server.
#ifndef WARPLINT_TOOL_DRIVER_SELECTOR_H
#define WARPLINT_TOOL_DRIVER_SELECTOR_H

#include "driver/Filters.h"
#include "driver/Planner.h"
#include "support/Sources.h"
#include "llvm/Support/Error.h"

namespace warplint {

struct SelectOptions {
  bool HidesRemarks = false, ReportsUnusedNolint = false;
  std::string Baseline, ChangedSince;
  /// It takes the place of what the configuration says.
  std::optional<std::vector<Category>> FailOn;
};

class Selector {
public:
  /// Fails if the baseline cannot be read.
  static llvm::Expected<Selector> create(const SelectOptions &Options);

  /// A NOLINT counts as unused only if its check has run.
  void noteCheck(llvm::StringRef Name) { Checks.insert(Name); }
  void noteChecks(const Plan &Work);
  /// \p Texts are those that were linted in place of the files on disk.
  llvm::Error select(Report &Found, const Overlay &Texts) const;

private:
  SelectOptions Options;
  llvm::StringSet<> Checks;
  std::optional<Baseline> Accepted;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_SELECTOR_H
