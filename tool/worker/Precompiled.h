// Precompiled prefixes in the cache, and whether one can stand for a file's
// own.
#ifndef WARPLINT_TOOL_WORKER_PRECOMPILED_H
#define WARPLINT_TOOL_WORKER_PRECOMPILED_H

#include "worker/ParserFileSystem.h"
#include "worker/Prefix.h"

namespace warplint {

struct Precompiled {
  Prefix Origin;
  std::string Text;
  llvm::StringRef Observed, Bytes;
  /// The user's top-level declarations in it.
  std::vector<uint64_t> Declarations;
  std::vector<std::string> UserFiles;
  std::unique_ptr<llvm::MemoryBuffer> Storage;
};

/// Finds the precompiled form of \p Start in the cache, or makes it. None if it
/// has errors, or would not mean what the file's own directives do.
std::optional<Precompiled> precompile(const Job &J, Prefix Start,
                                      ParserFileSystem &Disk);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_PRECOMPILED_H
