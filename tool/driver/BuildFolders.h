// Where builds leave their compile commands.
#ifndef WARPLINT_TOOL_DRIVER_BUILDFOLDERS_H
#define WARPLINT_TOOL_DRIVER_BUILDFOLDERS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace warplint {

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json",
                              NinjaName = "build.ninja";

/// Whether torch.utils.cpp_extension has written that file, for CUDA.
bool isExtensionBuild(llvm::StringRef Path);

/// The nearest compile_commands.json in or above \p Folder, or in a build/
/// beside it; empty if there is none.
std::string findDatabase(llvm::StringRef Folder);

/// The databases in the other build folders of \p Folder's project, and the
/// build.ninja of a PyTorch extension: the nearest first, and then the newest.
std::vector<std::string> otherDatabases(llvm::StringRef Folder);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_BUILDFOLDERS_H
