#include "worker/KeptSearch.h"
#include "support/Text.h"

using namespace llvm;

namespace warplint {

KeptSearch::KeptSearch(const Job &J, std::string Text, const Observations &Read)
    : Memory{std::move(Text)}, J(J),
      Key(formatv("search {0}\n{1}", Read.digestWithout(J.File), J.key())) {
  if (const auto Entry = Cache(J.CacheFolder, J.Texts).find(Key))
    if (auto Kept = expectedToOptional(json::parse(Entry->Payload)))
      Memory.Old = std::move(*Kept->getAsObject());
}

void KeptSearch::store() const {
  if (Memory.New == Memory.Old)
    return;
  // The key says all that the entry depends on.
  Observations Always;
  Always.add(Observations::Folder, J.CacheFolder);
  Cache(J.CacheFolder, J.Texts)
      .store(Key, Always.text(), toText(json::Object(Memory.New)));
}

} // namespace warplint
