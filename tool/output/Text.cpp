// Reports for people at a terminal.
#include "support/Text.h"
#include "Impact.h"
#include "output/Formats.h"
#include "report/Edits.h"
#include "report/Ranking.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"
#include <set>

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

std::string preview(const ReportedFix &Fix, Sources &Text) {
  if (Fix.Edits.empty())
    return "";
  const StringRef Whole = Text.text(Fix.Edits.front().At.Path);
  const size_t Begin = Whole.rfind('\n', Fix.Edits.front().Offset) + 1;
  const size_t End =
      Whole.find('\n', Fix.Edits.back().Offset + Fix.Edits.back().Length);
  return applyEdits(Whole.slice(Begin, End), Fix.Edits, Begin);
}

static void writeFinding(raw_ostream &Out, const Reported &One, Sources &Text) {
  writeHeading(Out, One.At, One.IsWarning ? "warning" : "remark",
               One.IsWarning ? raw_ostream::MAGENTA : raw_ostream::BLUE,
               One.Text + " [" + One.Check + "]");
  writeSource(Out, One.At, Text);
  if (One.Fix) {
    const std::string Fixed = preview(*One.Fix, Text);
    for (StringRef Line : splitLines(Fixed)) {
      WithColor(Out, raw_ostream::GREEN)
          << "  fix | " << printable(Line.rtrim().take_front(WidestLine));
      Out << "\n";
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

size_t writeText(raw_ostream &Out, const Report &Found, Sources &Text,
                 bool IsVerbose, size_t Most) {
  if (IsVerbose) {
    for (const Reported &One : ArrayRef(Found.Findings).take_front(Most))
      writeFinding(Out, One, Text);
    return 0;
  }
  size_t LeftOut = 0;
  for (const Group &Own : groupsOf(Found.Findings))
    if (isMinor(*Own.front())) {
      LeftOut += Own.size();
    } else if (Most) {
      --Most;
      writeGroup(Out, Own, Text);
    }
  return LeftOut;
}

void writePriorities(raw_ostream &Out, const Report &Found) {
  constexpr size_t Many = 10, MostBugs = 10, MostGains = 5;
  std::vector<Group> Groups = groupsOf(Found.Findings);
  erase_if(Groups, [](const Group &Own) { return isMinor(*Own.front()); });
  if (Groups.size() < Many)
    return;
  stable_sort(Groups, [](auto &A, auto &B) { return outranks(*A[0], *B[0]); });
  std::vector<const Reported *> Bugs, Gains;
  for (const Group &Own : Groups)
    if (const Reported &One = *Own.front(); One.IsWarning && One.isBug())
      Bugs.push_back(&One);
    else if (One.IsWarning && One.Gain && One.Gain->Share >= 0.01)
      Gains.push_back(&One);
  auto List = [&](StringRef Title, ArrayRef<const Reported *> Some) {
    if (!Some.empty())
      WithColor(Out, raw_ostream::SAVEDCOLOR, true) << "\n" << Title << "\n";
    for (const Reported *One : Some)
      Out << formatv("  {0,4} ", One->Gain ? percentOf(One->Gain->Share) : "")
          << printable(formatv("{0}:{1} in {2}: {3}", displayPath(One->At.Path),
                               One->At.Line, One->Function,
                               withoutClaim(One->Text).split(';').first)
                           .str())
          << "\n";
  };
  List("Bugs:", ArrayRef(Bugs).take_front(MostBugs));
  if (Bugs.size() > MostBugs)
    Out << formatv("       and {0} more\n", Bugs.size() - MostBugs);
  List(!Gains.empty() && Gains[0]->Gain->IsMeasured
           ? "The largest gains, by the profile, as shares of their kernels' "
             "time:"
           : "The largest gains, estimated as shares of their kernels' time:",
       ArrayRef(Gains).take_front(MostGains));
  if (!Bugs.empty() || !Gains.empty())
    Out << "\n";
}

void writeStatistics(raw_ostream &Out, const Report &Found) {
  std::map<std::string, std::pair<size_t, size_t>> Counts;
  for (const Reported &One : Found.Findings)
    ++(One.IsWarning ? Counts[One.Check].first : Counts[One.Check].second);
  auto Ranked = to_vector_of<std::string>(make_first_range(Counts));
  stable_sort(Ranked, [&](auto &A, auto &B) { return Counts[A] > Counts[B]; });
  if (!Ranked.empty())
    Out << "warnings remarks check\n";
  for (const std::string &Check : Ranked)
    Out << formatv("{0,8} {1,7} {2}\n", Counts[Check].first,
                   Counts[Check].second, printable(Check));
}

void writeSummary(raw_ostream &Out, const Report &Found, size_t LeftOut) {
  auto Count = [](const auto &All, auto Test) {
    return size_t(count_if(All, Test));
  };
  const size_t Warnings =
      Count(Found.Findings, [](auto &F) { return F.IsWarning; });
  const size_t Lost =
      Count(Found.Files, [](auto &F) { return F.State != Status::Complete; });
  const size_t Safe = Count(
      Found.Findings, [](auto &F) { return F.Fix && F.Fix->isAutomatic(); });
  const size_t Unsafe =
      Count(Found.Findings, [](auto &F) { return F.Fix; }) - Safe;
  SmallVector<std::string> Parts;
  if (!Found.Findings.empty())
    Parts.push_back(counted(Warnings, "warning") + " and " +
                    counted(Found.Findings.size() - Warnings, "remark") +
                    " in " + counted(Found.Files.size(), "file"));
  else if (Found.Files.empty())
    Parts.push_back("no file to lint");
  else if (!Lost)
    Parts.push_back("no findings in " + counted(Found.Files.size(), "file"));
  if (LeftOut)
    Parts.push_back("--verbose shows " + counted(LeftOut, "remark") +
                    " of little impact");
  if (Safe || Unsafe)
    Parts.push_back(
        formatv("--fix mends {0}, --fix-unsafe {1}", Safe, Safe + Unsafe));
  if (Lost)
    Parts.push_back(formatv("{0} of {1} not analysed in full", Lost,
                            counted(Found.Files.size(), "file")));
  Out << "warplint: " << join(Parts, "; ") << "\n";
}

static raw_ostream::Colors colorOf(StringRef Class) {
  return Class == "per-thread" || Class == "wasteful" ? raw_ostream::RED
         : Class == "edge" || Class == "scattered"    ? raw_ostream::YELLOW
         : Class == "unknown"                         ? raw_ostream::MAGENTA
                                                      : raw_ostream::GREEN;
}

void writeVariance(raw_ostream &Out, const Report &Found, Sources &Text,
                   bool Explains) {
  auto Row = [&](StringRef Class, const Twine &Number, const Twine &Line) {
    WithColor(Out, colorOf(Class.ltrim())) << formatv("{0,-12}", Class);
    Out << formatv(" {0,5} | ", Number.str()) << printable(Line.str()) << "\n";
  };
  // An access has a summary, is indented, and follows its line's conditions.
  using Mark = std::pair<const Condition *, std::string>;
  std::vector<Mark> Marks;
  Marks.reserve(Found.Conditions.size() + Found.Accesses.size());
  for (const Condition &C : Found.Conditions)
    Marks.emplace_back(&C, "");
  for (const ReportedAccess &A : Found.Accesses)
    Marks.emplace_back(&A, " " + A.summary());
  stable_sort(Marks, [](const Mark &A, const Mark &B) {
    return std::tie(A.first->At.Path, A.first->At.Line) <
           std::tie(B.first->At.Path, B.first->At.Line);
  });
  for (ArrayRef<Mark> Rest = Marks; !Rest.empty();) {
    const Condition &First = *Rest.front().first;
    const std::string &Path = First.At.Path;
    unsigned Number = std::min(First.FirstLine, First.At.Line);
    WithColor(Out, raw_ostream::SAVEDCOLOR, true)
        << printable(displayPath(Path));
    Out << ":" << Number << "\n";
    for (unsigned Last = First.At.Line; Number <= Last; ++Number) {
      const auto Here = Rest.take_while([&](const Mark &One) {
        return One.first->At.Path == Path && One.first->At.Line == Number;
      });
      Rest = Rest.drop_front(Here.size());
      const Condition *Leading =
          !Here.empty() && Here[0].second.empty() ? Here[0].first : nullptr;
      Row(Leading ? StringRef(Leading->Class) : "", Twine(Number),
          Text.line(Path, Number));
      for (const auto &[C, Summary] : Here) {
        Last = std::max(Last, C->LastLine);
        if (C != Leading)
          Row((Summary.empty() ? "" : "  ") + C->Class, "",
              std::string(C->At.Column - 1, ' ') + "^" + Summary);
        if (Explains)
          for (const Message &Why : C->Why)
            Row("", "",
                formatv("    {0}:{1}: {2}",
                        Why.At.Path == Path ? "line" : displayPath(Why.At.Path),
                        Why.At.Line, Why.Text));
      }
    }
    Out << "\n";
  }
}

} // namespace warplint
