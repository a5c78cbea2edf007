// One self-contained page. It has no script: all of it is written here.
#include "output/Formats.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace warplint {

static std::string escaped(StringRef Text) {
  std::string Result;
  raw_string_ostream Out(Result);
  printHTMLEscaped(*jsonText(printable(Text, "\t\r\n")).getAsString(), Out);
  return Result;
}

static std::string anchor(const Span &At) {
  return formatv("f{0}-{1}", digest(displayPath(At.Path)).substr(0, 8),
                 At.Line);
}

static std::string link(const Span &At, StringRef Text) {
  return formatv("<a href=\"#{0}\">{1}</a>", anchor(At), escaped(Text));
}

static void writeRanking(raw_ostream &Out, const Report &Found) {
  struct Tally {
    const Reported *First;
    unsigned Warnings, Remarks;
    std::set<StringRef> Checks;
  };
  std::map<std::pair<StringRef, StringRef>, Tally> ByFunction;
  for (const Reported &One : Found.Findings) {
    Tally &Entry =
        ByFunction.try_emplace({One.At.Path, One.Function}, Tally{&One})
            .first->second;
    ++(One.IsWarning ? Entry.Warnings : Entry.Remarks);
    Entry.Checks.insert(One.Check);
  }
  auto Ranked = to_vector_of<Tally, 0>(make_second_range(ByFunction));
  stable_sort(Ranked, [](const Tally &A, const Tally &B) {
    return std::tie(A.Warnings, A.Remarks) > std::tie(B.Warnings, B.Remarks);
  });
  if (Ranked.empty())
    return;
  Out << "<h2>Kernels and device functions</h2>\n<table id=\"ranking\">"
         "<tr><th>Function<th>File<th>Warnings<th>Remarks<th>Checks\n";
  for (const Tally &Entry : Ranked)
    Out << formatv("<tr><td>{0}<td>{1}<td>{2}<td>{3}<td>{4}\n",
                   link(Entry.First->At, Entry.First->Function),
                   escaped(displayPath(Entry.First->At.Path)), Entry.Warnings,
                   Entry.Remarks, escaped(join(Entry.Checks, ", ")));
  Out << "</table>\n";
}

static void writeFinding(raw_ostream &Out, const Reported &One, Sources &Text) {
  const StringRef Level = One.IsWarning ? "warning" : "remark";
  Out << formatv("<details class=\"{0}\"{1}><summary><b>{0}</b> {2} <i>{3}</i>"
                 "</summary>",
                 Level, One.IsWarning ? " open" : "", escaped(One.Text),
                 escaped(One.Check));
  for (const Message &Note : One.Notes)
    Out << "<p>" << link(Note.At, "line " + utostr(Note.At.Line)) << " "
        << escaped(Note.Text);
  if (One.Fix)
    Out << "<p>" << (One.Fix->isSafe() ? "Safe fix" : "Unsafe fix: ")
        << escaped(One.Fix->Caveat) << "<pre>"
        << escaped(preview(*One.Fix, Text)) << "</pre>";
  Out << "</details>\n";
}

/// \p Line with a tint on each condition that starts in it.
static void writeLine(raw_ostream &Out, StringRef Line,
                      ArrayRef<const Condition *> Conditions) {
  size_t At = 0;
  for (const Condition *C : Conditions) {
    const size_t Begin = C->At.Column - 1;
    if (Begin < At)
      continue;
    Out << escaped(Line.slice(At, Begin));
    At = C->At.EndLine == C->At.Line ? C->At.EndColumn - 1 : Line.size();
    std::string Why = C->Class;
    for (const Message &Step : C->Why)
      Why += formatv("\nline {0}: {1}", Step.At.Line, Step.Text);
    Out << formatv("<mark class=\"{0}\" title=\"{1}\">{2}</mark>",
                   escaped(C->Class), escaped(Why),
                   escaped(Line.slice(Begin, At)));
  }
  Out << escaped(Line.substr(At));
}

namespace {
struct Marks {
  std::vector<const Condition *> Conditions;
  std::vector<const Reported *> Findings;
};
} // namespace

Error writeHtml(raw_ostream &Out, const Report &Found, Sources &Text) {
  Expected<std::string> Style = readFile(resourcePath("report.css"));
  if (!Style)
    return Style.takeError();
  std::string Summary;
  raw_string_ostream Words(Summary);
  writeSummary(Words, Found);
  Out << "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
         "<meta name=\"viewport\" content=\"width=device-width\">"
         "<title>warplint report</title>\n<style>"
      << *Style << "</style>\n<h1>" << escaped(Summary)
      << "</h1>\n<p>Conditions:";
  for (StringRef Class :
       {"uniform", "warp-uniform", "edge", "per-thread", "unknown"})
    Out << formatv(" <mark class=\"{0}\">{0}</mark>", Class);
  for (const FileReport &File : Found.Files)
    if (File.State != Status::Complete)
      Out << "\n<p class=\"warning\">" << escaped(displayPath(File.Path))
          << ": " << escaped(describeLoss(File));
  writeRanking(Out, Found);

  // The lines to show: the functions with a condition, and what findings name.
  std::map<std::string, std::map<unsigned, Marks>> Shown;
  for (const Condition &C : Found.Conditions) {
    auto &Lines = Shown[C.At.Path];
    if (!Lines.count(C.LastLine))
      for (unsigned Line = C.FirstLine; Line <= C.LastLine; ++Line)
        Lines[Line];
    Lines[C.At.Line].Conditions.push_back(&C);
  }
  for (const Reported &One : Found.Findings) {
    Shown[One.At.Path][One.At.Line].Findings.push_back(&One);
    for (const Message &Note : One.Notes)
      Shown[Note.At.Path][Note.At.Line];
  }
  for (const auto &[Path, Lines] : Shown) {
    Out << "<h2>" << escaped(displayPath(Path)) << "</h2><section>\n";
    for (const auto &[Number, Here] : Lines) {
      Out << formatv("<div id=\"{0}\" class=\"line{1}\"><span>{2}</span><code>",
                     anchor({Path, Number}),
                     Lines.count(Number - 1) ? "" : " first", Number);
      writeLine(Out, Text.line(Path, Number), Here.Conditions);
      Out << "</code></div>\n";
      for (const Reported *One : Here.Findings)
        writeFinding(Out, *One, Text);
    }
    Out << "</section>\n";
  }
  Out << "</html>\n";
  return Error::success();
}

} // namespace warplint
