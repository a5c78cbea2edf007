#include "driver/Fixer.h"
#include "output/Formats.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace warplint {

std::vector<const Reported *>
compatibleFixes(ArrayRef<const Reported *> Findings) {
  std::map<unsigned, unsigned> Taken; // The end of each edit, by its start.
  auto Touches = [&](const TextEdit &Edit) {
    auto After = Taken.upper_bound(Edit.Offset + Edit.Length);
    return After != Taken.begin() && std::prev(After)->second >= Edit.Offset;
  };
  std::vector<const Reported *> Chosen;
  for (const Reported *Found : Findings) {
    if (!Found->Fix || any_of(Found->Fix->Edits, Touches))
      continue;
    for (const TextEdit &Edit : Found->Fix->Edits)
      Taken[Edit.Offset] = Edit.Offset + Edit.Length;
    Chosen.push_back(Found);
  }
  return Chosen;
}

std::vector<TextEdit> editsOf(ArrayRef<const Reported *> Findings) {
  std::vector<TextEdit> Edits;
  for (const Reported *Found : Findings)
    if (Found->Fix)
      append_range(Edits, Found->Fix->Edits);
  sort(Edits, [](auto &A, auto &B) { return A.Offset < B.Offset; });
  return Edits;
}

std::map<std::string, std::vector<const Reported *>>
fixableByFile(const Report &Found, bool AllowsUnsafe) {
  std::map<std::string, std::vector<const Reported *>> ByFile;
  for (const Reported &One : Found.Findings)
    if (One.Fix && (One.Fix->isSafe() || One.Fix->OptedIn || AllowsUnsafe))
      ByFile[One.At.Path].push_back(&One);
  return ByFile;
}

std::string applyEdits(StringRef Text, ArrayRef<TextEdit> Edits,
                       unsigned Offset) {
  std::string Result;
  size_t At = 0;
  for (const TextEdit &Edit : Edits) {
    Result += Text.slice(At, Edit.Offset - Offset);
    Result += Edit.Text;
    At = Edit.Offset - Offset + Edit.Length;
  }
  return Result + Text.substr(At).str();
}

static Error changedMeanwhile(StringRef Path) {
  return failure("'" + displayPath(Path) +
                 "' changed during the run, and was left as it is");
}

Error Fixer::load(ArrayRef<const Reported *> Fixes, const Report &Found) {
  StringSet<> Checked;
  for (const Reported *One : Fixes) {
    const std::string &Path = One->At.Path;
    if (!Checked.insert(Path).second)
      continue;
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
  std::map<std::string, std::vector<const Reported *>> ByFile;
  for (const Reported *One : Fixes)
    ByFile[One->At.Path].push_back(One);
  Overlay Result = Texts;
  for (const auto &[Path, Own] : ByFile) {
    std::string &Text =
        Result.try_emplace(Path, Originals.at(Path)).first->second;
    Text = applyEdits(Text, editsOf(Own));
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

void Fixer::printDiff(raw_ostream &Out) const {
  // All of a patch's names start from one folder.
  const bool FromRoot = any_of(make_first_range(Texts), [](StringRef Path) {
    return displayPath(Path) == Path;
  });
  for (const auto &[Path, Text] : Texts)
    writeDiff(Out, FromRoot ? Path : displayPath(Path), Originals.at(Path),
              Text);
  if (FromRoot)
    errs() << "warplint: the patch reaches outside this folder, so apply it "
              "with 'patch -d / -p1'\n";
}

} // namespace warplint
