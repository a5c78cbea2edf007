// Reads and writes files and folders.
#ifndef WARPLINT_TOOL_SUPPORT_FILES_H
#define WARPLINT_TOOL_SUPPORT_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace warplint {

/// The paths in \p Folder, sorted.
std::vector<std::string> entriesOf(const llvm::Twine &Folder);
llvm::Expected<std::string> readFile(llvm::StringRef Path);
constexpr uint64_t MaxSourceSize = 32 << 20;
/// None for what the parser would refuse: a file that is too large, or a pipe,
/// whose reading might never end.
std::optional<std::string> readSource(llvm::StringRef Path);
/// Zero if there is no such file.
uint64_t fileSize(llvm::StringRef Path);
/// Writes all of \p Text or nothing.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text);
/// The same for a text that is too large to put together first.
llvm::Error writePieces(llvm::StringRef Path,
                        llvm::ArrayRef<llvm::StringRef> Text);

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_FILES_H
