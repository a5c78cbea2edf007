// Errors, paths and files, as every part of the command needs them.
#ifndef WARPLINT_TOOL_SUPPORT_SUPPORT_H
#define WARPLINT_TOOL_SUPPORT_SUPPORT_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <map>

namespace warplint {

enum ExitStatus : uint8_t { Clean, Warned, NotDone };

constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

llvm::Error failure(const llvm::Twine &Message);

/// \p Path without dots, taken from \p Base or else the working directory.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Base = {});
/// With links resolved, so that one file has one name.
std::string canonicalPath(llvm::StringRef Path, llvm::StringRef Base = {});
/// Relative to the working directory if it lies below that.
std::string displayPath(llvm::StringRef Path);
std::string joinPath(llvm::StringRef Folder, const llvm::Twine &Name);
/// Whether \p Path lies in \p Folder, at any depth.
bool isBelow(llvm::StringRef Path, llvm::StringRef Folder);

const std::string &executablePath();
/// A file that is installed with the command, under share/warplint.
std::string resourcePath(llvm::StringRef Name);
/// The real file of the program \p Name, which may be a path.
std::string programPath(llvm::StringRef Name);
/// /usr for /usr/bin/gcc.
llvm::StringRef installPrefix(llvm::StringRef Program);

/// The paths in \p Folder, sorted.
std::vector<std::string> entriesOf(const llvm::Twine &Folder);
llvm::Expected<std::string> readFile(llvm::StringRef Path);
constexpr uint64_t MaxSourceSize = 32 << 20;
/// None for what the parser would refuse: a file that is too large, or a pipe,
/// whose reading might never end.
std::optional<std::string> readSource(llvm::StringRef Path);
/// Zero if there is no such file.
uint64_t fileSize(llvm::StringRef Path);
bool hasUtf16Mark(llvm::StringRef Bytes);
/// Writes all of \p Text or nothing.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text);

std::string digest(llvm::StringRef Bytes);
/// \p Bytes as a JSON string, in which what is not UTF-8 is replaced.
llvm::json::Value jsonText(llvm::StringRef Bytes);
std::string toText(const llvm::json::Value &Value);
/// Blanks what is nested too deep in the JSON \p Text for the parser's stack.
/// Returns whether there was any.
bool pruneDeepJson(std::string &Text);
/// For a text from outside, which may be nested without bound.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);
/// A path as it stands in a URI.
std::string percentEncode(llvm::StringRef Path);
/// \p Text with a ? for each character that a terminal would obey or that turns
/// the direction of writing, but for those in \p Kept.
std::string printable(llvm::StringRef Text, llvm::StringRef Kept = "\t");
/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

/// Texts that stand in for files on disk, by canonical path.
using Overlay = std::map<std::string, std::string>;
/// Null if \p Texts has none for \p Path, which need not be canonical.
const std::string *unsavedText(const Overlay &Texts, llvm::StringRef Path);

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

std::vector<llvm::StringRef> splitLines(llvm::StringRef Text);
/// The length of \p Text in UTF-16 code units.
unsigned utf16Length(llvm::StringRef Text);

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_SUPPORT_H
