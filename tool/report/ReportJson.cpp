// The JSON form of a report. docs/usage.md describes it.
#include "report/Report.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

/// A path that is not UTF-8 has its bytes in a second field.
static void writePath(json::Object &Fields, StringRef Key, StringRef Path) {
  const std::string Shown = displayPath(Path);
  Fields[Key] = jsonText(Shown);
  if (!json::isUTF8(Shown))
    Fields[(Key + "Hex").str()] = toHex(Shown);
}

static json::Object located(const Span &At, json::Object Fields) {
  writePath(Fields, "path", At.Path);
  const Span Shown = At.shown();
  Fields["line"] = Shown.Line;
  Fields["column"] = Shown.Column;
  if (Shown.EndLine) {
    Fields["endLine"] = Shown.EndLine;
    Fields["endColumn"] = Shown.EndColumn;
  }
  if (At.InCell.Number) {
    Fields["cell"] = At.InCell.Number;
    Fields["inFile"] =
        json::Array{At.Line, At.Column, At.EndLine, At.EndColumn};
  }
  return Fields;
}

static bool readPath(json::ObjectMapper &In, StringLiteral Key,
                     StringLiteral HexKey, std::string &Path) {
  std::string Hex;
  if (!In.mapOptional(Key, Path) || !In.mapOptional(HexKey, Hex) ||
      (!Hex.empty() && !tryGetFromHex(Hex, Path)))
    return false;
  if (!Path.empty())
    Path = absolutePath(Path);
  return true;
}

static bool readSpan(json::ObjectMapper &In, Span &At) {
  std::vector<unsigned> InFile;
  unsigned Cell = 0;
  if (!In || !readPath(In, "path", "pathHex", At.Path) ||
      !In.map("line", At.Line) || !In.map("column", At.Column) ||
      !In.mapOptional("endLine", At.EndLine) ||
      !In.mapOptional("endColumn", At.EndColumn) ||
      !In.mapOptional("cell", Cell) || !In.mapOptional("inFile", InFile))
    return false;
  if (InFile.size() == 4)
    At = {At.Path,   InFile[0],
          InFile[1], InFile[2],
          InFile[3], {Cell, At.Line, At.Column, At.EndLine, At.EndColumn}};
  return true;
}

json::Value toJSON(const Message &M) {
  return located(M.At, json::Object{{"message", jsonText(M.Text)}});
}

bool fromJSON(const json::Value &Value, Message &M, json::Path At) {
  json::ObjectMapper In(Value, At);
  return readSpan(In, M.At) && In.map("message", M.Text);
}

json::Value toJSON(const TextEdit &E) {
  json::Object Fields = located(E.At, json::Object{{"offset", E.Offset},
                                                   {"length", E.Length},
                                                   {"text", jsonText(E.Text)}});
  if (!json::isUTF8(E.Text))
    Fields["hex"] = toHex(E.Text);
  return json::Object(std::move(Fields));
}

bool fromJSON(const json::Value &Value, TextEdit &E, json::Path At) {
  json::ObjectMapper In(Value, At);
  std::string Hex;
  return readSpan(In, E.At) && In.map("offset", E.Offset) &&
         In.map("length", E.Length) && In.map("text", E.Text) &&
         In.mapOptional("hex", Hex) &&
         (Hex.empty() || tryGetFromHex(Hex, E.Text));
}

json::Value toJSON(const ReportedFix &F) {
  json::Object Fields{{"safety", F.isSafe() ? "safe" : "unsafe"},
                      {"kind", F.Kind},
                      {"changes", F.Changes},
                      {"caveat", F.Caveat},
                      {"optedIn", F.OptedIn},
                      {"edits", F.Edits}};
  if (F.IsSlower)
    Fields["slower"] = true;
  if (!F.Relaunched.empty())
    Fields["relaunched"] = F.Relaunched;
  if (!F.PrivateNames.empty())
    Fields["private"] = F.PrivateNames;
  return Fields;
}

bool fromJSON(const json::Value &Value, ReportedFix &F, json::Path At) {
  json::ObjectMapper In(Value, At);
  return In && In.map("kind", F.Kind) && In.map("changes", F.Changes) &&
         In.map("caveat", F.Caveat) && In.map("optedIn", F.OptedIn) &&
         In.mapOptional("slower", F.IsSlower) && In.map("edits", F.Edits) &&
         In.mapOptional("private", F.PrivateNames) &&
         In.mapOptional("relaunched", F.Relaunched);
}

static json::Value toJSON(const Span &At) { return located(At, {}); }

static bool fromJSON(const json::Value &Value, Span &Place, json::Path At) {
  json::ObjectMapper In(Value, At);
  return readSpan(In, Place);
}

static json::Value toJSON(const Impact &I) {
  json::Object Fields{{"share", I.Share},
                      {"source", I.IsMeasured ? "profile" : "estimate"},
                      {"remedy", I.HasRemedy},
                      {"firstLine", I.FirstLine},
                      {"lastLine", I.LastLine}};
  if (I.IsMeasured)
    Fields["kernelShare"] = I.KernelShare;
  if (I.ChangesLayout)
    Fields["changesLayout"] = true;
  if (!I.Gpu.empty())
    Fields["gpu"] = I.Gpu;
  return Fields;
}

static bool fromJSON(const json::Value &Value, Impact &I, json::Path At) {
  json::ObjectMapper In(Value, At);
  std::string Source;
  const bool Read = In && In.map("share", I.Share) &&
                    In.map("source", Source) && In.map("remedy", I.HasRemedy) &&
                    In.map("firstLine", I.FirstLine) &&
                    In.map("lastLine", I.LastLine) &&
                    In.mapOptional("kernelShare", I.KernelShare) &&
                    In.mapOptional("changesLayout", I.ChangesLayout) &&
                    In.mapOptional("gpu", I.Gpu);
  I.IsMeasured = Source == "profile";
  return Read;
}

static json::Value toJSON(const Lanes &L) {
  return json::Object{{"unit", L.Unit},
                      {"cells", join(map_range(L.Cells, itostr), " ")},
                      {"example", L.IsExample},
                      {"banks", L.Banks},
                      {"ways", L.Ways},
                      {"labels", json::Array(map_range(L.Labels, jsonText))}};
}

static bool fromJSON(const json::Value &Value, Lanes &L, json::Path At) {
  json::ObjectMapper In(Value, At);
  std::string Cells;
  return In && In.map("unit", L.Unit) && In.map("example", L.IsExample) &&
         In.map("cells", Cells) && In.mapOptional("banks", L.Banks) &&
         In.mapOptional("ways", L.Ways) && In.mapOptional("labels", L.Labels) &&
         all_of(split(Cells, ' '), [&](StringRef One) {
           return One.empty() || to_integer(One, L.Cells.emplace_back());
         });
}

json::Value toJSON(const Outline &F) {
  json::Object Fields{{"name", jsonText(F.Name)},
                      {"kernels", F.Kernels},
                      {"tints", jsonText(F.Tints)}};
  if (!F.Launches.empty())
    Fields["launches"] = json::Array(map_range(F.Launches, jsonText));
  return located(F.At, std::move(Fields));
}

static bool fromJSON(const json::Value &Value, Outline &F, json::Path At) {
  json::ObjectMapper In(Value, At);
  return readSpan(In, F.At) && In.map("name", F.Name) &&
         In.map("kernels", F.Kernels) && In.map("tints", F.Tints) &&
         In.mapOptional("launches", F.Launches);
}

static json::Value toJSON(const ExportedCall &C) {
  return json::Array{jsonText(C.Callee), jsonText(C.Entry), C.Contract,
                     C.IsBlank ? "blank" : ""};
}

static bool fromJSON(const json::Value &Value, ExportedCall &C, json::Path At) {
  std::vector<std::string> Parts;
  if (!json::fromJSON(Value, Parts, At) || Parts.size() != 4)
    return false;
  C = {Parts[0], Parts[1], Parts[2], !Parts[3].empty()};
  return true;
}

static json::Value toJSON(const PlannedRun &P) {
  return json::Object{{"skipped", jsonText(P.Skipped)},
                      {"tool", P.Tool},
                      {"words", P.Words},
                      {"plan", jsonText(P.Plan)},
                      {"launch", jsonText(P.Launch)},
                      {"places", json::Array(map_range(P.Places, jsonText))},
                      {"used", json::Array(map_range(P.Used, jsonText))}};
}

static bool fromJSON(const json::Value &Value, PlannedRun &P, json::Path At) {
  json::ObjectMapper In(Value, At);
  return In && In.map("skipped", P.Skipped) && In.map("tool", P.Tool) &&
         In.map("words", P.Words) && In.map("plan", P.Plan) &&
         In.map("launch", P.Launch) && In.map("places", P.Places) &&
         In.map("used", P.Used);
}

/// For the shard reports of the releases before 0.3, which do not tell.
static Category categoryByCheck(const Reported &R) {
  if (is_contained(
          {"warp-divergent-barrier", "warp-shared-race", "warp-sync-mask"},
          R.Check) ||
      StringRef(R.Text).contains("evaluates an operand twice"))
    return Category::Bug;
  return is_contained({"warp-minmax", "warp-sign-idiom", "warp-zero-term"},
                      R.Check)
             ? Category::Idiom
             : Category::Speed;
}

json::Value toJSON(const Reported &R) {
  json::Object Fields = located(
      R.At,
      json::Object{{"check", R.Check},
                   {"level", R.IsWarning ? "warning" : "remark"},
                   {"category", nameOf(R.Kind)},
                   {"assumes", json::Array(map_range(R.Assumes, jsonText))},
                   {"message", jsonText(R.Text)},
                   {"function", jsonText(R.Function)},
                   {"code", R.Code},
                   {"context", R.Context},
                   {"generic", R.Generic},
                   {"notes", R.Notes},
                   {"causes", R.Causes},
                   {"kernels", json::Array(map_range(R.Kernels, jsonText))},
                   {"group", R.Group},
                   {"fix", R.Fix}});
  if (!R.Fails)
    Fields["fails"] = false;
  if (R.IsUnlaunched)
    Fields["unlaunched"] = true;
  if (R.Companion)
    Fields["companion"] = *R.Companion;
  if (R.Gain)
    Fields["impact"] = *R.Gain;
  if (!R.Picture.Unit.empty())
    Fields["lanes"] = R.Picture;
  return Fields;
}

bool fromJSON(const json::Value &Value, Reported &R, json::Path At) {
  json::ObjectMapper In(Value, At);
  std::string Level, Kind;
  const bool Read =
      readSpan(In, R.At) && In.map("check", R.Check) &&
      In.map("level", Level) && In.map("message", R.Text) &&
      In.map("function", R.Function) && In.map("code", R.Code) &&
      In.map("context", R.Context) && In.map("generic", R.Generic) &&
      In.map("notes", R.Notes) && In.map("fix", R.Fix) &&
      In.mapOptional("causes", R.Causes) &&
      In.mapOptional("kernels", R.Kernels) &&
      In.mapOptional("group", R.Group) && In.map("impact", R.Gain) &&
      In.mapOptional("lanes", R.Picture) && In.mapOptional("category", Kind) &&
      In.mapOptional("assumes", R.Assumes) &&
      In.mapOptional("fails", R.Fails) && In.map("companion", R.Companion) &&
      In.mapOptional("unlaunched", R.IsUnlaunched);
  R.Kind = categoryNamed(Kind).value_or(categoryByCheck(R));
  R.IsWarning = Level == "warning";
  return Read;
}

json::Value toJSON(const Condition &C) {
  return located(C.At, json::Object{{"class", C.Class},
                                    {"why", C.Why},
                                    {"firstLine", C.FirstLine},
                                    {"lastLine", C.LastLine}});
}

bool fromJSON(const json::Value &Value, Condition &C, json::Path At) {
  json::ObjectMapper In(Value, At);
  return readSpan(In, C.At) && In.map("class", C.Class) &&
         In.map("why", C.Why) && In.map("firstLine", C.FirstLine) &&
         In.map("lastLine", C.LastLine);
}

json::Value toJSON(const ReportedAccess &A) {
  json::Value Entry = toJSON(static_cast<const Condition &>(A));
  json::Object &Fields = *Entry.getAsObject();
  Fields["kind"] = A.Kind;
  Fields["space"] = A.Space;
  if (A.Ways)
    Fields["ways"] = *A.Ways;
  return Entry;
}

bool fromJSON(const json::Value &Value, ReportedAccess &A, json::Path At) {
  json::ObjectMapper In(Value, At);
  return fromJSON(Value, static_cast<Condition &>(A), At) &&
         In.map("kind", A.Kind) && In.map("space", A.Space) &&
         In.map("ways", A.Ways);
}

json::Value toJSON(const NotJudged &N) {
  return located(N.At, json::Object{{"function", jsonText(N.Function)},
                                    {"check", N.Check},
                                    {"reason", N.Reason},
                                    {"lines", N.Lines},
                                    {"unlaunched", N.IsUnlaunched}});
}

bool fromJSON(const json::Value &Value, NotJudged &N, json::Path At) {
  json::ObjectMapper In(Value, At);
  return readSpan(In, N.At) && In.map("function", N.Function) &&
         In.map("check", N.Check) && In.map("reason", N.Reason) &&
         In.map("lines", N.Lines) && In.map("unlaunched", N.IsUnlaunched);
}

json::Value toJSON(const FileReport &F) {
  json::Object Fields{{"status", nameOf(F.State)},
                      {"problems", F.Problems},
                      {"unanalysed", F.Unanalysed},
                      {"unchecked", F.Unchecked}};
  writePath(Fields, "path", F.Path);
  if (!F.ChecksLeftOut.empty())
    Fields["checksLeftOut"] = F.ChecksLeftOut;
  if (F.IsPart)
    Fields["embeds"] = true;
  if (!F.Via.empty())
    writePath(Fields, "via", F.Via);
  return json::Object(std::move(Fields));
}

bool fromJSON(const json::Value &Value, FileReport &F, json::Path At) {
  json::ObjectMapper In(Value, At);
  std::string State;
  if (!In || !readPath(In, "path", "pathHex", F.Path) ||
      !readPath(In, "via", "viaHex", F.Via) || !In.map("status", State) ||
      !In.map("problems", F.Problems) || !In.map("unanalysed", F.Unanalysed) ||
      !In.mapOptional("unchecked", F.Unchecked) ||
      !In.mapOptional("checksLeftOut", F.ChecksLeftOut) ||
      !In.mapOptional("embeds", F.IsPart))
    return false;
  F.State = State == nameOf(Status::Complete)     ? Status::Complete
            : State == nameOf(Status::Incomplete) ? Status::Incomplete
                                                  : Status::Failed;
  return true;
}

json::Value toJSON(const Report &R) {
  json::Object Fields{{"files", R.Files}, {"findings", R.Findings}};
  if (!R.Conditions.empty())
    Fields["conditions"] = R.Conditions;
  if (!R.Accesses.empty())
    Fields["accesses"] = R.Accesses;
  if (!R.Functions.empty())
    Fields["functions"] = R.Functions;
  if (!R.Suppressed.empty())
    Fields["suppressed"] = R.Suppressed;
  if (R.Shards > 1)
    Fields["shard"] = json::Object{{"index", R.Shard}, {"count", R.Shards}};
  if (R.Shards > 1 && !R.Run.empty()) {
    json::Object Digests;
    for (const auto &[Part, Digest] : R.Run)
      Digests[Part] = Digest;
    Fields["run"] = std::move(Digests);
  }
  if (!R.PassedOver.empty())
    Fields["passedOver"] = R.PassedOver;
  if (!R.Launched.empty())
    Fields["launched"] = R.Launched;
  if (!R.Waits.empty())
    Fields["waits"] = json::Array(map_range(R.Waits, jsonText));
  if (!R.Inputs.empty())
    Fields["inputs"] = R.Inputs;
  if (!R.Calls.empty())
    Fields["calls"] = R.Calls;
  if (!R.Unexplained.empty())
    Fields["unexplained"] = json::Array(
        map_range(R.Unexplained, [](const auto &One) -> json::Value {
          return json::Object{{"kernel", jsonText(One.first)},
                              {"share", One.second}};
        }));
  if (R.LeftOut)
    Fields["leftOut"] = R.LeftOut;
  if (!R.Gap.empty())
    Fields["gap"] = jsonText(R.Gap);
  json::Object Digests, HexDigests;
  for (const auto &[Path, Digest] : R.Digests)
    if (std::string Shown = displayPath(Path); json::isUTF8(Shown))
      Digests[std::move(Shown)] = Digest;
    else
      HexDigests[toHex(Shown)] = Digest;
  Fields["sources"] = std::move(Digests);
  if (!HexDigests.empty())
    Fields["sourcesHex"] = std::move(HexDigests);
  return json::Object(std::move(Fields));
}

bool fromJSON(const json::Value &Value, Report &R, json::Path At) {
  json::ObjectMapper In(Value, At);
  std::map<std::string, std::string> Digests, HexDigests;
  std::map<std::string, unsigned> Share{{"index", 1}, {"count", 1}};
  if (!In || !In.map("files", R.Files) || !In.map("findings", R.Findings) ||
      !In.mapOptional("conditions", R.Conditions) ||
      !In.mapOptional("accesses", R.Accesses) ||
      !In.mapOptional("functions", R.Functions) ||
      !In.mapOptional("suppressed", R.Suppressed) ||
      !In.mapOptional("sources", Digests) ||
      !In.mapOptional("sourcesHex", HexDigests) ||
      !In.mapOptional("leftOut", R.LeftOut) || !In.mapOptional("gap", R.Gap) ||
      !In.mapOptional("shard", Share) || !In.mapOptional("run", R.Run) ||
      !In.mapOptional("passedOver", R.PassedOver) ||
      !In.mapOptional("launched", R.Launched) ||
      !In.mapOptional("inputs", R.Inputs) ||
      !In.mapOptional("waits", R.Waits) || !In.mapOptional("calls", R.Calls))
    return false;
  R.Shard = Share["index"];
  R.Shards = Share["count"];
  for (const auto &[Hex, Digest] : HexDigests)
    if (std::string Path; tryGetFromHex(Hex, Path))
      Digests[Path] = Digest;
  for (const auto &[Path, Digest] : Digests)
    R.Digests[absolutePath(Path)] = Digest;
  return true;
}

} // namespace warplint
