#include "report/Report.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace warplint {

Span Span::shown() const {
  if (!InCell.Number)
    return *this;
  return {cellPath(Path, InCell.Number), InCell.Line, InCell.Column,
          InCell.EndLine, InCell.EndColumn};
}

Report Report::failed(ArrayRef<std::string> Paths, const Twine &Why) {
  Report Result;
  for (const std::string &Path : Paths)
    Result.Files.push_back({Path, Status::Failed, "", {{{Path}, Why.str()}}});
  return Result;
}

StringRef nameOf(Status State) {
  static constexpr StringRef Names[] = {"complete", "incomplete", "failed"};
  return Names[size_t(State)];
}

std::string namesOf(ArrayRef<Message> Places) {
  constexpr size_t Named = 3;
  std::set<std::string> Paths;
  for (const Message &One : Places)
    Paths.insert(displayPath(One.At.Path));
  const std::vector<std::string> Sorted(Paths.begin(), Paths.end());
  std::string Text = join(ArrayRef(Sorted).take_front(Named), ", ");
  if (Sorted.size() > Named)
    Text += " and " + counted(Sorted.size() - Named, "more file");
  return Text;
}

void Report::append(Report Other) {
  auto Take = [](auto &Into, auto &From) {
    std::move(From.begin(), From.end(), std::back_inserter(Into));
  };
  Take(Files, Other.Files);
  Take(Findings, Other.Findings);
  Take(Suppressed, Other.Suppressed);
  Take(Conditions, Other.Conditions);
  Take(Accesses, Other.Accesses);
  Take(Functions, Other.Functions);
  Take(PassedOver, Other.PassedOver);
  Take(Launched, Other.Launched);
  for (auto &[Path, Digest] : Other.Digests)
    if (auto [Entry, New] = Digests.try_emplace(Path, Digest);
        Entry->second != Digest)
      Entry->second.clear();
}

/// Sorts \p All by \p KeyOf, and folds each run with one key into its first.
template <typename T, typename KeyFn, typename JoinFn>
static void joinByKey(std::vector<T> &All, KeyFn KeyOf, JoinFn Join) {
  stable_sort(All, [&](const T &A, const T &B) { return KeyOf(A) < KeyOf(B); });
  std::vector<T> Joined;
  for (T &Item : All) {
    if (!Joined.empty() && KeyOf(Joined.back()) == KeyOf(Item))
      Join(Joined.back(), Item);
    else
      Joined.push_back(std::move(Item));
  }
  All = std::move(Joined);
}

static std::string notesKey(const std::vector<Message> &Notes) {
  return toText(json::Array(Notes));
}

static bool sameEdits(const ReportedFix &A, const ReportedFix &B) {
  return llvm::equal(A.Edits, B.Edits,
                     [](const TextEdit &X, const TextEdit &Y) {
                       return std::tie(X.At.Path, X.Offset, X.Length, X.Text) ==
                              std::tie(Y.At.Path, Y.Offset, Y.Length, Y.Text);
                     });
}

static std::vector<std::string> unionOf(std::vector<std::string> A,
                                        ArrayRef<std::string> B) {
  append_range(A, B);
  sort(A);
  A.erase(unique(A), A.end());
  return A;
}

static void joinFindings(Reported &Into, Reported &Other) {
  if (Into.Generic != Other.Generic) {
    if (Into.Generic)
      Into = std::move(Other);
    return;
  }
  // A fix must be right for each file that includes it, and is as unsafe as it
  // is in the worst of them.
  std::optional<ReportedFix> Fix;
  auto Danger = [](const ReportedFix &F) {
    // The doubt about other files may yet be lifted.
    return std::tuple(F.Changes.size() - !F.PrivateNames.empty(), F.Caveat,
                      F.Kind);
  };
  if (Into.Fix && Other.Fix && sameEdits(*Into.Fix, *Other.Fix))
    Fix = Danger(*Into.Fix) < Danger(*Other.Fix) ? Other.Fix : Into.Fix;
  auto Rank = [](const Reported &R) {
    return std::tuple(!R.IsWarning, R.Kernels.empty(),
                      R.Gain ? -R.Gain->Share : 0, R.Text, R.Function,
                      notesKey(R.Notes));
  };
  std::vector<std::string> Kernels = unionOf(Into.Kernels, Other.Kernels);
  if (Rank(Other) < Rank(Into))
    Into = std::move(Other);
  Into.Fix = std::move(Fix);
  Into.Kernels = std::move(Kernels);
}

static void joinOutlines(Outline &Into, Outline &Other) {
  Into.Kernels = unionOf(Into.Kernels, Other.Kernels);
  Into.Launches = unionOf(Into.Launches, Other.Launches);
  // The file that reaches more of it, or finds more to vary, says more.
  if (std::pair(Other.Tints.size(), StringRef(Other.Tints)) >
      std::pair(Into.Tints.size(), StringRef(Into.Tints)))
    Into.Tints = std::move(Other.Tints);
}

std::string Outline::id() const {
  return digest(formatv("{0}:{1}:{2}", displayPath(At.Path), At.Line, At.Column)
                    .str())
      .substr(0, 10);
}

void Outline::setTints(ArrayRef<Tint> All) {
  for (const auto &[Place, Class, Detail] : All)
    Tints += formatv("{0} {1} {2} {3} {4} {5}\n", Place.Line, Place.Column,
                     Place.EndLine, Place.EndColumn, Class, Detail);
}

std::vector<Tint> Outline::tints() const {
  std::vector<Tint> All;
  for (StringRef Rest : split(Tints, '\n')) {
    Span Place{At.Path};
    if (any_of(std::array{&Place.Line, &Place.Column, &Place.EndLine,
                          &Place.EndColumn},
               [&](unsigned *Number) {
                 return (Rest = Rest.ltrim()).consumeInteger(10, *Number) ||
                        !*Number;
               }))
      continue;
    const auto [Class, Detail] = Rest.ltrim().split(' ');
    All.push_back({Place, Class.str(), Detail.str()});
  }
  return All;
}

static void joinConditions(Condition &Into, Condition &Other) {
  static constexpr StringRef Order[] = {"per-thread", "unknown", "edge",
                                        "warp-uniform", "uniform"};
  auto Rank = [](const Condition &C) {
    return std::tuple(find(Order, C.Class), notesKey(C.Why));
  };
  if (Rank(Other) < Rank(Into))
    Into = std::move(Other);
}

static void joinAccesses(ReportedAccess &Into, ReportedAccess &Other) {
  static constexpr StringRef Order[] = {"efficient", "unknown", "scattered",
                                        "wasteful"};
  auto Rank = [](const ReportedAccess &A) {
    return std::tuple(find(Order, A.Class), A.Ways, notesKey(A.Why));
  };
  if (Rank(Other) > Rank(Into))
    Into = std::move(Other);
}

std::string ReportedAccess::summary() const {
  std::string Text = Space + " " + Kind;
  if (Ways)
    raw_string_ostream(Text)
        << format(", %g way%s", *Ways, Ways == 1 ? "" : "s");
  return Text;
}

static void joinFiles(FileReport &Into, FileReport &Other) {
  const bool AreParts = Into.IsPart || Other.IsPart;
  if (Other.State > Into.State)
    std::swap(Into, Other);
  Into.ChecksLeftOut = unionOf(Into.ChecksLeftOut, Other.ChecksLeftOut);
  if (!AreParts)
    return;
  Into.IsPart = true;
  append_range(Into.Unchecked, Other.Unchecked);
  Into.Unanalysed = unionOf(Into.Unanalysed, Other.Unanalysed);
  if (Into.State == Other.State)
    append_range(Into.Problems, Other.Problems);
}

void Report::normalize() {
  joinByKey(
      Files, [](const FileReport &F) { return std::tie(F.Path); }, joinFiles);
  auto Place = [](const Reported &R) {
    return std::tuple_cat(R.At.start(), std::tie(R.Check));
  };
  // A file that launches a function outweighs one that only includes it.
  joinByKey(Launched, std::mem_fn(&Span::start), [](Span &, Span &) {});
  auto IsOutweighed = [&](const auto &One) {
    return One.IsUnlaunched && any_of(Launched, [&](const Span &Whole) {
             return Whole.Line <= One.At.Line && One.At.Line <= Whole.EndLine &&
                    Whole.Path == One.At.Path;
           });
  };
  erase_if(Findings, IsOutweighed);
  for (FileReport &File : Files)
    erase_if(File.Unchecked, IsOutweighed);
  joinByKey(Findings, Place, joinFindings);
  joinByKey(Suppressed, Place, joinFindings);
  joinByKey(
      Conditions, [](const Condition &C) { return C.At.start(); },
      joinConditions);
  joinByKey(
      Accesses,
      [](const ReportedAccess &A) {
        return std::tuple_cat(A.At.start(), std::tie(A.Kind, A.Space));
      },
      joinAccesses);
  for (Outline &One : Functions)
    sort(One.Kernels);
  joinByKey(
      Functions, [](const Outline &F) { return F.At.start(); }, joinOutlines);
  joinByKey(
      PassedOver,
      [](const Message &M) { return std::tie(M.At.Path, M.At.Line, M.Text); },
      [](Message &, Message &) {});
  // Another file may have the macro that a header's kernel needs.
  erase_if(PassedOver, [&](const Message &M) {
    return StringRef(M.Text).contains(NeedsMacro) &&
           any_of(Functions, [&](const Outline &F) {
             return F.At.Line <= M.At.Line && M.At.Line <= F.At.EndLine &&
                    F.At.Path == M.At.Path;
           });
  });
}

Report joined(ArrayRef<Report> Reports, Report All) {
  for (const Report &One : Reports)
    All.append(One);
  All.normalize();
  return All;
}

std::string NotJudged::text() const {
  if (Check == "warp-global-race")
    return formatv(
        "the global memory of '{0}' was not checked for races and bounds: {1}",
        Function, Reason);
  constexpr size_t MostLines = 6;
  SmallVector<std::string> Some;
  for (const int64_t Line : ArrayRef(Lines).take_front(MostLines))
    Some.push_back(itostr(Line));
  return formatv(
      "the shared memory of '{0}' was not checked for races on {1} {2}{3}: {4}",
      Function, Lines.size() == 1 ? "line" : "lines", join(Some, ", "),
      Lines.size() > MostLines ? " and more" : "", Reason);
}

std::vector<const NotJudged *> Report::unchecked() const {
  std::vector<const NotJudged *> All;
  std::set<std::tuple<StringRef, unsigned, StringRef, StringRef>> Seen;
  for (const FileReport &File : Files)
    for (const NotJudged &One : File.Unchecked)
      if (Seen.emplace(One.At.Path, One.At.Line, One.Function, One.Reason)
              .second)
        All.push_back(&One);
  return All;
}

void Report::dropRemarks() {
  erase_if(Findings, [](const Reported &R) { return !R.IsWarning; });
}

void Report::relocate(function_ref<void(Span &)> Move) {
  auto MoveAll = [&](auto &Items) {
    for (auto &Item : Items)
      Move(Item.At);
  };
  for (Reported &One : concat<Reported>(Findings, Suppressed)) {
    Move(One.At);
    Move(One.Origin);
    MoveAll(One.Notes);
    for_each(One.Causes, Move);
    if (One.Fix)
      MoveAll(One.Fix->Edits);
  }
  auto MoveClassified = [&](Condition &One) {
    Move(One.At);
    MoveAll(One.Why);
  };
  for_each(Conditions, MoveClassified);
  for_each(Accesses, MoveClassified);
  StringMap<std::string> NewIds;
  for (Outline &One : Functions) {
    const std::string Old = One.id();
    Move(One.At);
    NewIds[Old] = One.id();
  }
  for (Outline &One : Functions)
    for (std::string &Id : One.Kernels)
      Id = NewIds.try_emplace(Id, Id).first->second;
  MoveAll(PassedOver);
  for (FileReport &File : Files) {
    MoveAll(File.Problems);
    MoveAll(File.Unchecked);
  }
}

ExitStatus Report::exitStatus() const {
  if (any_of(Files, [](auto &F) { return F.State != Status::Complete; }))
    return NotDone;
  return any_of(Findings, [](auto &F) { return F.IsWarning && F.Fails; })
             ? Warned
             : Clean;
}

} // namespace warplint
