// Chooses among a report's fixes, and applies their edits to a text.
#ifndef WARPLINT_TOOL_REPORT_EDITS_H
#define WARPLINT_TOOL_REPORT_EDITS_H

#include "report/Report.h"
#include <map>

namespace warplint {

/// Those of \p Findings, all in one file, whose fixes do not touch each other.
std::vector<const Reported *>
compatibleFixes(llvm::ArrayRef<const Reported *> Findings);
/// In the order of the file.
std::vector<TextEdit> editsOf(llvm::ArrayRef<const Reported *> Findings);
/// The findings with a fix that may be applied, by file.
std::map<std::string, std::vector<const Reported *>>
fixableByFile(const Report &Found, bool AllowsUnsafe);
/// \p Text starts at \p Offset in its file.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<TextEdit> Edits,
                       unsigned Offset = 0);

} // namespace warplint

#endif // WARPLINT_TOOL_REPORT_EDITS_H
