// `warplint confirm`: runs each warning's companion on a GPU.
#include "cli/Commands.h"
#include "confirm/Folder.h"
#include "driver/Callers.h"
#include "output/Formats.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace warplint {

namespace {

struct Outcome {
  /// "confirmed", "not reproduced", "skipped" or "written".
  std::string Verdict, Detail;
  json::Object Figures;
};

} // namespace

constexpr std::array<StringLiteral, 2> HangChecks{"warp-divergent-barrier",
                                                  "warp-sync-mask"};

/// Makes the companions of one job its own, and takes back those whose kernel
/// may hang at a barrier. The checks for that have run even if they are off.
static void screen(size_t Index, ArrayRef<std::string> Chosen, Report &Found) {
  StringSet<> Hanging;
  for (const Reported &One : concat<Reported>(Found.Findings, Found.Suppressed))
    if (is_contained(HangChecks, One.Check) &&
        (One.IsWarning || !One.Assumes.empty()))
      Hanging.insert_range(One.Kernels);
  erase_if(Found.Findings, [&](const Reported &One) {
    return !is_contained(Chosen, One.Check);
  });
  for (Reported &One : Found.Findings) {
    if (!One.Companion)
      continue;
    One.Companion->Job = Index;
    if (One.Companion->Skipped.empty() &&
        any_of(One.Kernels,
               [&](StringRef Name) { return Hanging.contains(Name); }))
      One.Companion->Skipped = "the kernel may hang at a barrier or a mask";
  }
}

/// run.sh leaves the verdict, its reason and then lines of `name number`.
static Outcome run(const CompanionFolder &Folder, unsigned Number) {
  const auto End = expectedToOptional(
      Subprocess({"sh", joinPath(Folder.Root, "run.sh"), utostr(Number)})
          .finish());
  const std::string Text =
      readSource(joinPath(Folder.Root, "runs/" + Twine(Number) + "/result"))
          .value_or("");
  const std::vector<StringRef> Lines = splitLines(Text);
  if (Lines.size() < 2)
    return {"skipped", "its script failed" + (End ? ": " + End->Errors : "")};
  Outcome Result{Lines[0].trim().str(), Lines[1].trim().str()};
  for (const StringRef Line : drop_begin(Lines, 2))
    if (double Value = 0;
        to_float(Line.trim().split(' ').second, Value) && std::isfinite(Value))
      Result.Figures[Line.split(' ').first.str()] = Value;
  return Result;
}

static json::Value toJSON(const Reported &One, Outcome Result) {
  json::Value Entry = toJSON(Message{One.At, One.Text});
  json::Object &Fields = *Entry.getAsObject();
  Fields["check"] = One.Check;
  Fields["verdict"] = Result.Verdict;
  Fields["reason"] = jsonText(Result.Detail);
  if (Result.Verdict != "skipped")
    Fields["launch"] = jsonText(One.Companion->Launch);
  if (!Result.Figures.empty())
    Fields["figures"] = std::move(Result.Figures);
  return Entry;
}

static Error checkRequest(const Invocation &Asked) {
  if (Asked.Output != Format::Text && Asked.Output != Format::Json)
    return failure("'confirm' writes text or json");
  if (Asked.Fixes || Asked.FixesUnsafe || Asked.Diffs)
    return failure(
        "'confirm' changes no file, so it does not go with --fix or --diff");
  for (const StringRef One : Asked.Overrides)
    if (double Number = 0; One.starts_with("=") ||
                           One.split('=').second.empty() ||
                           !to_float(One.split('=').second, Number))
      return failure("--set takes NAME=NUMBER, not '" + One + "'");
  return Error::success();
}

static Error checkOverrides(const Invocation &Asked, const Report &Found) {
  auto Planned = make_filter_range(Found.Findings, [](const Reported &One) {
    return One.Companion && One.Companion->Skipped.empty();
  });
  for (const StringRef Setting : Asked.Overrides)
    if (!Planned.empty() && none_of(Planned, [&](const Reported &One) {
          return is_contained(One.Companion->Used, Setting.split('=').first);
        }))
      return failure("--set names '" + Setting.split('=').first +
                     "', which is an argument of no kernel that would run");
  return Error::success();
}

/// Runs the companions, or only writes them, and prints each outcome.
static CommandResult confirm(const Invocation &Asked, const Report &Found,
                             CompanionFolder &Folder) {
  if (Error E = Folder.start(Asked.Running.TimeLimit))
    return E;
  std::map<unsigned, Outcome> Known;
  std::map<std::string, size_t> Counts;
  json::Array Entries;
  for (const auto [Index, One] : enumerate(Found.Findings)) {
    Outcome Result{"skipped", One.Companion ? One.Companion->Skipped
                                            : "it is about no kernel"};
    if (Result.Detail.empty() && One.Companion->Tool == "timing" && !One.Fix)
      Result.Detail = "it has no fix to compare with";
    if (Result.Detail.empty()) {
      Expected<unsigned> Number = Folder.add(One);
      if (!Number)
        return Number.takeError();
      if (Asked.CompanionFolder.empty() && !Known.count(*Number)) {
        errs() << formatv("[{0}/{1}] running {2}\n", Index + 1,
                          Found.Findings.size(),
                          printable(One.Companion->Launch));
        Known[*Number] = run(Folder, *Number);
      }
      Result =
          Known.try_emplace(*Number, Outcome{"written", One.Companion->Launch})
              .first->second;
    }
    ++Counts[Result.Verdict];
    if (Asked.Output == Format::Json)
      Entries.push_back(toJSON(One, Result));
    else
      (outs() << titleOf(One) << ": " << Result.Verdict << ": "
              << printable(Result.Detail) << "\n")
          .flush();
  }
  if (Asked.Output == Format::Json)
    outs() << formatv(
        "{0:1}\n", json::Value(json::Object{{"files", Found.Files},
                                            {"findings", std::move(Entries)}}));
  outs().flush();
  writeProblems(errs(), Found, Asked.IsVerbose);
  errs() << "warplint: " << counted(Found.Findings.size(), "warning") << " in "
         << counted(Found.Files.size(), "file");
  for (const auto &[Verdict, Count] : Counts)
    errs() << ", " << Count << " " << Verdict;
  if (Counts.count("written"))
    errs() << "; on a machine with a GPU and nvcc, start "
           << printable(displayPath(joinPath(Folder.Root, "run.sh")));
  errs() << "\n";
  return Found.exitStatus() == NotDone ? NotDone
         : Counts.count("confirmed")   ? Warned
                                       : Clean;
}

CommandResult runConfirm(const Invocation &Asked) {
  if (Error E = checkRequest(Asked))
    return E;
  Expected<Selector> Wanted = Selector::create(Asked.Selecting);
  if (!Wanted)
    return Wanted.takeError();
  Expected<Plan> Work = plan(Asked);
  if (!Work)
    return Work.takeError();
  std::vector<std::vector<std::string>> Chosen;
  for (Job &J : Work->Jobs) {
    Chosen.push_back(J.Chosen.Checks);
    append_range(J.Chosen.Checks,
                 map_range(HangChecks, std::mem_fn(&StringRef::str)));
    J.WantsCompanions = true;
    J.Overrides = Asked.Overrides;
  }
  std::vector<Report> Reports =
      runWithCallers(*Work, Asked.Planning, Asked.Texts, Asked.Running);
  for (auto [Index, Own] : enumerate(Reports))
    screen(Index, Chosen[Index], Own);
  Report Found = joined(Reports, Work->Refused);
  if (Error E = Wanted->select(Found, Asked.Texts))
    return E;
  Found.dropRemarks();
  if (Error E = checkOverrides(Asked, Found))
    return E;

  SmallString<128> Root(Asked.CompanionFolder);
  if (Root.empty())
    if (const std::error_code Failed =
            sys::fs::createUniqueDirectory("warplint", Root))
      return failure("cannot make a temporary folder: " + Failed.message());
  const scope_exit Tidy([&] {
    if (Asked.CompanionFolder.empty())
      (void)sys::fs::remove_directories(Root);
  });
  CompanionFolder Folder(absolutePath(Root), Work->Jobs, Reports, Asked.Texts);
  return confirm(Asked, Found, Folder);
}

} // namespace warplint
