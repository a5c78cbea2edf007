// Workflow commands, which GitHub Actions shows as annotations.
#include "output/Formats.h"
#include "output/SourceRoot.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

constexpr StringLiteral InProperty = "%\r\n:,";

static std::string escape(StringRef Text, StringRef Special = "%\r\n") {
  std::string Result;
  for (char C : printable(Text, "\t\r\n"))
    Result +=
        Special.contains(C) ? "%" + toHex(StringRef(&C, 1)) : std::string(1, C);
  return Result;
}

static void annotate(raw_ostream &Out, const SourceRoot &Root, StringRef Level,
                     const Span &At, StringRef Title, StringRef Text) {
  Out << "::" << Level
      << " file=" << escape(Root.relative(At.Path), InProperty);
  if (At.Line)
    Out << formatv(",line={0},col={1}", At.Line, At.Column);
  if (At.EndLine)
    Out << ",endLine=" << At.EndLine;
  if (At.EndLine && At.EndLine == At.Line)
    Out << ",endColumn=" << At.EndColumn;
  Out << ",title=" << escape(Title, InProperty) << "::" << escape(Text) << "\n";
}

void writeGitHub(raw_ostream &Out, const Report &Found) {
  const SourceRoot Root(Found);
  for (const FileReport &File : Found.Files) {
    std::string Text = describeLoss(File);
    for (const Message &Problem : File.Problems)
      Text += "\n" + Problem.Text;
    if (File.State != Status::Complete)
      annotate(Out, Root, "error", {File.Path}, "warplint", Text);
  }
  for (const Message &One : Found.PassedOver)
    annotate(Out, Root, "notice", One.At, "warplint",
             "passed over: " + One.Text);
  for (const NotJudged *One : Found.unchecked())
    annotate(Out, Root, "notice", One->At, "warplint", One->text());
  for (const Reported &One : Found.Findings) {
    std::string Text = One.Text;
    for (const Message &Note : One.Notes)
      Text += formatv("\n{0}:{1}: {2}", Root.relative(Note.At.Path),
                      Note.At.Line, Note.Text);
    if (One.Fix && !One.Fix->isSafe())
      Text += "\nthe fix is unsafe: " + One.Fix->Caveat;
    annotate(Out, Root,
             !One.IsWarning ? "notice"
             : One.isBug()  ? "error"
                            : "warning",
             One.At, One.Check, Text);
  }
}

} // namespace warplint
