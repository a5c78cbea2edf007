// Finds the flags that a project's Python gives to its CUDA files.
#ifndef WARPLINT_TOOL_DRIVER_EXTENSIONS_H
#define WARPLINT_TOOL_DRIVER_EXTENSIONS_H

#include "embedded/Source.h"
#include "support/Sources.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace warplint {

class ExtensionFinder {
public:
  ExtensionFinder(const Overlay &Texts, std::string CacheFolder)
      : Texts(Texts), CacheFolder(std::move(CacheFolder)) {}

  struct Call {
    std::string File;
    const CallOptions *Options;
  };
  /// The calls of load() and CUDAExtension() that name \p File. They are looked
  /// for in its folder, those above it up to \p Root, and the folders in those.
  /// If some have no unknown flag, only those.
  std::vector<Call> callsFor(llvm::StringRef File, llvm::StringRef Root);

private:
  using Hosts = std::vector<std::shared_ptr<const HostFile>>;
  const Hosts &buildersAround(llvm::StringRef Folder);

  const Overlay &Texts;
  const std::string CacheFolder;
  llvm::StringMap<Hosts> ByFolder;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_EXTENSIONS_H
