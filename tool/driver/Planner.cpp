#include "driver/Planner.h"
#include "driver/BuildFolders.h"
#include "driver/Extensions.h"
#include "driver/HeaderFinder.h"
#include "driver/IncludeGraph.h"
#include "driver/Project.h"
#include "driver/Rocm.h"
#include "driver/SettingsReader.h"
#include "driver/Unread.h"
#include "embedded/Hosts.h"
#include "embedded/SourceMap.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Git.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "support/Tokens.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace warplint {

namespace {

class Planner {
public:
  Planner(const PlanOptions &Options, const Overlay &Texts,
          FlagTranslator Translate)
      : Options(Options), Texts(Texts), Translate(Translate),
        ForOthers(std::move(Translate)),
        Reader(Options.Checks, Options.BlockShape), Graph(this->Texts),
        Finder(Graph), Extensions(Texts, Options.CacheFolder) {}

  Expected<Plan> plan(ArrayRef<std::string> Paths) {
    if (Error E = Paths.empty() ? addDatabase() : addPaths(Paths))
      return E;
    // Each unit that is compiled, the file whose settings apply, and the wanted
    // files that it stands for.
    struct Unit {
      std::string Configured;
      std::vector<std::string> Requested;
    };
    std::map<std::pair<std::string, std::string>, Unit> Units;
    if (Error E = addEmbedded())
      return E;
    for (const std::string &File : Wanted) {
      Expected<std::string> Compiled = unitFor(File);
      if (!Compiled)
        return Compiled.takeError();
      const Database *Known = cantFail(databaseOf(File));
      if (Options.Others != HostFiles::Lint && *Compiled == File &&
          isHostFile(File, Known))
        continue;
      Result.Wanted[File] = Known ? Known->Path : "";
      const std::string &Configured =
          Wanted.count(*Compiled) ? *Compiled : File;
      Unit &Own = Units[{*Compiled, sys::path::parent_path(Configured).str()}];
      Own.Configured = Configured;
      Own.Requested.push_back(File);
    }
    for (auto &[Key, Own] : Units)
      if (Error E = addJobs(Key.first, Own.Configured, Own.Requested))
        return E;
    notePassedOver(Paths);
    if (SkippedFolder && Result.Jobs.empty() && Result.Refused.Files.empty())
      return failure("no checks are enabled");
    Result.Notices.merge(Reader.Notices);
    if (std::string Guesses = Finder.notice(); !Guesses.empty())
      Result.Notices.insert(std::move(Guesses));
    if (!Callers.empty())
      Result.Notices.insert("taking flags from the calls in " +
                            namesOf(Callers));
    if (Finder.usedBuiltInTorch())
      Result.Notices.insert("no PyTorch is in use; reading the code with "
                            "built-in declarations for it");
    Result.Ambiguous = std::move(Finder.Ambiguous);
    Result.Notices.insert(Translate.notices().begin(),
                          Translate.notices().end());
    return std::move(Result);
  }

private:
  /// The database at \p Path, for the checkout that holds \p Folder.
  Expected<const Database *> open(const std::string &Path, StringRef Folder) {
    const std::string Root = checkoutOf(Folder, Path);
    auto [Entry, Unread] = Databases.try_emplace({Path, Root});
    Database &Own = Entry->second;
    if (!Unread)
      return &Own;
    if (Error E = Database::load(Path).moveInto(Own))
      return E;
    if (const Relocation Moved = Own.moveTo(Root); !Moved.From.empty())
      Result.Notices.insert(displayPath(Own.Path) +
                            " was written for the checkout in " + Moved.From +
                            "; reading the files of this one");
    return &Own;
  }

  /// Nobody has named it, so it has to be readable, and of CUDA files that are
  /// there.
  std::string otherDatabase(StringRef Folder) {
    for (const std::string &Path : otherDatabases(Folder))
      if (const auto Found = expectedToOptional(open(Path, Folder));
          Found &&
          any_of(make_first_range((*Found)->Commands),
                 [](StringRef File) { return sys::fs::exists(File); })) {
        Result.Notices.insert("taking the flags from " + displayPath(Path));
        return Path;
      }
    return "";
  }

  Expected<const Database *> databaseFor(StringRef Folder) {
    if (Options.FixedFlags)
      return nullptr;
    auto [Entry, New] = ByFolder.try_emplace(Folder);
    if (!New)
      return Entry->second;
    std::string Path = Options.BuildFolder;
    if (Path.empty())
      Path = findDatabase(Folder);
    if (Path.empty())
      Path = otherDatabase(Folder);
    if (!Path.empty())
      if (Error E = open(Path, Folder).moveInto(Entry->second))
        return E;
    return Entry->second;
  }

  Error addDatabase() {
    Expected<const Database *> All = databaseFor(canonicalPath("."));
    if (!All)
      return All.takeError();
    if (!*All)
      return failure("no compile_commands.json here, above or in build/; name "
                     "files or a folder, or give its place with -p");
    if ((*All)->Commands.empty())
      return failure("'" + displayPath((*All)->Path) +
                     "' has no CUDA file; Bear records only what is compiled, "
                     "so let it watch a full build");
    WholeDatabase = *All;
    for (const auto &Entry : WholeDatabase->Commands)
      Wanted.insert(Entry.first);
    return Error::success();
  }

  void addFile(const std::string &File) {
    const std::optional<std::string> Text = currentText(Texts, File);
    const bool IsHost = Text && mayHoldSources(File, *Text);
    if (IsHost)
      Hosts.insert(File);
    if (!hasPythonName(File))
      Wanted.insert(File);
    else if (!Text || hasUtf16Mark(*Text))
      Result.Refused.append(Report::failed(
          File, Text ? "the file is UTF-16; save it as UTF-8"
                     : "cannot read '" + displayPath(File) + "' as a source"));
    else if (!IsHost && Options.Others == HostFiles::Lint)
      Result.Refused.Files.push_back({File});
  }

  /// Adds a job for each source that the hosts hold.
  Error addEmbedded() {
    for (const auto &Host :
         readHosts(to_vector(Hosts), Texts, Options.CacheFolder)) {
      Result.Wanted[Host->Path];
      Result.Refused.append(reportOnHost(*Host));
      if (Host->Sources.empty() && hasPythonName(Host->Path))
        Result.Refused.Files.push_back({Host->Path});
      for (auto [Index, Source] : enumerate(Host->Sources)) {
        const std::string File = Host->nameOf(Index);
        Texts[File] = Source.text();
        Command &One = FromCalls[File].emplace_back(
            commandFor(Host->Path, Source.Options));
        if (const auto Folder = Finder.packageHeaders(Source.Loader))
          One.Words.push_back("-isystem=" + *Folder);
        if (Options.FixedFlags)
          append_range(One.Words, *Options.FixedFlags);
        const size_t First = Result.Jobs.size();
        if (Error E = addJobs(File, Host->Path, File))
          return E;
        for (FileReport &Refused : Result.Refused.Files)
          if (Refused.Path == File)
            Refused =
                Report::failed(Host->Path, Refused.Problems[0].Text).Files[0];
        for (Job &J : drop_begin(Result.Jobs, First)) {
          J.OwnText = Texts[File];
          J.Host = Host;
          J.Index = Index;
          J.FollowsBuild |= !Source.Loader.empty();
        }
        Texts.erase(File);
      }
    }
    return Error::success();
  }

  static Command commandFor(StringRef Caller, const CallOptions &Given) {
    Command One{sys::path::parent_path(Caller).str(), {""}};
    append_range(One.Words, Given.Flags);
    One.Guesses = Given.Guesses;
    return One;
  }

  /// The commands that the project's Python gives \p File, which has no other.
  const std::vector<Command> &commandsInCalls(const std::string &File) {
    auto [Entry, New] = FromCalls.try_emplace(File);
    if (New && !Options.FixedFlags && isCudaSource(File) && !followsBuild(File))
      for (const auto &[Caller, Given] :
           Extensions.callsFor(File, nearestRoot(File, ""))) {
        Entry->second.push_back(commandFor(Caller, *Given));
        Callers.push_back({{Caller}});
      }
    return Entry->second;
  }

  Error addPaths(ArrayRef<std::string> Paths) {
    for (const std::string &Path : Paths) {
      if (!sys::fs::is_directory(Path)) {
        addFile(canonicalPath(Path));
        continue;
      }
      const std::string Folder = canonicalPath(Path);
      std::set<std::string> Files;
      const size_t HostsBefore = Hosts.size();
      if (Error E = Filter.listCudaFiles(Folder, Files, &Hosts))
        return E;
      Expected<const Database *> Known = databaseFor(Folder);
      if (!Known)
        return Known.takeError();
      if (*Known)
        for (const auto &Entry : (*Known)->Commands)
          if (isBelow(Entry.first, Folder) &&
              !Filter.skips(Folder, Entry.first))
            Files.insert(Entry.first);
      if (Files.empty() && Hosts.size() == HostsBefore)
        return lacksCudaFiles(Path);
      Wanted.merge(Files);
    }
    return Error::success();
  }

  Error lacksCudaFiles(StringRef Folder) {
    const std::vector<Message> Others = unreadKernels(
        canonicalPath(Folder), Filter, [](auto &) { return false; });
    std::string Text = ("no CUDA file in '" + Folder + "'").str();
    if (!Others.empty())
      Text += "; the kernels in " + namesOf(Others) +
              " are passed over: " + Others.front().Text;
    return failure(Text);
  }

  void notePassedOver(ArrayRef<std::string> Paths) {
    std::set<std::string> Folders;
    if (Paths.empty())
      Folders = Project({}, Result.Wanted).roots();
    for (const std::string &Path : Paths)
      if (sys::fs::is_directory(Path))
        Folders.insert(canonicalPath(Path));
    auto IsRead = [&](const std::string &File) {
      return Wanted.count(File) ||
             (Hosts.count(File) &&
              (hasPythonName(File) || any_of(Result.Jobs,
                                             [&](const Job &J) {
                                               return J.Host &&
                                                      J.Host->Path == File;
                                             }))) ||
             (hasSourceName(File) && any_of(Wanted, [&](const auto &Other) {
                return includedBy(Other).contains(File);
              }));
    };
    for (const std::string &Folder : Folders)
      append_range(Result.Refused.PassedOver,
                   unreadKernels(Folder, Filter, IsRead));
  }

  Expected<const Database *> databaseOf(StringRef File) {
    return WholeDatabase ? WholeDatabase
                         : databaseFor(sys::path::parent_path(File));
  }

  /// The commands for \p File, or those of its nearest neighbour.
  Expected<std::vector<Command>> commandsFor(const std::string &File) {
    Expected<const Database *> Known = databaseOf(File);
    if (!Known)
      return Known.takeError();
    if (const std::vector<Command> &Own = commandsInCalls(File); !Own.empty())
      return Own;
    if (*Known && !(*Known)->Commands.empty()) {
      auto Own = (*Known)->Commands.find(File);
      if (Own != (*Known)->Commands.end())
        return Own->second;
      Command Borrowed = (*Known)->Commands.at((*Known)->nearest(File)).front();
      // A neighbour that is built for NVIDIA does not show that this one is.
      if (StringRef(File).ends_with(".hip") &&
          !StringRef((*Known)->nearest(File)).ends_with(".hip") &&
          !expectedToOptional(
               parseCommand(Borrowed.Words, Borrowed.Directory, readFile))
               .value_or(Flags())
               .isForAmd())
        Borrowed.Words.push_back(("--offload-arch=" + DefaultAmdGpu).str());
      return std::vector{Borrowed};
    }
    Result.LacksFlags |= !*Known && !Options.FixedFlags;
    Command Fixed{canonicalPath("."), {""}};
    if (Options.FixedFlags)
      append_range(Fixed.Words, *Options.FixedFlags);
    return std::vector{Fixed};
  }

  bool isHostFile(const std::string &File, const Database *Known) const {
    if (hasCudaName(File) || (Known && Known->Commands.count(File)))
      return false;
    const std::optional<std::string> Text = currentText(Texts, File);
    return Text && !hasCudaTokens(*Text);
  }

  bool followsBuild(const std::string &File) {
    const Database *Known = cantFail(databaseOf(File));
    if (const auto Own = FromCalls.find(File);
        Own != FromCalls.end() && !Own->second.empty())
      return false;
    // An extension's build.ninja is about that extension alone.
    return Known && !Known->Commands.empty() &&
           (sys::path::filename(Known->Path) != NinjaName ||
            Known->Commands.count(File));
  }

  Expected<Flags> flagsOf(const std::string &File, const Command &One,
                          const Settings &Chosen, Job *Linted) {
    Expected<Flags> Given = parseCommand(One.Words, One.Directory, readFile);
    if (!Given)
      return Given;
    for (std::string &Flag : Given->Parser)
      Flag = One.Moved.apply(Flag);
    const auto OwnFlags = ptrdiff_t(Given->Parser.size());
    const std::string OwnStandard = Given->Standard;
    if (Error E =
            parseFlags(Chosen.EarlyArguments, One.Directory, readFile, *Given))
      return E;
    std::rotate(Given->Parser.begin(), Given->Parser.begin() + OwnFlags,
                Given->Parser.end());
    if (!OwnStandard.empty())
      Given->Standard = OwnStandard;
    if (Error E =
            parseFlags(Chosen.ExtraArguments, One.Directory, readFile, *Given))
      return E;
    if (StringRef(File).ends_with(".hip") ||
        (!followsBuild(File) &&
         Graph.alwaysIncludes(File, Given->Parser, isHipHeader)))
      Given->HasHipSource = true;
    if (followsBuild(File))
      return Given;
    FlagTranslator &Own = Linted ? Translate : ForOthers;
    std::vector<std::string> Unsettled = Finder.complete(
        File,
        Own.arguments(*Given, Own.architectures(*Given, /*All=*/false).front()),
        *Given, Linted);
    if (Linted)
      Linted->Unsettled = std::move(Unsettled);
    return Given;
  }

  const StringSet<> &includedBy(const std::string &File) {
    auto [Entry, New] = Included.try_emplace(File);
    if (New)
      if (auto Commands = expectedToOptional(commandsFor(File)))
        if (auto Given = expectedToOptional(flagsOf(
                File, Commands->front(),
                expectedToOptional(Reader.forFile(File)).value_or(Settings()),
                /*Linted=*/nullptr)))
          Entry->second = Graph.transitiveIncludes(File, Given->Parser);
    return Entry->second;
  }

  /// All the CUDA files in the project of \p File.
  const std::set<std::string> &projectFiles(StringRef File,
                                            const Database *Known) {
    auto [Entry, New] =
        Projects.try_emplace(projectRoot(File, Known ? Known->Path : ""));
    if (New)
      consumeError(Filter.listCudaFiles(Entry->first(), Entry->second));
    return Entry->second;
  }

  /// The file to compile for \p File: itself, or one that includes it.
  Expected<std::string> unitFor(const std::string &File) {
    Expected<const Database *> Known = databaseOf(File);
    if (!Known)
      return Known.takeError();
    if (*Known && (*Known)->Commands.count(File))
      return File;
    const StringRef Folder = sys::path::parent_path(File);
    auto [Beside, New] = Neighbours.try_emplace(Folder);
    if (New)
      for (const std::string &Path : entriesOf(Folder))
        if (isCudaSource(Path) && !sys::path::filename(Path).starts_with("."))
          Beside->second.insert(canonicalPath(Path));
    std::string Found;
    auto Try = [&](const auto &Candidates,
                   bool (*IsFit)(StringRef) = isCudaSource) {
      for (const std::string &Other : Candidates)
        if (Found.empty() && Other != File && IsFit(Other) &&
            includedBy(Other).contains(File) &&
            !includedBy(File).contains(Other))
          Found = Other;
    };
    if (Wanted.size() > 1)
      Try(Wanted);
    if (*Known)
      Try(make_first_range((*Known)->Commands), [](StringRef) { return true; });
    Try(Beside->second);
    if (Found.empty() && Options.Others == HostFiles::SkipAfterSearch &&
        !hasCudaName(File)) {
      const std::set<std::string> &All = projectFiles(File, *Known);
      Try(All);
      Try(All, hasCudaName);
    }
    return Found.empty() ? File : unitFor(Found);
  }

  void findHome(Job &New) {
    const Database *Known = cantFail(databaseOf(New.File));
    New.Home = nearestRoot(New.File, Known ? Known->Path : "");
    New.HomeIsGuessed = !isRepository(New.Home);
  }

  Error addJobs(const std::string &File, StringRef Configured,
                ArrayRef<std::string> Requested) {
    Job New;
    New.File = File;
    New.Requested = Requested;
    if (Error E = Reader.forFile(Configured).moveInto(New.Chosen))
      return E;
    if (New.Chosen.Checks.empty()) {
      Result.Notices.insert("no checks are enabled in '" +
                            displayPath(sys::path::parent_path(Configured)) +
                            "', so its files are not linted");
      SkippedFolder = true;
      return Error::success();
    }
    Expected<std::vector<Command>> Commands = commandsFor(File);
    if (!Commands)
      return Commands.takeError();
    New.FollowsBuild = Options.FixedFlags || followsBuild(File);
    if (!Options.LintsLibraries)
      findHome(New);
    std::set<std::vector<std::string>> Seen;
    for (const Command &One : *Commands) {
      Expected<Flags> Given = flagsOf(File, One, New.Chosen, &New);
      if (!Given) {
        Result.Refused.append(
            Report::failed(Requested, toString(Given.takeError())));
        continue;
      }
      if (Options.LintsLibraries)
        Given->ownSystemFolders();
      New.Directory = One.Directory;
      New.Guesses = One.Guesses;
      New.OwnArguments = Given->Parser;
      for (const Architecture &Arch :
           Translate.architectures(*Given, Options.AllArchitectures)) {
        New.Arguments = Translate.arguments(*Given, Arch);
        if (Seen.insert(New.Arguments).second)
          Result.Jobs.push_back(New);
      }
    }
    return Error::success();
  }

  const PlanOptions &Options;
  Overlay Texts;
  /// The second is for files that are not linted, whose notices would mislead.
  FlagTranslator Translate, ForOthers;
  SettingsReader Reader;
  IncludeGraph Graph;
  HeaderFinder Finder;
  ExtensionFinder Extensions;
  FolderFilter Filter;
  /// By the path, and the checkout that it is read for.
  std::map<std::pair<std::string, std::string>, Database> Databases;
  StringMap<const Database *> ByFolder;
  /// The database of a run without paths.
  const Database *WholeDatabase = nullptr;
  std::map<std::string, StringSet<>> Included;
  StringMap<std::set<std::string>> Neighbours, Projects;
  /// The files to compile, and those that may hold sources in strings.
  std::set<std::string> Wanted, Hosts;
  /// The commands that calls stand for, and the files with those for .cu files.
  std::map<std::string, std::vector<Command>> FromCalls;
  std::vector<Message> Callers;
  bool SkippedFolder = false;
  Plan Result;
};

} // namespace

Expected<Plan> makePlan(ArrayRef<std::string> Paths, const PlanOptions &Options,
                        const Overlay &Texts) {
  Expected<FlagTranslator> Translate = FlagTranslator::create(Options.CudaPath);
  if (!Translate)
    return Translate.takeError();
  return Planner(Options, Texts, std::move(*Translate)).plan(Paths);
}

std::vector<std::string> dealingOrder(const Plan &Work) {
  std::set<std::pair<uint64_t, std::string>, std::greater<>> BySize;
  for (const Job &J : Work.Jobs)
    BySize.emplace(fileSize(J.File), J.File);
  const auto Files = make_second_range(BySize);
  return {Files.begin(), Files.end()};
}

void keepShard(Plan &Work, unsigned Index, unsigned Count) {
  // Deal them out forward and back, so that no share gets all the larger ones.
  StringSet<> Mine;
  for (auto [Position, File] : enumerate(dealingOrder(Work))) {
    const size_t Column = Position % Count;
    if ((Position / Count % 2 ? Count - Column : Column + 1) == Index)
      Mine.insert(File);
  }
  erase_if(Work.Jobs, [&](const Job &J) { return !Mine.contains(J.File); });
  if (Index != 1)
    Work.Refused = {};
}

} // namespace warplint
