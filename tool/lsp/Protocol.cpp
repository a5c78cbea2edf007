#include "lsp/Protocol.h"
#include "output/Formats.h"
#include "report/Edits.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;
using json::Array;
using json::Object;

namespace warplint {

enum Severity : uint8_t { AsWarning = 2, AsInformation = 3, AsHint = 4 };

lsp::Range DocumentView::range(const Span &At) {
  auto Position = [&](unsigned Line, unsigned Column) {
    return lsp::Position(int(Line) - 1,
                         int(Text.utf16Column(At.Path, Line, Column)));
  };
  if (!At.Line)
    return {};
  return {Position(At.Line, At.Column), At.EndLine
                                            ? Position(At.EndLine, At.EndColumn)
                                            : Position(At.Line, At.Column)};
}

std::string DocumentView::uriOf(const Span &At) const {
  return At.Path == Path ? Uri : "file://" + percentEncode(At.Path);
}

static bool overlap(const lsp::Range &A, const lsp::Range &B) {
  return A.start <= B.end && B.start <= A.end;
}

json::Value DocumentView::diagnostic(const Reported &One) {
  Array Related;
  for (const Message &Note : One.Notes)
    Related.push_back(Object{{"location", Object{{"uri", uriOf(Note.At)},
                                                 {"range", range(Note.At)}}},
                             {"message", jsonText(Note.Text)}});
  return Object{
      {"range", range(One.At)},
      {"severity", int(One.IsWarning ? AsWarning : AsHint)},
      {"code", One.Check},
      {"source", "warplint"},
      {"data", Object{{"category", nameOf(One.Kind)},
                      {"assumes", Array(map_range(One.Assumes, jsonText))}}},
      {"message", jsonText(One.Text)},
      {"relatedInformation", std::move(Related)}};
}

json::Value DocumentView::diagnostics() {
  Array All;
  for (const Reported &One : Found.Findings)
    if (One.At.Path == Path)
      All.push_back(diagnostic(One));
  // clangd shows the errors themselves. Silence must not look like a clean
  // file.
  for (const FileReport &File : Found.Files) {
    if (File.State == Status::Complete)
      continue;
    const Message Cause =
        File.Problems.empty() ? Message() : File.Problems.front();
    All.push_back(Object{
        {"range", range(Cause.At.Path == Path ? Cause.At : Span())},
        {"severity", int(AsInformation)},
        {"source", "warplint"},
        {"message", jsonText(describeLoss(File) + " (" + Cause.Text + ")")}});
  }
  return All;
}

json::Value DocumentView::edit(ArrayRef<TextEdit> Edits) {
  Object All;
  for (const TextEdit &Edit : Edits)
    All.try_emplace(uriOf(Edit.At), Array())
        .first->second.getAsArray()
        ->push_back(Object{{"range", range(Edit.At)},
                           {"newText", jsonText(Edit.Text)}});
  return Object{{"changes", std::move(All)}};
}

TextEdit DocumentView::suppression(const Reported &One) {
  // A second comment would come between the first and its line.
  constexpr StringLiteral Marker = "NOLINTNEXTLINE(";
  const StringRef Above = Text.line(Path, One.At.Line - 1);
  if (const size_t End = Above.find(')', Above.find(Marker));
      End != StringRef::npos)
    return {{Path, One.At.Line - 1, unsigned(End + 1)},
            0,
            0,
            (Above.take_front(End).rtrim().ends_with("(") ? "" : ", ") +
                One.Check};
  const StringRef Line = Text.line(Path, One.At.Line);
  const StringRef Indent =
      Line.take_while([](char C) { return C == ' ' || C == '\t'; });
  return {{Path, One.At.Line, 1},
          0,
          0,
          (Indent + One.LineComment + " " + Marker + One.Check + ")" +
           Text.text(Path).detectEOL())
              .str()};
}

json::Value DocumentView::actions(const lsp::Range &Within,
                                  ArrayRef<std::string> Only) {
  Array All;
  auto Offer = [&](StringRef Kind, const Twine &Title, ArrayRef<TextEdit> Edits,
                   const Reported *For = nullptr, bool Preferred = false) {
    if (!Only.empty() && none_of(Only, [&](const std::string &Wanted) {
          return Kind.starts_with(Wanted);
        }))
      return;
    All.push_back(
        Object{{"title", jsonText(Title.str())},
               {"kind", Kind},
               {"isPreferred", Preferred},
               {"diagnostics", For ? Array{diagnostic(*For)} : Array()},
               {"edit", edit(Edits)}});
  };
  for (const Reported &One : Found.Findings) {
    if (One.At.Path != Path || !overlap(range(One.At), Within))
      continue;
    if (One.Fix)
      Offer("quickfix",
            One.Fix->isSafe()
                ? "Fix " + One.Check + " (safe)"
                : "Fix " + One.Check + " (unsafe: " + One.Fix->Caveat + ")",
            One.Fix->Edits, &One, One.Fix->isSafe());
    if (One.Check != UnusedNolint && !One.LineComment.empty())
      Offer("quickfix", "Suppress " + One.Check + " on this line",
            suppression(One), &One);
  }
  if (const auto Safe = editsOf(compatibleFixes(fixable(Found, false)))[Path];
      !Safe.empty())
    Offer("source.fixAll.warplint", "Apply all of warplint's safe fixes", Safe);
  return All;
}

json::Value DocumentView::hover(const lsp::Position &At) {
  // Of nested conditions or accesses, the last is the innermost.
  auto IsHere = [&](const Condition &C) {
    return C.At.Path == Path && overlap(range(C.At), At);
  };
  SmallVector<std::string> Parts;
  const Span *Shown = nullptr;
  auto AddSteps = [&](ArrayRef<Message> Steps) {
    for (const Message &Step : Steps)
      Parts.push_back(formatv(
          "{0}{1}: {2}",
          Step.At.Path == Path ? "line " : displayPath(Step.At.Path) + ":",
          Step.At.Line, Step.Text));
  };
  auto Add = [&](const Condition &C, const Twine &Detail) {
    Shown = Shown ? Shown : &C.At;
    Parts.push_back(("warplint: " + C.Class + Detail).str());
    AddSteps(C.Why);
  };
  if (const auto C = find_if(reverse(Found.Conditions), IsHere);
      C != Found.Conditions.rend())
    Add(*C, "");
  if (const auto Innermost = find_if(reverse(Found.Accesses), IsHere);
      Innermost != Found.Accesses.rend())
    for (const ReportedAccess &A : Found.Accesses)
      if (A.At.start() == Innermost->At.start())
        Add(A, " " + A.summary());
  for (const Reported &One : reverse(Found.Findings)) {
    if (One.At.Path != Path || One.Notes.empty() || !overlap(range(One.At), At))
      continue;
    Shown = Shown ? Shown : &One.At;
    Parts.push_back("warplint: " + One.Check);
    AddSteps(One.Notes);
    break;
  }
  if (!Shown)
    return nullptr;
  return Object{{"contents", Object{{"kind", "plaintext"},
                                    {"value", jsonText(join(Parts, "\n"))}}},
                {"range", range(*Shown)}};
}

json::Value DocumentView::hints(const lsp::Range &Within) {
  Array All;
  for (const Condition &C : Found.Conditions)
    if (C.At.Path == Path && overlap(range(C.At), Within))
      All.push_back(Object{{"position", range(C.At).start},
                           {"label", C.Class + ":"},
                           {"paddingRight", true}});
  // The read and the write of `+=` share a hint.
  std::set<std::tuple<unsigned, unsigned, std::string>> Given;
  for (const ReportedAccess &A : Found.Accesses) {
    const std::string Label =
        A.Ways > 1 ? formatv("{0} x{1:F1}", A.Class, *A.Ways) : A.Class;
    if (A.At.Path == Path && overlap(range(A.At), Within) &&
        (A.Space != "local" || A.Class != "efficient") &&
        Given.emplace(A.At.Line, A.At.Column, Label).second)
      All.push_back(Object{{"position", range(A.At).end},
                           {"label", StringRef(Label).rsplit(".0").first.str()},
                           {"paddingLeft", true}});
  }
  return All;
}

} // namespace warplint
