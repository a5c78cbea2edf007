#include "report/Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace warplint {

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

void Report::append(Report Other) {
  auto Take = [](auto &Into, auto &From) {
    std::move(From.begin(), From.end(), std::back_inserter(Into));
  };
  Take(Files, Other.Files);
  Take(Findings, Other.Findings);
  Take(Suppressed, Other.Suppressed);
  Take(Conditions, Other.Conditions);
  Take(Accesses, Other.Accesses);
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
                       return std::tie(X.Offset, X.Length, X.Text) ==
                              std::tie(Y.Offset, Y.Length, Y.Text);
                     });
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
    return std::tuple(F.Changes.size(), F.Caveat, F.Kind);
  };
  if (Into.Fix && Other.Fix && sameEdits(*Into.Fix, *Other.Fix))
    Fix = Danger(*Into.Fix) < Danger(*Other.Fix) ? Other.Fix : Into.Fix;
  auto Rank = [](const Reported &R) {
    return std::tuple(!R.IsWarning, R.Text, R.Function, notesKey(R.Notes));
  };
  if (Rank(Other) < Rank(Into))
    Into = std::move(Other);
  Into.Fix = std::move(Fix);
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

void Report::normalize() {
  joinByKey(
      Files, [](const FileReport &F) { return std::tie(F.Path); },
      [](FileReport &Into, FileReport &Other) {
        if (Other.State > Into.State)
          Into = std::move(Other);
      });
  auto Place = [](const Reported &R) {
    return std::tuple_cat(R.At.start(), std::tie(R.Check));
  };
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
}

Report joined(ArrayRef<Report> Reports, Report All) {
  for (const Report &One : Reports)
    All.append(One);
  All.normalize();
  return All;
}

void Report::dropRemarks() {
  erase_if(Findings, [](const Reported &R) { return !R.IsWarning; });
}

void Report::forEachSpan(function_ref<void(Span &)> Visit) {
  auto VisitAll = [&](auto &Items) {
    for (auto &Item : Items)
      Visit(Item.At);
  };
  for (Reported &One : concat<Reported>(Findings, Suppressed)) {
    Visit(One.At);
    VisitAll(One.Notes);
    for_each(One.Causes, Visit);
    if (One.Fix)
      VisitAll(One.Fix->Edits);
  }
  auto VisitClassified = [&](Condition &C) {
    Visit(C.At);
    VisitAll(C.Why);
  };
  for_each(Conditions, VisitClassified);
  for_each(Accesses, VisitClassified);
  for (FileReport &File : Files)
    VisitAll(File.Problems);
}

ExitStatus Report::exitStatus() const {
  if (any_of(Files, [](auto &F) { return F.State != Status::Complete; }))
    return NotDone;
  return any_of(Findings, [](auto &F) { return F.IsWarning; }) ? Warned : Clean;
}

} // namespace warplint
