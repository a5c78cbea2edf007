// Encodings, lines, digests and words.
#ifndef WARPLINT_TOOL_SUPPORT_TEXT_H
#define WARPLINT_TOOL_SUPPORT_TEXT_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace warplint {

constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
bool hasUtf16Mark(llvm::StringRef Bytes);
std::string digest(llvm::StringRef Bytes);
/// A path as it stands in a URI.
std::string percentEncode(llvm::StringRef Path);
/// \p Text with a ? for each character that a terminal would obey or that turns
/// the direction of writing, but for those in \p Kept.
std::string printable(llvm::StringRef Text, llvm::StringRef Kept = "\t");
/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);
std::vector<llvm::StringRef> splitLines(llvm::StringRef Text);
/// The length of \p Text in UTF-16 code units.
unsigned utf16Length(llvm::StringRef Text);

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_TEXT_H
