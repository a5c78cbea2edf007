// Asks git which lines have changed.
#include "driver/Filters.h"
#include "driver/Process.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

using LineRanges = std::vector<std::pair<unsigned, unsigned>>;

static Expected<std::string> git(StringRef Folder,
                                 ArrayRef<std::string> Words) {
  std::vector<std::string> Command{"git", "--literal-pathspecs", "-C",
                                   Folder.str()};
  append_range(Command, Words);
  Expected<Outcome> End = runProgram(Command);
  if (!End)
    return End.takeError();
  if (!End->succeeded())
    return failure(StringRef(End->Errors).split('\n').first);
  return End->Output;
}

static Expected<LineRanges> changedLines(const std::string &Root,
                                         const std::string &Commit,
                                         const std::string &Path) {
  if (!StringRef(Path).starts_with(Root + "/"))
    return LineRanges();
  Expected<std::string> Tracked = git(Root, {"ls-files", "--", Path});
  if (!Tracked)
    return Tracked.takeError();
  if (Tracked->empty())
    return LineRanges{{1, UINT_MAX}};
  Expected<std::string> Diff = git(
      Root, {"diff", "--no-ext-diff", "--no-textconv", "--no-color", "--text",
             "--inter-hunk-context=0", "-U0", Commit, "--", Path});
  if (!Diff)
    return Diff.takeError();
  LineRanges Ranges;
  for (StringRef Line : splitLines(*Diff)) {
    unsigned First = 0, Count = 1;
    if (!Line.starts_with("@@ ") ||
        (Line = Line.split('+').second).consumeInteger(10, First))
      continue;
    if (Line.consume_front(","))
      Line.consumeInteger(10, Count);
    if (Count)
      Ranges.emplace_back(First, First + Count - 1);
  }
  return Ranges;
}

Error keepChangedSince(StringRef Revision, Report &Found) {
  const std::string Folder =
      Found.Files.empty() ? "."
                          : sys::path::parent_path(Found.Files[0].Path).str();
  Expected<std::string> Answer =
      git(Folder, {"rev-parse", "--show-toplevel", "--verify",
                   "--end-of-options", (Revision + "^{commit}").str()});
  if (!Answer)
    return failure("--changed-since: cannot find the revision '" + Revision +
                   "': " + toString(Answer.takeError()));
  auto [Root, Commit] = StringRef(*Answer).rtrim().rsplit('\n');

  std::map<std::string, LineRanges> Changed;
  for (const Reported &One : Found.Findings) {
    Changed[One.At.Path];
    for (const Message &Note : One.Notes)
      Changed[Note.At.Path];
  }
  for (auto &[Path, Ranges] : Changed)
    if (Error E = changedLines(canonicalPath(Root), Commit.str(), Path)
                      .moveInto(Ranges))
      return E;
  auto IsChanged = [&](const Span &At) {
    return any_of(Changed[At.Path], [&](const auto &Range) {
      return Range.first <= std::max(At.Line, At.EndLine) &&
             At.Line <= Range.second;
    });
  };
  erase_if(Found.Findings, [&](const Reported &One) {
    return !IsChanged(One.At) && none_of(One.Notes, [&](const Message &N) {
      return IsChanged(N.At);
    });
  });
  return Error::success();
}

} // namespace warplint
