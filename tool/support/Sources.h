// The text of source files, on disk or not yet saved.
#ifndef WARPLINT_TOOL_SUPPORT_SOURCES_H
#define WARPLINT_TOOL_SUPPORT_SOURCES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <vector>

namespace warplint {

/// Texts that stand in for files on disk, by canonical path.
using Overlay = std::map<std::string, std::string>;

/// Null if \p Texts has none for \p Path, which need not be canonical.
const std::string *unsavedText(const Overlay &Texts, llvm::StringRef Path);
/// The unsaved text, or else that on disk; none if that cannot be read.
std::optional<std::string> currentText(const Overlay &Texts,
                                       llvm::StringRef Path);

/// The name under which Sources gives the code of a notebook's cell.
std::string cellPath(llvm::StringRef Notebook, unsigned Number);

/// The text of source files, read once.
class Sources {
public:
  explicit Sources(Overlay Texts = {}) : Texts(std::move(Texts)) {}
  /// Empty if the file cannot be read.
  llvm::StringRef text(const std::string &Path);
  /// Each with its line break.
  llvm::ArrayRef<llvm::StringRef> lines(const std::string &Path);
  /// Without its line break; \p Number counts from 1.
  llvm::StringRef line(const std::string &Path, unsigned Number);
  /// The UTF-16 units in a line before its byte \p Column, which counts from 1.
  unsigned utf16Column(const std::string &Path, unsigned Line, unsigned Column);

private:
  Overlay Texts;
  llvm::StringMap<std::vector<llvm::StringRef>> Lines;
};

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_SOURCES_H
