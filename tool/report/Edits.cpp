#include "report/Edits.h"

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
    if (One.Fix && (One.Fix->isAutomatic() || AllowsUnsafe))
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

} // namespace warplint
