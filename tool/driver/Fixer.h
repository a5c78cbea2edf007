// Applies fixes: first in memory, then to disk.
#ifndef WARPLINT_TOOL_DRIVER_FIXER_H
#define WARPLINT_TOOL_DRIVER_FIXER_H

#include "Report.h"

namespace warplint {

/// Those of \p Findings, all in one file, whose fixes do not touch each other.
std::vector<const Reported *>
compatibleFixes(llvm::ArrayRef<const Reported *> Findings);
/// In the order of the file.
std::vector<TextEdit> editsOf(llvm::ArrayRef<const Reported *> Findings);
/// The findings with a fix that may be applied, by file.
std::map<std::string, std::vector<const Reported *>>
fixableByFile(const Report &Found, bool AllowsUnsafe);
/// \p Text starts at \p Offset in its file.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<TextEdit> Edits,
                       unsigned Offset = 0);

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
  void printDiff(llvm::raw_ostream &Out) const;

  /// The files that fixes have changed.
  Overlay Texts;
  unsigned Applied = 0;

private:
  Overlay Originals;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_FIXER_H
