// Tells a project's own files from the libraries that are installed in and near
// it.
#ifndef WARPLINT_TOOL_DRIVER_PROJECT_H
#define WARPLINT_TOOL_DRIVER_PROJECT_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace warplint {

/// A .cu or .hip file.
bool isCudaSource(llvm::StringRef Path);
/// One of those, or a .cuh file.
bool hasCudaName(llvm::StringRef Path);
/// A source or a header of CUDA, HIP, C or C++.
bool hasSourceName(llvm::StringRef Path);

/// What a scan of a folder leaves out: hidden folders, CMake's own, virtual
/// environments and other homes of packages, and what git ignores.
class FolderFilter {
public:
  explicit FolderFilter(bool ObeysGit = true) : ObeysGit(ObeysGit) {}

  /// Whether a scan of \p Root passes over \p Path, which lies below it.
  bool skips(llvm::StringRef Root, llvm::StringRef Path);
  /// Visits each file below \p Root that is not passed over.
  llvm::Error scan(llvm::StringRef Root,
                   llvm::function_ref<void(llvm::StringRef)> Visit) {
    return scan(Root, Root, Visit);
  }
  /// Adds the sources of CUDA and HIP there, and the headers that define a
  /// kernel.
  /// \p Hosts gets the files that may hold kernels in strings.
  llvm::Error listCudaFiles(llvm::StringRef Root, std::set<std::string> &Files,
                            std::set<std::string> *Hosts = nullptr);

private:
  llvm::Error scan(llvm::StringRef Root, llvm::StringRef Folder,
                   llvm::function_ref<void(llvm::StringRef)> Visit);
  /// As skips(), for an entry whose own folder is not passed over.
  bool skipsEntry(llvm::StringRef Root, llvm::StringRef Path, bool IsFolder);

  const bool ObeysGit;
  /// What git ignores, by the root or the inner repository that it is below.
  llvm::StringMap<llvm::StringSet<>> Ignored;
};

/// The top of the project that \p File is part of: its repository; else the
/// folder of \p Database or the working directory, if it lies below one of
/// them; else its own folder.
std::string projectRoot(llvm::StringRef File, llvm::StringRef Database);
/// The same, but a repository counts even if it ignores the file. This runs no
/// program.
std::string nearestRoot(llvm::StringRef File, llvm::StringRef Database);

/// The top of the checkout that holds \p Folder: its repository, or the
/// folder that also holds the build with \p Database, whichever is nearer.
std::string checkoutOf(llvm::StringRef Folder, llvm::StringRef Database);

/// The files that --fix may change.
class Project {
public:
  /// \p Named are the paths on the command line, and \p Linted the files that
  /// they, or the database, stand for, each with its database.
  Project(llvm::ArrayRef<std::string> Named,
          const std::map<std::string, std::string> &Linted);

  bool owns(llvm::StringRef File);
  const std::set<std::string> &roots() const { return Roots; }

private:
  std::set<std::string> NamedPaths, Roots;
  FolderFilter Filter;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_PROJECT_H
