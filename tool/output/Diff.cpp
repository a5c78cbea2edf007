// A unified diff, as `git apply` and `patch -p1` read it.
#include "output/Formats.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

using namespace llvm;

namespace warplint {
namespace {

struct Row {
  char Mark;
  StringRef Line;
  /// The lines that each side has before this row.
  size_t Old, New;
};

} // namespace

static std::vector<Row> align(ArrayRef<StringRef> Old,
                              ArrayRef<StringRef> New) {
  using Anchors = std::vector<std::pair<size_t, StringRef>>;
  auto Number = [](ArrayRef<StringRef> Lines) {
    Anchors Numbered;
    for (auto [Index, Line] : enumerate(Lines))
      Numbered.emplace_back(Index, Line);
    return Numbered;
  };
  std::vector<std::pair<size_t, size_t>> Common{{Old.size(), New.size()}};
  longestCommonSequence<size_t, StringRef, Anchors>(
      Number(Old), Number(New), std::equal_to<StringRef>(),
      [&](size_t A, size_t B) { Common.emplace_back(A, B); });
  sort(Common);
  std::vector<Row> Rows;
  size_t A = 0, B = 0;
  for (auto [NextA, NextB] : Common) {
    for (; A < NextA; ++A)
      Rows.push_back({'-', Old[A], A, B});
    for (; B < NextB; ++B)
      Rows.push_back({'+', New[B], A, B});
    if (A < Old.size())
      Rows.push_back({' ', Old[A], A, B});
    ++A;
    ++B;
  }
  return Rows;
}

void writeDiff(raw_ostream &Out, StringRef Path, StringRef Before,
               StringRef After) {
  constexpr size_t Context = 3;
  const std::vector<Row> Rows = align(splitLines(Before), splitLines(After));
  const StringRef Name = Path.ltrim('/');
  for (auto [Mark, Side] : {std::pair("--- ", "a/"), std::pair("+++ ", "b/")})
    if (Name.find_first_of("\t\n\"\\") != StringRef::npos)
      (Out << Mark << '"' << Side).write_escaped(Name) << "\"\n";
    else
      Out << Mark << Side << Name << (Name.contains(' ') ? "\t\n" : "\n");
  for (size_t I = 0; I < Rows.size(); ++I) {
    if (Rows[I].Mark == ' ')
      continue;
    const size_t First = I - std::min(I, Context);
    for (size_t Next = I; Next < Rows.size() && Next <= I + 2 * Context + 1;
         ++Next)
      if (Rows[Next].Mark != ' ')
        I = Next;
    const auto Hunk =
        ArrayRef(Rows).drop_front(First).take_front(I + 1 + Context - First);
    auto Lines = [&](char Other) {
      return count_if(Hunk, [&](const Row &R) { return R.Mark != Other; });
    };
    Out << formatv("@@ -{0},{1} +{2},{3} @@\n", Hunk[0].Old + 1, Lines('+'),
                   Hunk[0].New + 1, Lines('-'));
    for (const Row &R : Hunk)
      Out << R.Mark << R.Line
          << (R.Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  }
}

} // namespace warplint
