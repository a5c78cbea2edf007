// Tells other people's headers from the project's own, however they are found.
#ifndef WARPLINT_TOOL_WORKER_FOREIGNHEADERS_H
#define WARPLINT_TOOL_WORKER_FOREIGNHEADERS_H

#include "worker/ParserFileSystem.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// Makes each of them a system header, so -I and -isystem come to the same.
void markForeignHeaders(clang::Preprocessor &PP, const Job &J,
                        ParserFileSystem &Disk);

/// Equal for jobs that take the same headers to be foreign.
std::string ownershipKey(const Job &J);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_FOREIGNHEADERS_H
