// The file system as the parser sees it.
#ifndef WARPLINT_TOOL_WORKER_PARSERFILESYSTEM_H
#define WARPLINT_TOOL_WORKER_PARSERFILESYSTEM_H

#include "cache/Cache.h"
#include "worker/Job.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace warplint {

/// Serves unsaved texts, adapts nvcc's dialect, and notes what is asked of it.
class ParserFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit ParserFileSystem(const Job &J);

  /// Gives the parser \p Bytes for \p Path, which is not observed.
  void provide(const std::string &Path, llvm::StringRef Bytes);
  /// The file's own text. Reading it counts as an observation.
  llvm::Expected<std::string> read(const std::string &Path);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override {
    return lookUp(Path, false);
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Failed) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  bool isToolkitHeader(llvm::StringRef Path) const;

  Observations Observed;
  /// Off while Clang's driver runs, which reads cuda.h only for its version.
  bool Adapts = true;

private:
  llvm::ErrorOr<llvm::vfs::Status> lookUp(const llvm::Twine &Name,
                                          bool WillRead);
  bool isLibraryHeader(llvm::StringRef Path) const;

  const Job &J;
  /// Empty if the toolkit has no folder of its own.
  llvm::StringRef ToolkitFolder;
  llvm::StringMap<llvm::StringRef> Provided;
};

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_PARSERFILESYSTEM_H
