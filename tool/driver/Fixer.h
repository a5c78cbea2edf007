// Applies fixes: first in memory, then to disk.
#ifndef WARPLINT_TOOL_DRIVER_FIXER_H
#define WARPLINT_TOOL_DRIVER_FIXER_H

#include "report/Edits.h"
#include "support/Sources.h"
#include "llvm/Support/Error.h"

namespace warplint {

bool isReadOnly(llvm::StringRef Path);

class Fixer {
public:
  /// Reads the files of \p Fixes, which must be as \p Found analysed them.
  llvm::Error load(llvm::ArrayRef<const Reported *> Fixes, const Report &Found);
  /// The texts as they would be with \p Fixes, which are loaded and compatible.
  Overlay with(llvm::ArrayRef<const Reported *> Fixes) const;
  void apply(llvm::ArrayRef<const Reported *> Fixes);
  /// Replaces each file, unless it has changed since it was read.
  llvm::Error save() const;
  /// The text that was read from \p Path, which is one of Texts.
  llvm::StringRef original(const std::string &Path) const {
    return Originals.at(Path);
  }

  /// The files that fixes have changed.
  Overlay Texts;
  unsigned Applied = 0;

private:
  Overlay Originals;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_FIXER_H
