#include "support/Text.h"
#include "support/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warplint {

bool hasUtf16Mark(StringRef Bytes) {
  return hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()});
}

std::string digest(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return utohexstr(Hash.high64, true, 16) + utohexstr(Hash.low64, true, 16);
}

std::string percentEncode(StringRef Path) {
  std::string Encoded;
  for (char C : Path)
    Encoded += isAlnum(C) || StringRef("/-_.~").contains(C)
                   ? std::string(1, C)
                   : "%" + toHex(StringRef(&C, 1));
  return Encoded;
}

static bool isControl(UTF32 Code) {
  return Code < 0x20 || (Code >= 0x7F && Code < 0xA0) ||
         (Code >= 0x2028 && Code <= 0x202E) ||
         (Code >= 0x2066 && Code <= 0x2069);
}

std::string printable(StringRef Text, StringRef Kept) {
  std::string Result;
  for (const UTF8 *At = Text.bytes_begin(); At != Text.bytes_end();) {
    const UTF8 *Start = At;
    UTF32 Code = 0;
    // A byte that is not UTF-8 is taken as Latin-1.
    if (convertUTF8Sequence(&At, Text.bytes_end(), &Code, strictConversion) !=
        conversionOK) {
      Code = *Start;
      At = Start + 1;
    }
    if (isControl(Code) && !Kept.contains(char(*Start)))
      Result += '?';
    else
      Result.append(Start, At);
  }
  return Result;
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
    Text = Text.drop_front(Lines.back().size());
  }
  return Lines;
}

unsigned utf16Length(StringRef Text) {
  SmallVector<UTF16> Units;
  convertUTF8ToUTF16String(*jsonText(Text).getAsString(), Units);
  return Units.size();
}

} // namespace warplint
