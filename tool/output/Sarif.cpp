// SARIF 2.1.0.
#include "Checks.h"
#include "driver/Filters.h"
#include "output/Formats.h"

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

static Object artifact(const std::string &Path) {
  const std::string Shown = displayPath(Path);
  if (StringRef(Shown).starts_with("/"))
    return Object{{"uri", "file://" + percentEncode(Shown)}};
  return Object{{"uri", percentEncode(Shown)}, {"uriBaseId", "SRCROOT"}};
}

static Object region(const Span &At, Sources &Text) {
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

static Object location(const Span &At, Sources &Text, StringRef Note = {}) {
  Object Physical{{"artifactLocation", artifact(At.Path)}};
  if (At.Line)
    Physical["region"] = region(At, Text);
  Object Location{{"physicalLocation", std::move(Physical)}};
  if (!Note.empty())
    Location["message"] = message(Note);
  return Location;
}

static Object fix(const Reported &One, const ReportedFix &Fix, Sources &Text) {
  Array Replacements;
  for (const TextEdit &Edit : Fix.Edits)
    Replacements.push_back(
        Object{{"deletedRegion", region(Edit.At, Text)},
               {"insertedContent", Object{{"text", jsonText(Edit.Text)}}}});
  return Object{
      {"description",
       message(Fix.isSafe() ? "Safe fix" : "Unsafe fix: " + Fix.Caveat)},
      {"artifactChanges",
       Array{Object{{"artifactLocation", artifact(One.At.Path)},
                    {"replacements", std::move(Replacements)}}}}};
}

static Object result(const Reported &One, StringMap<unsigned> &Seen,
                     Sources &Text) {
  const std::string Identity =
      digest(One.Check + "\n" + displayPath(One.At.Path) + "\n" + One.Function +
             "\n" + One.Code);
  Object Result{
      {"ruleId", One.Check},
      {"level", One.IsWarning ? "warning" : "note"},
      {"message", message(One.Text)},
      {"locations", Array{location(One.At, Text)}},
      {"partialFingerprints",
       Object{{"warplint/v1", Identity + ":" + utostr(++Seen[Identity])}}}};
  // Notes elsewhere are the trail, from the effect back to the cause.
  Array Steps, Related;
  for (const Message &Note : reverse(One.Notes))
    if (Note.At.start() != One.At.start())
      Steps.push_back(Object{{"location", location(Note.At, Text, Note.Text)}});
  for (auto [Index, Note] : enumerate(One.Notes)) {
    Object Location = location(Note.At, Text, Note.Text);
    Location["id"] = Index;
    Related.push_back(std::move(Location));
  }
  Result["relatedLocations"] = std::move(Related);
  if (!Steps.empty()) {
    Steps.push_back(Object{{"location", location(One.At, Text, One.Text)}});
    Result["codeFlows"] = Array{Object{
        {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
  }
  if (One.Fix)
    Result["fixes"] = Array{fix(One, *One.Fix, Text)};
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
  StringMap<unsigned> Seen;
  for (const Reported &One : Found.Findings)
    Results.push_back(result(One, Seen, Text));
  for (const FileReport &File : Found.Files)
    if (File.State != Status::Complete)
      Notices.push_back(Object{
          {"level", "error"},
          {"message",
           message(describeLoss(File) + (File.Problems.empty()
                                             ? ""
                                             : ": " + File.Problems[0].Text))},
          {"locations", Array{location({File.Path}, Text)}}});
  const bool Complete = Notices.empty();
  Object Run{
      {"tool", Object{{"driver", Object{{"name", "warplint"},
                                        {"version", WARPLINT_VERSION},
                                        {"rules", std::move(Rules)}}}}},
      {"originalUriBaseIds",
       Object{
           {"SRCROOT",
            Object{{"uri", "file://" +
                               percentEncode(
                                   StringRef(canonicalPath(".")).rtrim('/')) +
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
