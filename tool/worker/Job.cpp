#include "worker/Job.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

/// Paths, flags and texts are bytes, which a JSON string cannot always hold.
static json::Array encode(ArrayRef<std::string> Texts) {
  return json::Array(map_range(Texts, [](StringRef T) { return toHex(T); }));
}

static bool decode(json::ObjectMapper &In, llvm::StringLiteral Key,
                   std::vector<std::string> &Texts) {
  return In.map(Key, Texts) && all_of(Texts, [](std::string &T) {
           return tryGetFromHex(std::string(T), T);
         });
}

static json::Value toJSON(const Guess &G) {
  return json::Object{{"condition", jsonText(G.Condition)},
                      {"macro", jsonText(G.Macro)},
                      {"offset", G.Offset},
                      {"number", G.IsNumber}};
}

static bool fromJSON(const json::Value &Value, Guess &G, json::Path At) {
  json::ObjectMapper In(Value, At);
  return In && In.map("condition", G.Condition) && In.map("macro", G.Macro) &&
         In.map("offset", G.Offset) && In.map("number", G.IsNumber);
}

static json::Object keyFields(const Job &J) {
  json::Object Options;
  for (const auto &[Key, Value] : J.Chosen.Options)
    Options[Key] = jsonText(Value);
  return json::Object{
      {"paths", encode({J.File, J.Directory, J.Home, J.Functions})},
      {"guessed", J.HomeIsGuessed},
      {"built", J.FollowsBuild},
      {"arguments", encode(J.Arguments)},
      {"unsettled", encode(J.Unsettled)},
      {"checks", J.Chosen.Checks},
      {"options", std::move(Options)},
      {"excluded", J.Chosen.ExcludeHeaderFilter},
      {"requested", encode(J.Requested)},
      {"wanted", encode(J.Wanted)},
      {"calls", J.Calls},
      {"own", J.OwnText ? encode(*J.OwnText) : json::Array()},
      {"guesses", J.Guesses},
      {"findings", J.WantsFindings},
      {"companions", J.WantsCompanions},
      {"overrides", encode(J.Overrides)},
      {"conditions", J.WantsConditions}};
}

// A report names files relative to the working directory.
std::string Job::key() const {
  return canonicalPath(".") + "\n" + toText(keyFields(*this));
}

json::Value toJSON(const Job &J) {
  json::Object Fields = keyFields(J);
  std::vector<std::string> Texts;
  for (const auto &[Path, Text] : J.Texts)
    append_values(Texts, Path, Text);
  Fields["texts"] = encode(Texts);
  Fields["cache"] = encode(J.CacheFolder);
  Fields["precompile"] = J.Precompile;
  Fields["headerOrder"] = J.HeaderOrder;
  Fields["edited"] = J.IsBeingEdited;
  Fields["aside"] = J.PrecompilesAside;
  Fields["skip"] = J.SkipsLibraryBodies;
  Fields["seconds"] = J.TimeLimit;
  return Fields;
}

bool fromJSON(const json::Value &Value, Job &J, json::Path At) {
  json::ObjectMapper In(Value, At);
  std::vector<std::string> Paths, Texts, Cache, Own;
  if (!In || !decode(In, "paths", Paths) || Paths.size() != 4 ||
      !decode(In, "cache", Cache) || Cache.size() != 1 ||
      !decode(In, "texts", Texts) || !decode(In, "own", Own) ||
      !In.map("guesses", J.Guesses))
    return false;
  if (!Own.empty())
    J.OwnText = Own.front();
  J.File = Paths[0];
  J.Directory = Paths[1];
  J.Home = Paths[2];
  J.Functions = Paths[3];
  J.CacheFolder = Cache[0];
  for (size_t I = 0; I + 1 < Texts.size(); I += 2)
    J.Texts[Texts[I]] = Texts[I + 1];
  return decode(In, "arguments", J.Arguments) &&
         decode(In, "unsettled", J.Unsettled) &&
         decode(In, "requested", J.Requested) &&
         decode(In, "wanted", J.Wanted) && In.map("calls", J.Calls) &&
         In.map("guessed", J.HomeIsGuessed) &&
         In.map("built", J.FollowsBuild) && In.map("checks", J.Chosen.Checks) &&
         In.map("options", J.Chosen.Options) &&
         In.map("excluded", J.Chosen.ExcludeHeaderFilter) &&
         In.map("findings", J.WantsFindings) &&
         In.map("companions", J.WantsCompanions) &&
         decode(In, "overrides", J.Overrides) &&
         In.map("conditions", J.WantsConditions) &&
         In.map("precompile", J.Precompile) &&
         In.map("headerOrder", J.HeaderOrder) &&
         In.map("edited", J.IsBeingEdited) &&
         In.map("aside", J.PrecompilesAside) &&
         In.map("skip", J.SkipsLibraryBodies) && In.map("seconds", J.TimeLimit);
}

} // namespace warplint
