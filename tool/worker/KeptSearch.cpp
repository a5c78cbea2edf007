#include "worker/KeptSearch.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

KeptSearch::KeptSearch(const Job &J, std::string Text)
    : Memory{std::move(Text)}, J(J), Key("search\n" + J.key()) {
  if (const auto Entry = Cache(J.CacheFolder, J.Texts).find(Key))
    for (const StringRef Word : split(Entry->Payload, ' '))
      if (uint64_t Digest = 0; to_integer(Word, Digest))
        Memory.Old.insert(Digest);
}

void KeptSearch::store(StringRef Observed) const {
  if (Memory.New == Memory.Old)
    return;
  // The entry holds while the other files do.
  std::string Others;
  for (const StringRef Line : splitLines(Observed))
    if (Line.front() != Observations::Content ||
        !Line.ends_with(" " + J.File + "\n"))
      Others += Line;
  Cache(J.CacheFolder, J.Texts)
      .store(
          Key, Others,
          join(map_range(Memory.New, [](uint64_t One) { return utostr(One); }),
               " "));
}

} // namespace warplint
