// SARIF 2.1.0.
#include "Registry.h"
#include "output/Formats.h"
#include "output/LineHash.h"
#include "output/SourceRoot.h"
#include "report/Edits.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "support/Text.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace warplint {

static Object message(StringRef Text) {
  // Braces would be placeholders, and square brackets links.
  std::string Plain;
  for (char C : printable(Text, "\t\n")) {
    if (StringRef("{}[]").contains(C))
      Plain += C == '[' || C == ']' ? '\\' : C;
    Plain += C;
  }
  return Object{{"text", jsonText(Plain)}};
}

namespace {

class ResultWriter {
public:
  ResultWriter(const SourceRoot &Root, Sources &Text)
      : Root(Root), Text(Text) {}

  Object result(const Reported &One);
  Object location(const Span &At, StringRef Note = {});

private:
  Object artifact(const std::string &Path) const;
  Object region(const Span &At);
  Object fix(const Reported &One, const ReportedFix &Fix);
  Object fingerprints(const Reported &One);

  const SourceRoot &Root;
  Sources &Text;
  /// How many results have had each identity.
  StringMap<unsigned> Seen;
  StringMap<std::vector<std::string>> LineHashes;
};

} // namespace

Object ResultWriter::artifact(const std::string &Path) const {
  const std::string Shown = Root.relative(Path);
  if (StringRef(Shown).starts_with("/"))
    return Object{{"uri", "file://" + percentEncode(Shown)}};
  return Object{{"uri", percentEncode(Shown)}, {"uriBaseId", "SRCROOT"}};
}

Object ResultWriter::region(const Span &At) {
  Object Region{
      {"startLine", At.Line},
      {"startColumn", Text.utf16Column(At.Path, At.Line, At.Column) + 1}};
  if (At.EndLine) {
    Region["endLine"] = At.EndLine;
    Region["endColumn"] =
        Text.utf16Column(At.Path, At.EndLine, At.EndColumn) + 1;
  }
  return Region;
}

Object ResultWriter::location(const Span &At, StringRef Note) {
  Object Physical{{"artifactLocation", artifact(At.Path)}};
  if (At.Line)
    Physical["region"] = region(At);
  Object Location{{"physicalLocation", std::move(Physical)}};
  if (!Note.empty())
    Location["message"] = message(Note);
  return Location;
}

Object ResultWriter::fix(const Reported &One, const ReportedFix &Fix) {
  Array Changes;
  for (const auto &[Path, Edits] : editsOf(&One)) {
    Array Replacements;
    for (const TextEdit &Edit : Edits)
      Replacements.push_back(
          Object{{"deletedRegion", region(Edit.At)},
                 {"insertedContent", Object{{"text", jsonText(Edit.Text)}}}});
    Changes.push_back(Object{{"artifactLocation", artifact(Path)},
                             {"replacements", std::move(Replacements)}});
  }
  return Object{
      {"description",
       message(Fix.isSafe() ? "Safe fix" : "Unsafe fix: " + Fix.Caveat)},
      {"artifactChanges", std::move(Changes)}};
}

Object ResultWriter::fingerprints(const Reported &One) {
  const std::string Identity =
      digest(One.Check + "\n" + Root.relative(One.At.Path) + "\n" +
             One.Function + "\n" + One.Code);
  Object All{{"warplint/v1", Identity + ":" + utostr(++Seen[Identity])}};
  auto [Hashes, New] = LineHashes.try_emplace(One.At.Path);
  if (New)
    Hashes->second = lineHashes(Text.text(One.At.Path));
  if (One.At.Line - 1 < Hashes->second.size())
    All["primaryLocationLineHash"] = Hashes->second[One.At.Line - 1];
  return All;
}

Object ResultWriter::result(const Reported &One) {
  Object Result{{"ruleId", One.Check},
                {"level", !One.IsWarning ? "note"
                          : One.isBug()  ? "error"
                                         : "warning"},
                {"properties",
                 Object{{"category", nameOf(One.Kind)},
                        {"assumes", Array(map_range(One.Assumes, jsonText))}}},
                {"message", message(One.Text)},
                {"locations", Array{location(One.At)}},
                {"partialFingerprints", fingerprints(One)}};
  // Notes elsewhere are the trail, from the effect back to the cause.
  Array Steps, Related;
  for (const Message &Note : reverse(One.Notes))
    if (Note.At.start() != One.At.start())
      Steps.push_back(Object{{"location", location(Note.At, Note.Text)}});
  for (auto [Index, Note] : enumerate(One.Notes)) {
    Object Location = location(Note.At, Note.Text);
    Location["id"] = Index;
    Related.push_back(std::move(Location));
  }
  Result["relatedLocations"] = std::move(Related);
  if (!Steps.empty()) {
    Steps.push_back(Object{{"location", location(One.At, One.Text)}});
    Result["codeFlows"] = Array{Object{
        {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
  }
  if (One.Fix)
    Result["fixes"] = Array{fix(One, *One.Fix)};
  return Result;
}

void writeSarif(raw_ostream &Out, const Report &Found, Sources &Text) {
  Array Rules, Results, Notices;
  for (const CheckInfo &Check : allChecks()) {
    const StringRef Page =
        Text.text(resourcePath(("checks/" + Check.Name + ".md").str()));
    Rules.push_back(
        Object{{"id", Check.Name},
               {"shortDescription", message(Check.Summary)},
               {"help", Object{{"text", Page}, {"markdown", Page}}}});
  }
  Rules.push_back(Object{
      {"id", UnusedNolint},
      {"shortDescription", message("a NOLINT comment suppresses nothing")}});
  const SourceRoot Root(Found);
  ResultWriter Writer(Root, Text);
  for (const Reported &One : Found.Findings)
    Results.push_back(Writer.result(One));
  for (const FileReport &File : Found.Files)
    if (File.State != Status::Complete)
      Notices.push_back(Object{
          {"level", "error"},
          {"message",
           message(describeLoss(File) + (File.Problems.empty()
                                             ? ""
                                             : ": " + File.Problems[0].Text))},
          {"locations", Array{Writer.location({File.Path})}}});
  if (!Found.Gap.empty())
    Notices.push_back(
        Object{{"level", "error"}, {"message", message(Found.Gap)}});
  const bool Complete = Notices.empty();
  for (const Message &One : Found.PassedOver)
    Notices.push_back(Object{{"level", "note"},
                             {"message", message("passed over: " + One.Text)},
                             {"locations", Array{Writer.location(One.At)}}});
  for (const NotJudged *One : Found.unchecked())
    Notices.push_back(Object{{"level", "note"},
                             {"message", message(One->text())},
                             {"locations", Array{Writer.location(One->At)}}});
  Object Run{
      {"tool", Object{{"driver", Object{{"name", "warplint"},
                                        {"version", WARPLINT_VERSION},
                                        {"rules", std::move(Rules)}}}}},
      {"originalUriBaseIds",
       Object{{"SRCROOT",
               Object{{"uri",
                       "file://" +
                           percentEncode(StringRef(Root.folder()).rtrim('/')) +
                           "/"}}}}},
      {"columnKind", "utf16CodeUnits"},
      {"invocations",
       Array{Object{{"executionSuccessful", Complete},
                    {"toolExecutionNotifications", std::move(Notices)}}}},
      {"results", std::move(Results)}};
  Out << formatv(
      "{0:1}\n",
      json::Value(Object{
          {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/"
                      "os/schemas/sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", Array{std::move(Run)}}}));
}

} // namespace warplint
