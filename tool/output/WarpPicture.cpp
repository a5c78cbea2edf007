#include "output/WarpPicture.h"
#include "model/Gpu.h"
#include "output/Listing.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

constexpr unsigned Pitch = 18, Box = 15, Left = 56, Drop = 52;

static void writeBox(raw_ostream &Out, size_t Column, unsigned Y,
                     StringRef Class) {
  Out << formatv("<rect class={0} x={1} y={2} width={3} height={3} rx=3 />",
                 Class, Left + Column * Pitch, Y, Box);
}

static void writeLabel(raw_ostream &Out, unsigned Y, StringRef Label) {
  Out << formatv("<text x=0 y={0}>{1}</text>", Y + Box - 3, escaped(Label));
}

/// One row for each pass of the warp, with the lanes that work in it.
static unsigned drawArms(raw_ostream &Out, ArrayRef<int64_t> Cells,
                         const std::map<int64_t, unsigned> &Users) {
  constexpr size_t MostRows = 6;
  unsigned Y = 0;
  for (const int64_t Arm : make_first_range(Users)) {
    if (Y == MostRows * Pitch)
      break;
    writeLabel(Out, Y, "arm " + std::to_string(Y / Pitch + 1));
    for (auto [Lane, Own] : enumerate(Cells))
      writeBox(Out, Lane, Y, Own == Arm ? "on" : "off");
    Y += Pitch;
  }
  return Y;
}

namespace {
/// A place in the lower row of a picture of memory.
struct Slot {
  int64_t Cell;
  /// "hot", "on" or "off"; or "gap" for many that are left out.
  StringRef Class;
};
} // namespace

static std::vector<Slot> bankSlots(const Lanes &Warp,
                                   const std::map<int64_t, unsigned> &Users) {
  std::vector<Slot> All;
  All.reserve(Banks);
  for (int64_t Bank = 0; Bank < Banks; ++Bank)
    All.push_back({Bank, "off"});
  for (const auto &[First, Count] : Users)
    for (int64_t Word = 0; Word < std::min(Warp.Banks, Banks); ++Word)
      All[(uint64_t(First) + Word) % Banks].Class = Count > 1 ? "hot" : "on";
  return All;
}

/// To scale if they fit, and else with a gap between those that are not
/// neighbours.
static std::vector<Slot> sectorSlots(const std::map<int64_t, unsigned> &Users) {
  const bool Fits = uint64_t(Users.rbegin()->first) - Users.begin()->first <
                    uint64_t{2} * MostLanes;
  std::vector<Slot> All;
  for (const int64_t Cell : make_first_range(Users)) {
    while (!All.empty() && All.back().Cell < Cell - 1)
      All.push_back(Fits ? Slot{All.back().Cell + 1, "off"}
                         : Slot{Cell - 1, "gap"});
    All.push_back({Cell, "hot"});
  }
  return All;
}

/// The lanes above, and a line from each to its bank or sector below.
static unsigned drawMemory(raw_ostream &Out, const Lanes &Warp,
                           ArrayRef<Slot> Slots) {
  constexpr double NumberWidth = 44;
  const double Each = double(NvidiaLanes * Pitch) /
                      double(std::max<size_t>(Slots.size(), NvidiaLanes));
  const double Width = Each * Box / Pitch;
  writeLabel(Out, 0, "lanes");
  writeLabel(Out, Drop, Warp.Unit + "s");
  Out << "<path d=\"";
  for (auto [Lane, Cell] : enumerate(Warp.Cells))
    Out << formatv("M{0} {1}L{2:F1} {3}", Left + Lane * Pitch + Box / 2, Box,
                   Left + Width / 2 +
                       Each * double(find_if(Slots,
                                             [Cell = Cell](const Slot &One) {
                                               return One.Cell == Cell;
                                             }) -
                                     Slots.begin()),
                   Drop);
  Out << "\"/>";
  for (size_t Lane = 0; Lane < Warp.Cells.size(); ++Lane)
    writeBox(Out, Lane, 0, "lane");
  double Free = 0;
  for (auto [Index, One] : enumerate(Slots)) {
    const double X = Left + Each * double(Index);
    if (One.Class == "gap")
      Out << formatv("<text class=gap x={0:F1} y={1}>…</text>", X - 1,
                     Drop + Box - 5);
    else
      Out << formatv(
          "<rect class={0} x={1:F1} y={2} width={3:F1} height={4} rx=2 />",
          One.Class, X, Drop, Width, Box);
    if (One.Class == "hot" && X >= Free &&
        X + NumberWidth <= Left + NvidiaLanes * Pitch) {
      Out << formatv("<text x={0:F1} y={1}>{2}</text>", X,
                     Drop + Box + Pitch - 4, One.Cell);
      Free = X + NumberWidth;
    }
  }
  return Drop + 2 * Pitch;
}

/// Each thread on a row of its own, with a line to the cell.
static unsigned drawRace(raw_ostream &Out, ArrayRef<std::string> Labels) {
  constexpr unsigned Start = 210, End = 330, Middle = Pitch + Box / 2;
  for (const size_t Side : {0, 1}) {
    const unsigned Y = Side * 2 * Pitch;
    Out << formatv(
        "<text class=thread x={0} y={1} text-anchor=end>{2}</text><rect "
        "class=lane x={3} y={4} width={5} height={5} rx=3 />"
        "<path d=\"M{6} {7}L{8} {9}\"/><text x={10} y={11}>{12}s</text>",
        Start - Pitch - 4, Y + Box - 3, escaped(Labels[1 + 2 * Side]),
        Start - Box, Y, Box, Start, Y + Box / 2, End, Middle, Start + Left,
        Side ? Y + Box - 2 : Box - 5, escaped(Labels[2 + 2 * Side]));
  }
  Out << formatv("<rect class=hot x={0} y={1} width={2} height={2} rx=3 "
                 "/><text x={3} y={4}>{5}</text>",
                 End, Pitch, Box, End + Pitch + 4, Pitch + Box - 3,
                 escaped(Labels[0]));
  return 3 * Pitch;
}

static std::string captionOf(const Lanes &Warp,
                             const std::map<int64_t, unsigned> &Users) {
  if (Warp.Unit == "race")
    return "Nothing orders these two.";
  const std::string Some = (Warp.IsExample ? "For example, " : "") +
                           counted(Warp.Cells.size(), "lane");
  if (Warp.Unit == "bank" && Warp.Ways)
    return formatv(
        "{0} go together{1}, and ask one bank for {2} words.", Some,
        Warp.Banks > 1 ? ", with " + itostr(Warp.Banks) + " banks each" : "",
        Warp.Ways);
  const uint64_t Spread =
      uint64_t(Users.rbegin()->first) - Users.begin()->first + 1;
  return Some + " of a warp take " + counted(Users.size(), Warp.Unit) +
         (Warp.Unit == "arm" ? ", one after the other."
          : Warp.Unit == "sector" && Spread > Users.size()
              ? ", spread over " + utostr(Spread) + "."
              : ".");
}

void writePicture(raw_ostream &Out, const Lanes &Warp) {
  constexpr size_t RaceLabels = 5;
  const bool IsRace = Warp.Unit == "race";
  if (IsRace ? Warp.Labels.size() != RaceLabels
             : Warp.Cells.empty() || Warp.Cells.size() > MostLanes)
    return;
  std::map<int64_t, unsigned> Users;
  for (const int64_t Cell : Warp.Cells)
    ++Users[Cell];
  std::string Shapes;
  raw_string_ostream Drawing(Shapes);
  const unsigned Height =
      IsRace ? drawRace(Drawing, Warp.Labels)
      : Warp.Unit == "arm"
          ? drawArms(Drawing, Warp.Cells, Users)
          : drawMemory(Drawing, Warp,
                       Warp.Unit == "bank" ? bankSlots(Warp, Users)
                                           : sectorSlots(Users));
  Out << formatv(
      "<figure><svg role=img aria-label=\"{0}\" viewBox=\"0 0 {1} "
      "{2}\" width={1}>{3}</svg><figcaption>{0}</figcaption></figure>",
      escaped(captionOf(Warp, Users)),
      Left + std::max<size_t>(Warp.Cells.size(), NvidiaLanes) * Pitch, Height,
      Shapes);
}

} // namespace warplint
