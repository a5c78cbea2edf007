// Source code as HTML, with syntax colour and tints.
#ifndef WARPLINT_TOOL_OUTPUT_LISTING_H
#define WARPLINT_TOOL_OUTPUT_LISTING_H

#include "report/Report.h"
#include "support/Sources.h"

namespace warplint {

/// \p Text, whatever its bytes, as the content of an element or an attribute.
std::string escaped(llvm::StringRef Text);

/// The markup of the lines \p First to \p Last of \p Path, one by one.
std::vector<std::string> listing(const std::string &Path, unsigned First,
                                 unsigned Last, llvm::ArrayRef<Tint> Tints,
                                 Sources &Text);

} // namespace warplint

#endif // WARPLINT_TOOL_OUTPUT_LISTING_H
