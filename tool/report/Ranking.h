// Which findings come first, and which of them are one.
#ifndef WARPLINT_TOOL_REPORT_RANKING_H
#define WARPLINT_TOOL_REPORT_RANKING_H

#include "report/Report.h"

namespace warplint {

/// Bugs, then the warnings and then the remarks, each by what they would save.
bool outranks(const Reported &A, const Reported &B);
void sortByImpact(std::vector<Reported> &Findings);

/// The findings with one cause. The first is the one that ranks highest.
using Group = std::vector<const Reported *>;
/// In the order in which those stand in \p Findings.
std::vector<Group> groupsOf(llvm::ArrayRef<Reported> Findings);

/// Whether it is a remark about memory that saves too little to be read.
bool isMinor(const Reported &One);

} // namespace warplint

#endif // WARPLINT_TOOL_REPORT_RANKING_H
