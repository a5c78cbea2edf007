// Chooses among a report's fixes, and applies their edits to a text.
#ifndef WARPLINT_TOOL_REPORT_EDITS_H
#define WARPLINT_TOOL_REPORT_EDITS_H

#include "report/Report.h"
#include <map>

namespace warplint {

/// The findings with a fix that may be applied.
std::vector<const Reported *> fixable(const Report &Found, bool AllowsUnsafe);
/// Those of \p Findings whose fixes do not touch each other. Of two rewrites of
/// a kernel, the one that saves more is taken.
std::vector<const Reported *>
compatibleFixes(std::vector<const Reported *> Findings);
/// For each file, in its order.
using EditsByFile = std::map<std::string, std::vector<TextEdit>>;
EditsByFile editsOf(llvm::ArrayRef<const Reported *> Findings);
/// \p Text starts at \p Offset in its file.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<TextEdit> Edits,
                       unsigned Offset = 0);

} // namespace warplint

#endif // WARPLINT_TOOL_REPORT_EDITS_H
