#include "output/LineHash.h"
#include "support/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace warplint {

// A line's hash is a polynomial of the first 100 UTF-16 units from its start
// on, without spaces and tabs, and with each line break as a line feed. U+FFFF
// and zeros follow the file's end. Equal hashes are numbered from 1.
std::vector<std::string> lineHashes(StringRef Text) {
  constexpr size_t Window = 100;
  constexpr uint64_t Base = 37;
  SmallVector<UTF16, 0> Written, Units;
  convertUTF8ToUTF16String(*jsonText(Text).getAsString(), Written);
  std::vector<size_t> Starts{0};
  for (auto [Index, Unit] : enumerate(Written)) {
    if (Unit == ' ' || Unit == '\t' ||
        (Unit == '\n' && Index && Written[Index - 1] == '\r'))
      continue;
    Units.push_back(Unit == '\r' ? '\n' : Unit);
    if (Units.back() == '\n')
      Starts.push_back(Units.size());
  }
  Units.push_back(0xFFFF);
  Units.append(Window, 0);

  std::vector<std::string> Hashes;
  StringMap<unsigned> Seen;
  for (size_t Start : Starts) {
    uint64_t Hash = 0;
    for (UTF16 Unit : ArrayRef(Units).slice(Start, Window))
      Hash = Hash * Base + Unit;
    const std::string Digits = utohexstr(Hash, /*LowerCase=*/true);
    Hashes.push_back(Digits + ":" + utostr(++Seen[Digits]));
  }
  return Hashes;
}

} // namespace warplint
