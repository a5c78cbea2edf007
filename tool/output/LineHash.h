// The fingerprint by which GitHub's code scanning follows an alert.
#ifndef WARPLINT_TOOL_OUTPUT_LINEHASH_H
#define WARPLINT_TOOL_OUTPUT_LINEHASH_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace warplint {

/// The primaryLocationLineHash of each line of \p Text. GitHub's upload action
/// computes it too, and warns of any other value.
std::vector<std::string> lineHashes(llvm::StringRef Text);

} // namespace warplint

#endif // WARPLINT_TOOL_OUTPUT_LINEHASH_H
