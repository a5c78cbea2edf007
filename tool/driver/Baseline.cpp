// The baseline file. docs/integrations.md describes its format.
#include "driver/Filters.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace warplint {

constexpr int64_t FormatVersion = 1;

/// What stays the same when a finding's lines move or are formatted anew.
static json::Object identity(const Reported &Found, const std::string &Folder) {
  return json::Object{{"path", jsonText(std::filesystem::path(Found.At.Path)
                                            .lexically_relative(Folder)
                                            .string())},
                      {"check", Found.Check},
                      {"function", jsonText(Found.Function)},
                      {"code", Found.Code}};
}

static std::string folderOf(StringRef Path) {
  return canonicalPath(sys::path::parent_path(absolutePath(Path)));
}

Expected<Baseline> Baseline::load(StringRef Path) {
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  auto Broken = [&](const Twine &Cause) {
    return failure("cannot read the baseline '" + Path + "': " + Cause);
  };
  StringRef Text = *Bytes;
  Text.consume_front(ByteOrderMark);
  Expected<json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return Broken(toString(Parsed.takeError()));
  const json::Object *Top = Parsed->getAsObject();
  const auto Version = Top ? Top->getInteger("version") : std::nullopt;
  if (Version && *Version > FormatVersion)
    return Broken("its format version " + Twine(*Version) +
                  " needs a newer warplint");
  if (Version != FormatVersion || !Top->getArray("findings"))
    return Broken("it was not written by --write-baseline");

  Baseline Result;
  Result.Folder = folderOf(Path);
  Result.HasWholeGroups = Top->getBoolean("wholeGroups").value_or(false);
  for (const json::Value &Entry : *Top->getArray("findings")) {
    json::Path::Root Root;
    json::ObjectMapper In(Entry, Root);
    json::Object Key;
    std::string Field;
    for (StringLiteral Name :
         std::array<StringLiteral, 4>{"path", "check", "function", "code"}) {
      if (!In || !In.map(Name, Field))
        return Broken("an entry has no '" + Name + "'");
      Key[Name] = Field;
    }
    Result.Accepted[toText(std::move(Key))].push_back(
        Entry.getAsObject()->getString("context").value_or("").str());
  }
  return Result;
}

Error Baseline::write(StringRef Path, const Report &Found) {
  const std::string Folder = folderOf(Path);
  json::Array Entries;
  for (const Reported &One : Found.Findings) {
    json::Object Entry = identity(One, Folder);
    Entry["context"] = One.Context;
    Entries.push_back(std::move(Entry));
  }
  return writeFile(canonicalPath(Path),
                   formatv("{0:1}\n", json::Value(json::Object{
                                          {"version", FormatVersion},
                                          {"wholeGroups", true},
                                          {"findings", std::move(Entries)}}))
                       .str());
}

void Baseline::filter(Report &Found) const {
  auto Left = Accepted;
  std::map<std::pair<std::string, std::string>, unsigned> Hidden;
  // Of several with one text, those whose statement is unchanged go first.
  for (bool SameContext : {true, false})
    erase_if(Found.Findings, [&](const Reported &One) {
      auto &Contexts = Left[toText(identity(One, Folder))];
      auto Match = SameContext ? find(Contexts, One.Context) : Contexts.begin();
      if (Match == Contexts.end())
        return false;
      Contexts.erase(Match);
      ++Hidden[{One.Group, One.Function}];
      return true;
    });
  // Release 0.1 wrote four findings for one cause in a function, and they stood
  // for the rest.
  constexpr unsigned Written = 4;
  if (!HasWholeGroups)
    erase_if(Found.Findings, [&](const Reported &One) {
      return !One.Group.empty() &&
             Hidden[{One.Group, One.Function}] >= Written &&
             is_contained({"warp-constant-index", "warp-divergent-barrier"},
                          One.Check);
    });
}

} // namespace warplint
