#include "support/Sources.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

const std::string *unsavedText(const Overlay &Texts, StringRef Path) {
  for (const auto &[Name, Text] : Texts)
    if (sys::path::filename(Name) == sys::path::filename(Path) &&
        Name == canonicalPath(Path))
      return &Text;
  return nullptr;
}

std::optional<std::string> currentText(const Overlay &Texts, StringRef Path) {
  const std::string *Unsaved = unsavedText(Texts, Path);
  return Unsaved ? *Unsaved : readSource(Path);
}

StringRef Sources::text(const std::string &Path) {
  auto [Entry, New] = Texts.try_emplace(Path);
  if (New)
    Entry->second = readSource(Path).value_or("");
  return Entry->second;
}

ArrayRef<StringRef> Sources::lines(const std::string &Path) {
  auto [Entry, New] = Lines.try_emplace(Path);
  if (New)
    Entry->second = splitLines(text(Path));
  return Entry->second;
}

StringRef Sources::line(const std::string &Path, unsigned Number) {
  ArrayRef<StringRef> All = lines(Path);
  return Number - 1 < All.size() ? All[Number - 1].rtrim("\r\n") : "";
}

unsigned Sources::utf16Column(const std::string &Path, unsigned Line,
                              unsigned Column) {
  StringRef Before = line(Path, Line).take_front(Column - 1);
  Before.consume_front(ByteOrderMark);
  return utf16Length(Before);
}

} // namespace warplint
