#include "cli/CommandLine.h"
#include "Registry.h"
#include "cache/Cache.h"
#include "cli/Commands.h"
#include "fixes/Fix.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warplint {

constexpr StringLiteral Overview =
    R"(finds bugs and slow code in CUDA and HIP kernels

Bugs: races, misused barriers and masks, indices out of bounds, failing launches,
and code that counts on 32 lanes. Speed: scattered accesses, bank conflicts,
contended atomics, divergent warps and needless arithmetic. It reads C++ and the
kernels in Python strings, and needs no GPU. --list-checks names each check.

  warplint [options] [path...] [-- flags]   lint; with no path, the whole database
  warplint variance [options] path...       what each condition does to a warp
  warplint confirm [options] path...        try each warning on a GPU
  warplint explain CHECK                    the check's page
  warplint lsp                              the language server
  warplint merge [options] report...        join the JSON reports of shards
  warplint translate [options] [path...]    a database that clang-tidy can read

Exit status: 0 no warning, 1 warnings, 2 the job was not done in full.
)";

namespace {

/// Registers the options, which then write into the request.
class CommandLine {
public:
  Invocation Asked;
  std::string Shard, Order, Top, InputName;
  bool NoCache = false, NoShortcuts = false, ClearsCache = false;
  bool ListsChecks = false, ListsAdvice = false, SkipsHostFiles = false;

  CommandLine() {
    add("p", Asked.Planning.BuildFolder, "Where compile_commands.json is",
        "dir");
    add("checks", Asked.Planning.Checks, "Checks to add or, after '-', remove",
        "globs");
    add("fix", Asked.Fixes, "Apply the safe fixes");
    add("fix-unsafe", Asked.FixesUnsafe, "Apply all fixes");
    add("diff", Asked.Diffs, "Print the fixes as a patch, and change no file");
    add("export-fixes", Asked.ExportFixes,
        "Write the fixes for clang-apply-replacements", "file");
    add("no-remarks", Asked.Selecting.HidesRemarks, "Report warnings only");
    add("verbose", Asked.IsVerbose,
        "Show each finding of a group, the remarks of little impact, and all "
        "problems");
    add("statistics", Asked.Counts,
        "Count the findings by check, in place of showing them");
    add("stdin-filename", InputName,
        "The file that the path '-', standard input, stands for", "file");
    add("sort", Order,
        "Order the findings by 'place' (the default) or 'impact'", "order");
    add("top", Top, "Show only the first n, by impact unless --sort is given",
        "n");
    add("j", Asked.Running.Threads, "Cores to use (default: all)", "n")
        .setFormattingFlag(cl::Prefix);
    add("shard", Shard, "Lint share I of N, counted from 1", "I/N");
    add("no-cache", NoCache, "Neither read nor write the cache");
    add("no-shortcuts", NoShortcuts,
        "Use no cache, and parse library functions too");
    add("clear-cache", ClearsCache, "Empty the cache and exit");
    add("baseline", Asked.Selecting.Baseline,
        "Hide the findings that this file lists", "file");
    add("write-baseline", Asked.NewBaseline, "Accept today's findings", "file");
    add("changed-since", Asked.Selecting.ChangedSince,
        "Report only what touches lines changed since a git revision", "ref");
    add("report-unused-nolint", Asked.Selecting.ReportsUnusedNolint,
        "Warn of NOLINT(warp-...) comments that suppress nothing");
    add("cuda-path", Asked.Planning.CudaPath,
        "The toolkit, or 'none' for the built-in declarations", "dir");
    add("all-archs", Asked.Planning.AllArchitectures,
        "Read each architecture of a command, not only the newest");
    add("libraries", Asked.Planning.LintsLibraries,
        "Report in other people's headers too, but for the toolkit's");
    add("skip-host-files", SkipsHostFiles,
        "Leave out named files that neither hold CUDA code nor are included by "
        "it");
    add("timeout", Asked.Running.TimeLimit,
        "Seconds for one file (default: 120)", "n");
    add("why", Asked.Explains,
        "With 'variance': say why each condition varies");
    add("function", Asked.Functions,
        "With 'variance': only the functions whose names match", "glob");
    add("write", Asked.CompanionFolder,
        "With 'confirm': write the companions for another machine, and run "
        "none",
        "folder");
    add("list-checks", ListsChecks, "Name the checks and exit");
    add("list-advice", ListsAdvice,
        "Name each rewrite and its measured gain, and exit");
  }

  Error parse(ArrayRef<const char *> Words) {
    cl::HideUnrelatedOptions(OwnOptions);
    std::string Complaint;
    raw_string_ostream Errors(Complaint);
    if (!cl::ParseCommandLineOptions(int(Words.size()), Words.data(), Overview,
                                     &Errors))
      return failure(Complaint.empty()
                         ? "see 'warplint --help'"
                         : StringRef(Complaint).split(": ").second.trim());
    Asked.Paths = Paths;
    Asked.Profiles = Profiles;
    Asked.Overrides = Overrides;
    Asked.Planning.BlockShape = join(Shapes, ";");
    if (FailOn.getNumOccurrences() &&
        !(Asked.Selecting.FailOn = categoriesIn(FailOn)))
      return failure("--fail-on takes 'none', or a list of 'bug', 'speed' and "
                     "'idiom', not '" +
                     FailOn + "'");
    Asked.Output = Output;
    Asked.Running.SkipsLibraryBodies = !NoShortcuts;
    Asked.Running.ShowsProgress = errs().is_displayed();
    if (SkipsHostFiles)
      Asked.Planning.Others = HostFiles::SkipAfterSearch;
    if (!NoCache && !NoShortcuts)
      Asked.Planning.CacheFolder = Asked.Running.CacheFolder =
          Cache::defaultFolder();
    if (!is_contained({"", "place", "impact"}, Order))
      return failure("--sort takes 'place' or 'impact', not '" + Order + "'");
    if (!Top.empty() && (!to_integer(Top, Asked.Top, 10) || !Asked.Top))
      return failure("--top takes a number from 1, not '" + Top + "'");
    Asked.SortsByImpact = Order == "impact" || (Order.empty() && !Top.empty());
    auto [Index, Count] = StringRef(Shard).split('/');
    if (!Shard.empty() && (!to_integer(Index, Asked.Shard, 10) ||
                           !to_integer(Count, Asked.Shards, 10) ||
                           !Asked.Shard || Asked.Shard > Asked.Shards))
      return failure("--shard takes I/N with I from 1 to N, not '" + Shard +
                     "'");
    // To write a baseline again must not drop what it holds.
    if (std::string &Old = Asked.Selecting.Baseline;
        !Asked.NewBaseline.empty() &&
        canonicalPath(Old) == canonicalPath(Asked.NewBaseline))
      Old.clear();
    if (Asked.Diffs && !Asked.NewBaseline.empty())
      return failure("--diff changes no file, so it cannot write a baseline");
    if (Asked.Counts && Asked.Output != Format::Text)
      return failure("--statistics writes text, and goes with no other format");
    if (!InputName.empty() && !is_contained(Asked.Paths, "-"))
      return failure("--stdin-filename needs the path '-'");
    return is_contained(Asked.Paths, "-") ? readInput() : Error::success();
  }

private:
  Error readInput() {
    if (Asked.Fixes || Asked.FixesUnsafe || Asked.Diffs ||
        !Asked.ExportFixes.empty())
      return failure("standard input cannot be fixed; name a file, or take the "
                     "edits from --format=json");
    if (InputName.empty())
      InputName = "stdin.cu";
    if (sys::fs::is_directory(InputName))
      return failure("--stdin-filename takes a file, and '" + InputName +
                     "' is a folder");
    const auto Input = MemoryBuffer::getSTDIN();
    if (!Input)
      return failure("cannot read standard input: " +
                     Input.getError().message());
    Asked.Texts[canonicalPath(InputName)] = (*Input)->getBuffer();
    replace(Asked.Paths, std::string("-"), InputName);
    return Error::success();
  }

  template <typename T>
  cl::Option &add(StringRef Name, T &Into, StringRef Help,
                  StringRef Value = "") {
    auto New = std::make_shared<cl::opt<T, true>>(
        Name, cl::desc(Help), cl::value_desc(Value), cl::location(Into),
        cl::cat(OwnOptions));
    Options.push_back(New);
    return *New;
  }

  cl::OptionCategory OwnOptions{"Options"};
  std::vector<std::shared_ptr<cl::Option>> Options;
  cl::list<std::string> Paths{cl::Positional,
                              cl::desc("[path...] [-- compiler flags]"),
                              cl::cat(OwnOptions)};
  cl::opt<std::string> FailOn{
      "fail-on", cl::value_desc("list"), cl::cat(OwnOptions),
      cl::desc(
          "The categories whose warnings give status 1, or 'none' (default: "
          "bug,speed,idiom)")};
  cl::list<std::string> Shapes{"block-shape",
                               cl::desc("The block of the kernels that match, "
                                        "or of launches that are not seen"),
                               cl::value_desc("[glob=]XxYxZ"),
                               cl::cat(OwnOptions)};
  cl::list<std::string> Profiles{
      "profile", cl::value_desc("file"), cl::cat(OwnOptions),
      cl::desc("Rank by a report of Nsight Compute, or its CSV export")};
  cl::list<std::string> Overrides{
      "set", cl::value_desc("name=value"), cl::cat(OwnOptions),
      cl::desc("With 'confirm': the value of a kernel's argument")};
  cl::opt<Format> Output{
      "format", cl::desc("The form of the results"), cl::cat(OwnOptions),
      cl::values(
          clEnumValN(Format::Text, "text", "for people (the default)"),
          clEnumValN(Format::Json, "json", "for scripts"),
          clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
          clEnumValN(Format::GitHub, "github", "GitHub Actions annotations"),
          clEnumValN(Format::Html, "html", "one self-contained page"))};
};

} // namespace

static CommandResult run(std::vector<const char *> Words) {
  static const StringMap<CommandResult (*)(const Invocation &)> Subcommands{
      {"confirm", runConfirm}, {"variance", runVariance},
      {"explain", runExplain}, {"lsp", runServer},
      {"merge", runMerge},     {"translate", runTranslate}};
  auto *Run = Words.size() > 1 ? Subcommands.lookup(Words[1]) : nullptr;
  if (Run)
    Words.erase(Words.begin() + 1);
  static CommandLine Line;
  if (auto Dashes = find(Words, StringRef("--")); Dashes != Words.end()) {
    Line.Asked.Planning.FixedFlags.emplace(Dashes + 1, Words.end());
    Words.erase(Dashes, Words.end());
  }
  Words.front() = "warplint";
  if (Error E = Line.parse(Words))
    return E;
  // After an option, a file of that name comes first.
  if (std::vector<std::string> &Paths = Line.Asked.Paths;
      !Run && !Paths.empty() && !sys::fs::exists(Paths.front()) &&
      (Run = Subcommands.lookup(Paths.front())))
    Paths.erase(Paths.begin());

  if (Run != runConfirm &&
      (!Line.Asked.Overrides.empty() || !Line.Asked.CompanionFolder.empty()))
    return failure("--set and --write go with 'warplint confirm'");
  if (Line.ClearsCache)
    Cache(Cache::defaultFolder(), {}).trim(0);
  if (Line.ListsChecks)
    for (const CheckInfo &Check : allChecks())
      outs() << formatv("{0,-26} {1}\n", Check.Name, Check.Summary);
  if (Line.ListsAdvice)
    for (const AdviceInfo &One : allAdvice())
      outs() << formatv("{0,-20}{1,-8}{2:F1}\n", One.Name,
                        One.HasFix ? "fix" : "advice", One.Gain);
  if (Line.ClearsCache || Line.ListsChecks || Line.ListsAdvice)
    return Clean;
  return (Run ? Run : runLint)(Line.Asked);
}

ExitStatus runCommandLine(std::vector<const char *> Words) {
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "warplint " WARPLINT_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  CommandResult Status = run(std::move(Words));
  outs().flush();
  if (Status && outs().has_error())
    Status = failure("cannot write the results: " + outs().error().message());
  outs().clear_error();
  if (Status)
    return *Status;
  handleAllErrors(Status.takeError(), [](const ErrorInfoBase &Problem) {
    WithColor::error(errs(), "warplint")
        << printable(Problem.message(), "\t\n") << "\n";
  });
  return NotDone;
}

} // namespace warplint
