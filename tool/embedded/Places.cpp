#include "embedded/Places.h"

using namespace llvm;

namespace warplint {

LineTable::LineTable(StringRef Text) : Size(Text.size()) {
  for (size_t At = 0; At < Size; ++At)
    if (Text[At] == '\n' ||
        (Text[At] == '\r' && Text.substr(At + 1, 1) != "\n"))
      Starts.push_back(At + 1);
}

std::pair<unsigned, unsigned> LineTable::placeOf(size_t Offset) const {
  const size_t Line = upper_bound(Starts, Offset) - Starts.begin();
  return {Line, Offset - Starts[Line - 1] + 1};
}

size_t LineTable::offsetOf(unsigned Line, unsigned Column) const {
  return Line - 1 < Starts.size()
             ? std::min(Starts[Line - 1] + std::max(Column, 1U) - 1, Size)
             : Size;
}

/// How much of \p Cell is written before the host's byte \p At.
static size_t offsetIn(const NotebookCell &Cell, int64_t At) {
  size_t Offset = 0;
  for (const Piece &One : Cell.Pieces) {
    if (At < One.End)
      return Offset + (One.isVerbatim() && At > One.Begin ? At - One.Begin : 0);
    Offset += One.Text.size();
  }
  return Offset;
}

Span HostPlaces::spanOf(int64_t Begin, int64_t End) const {
  Span At{Host.Path};
  if (Begin == Nowhere)
    return At;
  const auto Cell = find_if(Host.Cells, [&](const NotebookCell &One) {
    return !One.Pieces.empty() && One.Pieces.front().Begin <= Begin &&
           Begin <= One.Pieces.back().End;
  });
  if (Cell != Host.Cells.end()) {
    End = std::min(End, Cell->Pieces.back().End);
    auto Own = CellLines.find(Cell->Number);
    if (Own == CellLines.end())
      Own = CellLines.emplace(Cell->Number, Cell->text()).first;
    CellPlace &In = At.InCell;
    In.Number = Cell->Number;
    std::tie(In.Line, In.Column) = Own->second.placeOf(offsetIn(*Cell, Begin));
    if (End != Nowhere)
      std::tie(In.EndLine, In.EndColumn) =
          Own->second.placeOf(offsetIn(*Cell, End));
  }
  std::tie(At.Line, At.Column) = Lines.placeOf(Begin);
  if (End != Nowhere)
    std::tie(At.EndLine, At.EndColumn) = Lines.placeOf(End);
  return At;
}

} // namespace warplint
