#include "driver/Presets.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <map>

using namespace llvm;

namespace warplint {
namespace {

/// Ends a cycle of presets or of variables, which CMake would reject.
constexpr unsigned MostSteps = 1000;

struct Preset {
  json::Object Fields;
  /// That of its file.
  std::string Folder;
};

/// A field that can be a string or a list of them.
SmallVector<StringRef> stringsIn(const json::Object &Fields, StringRef Key) {
  SmallVector<StringRef> All;
  if (const auto One = Fields.getString(Key))
    All.push_back(*One);
  if (const json::Array *List = Fields.getArray(Key))
    for (const json::Value &Item : *List)
      if (const auto One = Item.getAsString())
        All.push_back(*One);
  return All;
}

class Presets {
public:
  explicit Presets(StringRef Source) : Source(Source) {
    for (const StringRef Name : {"CMakePresets.json", "CMakeUserPresets.json"})
      read(joinPath(Source, Name));
  }

  std::vector<std::string> folders() {
    std::vector<std::string> Found;
    for (const Preset &One : make_second_range(ByName)) {
      Steps = 0;
      const Preset *Owner = inherited(One, "binaryDir");
      if (!Owner)
        continue;
      // Before version 12, ${fileDir} is that of the preset that inherits it.
      for (const StringRef Folder : {Owner->Folder, One.Folder})
        if (std::string Path = absolutePath(
                expand(Owner->Fields.getString("binaryDir").value_or(""), One,
                       Folder),
                Source);
            !is_contained(Found, Path))
          Found.push_back(std::move(Path));
    }
    return Found;
  }

private:
  void read(const std::string &Path) {
    if (!Files.insert(canonicalPath(Path)).second)
      return;
    const std::string Bytes = readSource(Path).value_or("");
    StringRef Text = Bytes;
    Text.consume_front(ByteOrderMark);
    const auto Parsed = expectedToOptional(parseJson(Text));
    const json::Object *Top = Parsed ? Parsed->getAsObject() : nullptr;
    if (!Top)
      return;
    const std::string Folder = sys::path::parent_path(Path).str();
    for (const StringRef Name : stringsIn(*Top, "include"))
      read(absolutePath(expand(Name, {}, Folder), Folder));
    if (const json::Array *List = Top->getArray("configurePresets"))
      for (const json::Value &One : *List)
        if (const json::Object *Fields = One.getAsObject())
          ByName[Fields->getString("name").value_or("").str()] = {*Fields,
                                                                  Folder};
  }

  /// The preset from which \p One has \p Key, or that entry of its \p Section.
  const Preset *inherited(const Preset &One, StringRef Key,
                          StringRef Section = "") {
    const json::Object *Fields =
        Section.empty() ? &One.Fields : One.Fields.getObject(Section);
    if (Fields && Fields->get(Key))
      return &One;
    for (const StringRef Name : stringsIn(One.Fields, "inherits"))
      if (const auto Parent = ByName.find(Name.str());
          Parent != ByName.end() && ++Steps < MostSteps)
        if (const Preset *Owner = inherited(Parent->second, Key, Section))
          return Owner;
    return nullptr;
  }

  std::string valueOf(StringRef Kind, StringRef Name, const Preset &One,
                      StringRef Folder) {
    const Preset *Owner =
        Kind == "env" ? inherited(One, Name, "environment") : nullptr;
    if (Owner && ++Steps < MostSteps)
      return expand(
          Owner->Fields.getObject("environment")->getString(Name).value_or(""),
          One, Owner->Folder);
    if (!Kind.empty())
      return sys::Process::GetEnv(Name).value_or("");
    Owner = inherited(One, "generator");
    return StringSwitch<StringRef>(Name)
        .Case("sourceDir", Source)
        .Case("sourceParentDir", sys::path::parent_path(Source))
        .Case("sourceDirName", sys::path::filename(Source))
        .Case("presetName", One.Fields.getString("name").value_or(""))
        .Case("generator",
              Owner ? Owner->Fields.getString("generator").value_or("") : "")
        .Case("fileDir", Folder)
        .Case("hostSystemName", "Linux")
        .Case("dollar", "$")
        .Case("pathListSep", ":")
        .Default("")
        .str();
  }

  /// Replaces ${name}, $env{name} and $penv{name}.
  std::string expand(StringRef Text, const Preset &One, StringRef Folder) {
    std::string Result;
    while (Text.contains('$')) {
      Result += Text.split('$').first;
      Text = Text.split('$').second;
      const auto [Kind, Rest] = Text.split('{');
      if (!is_contained({"", "env", "penv"}, Kind) || !Rest.contains('}')) {
        Result += '$';
        continue;
      }
      Result += valueOf(Kind, Rest.split('}').first, One, Folder);
      Text = Rest.split('}').second;
    }
    return Result + Text.str();
  }

  const StringRef Source;
  StringSet<> Files;
  std::map<std::string, Preset> ByName;
  unsigned Steps = 0;
};

} // namespace

std::vector<std::string> presetFolders(StringRef Source) {
  return Presets(Source).folders();
}

} // namespace warplint
