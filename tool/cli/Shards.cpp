#include "cli/Shards.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

/// Each machine has its own place for the checkout and the toolkit, so no
/// absolute path goes in.
std::map<std::string, std::string> describeRun(const Invocation &Asked,
                                               const Plan &Work) {
  std::string Files, Options;
  for (const std::string &File : dealingOrder(Work))
    Files += displayPath(File) + "\n";
  for (const std::string &File : make_first_range(Work.Wanted))
    Files += displayPath(File) + "\n";
  std::set<std::string> Chosen;
  for (const Job &J : Work.Jobs) {
    std::string Own = join(J.Chosen.Checks, ",");
    for (const auto &[Key, Value] : J.Chosen.Options)
      Own += formatv(" {0}={1}", Key, Value);
    for (const StringRef Flag : J.Arguments)
      if (Flag.starts_with("-D") || Flag.starts_with("-U"))
        Own +=
            Flag.contains('/') || Flag.drop_front(2).starts_with("__CUDACC_VER")
                ? ""
                : " " + Flag.str();
    Chosen.insert(std::move(Own));
  }
  const SelectOptions &Selecting = Asked.Selecting;
  Options =
      formatv("{0} {1} {2} {3} {4} {5}", join(Chosen, "\n"),
              Asked.Planning.LintsLibraries, Selecting.HidesRemarks,
              Selecting.ReportsUnusedNolint,
              sys::path::filename(Selecting.Baseline), Selecting.ChangedSince);
  return {{"files", digest(Files)}, {"options", digest(Options)}};
}

static Expected<Report> readReport(const std::string &Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  Expected<Report> Found = pruneDeepJson(*Text)
                               ? failure("it is nested too deeply")
                               : json::parse<Report>(*Text);
  if (!Found)
    return failure("'" + Path + "' is not a report of --format=json: " +
                   toString(Found.takeError()));
  if (Found->LeftOut)
    return failure("'" + Path +
                   "' was cut by --top; give that to 'merge' instead");
  return Found;
}

/// The first shard of \p One's run that \p Reports lack; 0 if they are whole.
/// Release 0.2 did not describe its runs, so its shards go with any.
static unsigned missingShard(const Report &One, ArrayRef<Report> Reports) {
  for (unsigned Index = 1; Index <= One.Shards; ++Index)
    if (none_of(Reports, [&](const Report &Other) {
          return Other.Shard == Index && Other.Shards == One.Shards &&
                 (Other.Run == One.Run || Other.Run.empty() || One.Run.empty());
        }))
      return Index;
  return 0;
}

Expected<Shards> Shards::read(ArrayRef<std::string> Paths) {
  Shards All;
  std::vector<StringRef> Names;
  for (const std::string &Path : Paths)
    if (Expected<Report> One = readReport(Path)) {
      All.Reports.push_back(std::move(*One));
      Names.emplace_back(Path);
    } else {
      All.Gap += (All.Gap.empty() ? "" : "; ") + toString(One.takeError());
    }
  if (All.Reports.empty())
    return failure(All.Gap);
  for (auto [Name, One] : zip(Names, All.Reports)) {
    const unsigned Missing = missingShard(One, All.Reports);
    if (All.Gap.empty())
      All.Gap = One.Gap.empty() && Missing
                    ? formatv("the report of shard {0}/{1} is missing", Missing,
                              One.Shards)
                    : One.Gap;
    for (auto [OtherName, Other] : zip(Names, All.Reports))
      if (Missing && Other.Shard == Missing && Other.Shards == One.Shards)
        return failure(
            "'" + Name + "' and '" + OtherName + "' are shards of runs with " +
            (One.Run["files"] == Other.Run["files"]
                 ? "different options, macros or checks"
                 : "different lists of files") +
            "; run all shards with one command line, on one revision");
  }
  return All;
}

} // namespace warplint
