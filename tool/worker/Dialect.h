// Spellings that nvcc accepts and Clang's parser does not.
#ifndef WARPLINT_TOOL_WORKER_DIALECT_H
#define WARPLINT_TOOL_WORKER_DIALECT_H

#include "llvm/ADT/StringRef.h"

namespace warplint {

/// Whether \p Text may hold something for adaptDialect to do. This is quick.
bool mayNeedAdapting(llvm::StringRef Text);

/// Respells them in place. Every other token keeps its line and column.
void adaptDialect(std::string &Text);

/// The same for a header of the toolkit, which is only adapted at \p Path if it
/// declares the pairs of halves.
void adaptToolkitHeader(llvm::StringRef Path, std::string &Text);

/// Whether nvcc accepts what the error \p Id is about, and Clang loses nothing
/// in recovering from it.
bool isHarmlessError(unsigned Id);

/// Whether the diagnostic \p Id may come of a constant that is named through a
/// reference, as in `params.Scale`. nvcc takes that in any standard, and Clang
/// from C++23 on.
bool mayNeedUnknownReferences(unsigned Id);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_DIALECT_H
