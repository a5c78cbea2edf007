#include "support/Sources.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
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

constexpr StringLiteral CellMark = ":cell ";

std::string cellPath(StringRef Notebook, unsigned Number) {
  return (Notebook + CellMark + Twine(Number)).str();
}

static std::string codeOfCell(StringRef Notebook, size_t Number) {
  Notebook.consume_front(ByteOrderMark);
  const auto Tree = expectedToOptional(parseJson(Notebook));
  const json::Object *Top = Tree ? Tree->getAsObject() : nullptr;
  const json::Array *Cells = Top ? Top->getArray("cells") : nullptr;
  if (!Cells || Number - 1 >= Cells->size())
    return "";
  json::Path::Root Root;
  json::ObjectMapper In((*Cells)[Number - 1], Root);
  std::vector<std::string> Lines;
  std::string Whole;
  return In && In.map("source", Lines)   ? join(Lines, "")
         : In && In.map("source", Whole) ? Whole
                                         : "";
}

StringRef Sources::text(const std::string &Path) {
  auto [Entry, New] = Texts.try_emplace(Path);
  if (!New)
    return Entry->second;
  const auto [Notebook, Cell] = StringRef(Path).rsplit(CellMark);
  size_t Number = 0;
  return Entry->second =
             Notebook.ends_with(".ipynb") && to_integer(Cell, Number)
                 ? codeOfCell(text(Notebook.str()), Number)
                 : readSource(Path).value_or("");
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
