// Shows the code of a notebook, in place of its JSON.
#include "output/Formats.h"
#include "support/Sources.h"

using namespace llvm;

namespace warplint {

void showCells(Report &Found, Sources &Text) {
  auto OffsetOf = [&](const std::string &Path, unsigned Line, unsigned Column) {
    const ArrayRef<StringRef> Lines = Text.lines(Path);
    return Line - 1 < Lines.size()
               ? Lines[Line - 1].data() - Text.text(Path).data() + Column - 1
               : Text.text(Path).size();
  };
  for (Reported &One : Found.Findings) {
    if (!One.Fix || !One.At.InCell.Number)
      continue;
    for (TextEdit &Edit : One.Fix->Edits) {
      const Span At = Edit.At.shown();
      Edit.Offset = OffsetOf(At.Path, At.Line, At.Column);
      Edit.Length = OffsetOf(At.Path, At.EndLine, At.EndColumn) - Edit.Offset;
      Edit.Text =
          expectedToOptional(json::parse<std::string>('"' + Edit.Text + '"'))
              .value_or(Edit.Text);
    }
  }
  Found.relocate([](Span &At) { At = At.shown(); });
}

} // namespace warplint
