// Fuzzes the reader of compile commands and response files.
#include "driver/Flags.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdlib>

using namespace llvm;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  // One word in each line, and after a null byte the text of any response file.
  const auto Parts = StringRef(Data, Size).split('\0');
  std::vector<std::string> Command;
  for (const StringRef Word : split(Parts.first, '\n'))
    Command.push_back(Word.str());
  auto Flags = expectedToOptional(warplint::parseCommand(
      Command, "/project", [&](StringRef) { return Parts.second.str(); }));
  // No input may get a flag through that makes Clang load or write a file.
  if (Flags)
    for (const StringRef Flag : Flags->Parser)
      if (!Flag.starts_with("-") || Flag.starts_with("-X") ||
          Flag.starts_with("-o") || Flag.starts_with("-M") ||
          Flag.starts_with("-fplugin") || Flag == "-D" || Flag == "-I")
        std::abort();
  return 0;
}
