// Findings for people at a terminal.
#include "support/Text.h"
#include "output/Formats.h"
#include "report/Edits.h"
#include "report/Ranking.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warplint {

constexpr size_t WidestLine = 240;

void writeHeading(raw_ostream &Out, const Span &At, StringRef Level,
                  raw_ostream::Colors Color, const Twine &Text) {
  std::string Place = printable(displayPath(At.Path));
  if (At.Line)
    Place += formatv(":{0}:{1}", At.Line, At.Column);
  WithColor(Out, raw_ostream::SAVEDCOLOR, true) << Place << ": ";
  WithColor(Out, Color, true) << Level << ": ";
  Out << printable(Text.str()) << "\n";
}

static void writeSource(raw_ostream &Out, const Span &At, Sources &Text) {
  StringRef Line = Text.line(At.Path, At.Line);
  if (!At.Column || At.Column > Line.size())
    return;
  const size_t Skipped =
      At.Column > WidestLine ? At.Column - WidestLine / 2 : 0;
  const StringRef Before = Line.slice(Skipped, At.Column - 1);
  const StringRef Marked = Line.slice(
      At.Column - 1, At.EndLine == At.Line ? At.EndColumn - 1 : Line.size());
  Out << formatv("{0,5} | ", At.Line)
      << printable(Line.substr(Skipped, WidestLine)) << "\n      | ";
  for (StringRef Rest = Before; !Rest.empty();) {
    auto [Part, After] = Rest.split('\t');
    Out.indent(utf16Length(Part)) << (Part.size() < Rest.size() ? "\t" : "");
    Rest = After;
  }
  WithColor(Out, raw_ostream::GREEN, true)
      << '^'
      << std::string(
             std::max(utf16Length(Marked.take_front(WidestLine / 2)), 1U) - 1,
             '~');
  Out << "\n";
}

std::vector<Hunk> preview(const Reported &One, Sources &Text) {
  constexpr size_t LongestGap = 2;
  std::vector<Hunk> All;
  for (auto &[Path, Edits] : editsOf(&One)) {
    const StringRef Whole = Text.text(Path);
    erase_if(Edits, [&](const TextEdit &Edit) {
      return Whole.substr(Edit.Offset, Edit.Length) == Edit.Text;
    });
    for (ArrayRef<TextEdit> Rest = Edits; !Rest.empty();) {
      size_t Count = 1;
      while (Count < Rest.size() &&
             Rest[Count].At.Line <= Rest[Count - 1].At.EndLine + LongestGap)
        ++Count;
      const TextEdit &First = Rest.front(), &Last = Rest[Count - 1];
      const size_t Begin = Whole.rfind('\n', First.Offset) + 1;
      const StringRef Before =
          Whole.slice(Begin, Whole.find('\n', Last.Offset + Last.Length));
      All.push_back({First.At, Before.str(),
                     applyEdits(Before, Rest.take_front(Count), Begin)});
      Rest = Rest.drop_front(Count);
    }
  }
  return All;
}

static void writeFinding(raw_ostream &Out, const Reported &One, Sources &Text) {
  writeHeading(Out, One.At, One.IsWarning ? "warning" : "remark",
               One.IsWarning ? raw_ostream::MAGENTA : raw_ostream::BLUE,
               One.Text + " [" + One.Check + "]");
  writeSource(Out, One.At, Text);
  if (One.Fix) {
    const std::vector<Hunk> Hunks = preview(One, Text);
    for (const Hunk &Part : Hunks) {
      if (Part.First.Path != One.At.Path || &Part != Hunks.data())
        Out << "      | ... "
            << (Part.First.Path == One.At.Path
                    ? "line "
                    : printable(displayPath(Part.First.Path)) + ":")
            << Part.First.Line << "\n";
      for (StringRef Line : splitLines(Part.After)) {
        WithColor(Out, raw_ostream::GREEN)
            << "  fix | " << printable(Line.rtrim().take_front(WidestLine));
        Out << "\n";
      }
    }
    if (!One.Fix->isSafe())
      writeHeading(Out, One.At, "note", raw_ostream::CYAN,
                   "the fix is unsafe: " + One.Fix->Caveat);
  }
  const Span *Shown = &One.At;
  for (const Message &Note : One.Notes) {
    writeHeading(Out, Note.At, "note", raw_ostream::CYAN, Note.Text);
    auto OnLineOf = [&](const Span &Other) {
      return Note.At.Line == Other.Line && Note.At.Path == Other.Path;
    };
    if (!OnLineOf(*Shown) && !OnLineOf(One.At))
      writeSource(Out, Note.At, Text);
    Shown = &Note.At;
  }
}

static void writeGroup(raw_ostream &Out, const Group &Own, Sources &Text) {
  constexpr size_t Named = 6;
  writeFinding(Out, *Own.front(), Text);
  if (Own.size() == 1)
    return;
  SmallVector<std::string> Places;
  StringRef Path = Own.front()->At.Path;
  for (const Reported *Other : ArrayRef(Own).drop_front().take_front(Named))
    Places.push_back((std::exchange(Path, Other->At.Path) == Other->At.Path
                          ? "line "
                          : displayPath(Path) + ":") +
                     utostr(Other->At.Line));
  Places.erase(unique(Places), Places.end());
  writeHeading(Out, Own[1]->At, "note", raw_ostream::CYAN,
               formatv("{0} the same cause: {1}{2}",
                       Own.size() > 2 ? utostr(Own.size() - 1) + " more have"
                                      : "1 more has",
                       join(Places, ", "),
                       Own.size() > Named + 1 ? ", ..." : ""));
}

Unshown writeText(raw_ostream &Out, const Report &Found, Sources &Text,
                  bool IsVerbose, size_t Most) {
  Unshown Rest;
  if (IsVerbose) {
    for (const Reported &One : ArrayRef(Found.Findings).take_front(Most))
      writeFinding(Out, One, Text);
    Rest.PastTop =
        Found.Findings.size() - std::min(Most, Found.Findings.size());
    return Rest;
  }
  for (const Group &Own : groupsOf(Found.Findings))
    if (isMinor(*Own.front())) {
      Rest.Minor += Own.size();
    } else if (Most) {
      --Most;
      writeGroup(Out, Own, Text);
      Rest.Repeats += Own.size() - 1;
    } else {
      Rest.PastTop += Own.size();
    }
  return Rest;
}

} // namespace warplint
