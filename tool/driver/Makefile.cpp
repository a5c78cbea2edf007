#include "driver/Makefile.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

/// A variable that is not known stays as it is, and so names no folder.
static std::string expand(StringRef Word,
                          const StringMap<std::string> &Variables) {
  const size_t Open = Word.find('$'), Close = Word.find_first_of(")}", Open);
  const auto Known = Close == StringRef::npos
                         ? Variables.end()
                         : Variables.find(Word.slice(Open + 2, Close));
  return Known == Variables.end()
             ? Word.str()
             : Word.take_front(Open).str() + Known->second +
                   expand(Word.drop_front(Close + 1), Variables);
}

static std::vector<std::string> includeFlagsIn(StringRef Text,
                                               StringRef Folder) {
  StringMap<std::string> Variables;
  std::vector<std::string> Found;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.split('#').first;
    const auto [Name, Value] = Line.split('=');
    // Only a single word can be a part of a path.
    if (const StringRef Word = Value.trim();
        !Word.empty() && Word.find_first_of(" \t") == StringRef::npos &&
        Word.size() < PATH_MAX)
      Variables[Name.trim(" \t:?")] =
          expand(Word, Variables).substr(0, PATH_MAX);
    SmallVector<StringRef> Words;
    SplitString(Line, Words, " \t\r=");
    for (auto [Index, Word] : enumerate(Words))
      if (Word.starts_with("-I"))
        Found.push_back(
            canonicalPath(expand(Word == "-I" && Index + 1 < Words.size()
                                     ? Words[Index + 1]
                                     : Word.drop_front(2),
                                 Variables),
                          Folder));
  }
  return Found;
}

std::vector<std::string> foldersInMakefile(StringRef Folder, StringRef Root) {
  for (StringRef At = Folder; !At.empty() && At.size() >= Root.size();
       At = sys::path::parent_path(At))
    if (const auto Text = readSource(joinPath(At, "Makefile")))
      return includeFlagsIn(*Text, At);
  return {};
}

} // namespace warplint
