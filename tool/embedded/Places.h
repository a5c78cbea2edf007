// Turns the offsets in a host into lines and columns.
#ifndef WARPLINT_TOOL_EMBEDDED_PLACES_H
#define WARPLINT_TOOL_EMBEDDED_PLACES_H

#include "embedded/Source.h"
#include "report/Report.h"

namespace warplint {

class LineTable {
public:
  explicit LineTable(llvm::StringRef Text);
  /// The line and the column, from 1.
  std::pair<unsigned, unsigned> placeOf(size_t Offset) const;
  size_t offsetOf(unsigned Line, unsigned Column) const;

private:
  std::vector<size_t> Starts{0};
  size_t Size;
};

class HostPlaces {
public:
  explicit HostPlaces(const HostFile &Host) : Host(Host), Lines(Host.Bytes) {}
  /// For these bytes; in a notebook, with their cell.
  Span spanOf(int64_t Begin, int64_t End) const;
  size_t lineStart(unsigned Line) const { return Lines.offsetOf(Line, 1); }

private:
  const HostFile &Host;
  LineTable Lines;
  /// By a cell's number.
  mutable std::map<int64_t, LineTable> CellLines;
};

} // namespace warplint

#endif // WARPLINT_TOOL_EMBEDDED_PLACES_H
