#include "cli/Commands.h"
#include "Registry.h"
#include "cli/Shards.h"
#include "driver/Callers.h"
#include "driver/FixLoop.h"
#include "driver/Project.h"
#include "lsp/Server.h"
#include "output/Formats.h"
#include "profile/Measured.h"
#include "report/Ranking.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "support/Text.h"

using namespace llvm;

namespace warplint {

Expected<Plan> plan(const Invocation &Asked) {
  Expected<Plan> Work = makePlan(Asked.Paths, Asked.Planning, Asked.Texts);
  if (!Work)
    return Work;
  if (Asked.Shards > 1) {
    auto Run = describeRun(Asked, *Work);
    keepShard(*Work, Asked.Shard, Asked.Shards);
    Work->Refused.Run = std::move(Run);
  }
  for (const std::string &Notice : Work->Notices)
    errs() << "warplint: " << printable(Notice) << "\n";
  return Work;
}

static void writeForPrograms(const Invocation &Asked, Report &Found,
                             Sources &Text) {
  // The summary and the exit status count all findings, so the rest come back.
  const auto Last = Found.Findings.begin() +
                    ptrdiff_t(std::min(Asked.Top, Found.Findings.size()));
  const std::vector<Reported> Rest(Last, Found.Findings.end());
  Found.Findings.erase(Last, Found.Findings.end());
  Found.LeftOut = Rest.size();
  if (Asked.Output == Format::Json)
    outs() << formatv("{0:1}\n", toJSON(Found));
  else if (Asked.Output == Format::Sarif)
    writeSarif(outs(), Found, Text);
  else
    writeGitHub(outs(), Found);
  append_range(Found.Findings, Rest);
}

/// Exported fixes change only the project's own files, as --fix does.
static void keepOwnFixes(Project Own, Report &Found) {
  for (Reported &One : Found.Findings)
    if (One.Fix && !all_of(One.Fix->Edits, [&](const TextEdit &Edit) {
          return Own.owns(Edit.At.Path);
        }))
      One.Fix.reset();
}

static CommandResult present(const Invocation &Asked, Report &Found,
                             const Suppliers &Choices = {}) {
  Sources Text(Asked.Texts);
  Found.Shard = Asked.Shard;
  Found.Shards = Asked.Shards;
  // Only a merge has a use for them.
  if (Asked.Shards == 1)
    Found.Launched.clear();
  if (!Asked.ExportFixes.empty())
    if (Error E = writeFile(canonicalPath(Asked.ExportFixes),
                            exportFixes(Found, Text, Asked.FixesUnsafe)))
      return E;
  if (!Asked.NewBaseline.empty()) {
    writeProblems(errs(), Found, Asked.IsVerbose);
    if (any_of(Found.Files, [](auto &F) { return F.State == Status::Failed; }))
      return failure(
          "the baseline was not written, as it would lack some files");
    if (Error E = Baseline::write(Asked.NewBaseline, Found))
      return E;
    errs() << "warplint: " << counted(Found.Findings.size(), "finding")
           << " written to " << Asked.NewBaseline << "\n";
    Found.Findings.clear();
    return Found.exitStatus();
  }
  if (Asked.SortsByImpact)
    sortByImpact(Found.Findings);
  if (Asked.Output == Format::Text || Asked.Output == Format::Html)
    showCells(Found, Text);
  const bool IsCut = Found.Findings.size() > Asked.Top;
  Unshown LeftOut;
  switch (Asked.Output) {
  case Format::Text:
    if (Asked.Counts)
      writeStatistics(outs(), Found);
    else
      LeftOut = writeText(outs(), Found, Text, Asked.IsVerbose, Asked.Top);
    break;
  case Format::Json:
  case Format::Sarif:
  case Format::GitHub:
    writeForPrograms(Asked, Found, Text);
    break;
  case Format::Html:
    if (Error E = writeHtml(outs(), Found, Text, Asked.Top))
      return E;
  }
  outs().flush();
  if (Asked.Output == Format::Text && !IsCut && !Asked.Counts)
    writePriorities(errs(), Found);
  for (const auto &[Kernel, Share] : Found.Unexplained)
    errs() << "warplint: '" << printable(Kernel) << "' takes "
           << percentOf(Share) << " of all kernels' time, and has no warning\n";
  writeProblems(errs(), Found, Asked.IsVerbose, Choices);
  writeSummary(errs(), Found, LeftOut);
  return Found.exitStatus();
}

static void writePatch(const Fixer &Edited) {
  // All of a patch's names start from one folder.
  const bool FromRoot =
      any_of(make_first_range(Edited.Texts),
             [](StringRef Path) { return displayPath(Path) == Path; });
  for (const auto &[Path, Text] : Edited.Texts)
    writeDiff(outs(), FromRoot ? Path : displayPath(Path),
              Edited.original(Path), Text);
  if (FromRoot)
    errs() << "warplint: the patch reaches outside this folder, so apply it "
              "with 'patch -d / -p1'\n";
}

static CommandResult fix(const Invocation &Asked, const Plan &Work,
                         const Selector &Wanted,
                         const std::vector<Report> &Reports,
                         const Report &Before) {
  // One fix can make room for another; this many rounds end even a long nest.
  // git compares the files on disk, so it cannot judge a second round.
  const unsigned Rounds = Asked.Selecting.ChangedSince.empty() ? 32 : 1;
  auto Select = [&](Report &Found, const Overlay &Texts) {
    return Rounds > 1 ? Wanted.select(Found, Texts) : Error::success();
  };
  Project Own(Asked.Paths, Work.Wanted);
  bool IsDone = true;
  auto Spare = [](StringRef Path, const Twine &Reason) {
    errs() << "warplint: '" << printable(displayPath(Path))
           << "' is left as it is" << printable(Reason.str()) << "\n";
  };
  auto MayChange = [&](const std::string &Path) {
    if (!Own.owns(Path)) {
      Spare(Path, ", since it is not the project's own; name it to fix it");
      return false;
    }
    if (Asked.Diffs || !isReadOnly(Path))
      return true;
    Spare(Path, ", since it is read-only");
    IsDone = false;
    return false;
  };
  FixLoop Loop(Work, Asked.Running,
               {Select, MayChange, Rounds, Asked.FixesUnsafe}, Reports, Before);
  if (Error E = Loop.run())
    return E;
  for (const Message &One : Loop.Declined)
    Spare(One.At.Path,
          formatv(
              " in line {0}, since with that fix the code does not parse{1}{2}",
              One.At.Line, One.Text.empty() ? "" : ": ", One.Text));
  IsDone &= Loop.Declined.empty();
  const Fixer &Edited = Loop.Edited;
  Report &Found = Loop.Found;
  const std::string Extent =
      formatv("{0} in {1}\n", counted(Edited.Applied, "finding"),
              counted(Edited.Texts.size(), "file"));
  if (Asked.Diffs) {
    writePatch(Edited);
    writeProblems(errs(), Found, Asked.IsVerbose);
    errs() << "warplint: the patch mends " << Extent;
    return IsDone ? Before.exitStatus() : NotDone;
  }
  if (Error E = Edited.save())
    return E;
  errs() << "warplint: fixed " << Extent;
  if (!Asked.Selecting.ChangedSince.empty() && Edited.Applied)
    if (Error E = Wanted.select(Found, {}))
      return E;
  CommandResult Status = present(Asked, Found);
  return Status && !IsDone ? CommandResult(NotDone) : std::move(Status);
}

/// None if the user has named none.
static Expected<std::optional<Profile>> readProfile(const Invocation &Asked) {
  if (Asked.Profiles.empty())
    return std::nullopt;
  if (Asked.Fixes || Asked.FixesUnsafe || Asked.Diffs)
    return failure("--profile does not go with --fix or --diff, which would "
                   "move the lines that it has measured");
  return Profile::read(Asked.Profiles);
}

static Error measure(const std::optional<Profile> &Taken, Report &Found) {
  if (!Taken)
    return Error::success();
  auto Stale = applyProfile(*Taken, Found);
  if (!Stale)
    return Stale.takeError();
  for (const std::string &Notice : *Stale)
    errs() << "warplint: " << printable(Notice) << "; it keeps its estimates\n";
  if (!Stale->empty())
    errs() << "warplint: to profile again, " << ProfileRecipe << "\n";
  return Error::success();
}

CommandResult runLint(const Invocation &Asked) {
  Expected<Selector> Wanted = Selector::create(Asked.Selecting);
  if (!Wanted)
    return Wanted.takeError();
  auto Taken = readProfile(Asked);
  if (!Taken)
    return Taken.takeError();
  Expected<Plan> Work = plan(Asked);
  if (!Work)
    return Work.takeError();
  Wanted->noteChecks(*Work);
  std::vector<Report> Reports =
      runWithCallers(*Work, Asked.Planning, Asked.Texts, Asked.Running);
  Report Found = joined(Reports, Work->Refused);
  if (Work->LacksFlags && any_of(Found.Files, [](auto &File) {
        return File.State == Status::Incomplete;
      }))
    errs() << "warplint: no compile_commands.json was found; give its folder "
              "with -p, or flags after --\n";
  if (Error E = measure(*Taken, Found))
    return E;
  if (Error E = Wanted->select(Found, Asked.Texts))
    return E;
  if (!Asked.ExportFixes.empty())
    keepOwnFixes(Project(Asked.Paths, Work->Wanted), Found);
  if (!Asked.ExportFixes.empty() ||
      !(Asked.Fixes || Asked.FixesUnsafe || Asked.Diffs))
    return present(Asked, Found, Work->Ambiguous);
  return fix(Asked, *Work, *Wanted, Reports, Found);
}

CommandResult runVariance(const Invocation &Asked) {
  if (Asked.Output != Format::Text && Asked.Output != Format::Json)
    return failure("'variance' writes text or json");
  Expected<Plan> Work = plan(Asked);
  if (!Work)
    return Work.takeError();
  for (Job &J : Work->Jobs) {
    J.WantsFindings = false;
    J.WantsConditions = true;
    J.Functions = Asked.Functions;
  }
  Report Found =
      joined(runWithCallers(*Work, Asked.Planning, Asked.Texts, Asked.Running),
             Work->Refused);
  const size_t All = Found.Conditions.size();
  if (Asked.Output == Format::Text && Asked.Functions.empty()) {
    auto IsElsewhere = [&](const Condition &One) {
      return !Work->Wanted.count(One.At.Path);
    };
    erase_if(Found.Conditions, IsElsewhere);
    erase_if(Found.Accesses, IsElsewhere);
  }
  Sources Text(Asked.Texts);
  if (Asked.Output == Format::Text) {
    showCells(Found, Text);
    writeVariance(outs(), Found, Text, Asked.Explains);
  } else {
    outs() << formatv("{0:1}\n",
                      json::Value(json::Object{{"files", Found.Files},
                                               {"kernels", Found.Functions},
                                               {"conditions", Found.Conditions},
                                               {"accesses", Found.Accesses}}));
  }
  outs().flush();
  writeProblems(errs(), Found, Asked.IsVerbose);
  errs() << "warplint: " << counted(Found.Conditions.size(), "condition")
         << " in " << counted(Found.Files.size(), "file");
  if (All > Found.Conditions.size())
    errs() << formatv("; for {0} more in headers, name those or use --function",
                      All - Found.Conditions.size());
  else if (!All && Found.Accesses.empty() && !Asked.Functions.empty())
    errs() << "; nothing is in a device function that matches '"
           << printable(Asked.Functions) << "'";
  errs() << "\n";
  return Found.exitStatus();
}

CommandResult runMerge(const Invocation &Asked) {
  Expected<Selector> Wanted = Selector::create(Asked.Selecting);
  if (!Wanted)
    return Wanted.takeError();
  if (Asked.Paths.empty())
    return failure("'merge' needs the JSON reports of the shards");
  Expected<Shards> Read = Shards::read(Asked.Paths);
  if (!Read)
    return Read.takeError();
  const auto &[Reports, Gap] = *Read;
  if (!Gap.empty() && !Asked.NewBaseline.empty())
    return failure("the baseline was not written, as " + Gap);
  for (const CheckInfo &Check : allChecks())
    Wanted->noteCheck(Check.Name);
  Report Found = joined(Reports);
  Found.Gap = Gap;
  if (!Asked.ExportFixes.empty()) {
    std::map<std::string, std::string> Linted;
    for (const FileReport &File : Found.Files)
      Linted.try_emplace(File.Path);
    keepOwnFixes(Project({}, Linted), Found);
  }
  auto Taken = readProfile(Asked);
  if (Error E = Taken ? measure(*Taken, Found) : Taken.takeError())
    return E;
  if (Error E = Wanted->select(Found, {}))
    return E;
  CommandResult Status = present(Asked, Found);
  return Status && !Gap.empty() ? CommandResult(failure(Gap))
                                : std::move(Status);
}

CommandResult runTranslate(const Invocation &Asked) {
  Expected<Plan> Work = plan(Asked);
  if (!Work)
    return Work.takeError();
  json::Array Entries;
  for (const Job &J : Work->Jobs) {
    // clang-tidy reads no strings.
    if (J.OwnText)
      continue;
    json::Array Words{"clang++", "-c"};
    for (const std::string &Argument : J.Arguments)
      Words.push_back(jsonText(Argument));
    Words.push_back(jsonText(J.File));
    Entries.push_back(json::Object{{"directory", jsonText(J.Directory)},
                                   {"file", jsonText(J.File)},
                                   {"arguments", std::move(Words)}});
  }
  outs() << formatv("{0:1}\n", json::Value(std::move(Entries)));
  writeProblems(errs(), Work->Refused, Asked.IsVerbose);
  return Work->Refused.exitStatus();
}

CommandResult runServer(const Invocation &Asked) {
  return serve({Asked.Planning, Asked.Running, Asked.Selecting});
}

CommandResult runExplain(const Invocation &Asked) {
  if (Asked.Paths.size() != 1)
    return failure("'explain' needs the name of one check; 'warplint "
                   "--list-checks' names them all");
  StringRef Name = Asked.Paths.front();
  Name.consume_front("warp-");
  const std::string Full = ("warp-" + Name).str();
  if (none_of(allChecks(), [&](auto &Check) { return Check.Name == Full; }))
    return failure("unknown check '" + Asked.Paths.front() +
                   "'; 'warplint --list-checks' names them all");
  Expected<std::string> Page = readFile(resourcePath("checks/" + Full + ".md"));
  if (!Page)
    return Page.takeError();
  outs() << *Page;
  return Clean;
}

} // namespace warplint
