#include "worker/Worker.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Process.h"
#include "support/Text.h"
#include "support/Tokens.h"
#include "worker/Dialect.h"
#include "worker/EarlierText.h"
#include "worker/KeptSearch.h"
#include "worker/Linter.h"
#include "worker/Parser.h"
#include "worker/Prefix.h"
#include "worker/SwitchedOff.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr size_t MaxNesting = 20000;

/// Fails for a text that must not be given to the parser.
static Error checkParsable(StringRef Text) {
  if (hasUtf16Mark(Text) || Text.take_front(64).count('\0') > 16)
    return failure("the file is UTF-16 or not text at all; save it as UTF-8");
  // Each ?, else and open bracket makes the statement's tree deeper.
  std::vector<size_t> Outer;
  size_t Depth = 0;
  RawTokens Tokens(Text);
  bool Ended = false;
  for (RawToken T = Tokens.next(); T.Kind != tok::eof; T = Tokens.next()) {
    if (Ended && T.Text != "else")
      Depth = Outer.empty() ? 0 : Outer.back() + 1;
    Ended =
        T.Kind == tok::semi || T.Kind == tok::r_brace || T.Kind == tok::comma;
    if (is_contained({tok::l_paren, tok::l_brace, tok::l_square}, T.Kind)) {
      Outer.push_back(Depth++);
    } else if (is_contained({tok::r_paren, tok::r_brace, tok::r_square},
                            T.Kind)) {
      Depth = Outer.empty() ? 0 : Outer.back();
      Outer.resize(Outer.size() - !Outer.empty());
    } else {
      Depth += T.Kind == tok::question || T.Text == "else";
    }
    if (Depth > MaxNesting)
      return failure(
          "line " + Twine(Text.take_front(T.Offset).count('\n') + 1) +
          " is nested deeper than the limit of " + Twine(MaxNesting));
  }
  return Error::success();
}

/// Whether the job is about the file at \p Path.
static bool isWanted(const Job &J, const std::string &Path) {
  return is_contained(J.Requested, Path) ||
         (is_contained(J.Requested, J.File) && !Path.empty() &&
          (J.Chosen.ExcludeHeaderFilter.empty() ||
           !Regex(J.Chosen.ExcludeHeaderFilter).match(Path)));
}

/// Drops what is outside those files. What NOLINT hides stays, or those
/// comments would seem unused.
static void keepWanted(const Job &J, Report &Result) {
  auto Unwanted = [&](const auto &Item) { return !isWanted(J, Item.At.Path); };
  erase_if(Result.Findings, Unwanted);
  erase_if(Result.Conditions, Unwanted);
  erase_if(Result.Accesses, Unwanted);
  erase_if(Result.Functions, Unwanted);
  erase_if(Result.PassedOver, Unwanted);
}

namespace {

class Worker {
public:
  explicit Worker(Job J) : J(std::move(J)) {}

  Report run() {
    Disk = makeIntrusiveRefCnt<ParserFileSystem>(J);
    Expected<std::string> Text = J.OwnText ? *J.OwnText : Disk->read(J.File);
    if (Error E = Text ? checkParsable(*Text) : Text.takeError())
      return failed(toString(std::move(E)));
    const std::string Written = *Text;
    std::optional<Precompiled> Start = loadPrefix(*Text);
    if (Start)
      Start->Origin.blank(*Text);
    adaptDialect(*Text);
    Disk->provide(J.File, *Text);

    std::optional<EarlierText> Earlier;
    if (Start && J.IsBeingEdited && !Start->Origin.isPlain())
      Earlier.emplace(J, *Start, *Text);

    ParseLog Log;
    std::optional<KeptSearch> Kept;
    std::optional<Report> Result;
    bool Again = false;
    parse(J, Disk, Start ? &*Start : nullptr, Log, [&](ASTContext &Ctx) {
      const Clock::time_point Parsed = Clock::now();
      if (Earlier)
        Earlier->judge(Ctx, Log);
      if (Start && !Start->Earlier.Bytes.empty() &&
          !EarlierText::suits(Ctx, Log)) {
        J.IsBeingEdited = false;
        Again = true;
        return false;
      }
      if (Log.WantsUnknownReferences && !J.AllowsUnknownReferences) {
        Again = J.AllowsUnknownReferences = true;
        return false;
      }
      LaunchOptions Given = launchOptionsOf(J);
      // Without a declaration that is lost, a body may mean something else.
      if (J.IsBeingEdited && J.WantsFindings && !J.WantsCompanions &&
          !J.OwnText && Log.isClean())
        Given.Memory = &Kept.emplace(J, Written, Disk->Observed).Memory;
      auto Unit = std::make_shared<Session>();
      Unit->start(Ctx, Given);
      if (instantiateFunctors(Unit->analysis().code(), Ctx)) {
        Unit = std::make_shared<Session>();
        Unit->start(Ctx, Given);
      }
      if (J.SkipsLibraryBodies && needsLibraryBodies(Unit->analysis().code())) {
        J.SkipsLibraryBodies = false;
        Again = true;
        return false;
      }
      if (J.WantsFindings)
        Unit->facts();
      const Clock::time_point Analysed = Clock::now();
      Result = examine(Ctx, Unit, Log, Start ? &*Start : nullptr);
      logTimes({Parsed - Began, Analysed - Parsed, Clock::now() - Analysed});
      return J.Requested.size() == 1;
    });
    if (Again || (Start && !Result)) {
      if (!Again)
        J.Precompile.clear();
      Earlier.reset();
      Start.reset();
      return run();
    }
    if (Earlier)
      Earlier->finish();
    if (!Result)
      return failed(Log.Errors.empty() ? "the parser did not start"
                                       : Log.Errors.front().Text);
    if (Kept)
      Kept->store();
    if (Start)
      Result->relocate(
          [&](Span &At) { Start->Origin.relocate(At, J.File, *Text); });
    // A cause can lie in the precompiled lines, so this has waited for its
    // place.
    for (Reported &One : concat<Reported>(Result->Findings, Result->Suppressed))
      One.Group = digest(formatv("{0} {1} {2}:{3}:{4}", One.Check, One.Group,
                                 displayPath(One.Origin.Path), One.Origin.Line,
                                 One.Origin.Column)
                             .str())
                      .substr(0, 12);
    // A header that an #if has left out is read on its own.
    for (const std::string &Wanted : J.Requested)
      if (!Result->Digests.count(Wanted) && Wanted != J.File)
        Result->append(runAlone(Wanted));
    Result->normalize();
    return std::move(*Result);
  }

  StringRef observed() const { return Disk->Observed.text(); }

private:
  std::optional<Precompiled> loadPrefix(const std::string &Text) {
    // A precompiled header would hide which files a companion needs.
    if (J.Precompile.empty() || J.WantsCompanions)
      return std::nullopt;
    const std::vector<Prefix> All = prefixesOf(J, [&](const std::string &Path) {
      if (Path == J.File)
        return Text;
      return Disk->exists(Path)
                 ? expectedToOptional(Disk->read(Path)).value_or("")
                 : "";
    });
    auto MayMake = [&] {
      if (!J.PrecompilesAside)
        return true;
      if (!std::exchange(HasWriter, true))
        runDetached(J.TimeLimit, [&] {
          J.PrecompilesAside = false;
          loadPrefix(Text);
          Cache(J.CacheFolder, J.Texts).trim();
        });
      return false;
    };
    for (size_t Index : J.Precompile) {
      // A writer must not bring back a cache that has been deleted.
      const bool IsWriter = HasWriter && !J.PrecompilesAside;
      if (IsWriter && entriesOf(J.CacheFolder).empty())
        break;
      if (Index < All.size() && (J.Unsettled.empty() || All[Index].isPlain()))
        if (auto Start = precompile(J, All[Index], *Disk, MayMake))
          return Start;
    }
    return std::nullopt;
  }

  /// For benchmarks: adds a line with the seconds of each stage to a file.
  void logTimes(ArrayRef<std::chrono::duration<double>> Stages) const {
    const auto Path = sys::Process::GetEnv("WARPLINT_TIMES");
    if (!Path)
      return;
    std::error_code Failed;
    raw_fd_ostream Out(*Path, Failed, sys::fs::OF_Append);
    if (Failed)
      return;
    for (auto Stage : Stages)
      Out << formatv("{0:f4} ", Stage.count());
    Out << J.File << "\n";
  }

  Report failed(const Twine &Why) {
    Disk->Observed = {};
    return Report::failed(J.Requested, Why);
  }

  Report runAlone(const std::string &Header) {
    Job Own = J;
    Own.File = Header;
    Own.Requested = {Header};
    Own.PrecompilesAside = false;
    // Its first prefix is the toolkit alone.
    Own.Precompile.assign(std::min<size_t>(J.Precompile.size(), 1), 0);
    Worker Other(Own);
    Report Result = Other.run();
    if (Other.observed().empty())
      Disk->Observed = {};
    else if (!observed().empty())
      Disk->Observed.addAll(Other.observed());
    return Result;
  }

  Report examine(ASTContext &Ctx, const std::shared_ptr<Session> &Unit,
                 const ParseLog &Log, const Precompiled *Start) {
    Report Result;
    lint(J, Ctx, Unit, Result);
    std::vector<std::string> Read = userFiles(Ctx.getSourceManager());
    if (Start)
      append_range(Read, Start->UserFiles);
    // A file may have been saved again since the parser read it.
    const StringMap<std::string> Contents = Disk->Observed.firstContents();
    for (const std::string &Path : Read)
      if (const auto Found = Contents.find(digest(Path));
          Found != Contents.end())
        Result.Digests[Path] = Found->second;

    FileReport File{J.File};
    assessLosses(Log, Unit->analysis().code(), Ctx, File);
    assessSwitchedOff(J, Log, Unit->analysis().code(), Ctx, File,
                      Result.PassedOver);
    for (const auto &[F, Reason] : Unit->analysis().givenUp()) {
      const std::string Name = F->getNameAsString();
      if (is_contained(File.Unanalysed, Name))
        continue;
      File.State = Status::Incomplete;
      File.Unanalysed.push_back(Name);
      File.Problems.push_back(
          {spanOf(F->getLocation(), Ctx.getSourceManager(), Ctx.getLangOpts()),
           ("'" + Name + "' " + Reason).str()});
    }
    keepWanted(J, Result);
    for (const StringRef Check : checksLeftOut())
      if (J.WantsFindings && is_contained(J.Chosen.Checks, Check))
        File.ChecksLeftOut.push_back(Check.str());
    File.Unchecked = uncheckedIn(J, *Unit, File.Unanalysed);
    erase_if(File.Unchecked,
             [&](const NotJudged &One) { return !isWanted(J, One.At.Path); });
    for (const std::string &Wanted : J.Requested)
      if (Result.Digests.count(Wanted) || Wanted == J.File) {
        Result.Files.push_back(File);
        Result.Files.back().Path = Wanted;
        Result.Files.back().Via = Wanted == J.File ? "" : J.File;
        erase_if(Result.Files.back().Unchecked, [&](const NotJudged &One) {
          return One.At.Path != Wanted &&
                 (Wanted != J.File || is_contained(J.Requested, One.At.Path));
        });
      }
    return Result;
  }

  using Clock = std::chrono::steady_clock;
  const Clock::time_point Began = Clock::now();
  Job J;
  IntrusiveRefCntPtr<ParserFileSystem> Disk;
  /// Whether another process has begun to precompile the prefix.
  bool HasWriter = false;
};

} // namespace

int runWorker() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sys::Process::PreventCoreFiles();
  auto Input = MemoryBuffer::getSTDIN();
  std::optional<Job> J =
      Input ? expectedToOptional(json::parse<Job>((*Input)->getBuffer()))
            : std::nullopt;
  if (!J) {
    errs() << "warplint: 'worker' is for warplint's own use\n";
    return NotDone;
  }
  alarm(J->TimeLimit);
  runOnLargeStack([&] {
    Worker Work(*J);
    const std::string Answer = toText(toJSON(Work.run()));
    outs() << Answer;
    outs().flush();
    if (J->Texts.empty())
      Cache(J->CacheFolder, J->Texts).store(J->key(), Work.observed(), Answer);
  });
  return Clean;
}

} // namespace warplint
