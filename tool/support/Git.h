// What warplint asks of git.
#ifndef WARPLINT_TOOL_SUPPORT_GIT_H
#define WARPLINT_TOOL_SUPPORT_GIT_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace warplint {

/// The output of git with \p Words, run in \p Folder on that folder's own
/// repository.
llvm::Expected<std::string> git(llvm::StringRef Folder,
                                llvm::ArrayRef<std::string> Words);

/// Whether \p Folder is the top of a work tree. This runs no program.
bool isRepository(llvm::StringRef Folder);
/// The nearest such folder that is \p Folder or above it; empty if none is.
std::string repositoryOf(llvm::StringRef Folder);

/// The files and folders below \p Folder that git ignores. There are none if it
/// ignores \p Folder itself, or cannot be run.
llvm::StringSet<> ignoredBelow(llvm::StringRef Folder);
/// The repository that holds \p File and does not ignore it; else empty.
std::string repositoryWith(llvm::StringRef File);

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_GIT_H
