// Leaves out old findings, and adds those about NOLINT comments.
#ifndef WARPLINT_TOOL_DRIVER_FILTERS_H
#define WARPLINT_TOOL_DRIVER_FILTERS_H

#include "embedded/Source.h"
#include "report/Report.h"
#include "support/Sources.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace warplint {

/// The findings that a project has accepted. It holds no line numbers.
class Baseline {
public:
  static llvm::Expected<Baseline> load(llvm::StringRef Path);
  static llvm::Error write(llvm::StringRef Path, const Report &Found);
  /// Each entry hides one finding.
  void filter(Report &Found) const;

private:
  std::string Folder;
  bool HasWholeGroups = false;
  /// For each kind of finding, the context of each one that is accepted.
  llvm::StringMap<std::vector<std::string>> Accepted;
};

/// Keeps the findings that stand on, or have a note or a cause on, a line that
/// has changed since the branch left the git revision \p Revision, and the
/// bugs in a function that has lost lines.
/// git sees only the disk, so all of a text that is not saved counts as
/// changed.
llvm::Error keepChangedSince(llvm::StringRef Revision, const Overlay &Texts,
                             Report &Found);

/// Obeys the NOLINT comments that stand around the strings of \p Host.
void suppressInHost(const HostFile &Host, Report &Found);

/// Adds a warning for each NOLINT comment that names one of \p Checks, and
/// suppresses nothing.
void addUnusedSuppressions(const llvm::StringSet<> &Checks, Sources &Text,
                           Report &Found);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_FILTERS_H
