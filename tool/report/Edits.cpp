#include "report/Edits.h"

using namespace llvm;

namespace warplint {

std::vector<const Reported *> fixable(const Report &Found, bool AllowsUnsafe) {
  std::vector<const Reported *> All;
  for (const Reported &One : Found.Findings)
    if (One.Fix && (One.Fix->isAutomatic() || AllowsUnsafe))
      All.push_back(&One);
  return All;
}

std::vector<const Reported *>
compatibleFixes(std::vector<const Reported *> Findings) {
  // A bug is mended first, and the idioms in a kernel last.
  auto Rank = [](const Reported *One) {
    return std::pair(One->Kind, One->Kind == Category::Speed && One->Gain
                                    ? -One->Gain->Share
                                    : 0);
  };
  stable_sort(Findings, [&](auto *A, auto *B) { return Rank(A) < Rank(B); });
  // In each file, the end of each edit by its start.
  StringMap<std::map<unsigned, unsigned>> Taken;
  auto Touches = [&](const TextEdit &Edit) {
    const auto &Own = Taken[Edit.At.Path];
    auto After = Own.upper_bound(Edit.Offset + Edit.Length);
    return After != Own.begin() && std::prev(After)->second >= Edit.Offset;
  };
  erase_if(Findings, [&](const Reported *Found) {
    if (any_of(Found->Fix->Edits, Touches))
      return true;
    for (const TextEdit &Edit : Found->Fix->Edits)
      Taken[Edit.At.Path][Edit.Offset] = Edit.Offset + Edit.Length;
    return false;
  });
  return Findings;
}

EditsByFile editsOf(ArrayRef<const Reported *> Findings) {
  EditsByFile All;
  for (const Reported *Found : Findings)
    for (const TextEdit &Edit : Found->Fix->Edits)
      All[Edit.At.Path].push_back(Edit);
  for (std::vector<TextEdit> &Own : make_second_range(All))
    stable_sort(Own, [](auto &A, auto &B) { return A.Offset < B.Offset; });
  return All;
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
