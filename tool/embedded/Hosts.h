// Reads the sources that files hold in strings.
#ifndef WARPLINT_TOOL_EMBEDDED_HOSTS_H
#define WARPLINT_TOOL_EMBEDDED_HOSTS_H

#include "embedded/Source.h"
#include "support/Sources.h"
#include <memory>

namespace warplint {

/// A Python file or a notebook.
bool hasPythonName(llvm::StringRef Path);
/// Whether a text search leaves it open that the file holds a source.
bool mayHoldSources(llvm::StringRef Path, llvm::StringRef Text);

/// One for each of \p Paths. All the Python among them takes one process.
std::vector<std::shared_ptr<const HostFile>>
readHosts(llvm::ArrayRef<std::string> Paths, const Overlay &Texts,
          const std::string &CacheFolder);

} // namespace warplint

#endif // WARPLINT_TOOL_EMBEDDED_HOSTS_H
