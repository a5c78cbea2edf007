#include "driver/Fixer.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace warplint {

static Error changedMeanwhile(StringRef Path) {
  return failure("'" + displayPath(Path) +
                 "' changed during the run, and was left as it is");
}

Error Fixer::load(ArrayRef<const Reported *> Fixes, const Report &Found) {
  for (const auto &[Path, Edits] : editsOf(Fixes)) {
    if (!Originals.count(Path))
      if (Error E = readFile(Path).moveInto(Originals[Path]))
        return E;
    auto Analysed = Found.Digests.find(Path);
    if (Analysed == Found.Digests.end() ||
        Analysed->second !=
            digest((Texts.count(Path) ? Texts : Originals).at(Path)))
      return changedMeanwhile(Path);
  }
  return Error::success();
}

Overlay Fixer::with(ArrayRef<const Reported *> Fixes) const {
  Overlay Result = Texts;
  for (const auto &[Path, Own] : editsOf(Fixes)) {
    std::string &Text =
        Result.try_emplace(Path, Originals.at(Path)).first->second;
    Text = applyEdits(Text, Own);
  }
  return Result;
}

void Fixer::apply(ArrayRef<const Reported *> Fixes) {
  Texts = with(Fixes);
  Applied += Fixes.size();
}

bool isReadOnly(StringRef Path) {
  auto Mode = sys::fs::getPermissions(Path);
  return !sys::fs::can_write(Path) || (Mode && !(*Mode & sys::fs::all_write));
}

static Error replace(const std::string &Path, StringRef Before,
                     StringRef After) {
  if (isReadOnly(Path))
    return failure("cannot fix '" + displayPath(Path) + "': it is read-only");
  Expected<std::string> Now = readFile(Path);
  if (!Now)
    return Now.takeError();
  return *Now == Before ? writeFile(Path, After) : changedMeanwhile(Path);
}

Error Fixer::save() const {
  Error All = Error::success();
  for (const auto &[Path, Text] : Texts)
    All = joinErrors(std::move(All), replace(Path, Originals.at(Path), Text));
  return All;
}

} // namespace warplint
