#include "driver/FixLoop.h"
#include "output/Formats.h"

using namespace llvm;

namespace warplint {

void FixLoop::spareReadOnly(const Report &Before) {
  for (const auto &Entry : fixableByFile(Before, AllowsUnsafe))
    if (isReadOnly(Entry.first))
      Spared[Entry.first] = "it is read-only";
}

/// How badly the files of \p One parsed.
static std::pair<Status, size_t> damage(const Report &One) {
  std::pair<Status, size_t> Total;
  for (const FileReport &File : One.Files) {
    Total.first = std::max(Total.first, File.State);
    Total.second += File.Problems.size() + File.Unanalysed.size();
  }
  return Total;
}

/// Stops early if fixed code does not parse, and spares its files.
Error FixLoop::converge(std::vector<Report> Reports) {
  const size_t SparedBefore = Spared.size();
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    Expected<std::vector<std::string>> Changed = Mender->apply(Found);
    if (!Changed)
      return Changed.takeError();
    std::vector<Job> Again;
    std::vector<Report *> Stale;
    for (auto [J, Old] : zip(Work.Jobs, Reports))
      if (any_of(*Changed, [&, &Old = Old](auto &Path) {
            return Old.Digests.count(Path);
          })) {
        Again.push_back(J);
        Stale.push_back(&Old);
      }
    if (Again.empty())
      break;
    std::vector<Report> Fresh = runJobs(Again, Mender->Texts, Running);
    for (auto [Old, New] : zip(Stale, Fresh)) {
      if (damage(New) > damage(*Old)) {
        writeProblems(errs(), New);
        for (const std::string &Path : *Changed)
          if (Old->Digests.count(Path))
            Spared[Path] = "with its fixes the code does not parse";
      }
      *Old = std::move(New);
    }
    if (Spared.size() > SparedBefore)
      break;
    Found = joined(Reports, Work.Refused);
    if (Error E = Select(Found, Mender->Texts))
      return E;
  }
  return Error::success();
}

Error FixLoop::run(ArrayRef<Report> Reports, const Report &Before) {
  for (size_t Known = SIZE_MAX; Known != Spared.size();) {
    Known = Spared.size();
    Found = Before;
    Mender.emplace(AllowsUnsafe, Spared);
    if (Error E = converge(Reports))
      return E;
  }
  return Error::success();
}

} // namespace warplint
