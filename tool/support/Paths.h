// The names of files, and where warplint and other programs are installed.
#ifndef WARPLINT_TOOL_SUPPORT_PATHS_H
#define WARPLINT_TOOL_SUPPORT_PATHS_H

#include "llvm/ADT/Twine.h"

namespace warplint {

/// \p Path without dots, taken from \p Base or else the working directory.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Base = {});
/// With links resolved, so that one file has one name.
std::string canonicalPath(llvm::StringRef Path, llvm::StringRef Base = {});
/// Relative to the working directory if it lies below that.
std::string displayPath(llvm::StringRef Path);
std::string joinPath(llvm::StringRef Folder, const llvm::Twine &Name);
/// Whether \p Path lies in \p Folder, at any depth.
bool isBelow(llvm::StringRef Path, llvm::StringRef Folder);
/// Whether a package manager installs into folders of this name.
bool holdsPackages(llvm::StringRef Name);
const std::string &executablePath();
/// A file that is installed with the command, under share/warplint.
std::string resourcePath(llvm::StringRef Name);
/// The real file of the program \p Name, which may be a path.
std::string programPath(llvm::StringRef Name);
/// /usr for /usr/bin/gcc.
llvm::StringRef installPrefix(llvm::StringRef Program);

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_PATHS_H
