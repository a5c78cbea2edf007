// Asks git which lines have changed.
#include "driver/Filters.h"
#include "driver/Process.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

using LineRanges = std::vector<std::pair<unsigned, unsigned>>;

static Expected<std::string> git(StringRef Folder,
                                 ArrayRef<std::string> Words) {
  std::vector<std::string> Command{"git", "--literal-pathspecs", "-C",
                                   Folder.str()};
  append_range(Command, Words);
  Expected<Outcome> End = Program(Command).finish();
  if (!End)
    return End.takeError();
  if (!End->succeeded())
    return failure(StringRef(End->Errors).split('\n').first);
  return End->Output;
}

namespace {

/// The revision in one repository.
struct Base {
  std::string Root, Commit;
};

} // namespace

static Expected<Base> baseOf(StringRef Folder, StringRef Revision) {
  Expected<std::string> Answer =
      git(Folder, {"rev-parse", "--show-toplevel", "--verify",
                   "--end-of-options", (Revision + "^{commit}").str()});
  if (!Answer)
    return failure("--changed-since: cannot find the revision '" + Revision +
                   "': " + toString(Answer.takeError()));
  auto [Root, Commit] = StringRef(*Answer).rtrim().rsplit('\n');
  return Base{canonicalPath(Root), Commit.str()};
}

/// The name that \p Path had at \p Since.
static std::string formerName(const Base &Since, const std::string &Path) {
  const std::string Renames =
      expectedToOptional(git(Since.Root, {"diff", "-M", "--diff-filter=R",
                                          "--name-status", "-z", Since.Commit}))
          .value_or("");
  SmallVector<StringRef> Fields;
  StringRef(Renames).split(Fields, '\0');
  for (size_t I = 0; I + 2 < Fields.size(); I += 3)
    if (joinPath(Since.Root, Fields[I + 2]) == Path)
      return joinPath(Since.Root, Fields[I + 1]);
  return Path;
}

/// Each file is judged in its own repository. It is all new if that lacks the
/// revision, and old if it is in none, as a library's header is.
static Expected<LineRanges> changedLines(StringRef Revision,
                                         const std::string &Path) {
  const LineRanges All{{1, UINT_MAX}};
  const StringRef Folder = sys::path::parent_path(Path);
  const std::optional<Base> Since =
      expectedToOptional(baseOf(Folder, Revision));
  if (!Since)
    return Folder.empty() || errorToBool(git(Folder, {"rev-parse"}).takeError())
               ? LineRanges()
               : All;
  Expected<std::string> Tracked = git(Since->Root, {"ls-files", "--", Path});
  if (!Tracked)
    return Tracked.takeError();
  if (Tracked->empty())
    return All;
  Expected<std::string> Diff =
      git(Since->Root, {"diff", "--no-ext-diff", "--no-textconv", "--no-color",
                        "--text", "-M", "--inter-hunk-context=0", "-U0",
                        Since->Commit, "--", Path, formerName(*Since, Path)});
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

/// Fails unless the repository of one of the files has \p Revision.
static Error findRevision(StringRef Revision, const Report &Found) {
  SetVector<StringRef> Folders;
  for (const FileReport &File : Found.Files)
    Folders.insert(sys::path::parent_path(File.Path));
  if (any_of(Folders, [&](StringRef Folder) {
        return !errorToBool(baseOf(Folder, Revision).takeError());
      }))
    return Error::success();
  return baseOf(Folders.empty() ? "." : Folders.front(), Revision).takeError();
}

static std::vector<Span> placesOf(const Reported &One) {
  std::vector<Span> Places = One.Causes;
  Places.push_back(One.At);
  for (const Message &Note : One.Notes)
    Places.push_back(Note.At);
  return Places;
}

Error keepChangedSince(StringRef Revision, Report &Found) {
  if (Error E = findRevision(Revision, Found))
    return E;
  std::map<std::string, LineRanges> Changed;
  for (const Reported &One : Found.Findings)
    for (const Span &At : placesOf(One))
      Changed[At.Path];
  for (auto &[Path, Ranges] : Changed)
    if (Error E = changedLines(Revision, Path).moveInto(Ranges))
      return E;
  auto IsChanged = [&](const Span &At) {
    return any_of(Changed[At.Path], [&](const auto &Range) {
      return Range.first <= std::max(At.Line, At.EndLine) &&
             At.Line <= Range.second;
    });
  };
  erase_if(Found.Findings, [&](const Reported &One) {
    return none_of(placesOf(One), IsChanged);
  });
  return Error::success();
}

} // namespace warplint
