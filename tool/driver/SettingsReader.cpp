#include "driver/SettingsReader.h"
#include "clang-tidy/GlobList.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Tokens.h"
#include "worker/Linter.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// Blanks the top-level entry of the YAML \p Text whose key is at \p Offset.
/// False if there is none.
static bool blankEntry(std::string &Text, size_t Offset) {
  SourceMgr Buffers;
  Buffers.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Text, Buffers);
  auto *Top = dyn_cast_or_null<yaml::MappingNode>(Stream.begin()->getRoot());
  if (!Top)
    return false;
  std::vector<size_t> Starts;
  for (yaml::KeyValueNode &Entry : *Top)
    if (yaml::Node *Key = Entry.getKey())
      Starts.push_back(Key->getSourceRange().Start.getPointer() - Text.data());
  auto Own = find(Starts, Offset);
  if (Own == Starts.end())
    return false;
  const bool InBraces =
      StringRef(Text).take_front(Starts.front()).rtrim().ends_with("{");
  blankOut(Text, Offset,
           Own + 1 != Starts.end() ? Own[1]
           : InBraces              ? std::max(Text.rfind('}'), Offset + 1)
                                   : Text.size());
  return true;
}

/// Another version of clang-tidy has other keys, which are passed over.
static Expected<tidy::ClangTidyOptions>
parseConfiguration(std::string Text, const std::string &Path,
                   std::set<std::string> &Notices) {
  for (;;) {
    std::optional<SMDiagnostic> First;
    auto Options = tidy::parseConfigurationWithDiags(
        {Text, Path}, [&](const SMDiagnostic &Problem) {
          if (!First)
            First = Problem;
        });
    if (Options)
      return *Options;
    if (!First)
      return failure("cannot read '" + displayPath(Path) + "'");
    if (!First->getMessage().starts_with("unknown key") ||
        !blankEntry(Text, First->getLoc().getPointer() - Text.data()))
      return failure(formatv("cannot read '{0}': line {1}: {2}",
                             displayPath(Path), First->getLineNo(),
                             First->getMessage()));
    Notices.insert(formatv("{0}:{1}: {2} is ignored", displayPath(Path),
                           First->getLineNo(), First->getMessage()));
  }
}

static Expected<tidy::ClangTidyOptions>
readConfiguration(StringRef Folder, std::set<std::string> &Notices) {
  if (Folder.empty())
    return tidy::ClangTidyOptions();
  const std::string Path = joinPath(Folder, ".clang-tidy");
  const StringRef Parent = sys::path::parent_path(Folder);
  if (!sys::fs::is_regular_file(Path))
    return readConfiguration(Parent, Notices);
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  auto Own = parseConfiguration(*Text, Path, Notices);
  if (!Own)
    return Own;
  if (!Own->InheritParentConfig.value_or(false))
    return *Own;
  auto Inherited = readConfiguration(Parent, Notices);
  if (!Inherited)
    return Inherited;
  return Inherited->merge(*Own, 1);
}

static SmallVector<StringRef> globsOf(StringRef List) {
  SmallVector<StringRef> Globs;
  SplitString(List, Globs, ", \t\r\n");
  return Globs;
}

static bool isOurs(StringRef Glob) {
  return Glob.ltrim('-').starts_with("warp");
}

static Error requireMatch(StringRef Glob, StringRef Where) {
  const tidy::GlobList One(Glob.ltrim('-'));
  if (any_of(allChecks(),
             [&](auto &Check) { return One.contains(Check.Name); }))
    return Error::success();
  return failure("unknown check '" + Glob.ltrim('-') + "' in " + Where +
                 "; 'warplint --list-checks' names them all");
}

static Expected<std::vector<std::string>>
chooseChecks(StringRef Configured, StringRef Where, StringRef Given) {
  // A file's '-*' is meant for clang-tidy, unless it goes on to name our
  // checks.
  const auto FromFile = globsOf(Configured);
  const bool Selects = any_of(
      FromFile, [](StringRef G) { return isOurs(G) && !G.starts_with("-"); });
  std::string All = "warp-*";
  for (StringRef Glob : FromFile) {
    if (isOurs(Glob))
      if (Error E = requireMatch(Glob, Where))
        return E;
    if (Selects || isOurs(Glob))
      All += ("," + Glob).str();
  }
  for (StringRef Glob : globsOf(Given)) {
    if (Error E = requireMatch(Glob, "--checks"))
      return E;
    All += ("," + Glob).str();
  }
  const tidy::GlobList Filter(All);
  std::vector<std::string> Chosen;
  for (const CheckInfo &Check : allChecks())
    if (Filter.contains(Check.Name))
      Chosen.push_back(Check.Name.str());
  return Chosen;
}

Expected<Settings> SettingsReader::forFile(StringRef Path) {
  const StringRef Folder = sys::path::parent_path(Path);
  if (auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return Known->second;
  auto Configuration = readConfiguration(Folder, Notices);
  if (!Configuration)
    return Configuration.takeError();
  Settings Result;
  const std::string Where = "the .clang-tidy for '" + displayPath(Path) + "'";
  if (Error E = chooseChecks(Configuration->Checks.value_or(""), Where, Globs)
                    .moveInto(Result.Checks))
    return E;
  for (const auto &[Key, Option] : Configuration->CheckOptions)
    if (isOurs(Key))
      Result.Options[Key.str()] = Option.Value;
  if (!BlockShape.empty())
    Result.Options[BlockShapeOption.str()] = BlockShape;
  // HeaderFilterRegex is ignored: one written for C++ seldom matches .cuh.
  Result.ExcludeHeaderFilter =
      Configuration->ExcludeHeaderFilterRegex.value_or("");
  Result.EarlyArguments =
      Configuration->ExtraArgsBefore.value_or(Result.EarlyArguments);
  Result.ExtraArguments =
      Configuration->ExtraArgs.value_or(Result.ExtraArguments);
  if (Error E = validateOptions(Result))
    return E;
  return ByFolder[Folder] = std::move(Result);
}

} // namespace warplint
