#include "output/WarpPicture.h"
#include "model/Gpu.h"
#include "output/Listing.h"
#include "support/Text.h"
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

/// The lanes above, and a line from each to its bank or sector below. Sectors
/// are packed side by side.
static unsigned drawMemory(raw_ostream &Out, const Lanes &Warp,
                           const std::map<int64_t, unsigned> &Users) {
  const bool IsBank = Warp.Unit == "bank";
  auto ColumnOf = [&](int64_t Cell) {
    return IsBank ? size_t(Cell) % Banks
                  : size_t(std::distance(Users.begin(), Users.find(Cell)));
  };
  writeLabel(Out, 0, "lanes");
  writeLabel(Out, Drop, Warp.Unit + "s");
  Out << "<path d=\"";
  for (auto [Lane, Cell] : enumerate(Warp.Cells))
    Out << formatv("M{0} {1}L{2} {3}", Left + Lane * Pitch + Box / 2, Box,
                   Left + ColumnOf(Cell) * Pitch + Box / 2, Drop);
  Out << "\"/>";
  for (size_t Lane = 0; Lane < Warp.Cells.size(); ++Lane)
    writeBox(Out, Lane, 0, "on");
  for (size_t Column = 0; IsBank && Column < Banks; ++Column)
    writeBox(Out, Column, Drop, "off");
  for (const int64_t Cell : make_first_range(Users))
    writeBox(Out, ColumnOf(Cell), Drop, "hot");
  return Drop + Pitch;
}

void writePicture(raw_ostream &Out, const Lanes &Warp) {
  if (Warp.Cells.empty() || Warp.Cells.size() > MostLanes)
    return;
  std::map<int64_t, unsigned> Users;
  for (const int64_t Cell : Warp.Cells)
    ++Users[Cell];
  std::string Shapes;
  raw_string_ostream Drawing(Shapes);
  const unsigned Height = Warp.Unit == "arm"
                              ? drawArms(Drawing, Warp.Cells, Users)
                              : drawMemory(Drawing, Warp, Users);
  const std::string Caption =
      escaped((Warp.IsExample ? "For example, " : "") +
              counted(Warp.Cells.size(), "lane") + " of a warp take " +
              counted(Users.size(), Warp.Unit) +
              (Warp.Unit == "arm" ? ", one after the other." : "."));
  Out << formatv(
      "<figure><svg role=img aria-label=\"{0}\" viewBox=\"0 0 {1} "
      "{2}\" width={1}>{3}</svg><figcaption>{0}</figcaption></figure>",
      Caption, Left + std::max<size_t>(Warp.Cells.size(), NvidiaLanes) * Pitch,
      Height, Shapes);
}

} // namespace warplint
