// Asks git which lines have changed.
#include "driver/Filters.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Git.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

using LineRanges = std::vector<std::pair<unsigned, unsigned>>;

/// The first line of git's answer; empty if it fails.
static std::string ask(StringRef Folder, ArrayRef<std::string> Words) {
  return StringRef(expectedToOptional(git(Folder, Words)).value_or(""))
      .split('\n')
      .first.str();
}

static Expected<std::string> commitOf(StringRef Folder, StringRef Revision) {
  Expected<std::string> Answer =
      git(Folder, {"rev-parse", "--verify", "--end-of-options",
                   (Revision + "^{commit}").str()});
  if (!Answer)
    return Answer;
  return StringRef(*Answer).rtrim().str();
}

/// The lines that the hunks of \p Diff add. One that only deletes gives an
/// empty range, which ends at the line before.
static LineRanges addedLines(StringRef Diff) {
  LineRanges Ranges;
  for (StringRef Line : splitLines(Diff)) {
    unsigned First = 0, Count = 1;
    if (!Line.starts_with("@@ ") ||
        (Line = Line.split('+').second).consumeInteger(10, First))
      continue;
    if (Line.consume_front(","))
      Line.consumeInteger(10, Count);
    if (Count)
      Ranges.emplace_back(First, First + Count - 1);
    else
      Ranges.emplace_back(First + 1, First);
  }
  return Ranges;
}

namespace {

/// Compares each file with the revision, in the file's own repository.
class History {
public:
  explicit History(StringRef Revision) : Revision(Revision) {}

  /// Fails unless the repository of one of the files has the revision.
  Error findRevision(const Report &Found) {
    SetVector<StringRef> Folders;
    for (const FileReport &File : Found.Files)
      Folders.insert(sys::path::parent_path(File.Path));
    const std::string Here = canonicalPath(".");
    if (Folders.empty())
      Folders.insert(Here);
    if (any_of(Folders, [&](StringRef Folder) {
          return !rootOf(Folder).empty() && baseOf(rootOf(Folder));
        }))
      return Error::success();
    return failure(
        "--changed-since: cannot find the revision '" + Revision +
        "': " + toString(commitOf(Folders.front(), Revision).takeError()));
  }

  /// A file is all new if its repository has nothing to compare it with, and
  /// old if it is in none, as a library's header is.
  Expected<LineRanges> changedLines(const std::string &Path) {
    const LineRanges All{{1, UINT_MAX}};
    const std::string &Root = rootOf(sys::path::parent_path(Path));
    if (Root.empty())
      return LineRanges();
    const std::string Base = baseOf(Root).value_or("");
    if (Base.empty())
      return All;
    Expected<std::string> Tracked =
        git(Root, {"--literal-pathspecs", "ls-files", "--", Path});
    if (!Tracked)
      return Tracked.takeError();
    if (Tracked->empty())
      return All;
    Expected<std::string> Diff = git(
        Root, {"--literal-pathspecs", "diff", "--no-ext-diff", "--no-textconv",
               "--no-color", "--text", "-M", "--inter-hunk-context=0", "-U0",
               Base, "--", Path, formerName(Root, Base, Path)});
    if (!Diff)
      return Diff.takeError();
    return addedLines(*Diff);
  }

private:
  /// Empty outside a work tree.
  const std::string &rootOf(StringRef Folder) {
    auto [Entry, New] = Roots.try_emplace(Folder);
    if (New && !Folder.empty())
      if (auto Top = ask(Folder, {"rev-parse", "--show-toplevel"});
          !Top.empty())
        Entry->second = canonicalPath(Top);
    return Entry->second;
  }

  /// The commit to compare with: empty for a submodule that is new, and none if
  /// the repository lacks the revision.
  std::optional<std::string> baseOf(const std::string &Root) {
    if (auto Known = Bases.find(Root); Known != Bases.end())
      return Known->second;
    std::optional<std::string> Base = submoduleBase(Root);
    return Bases[Root] = Base ? Base : mergeBase(Root);
  }

  /// A submodule is compared with the commit that its parent recorded, unless
  /// the user is working in it.
  std::optional<std::string> submoduleBase(const std::string &Root) {
    if (isBelow(canonicalPath(".") + "/", Root))
      return std::nullopt;
    const std::string &Outer = rootOf(sys::path::parent_path(Root));
    if (Outer.empty() ||
        !StringRef(ask(Outer, {"--literal-pathspecs", "ls-files", "--stage",
                               "--", Root}))
             .starts_with("160000 "))
      return std::nullopt;
    std::optional<std::string> OuterBase = baseOf(Outer);
    if (!OuterBase || OuterBase->empty())
      return OuterBase;
    const std::string Recorded =
        ask(Outer, {"rev-parse", "--verify",
                    *OuterBase + ":" + Root.substr(Outer.size() + 1)});
    return expectedToOptional(commitOf(Root, Recorded)).value_or("");
  }

  /// What the revision has gained since the branch left it is not the user's
  /// change, and neither is what a merge in progress brings in. A shallow clone
  /// may not reach that point, and compares with the revision itself.
  std::optional<std::string> mergeBase(const std::string &Root) const {
    std::optional<std::string> Commit =
        expectedToOptional(commitOf(Root, Revision));
    if (!Commit)
      return std::nullopt;
    std::string Base = ask(Root, {"merge-base", *Commit, "HEAD", "MERGE_HEAD"});
    if (Base.empty())
      Base = ask(Root, {"merge-base", *Commit, "HEAD"});
    return Base.empty() ? *Commit : Base;
  }

  /// The name that \p Path had in the commit \p Base.
  std::string formerName(const std::string &Root, const std::string &Base,
                         const std::string &Path) {
    auto [Entry, New] = Renames.try_emplace(Root);
    if (New)
      Entry->second =
          expectedToOptional(git(Root, {"diff", "-M", "--diff-filter=R",
                                        "--name-status", "-z", Base}))
              .value_or("");
    SmallVector<StringRef> Fields;
    StringRef(Entry->second).split(Fields, '\0');
    for (size_t I = 0; I + 2 < Fields.size(); I += 3)
      if (joinPath(Root, Fields[I + 2]) == Path)
        return joinPath(Root, Fields[I + 1]);
    return Path;
  }

  const StringRef Revision;
  StringMap<std::string> Roots, Renames;
  StringMap<std::optional<std::string>> Bases;
};

} // namespace

static std::vector<Span> placesOf(const Reported &One) {
  std::vector<Span> Places = One.Causes;
  Places.push_back(One.At);
  for (const Message &Note : One.Notes)
    Places.push_back(Note.At);
  return Places;
}

Error keepChangedSince(StringRef Revision, const Overlay &Texts,
                       Report &Found) {
  History Past(Revision);
  if (Error E = Past.findRevision(Found))
    return E;
  std::map<std::string, LineRanges> Changed;
  for (const Reported &One : Found.Findings)
    for (const Span &At : placesOf(One))
      Changed[At.Path];
  for (auto &[Path, Ranges] : Changed)
    if (const std::string *Text = unsavedText(Texts, Path);
        Text && *Text != readSource(Path))
      Ranges = {{1, UINT_MAX}};
    else if (Error E = Past.changedLines(Path).moveInto(Ranges))
      return E;
  auto IsChanged = [&](const Span &At) {
    return any_of(Changed[At.Path], [&](const auto &Range) {
      return Range.first <= Range.second &&
             Range.first <= std::max(At.Line, At.EndLine) &&
             At.Line <= Range.second;
    });
  };
  // To take a barrier out makes a race, and changes no line that is left.
  auto LostLines = [&](const Span &At) {
    return any_of(Found.Functions, [&](const Outline &F) {
      auto Holds = [&](unsigned Line) {
        return F.At.Line <= Line && Line <= F.At.EndLine;
      };
      return F.At.Path == At.Path && Holds(At.Line) &&
             any_of(Changed[At.Path], [&](const auto &Range) {
               return Range.first > Range.second && Holds(Range.first) &&
                      Holds(Range.second);
             });
    });
  };
  erase_if(Found.Findings, [&](const Reported &One) {
    return none_of(placesOf(One), [&](const Span &At) {
      return IsChanged(At) || (One.isBug() && LostLines(At));
    });
  });
  return Error::success();
}

} // namespace warplint
