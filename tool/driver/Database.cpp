#include "driver/Database.h"
#include "driver/BuildFolders.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Git.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace warplint {

/// Whether the command runs a script that hands C++ files to nvcc as CUDA. Such
/// a script can hide behind mpicxx, or be put in by the build after it has
/// written the database; nvcc's flags give it away then.
static bool wrapsNvcc(const Flags &Given, ArrayRef<std::string> Words) {
  if (is_contained(Words, "--host-only") || Given.isClang())
    return false;
  if (Given.isNvcc())
    return sys::path::filename(Given.Compiler).contains("wrap");
  return !Given.FromArch.empty() || !Given.Architectures.empty() ||
         is_contained(Given.Parser, "-D__CUDACC_EXTENDED_LAMBDA__");
}

static bool compilesCuda(const clang::tooling::CompileCommand &Entry) {
  // A response file is read later, where a failure can be reported.
  auto Given =
      expectedToOptional(parseCommand(Entry.CommandLine, Entry.Directory,
                                      [](StringRef) { return std::string(); }));
  if (Given && !Given->Language.empty())
    return is_contained({"cu", "cuda", "hip"}, Given->Language);
  const StringRef Extension = sys::path::extension(Entry.Filename);
  return Extension == ".cu" || Extension == ".hip" ||
         (Given && (Given->isHipcc() || wrapsNvcc(*Given, Entry.CommandLine)) &&
          is_contained({".cpp", ".cxx", ".cc", ".C", ".c++"}, Extension));
}

/// torch.utils.cpp_extension writes its flags as variables, and one line for
/// each source.
static void readExtensionBuild(StringRef Text, Database &Into) {
  const std::string Folder = sys::path::parent_path(Into.Path).str();
  StringMap<StringRef> Variables;
  std::vector<std::string> Sources;
  for (const StringRef Line : split(Text, '\n')) {
    const auto [Name, Value] = Line.split(" = ");
    if (!Line.starts_with("build "))
      Variables[Name] = Value;
    else if (const StringRef Source = Line.split(": cuda_compile ").second;
             !Source.empty())
      // A space in a path has a dollar sign before it.
      Sources.push_back(join(split(Source, "$ "), " "));
  }
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  for (const StringRef Name : {"nvcc", "cuda_cflags", "cuda_post_cflags"})
    cl::TokenizeGNUCommandLine(Variables.lookup(Name), Saver, Words);
  for (const std::string &Source : Sources)
    Into.Commands[canonicalPath(Source, Folder)].push_back(
        {Folder, {Words.begin(), Words.end()}});
}

Expected<Database> Database::load(StringRef Path) {
  Database Result;
  Result.Path = absolutePath(
      sys::fs::is_directory(Path) ? joinPath(Path, DatabaseName) : Path);
  if (const std::string Ninja = joinPath(Path, NinjaName);
      !sys::fs::exists(Result.Path) && isExtensionBuild(Ninja))
    Result.Path = absolutePath(Ninja);
  Expected<std::string> Bytes = readFile(Result.Path);
  if (!Bytes)
    return Bytes.takeError();
  StringRef Text = *Bytes;
  if (sys::path::filename(Result.Path) == NinjaName) {
    readExtensionBuild(Text, Result);
    return Result;
  }
  Text.consume_front(ByteOrderMark);
  auto Broken = [&](const Twine &Cause) {
    return failure("cannot read '" + displayPath(Result.Path) + "': " + Cause);
  };
  if (hasUtf16Mark(Text))
    return Broken("it is UTF-16; save it as UTF-8");
  // Clang's reader takes YAML, and would accept a file that is cut short.
  if (auto Parsed = parseJson(*jsonText(Text).getAsString()); !Parsed)
    return Broken(toString(Parsed.takeError()));
  std::string Cause;
  auto Entries = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      Text, Cause, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Entries)
    return Broken(Cause);
  for (auto &Entry : Entries->getAllCompileCommands()) {
    Entry.Directory =
        absolutePath(Entry.Directory, sys::path::parent_path(Result.Path));
    if (compilesCuda(Entry))
      Result.Commands[canonicalPath(Entry.Filename, Entry.Directory)].push_back(
          {Entry.Directory, std::move(Entry.CommandLine)});
  }
  return Result;
}

std::string Relocation::apply(StringRef Text) const {
  const size_t Start = Text.find('/');
  if (From.empty() || Start == StringRef::npos)
    return Text.str();
  const std::string Path = canonicalPath(Text.drop_front(Start));
  // One checkout can lie inside the other.
  if (!isBelow(Path + "/", From) ||
      (isBelow(To, From) && isBelow(Path + "/", To)))
    return Text.str();
  const std::string Own = To + Path.substr(From.size());
  return sys::fs::exists(Own) || !sys::fs::exists(Path)
             ? Text.take_front(Start).str() + Own
             : Text.str();
}

Relocation Database::moveTo(StringRef Root) {
  // Each file votes for the folder below which it has a twin in Root.
  std::map<std::string, size_t> Votes;
  for (const StringRef File : make_first_range(Commands)) {
    const std::string Repository = repositoryOf(sys::path::parent_path(File));
    if (isBelow(File, Root) && !isBelow(Repository, Root))
      return {};
    for (size_t Slash = 0;
         (Slash = File.find('/', Slash + 1)) != StringRef::npos;)
      if (File.take_front(Slash) != Root &&
          sys::fs::is_regular_file(Root + File.drop_front(Slash))) {
        ++Votes[File.take_front(Slash).str()];
        break;
      }
  }
  if (Votes.empty())
    return {};
  Relocation Moved{max_element(Votes, less_second())->first, Root.str()};
  if (2 * Votes[Moved.From] <
      size_t(count_if(
          Commands,
          [&](const auto &One) { return isBelow(One.first, Moved.From); })))
    return {};
  for (auto &[File, Own] : std::exchange(Commands, {})) {
    const std::string Twin = Moved.apply(File);
    // A source that this checkout has deleted, or does not have yet.
    if (Twin == File && isBelow(File, Moved.From))
      continue;
    for (Command &One : Own)
      Commands[canonicalPath(Twin)].push_back(
          {Moved.apply(One.Directory), std::move(One.Words), Moved});
  }
  return Moved;
}

std::string Database::nearest(StringRef File) const {
  auto Common = [&](StringRef Other) { return mismatch(File, Other).first; };
  auto Best = max_element(Commands, [&](const auto &A, const auto &B) {
    return Common(A.first) < Common(B.first);
  });
  return Best == Commands.end() ? "" : Best->first;
}

} // namespace warplint
