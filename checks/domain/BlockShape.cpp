#include "domain/BlockShape.h"
#include "domain/Arithmetic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace warplint {

static uint64_t laneBits() { return warpSize() - 1; }

static bool isOne(const ValueRange &N) { return N.Hi == 1; }

BlockShape BlockShape::any(int64_t Limit) {
  BlockShape Shape;
  Shape.limitTo(Limit);
  return Shape;
}

std::optional<BlockShape> BlockShape::parse(StringRef Text) {
  SmallVector<StringRef, 3> Parts;
  Text.split(Parts, 'x');
  if (Parts.size() > 3)
    return std::nullopt;
  Parts.resize(3, "1");
  BlockShape Shape;
  int64_t Threads = 1;
  for (auto [Part, Size] : zip(Parts, Shape.Size)) {
    uint16_t N = 0;
    if (Part.getAsInteger(10, N) || !N)
      return std::nullopt;
    Size = ValueRange::constant(N);
    Threads *= N;
  }
  return Threads <= MaxBlockSize ? std::optional(Shape) : std::nullopt;
}

void BlockShape::join(const BlockShape &Other) {
  for (auto [Own, Others] : zip(Size, Other.Size))
    Own = Own.join(Others);
}

void BlockShape::limitTo(int64_t Limit) {
  for (ValueRange &N : Size) {
    if (N.Lo > Limit || N.Hi < 1)
      N = {};
    N.Lo = std::max<int64_t>(N.Lo, 1);
    N.Hi = std::min(N.Hi, Limit);
    N.IsIndex = true;
  }
}

void BlockShape::assumeOneDimension() {
  for (ValueRange &N : drop_begin(Size))
    if (!N.isConstant() && N.Lo == 1)
      N = ValueRange::constant(1);
}

void BlockShape::assumeWholeWarps() {
  ValueRange &X = Size[0];
  if (!X.isConstant() && X.Hi >= warpSize() && !(X.One & laneBits())) {
    X.Zero |= laneBits();
    X.Lo = std::max<int64_t>(X.Lo, warpSize());
    X.Hi &= ~laneBits();
  }
}

void BlockShape::assumeOneColumn() {
  if (Size[0].Lo == 1)
    Size[0] = ValueRange::constant(1);
}

static uint64_t blockDimSymbol(unsigned Dimension) {
  return numberOf(StringRef("blockDim"), Dimension);
}

bool isPlaceInRow(const LaneForm &Place, const Value &Width) {
  const LaneForm Bound = Width.form();
  const Symbol *Size = Bound.asSymbol();
  if (!Size || Size->Number != blockDimSymbol(0) || Place.hasSymbols())
    return false;
  // While the width is open, a table's rank is threadIdx.x, or no more than it.
  const LaneTable Table = Place.table();
  return all_of(seq(Table.size()), [&](int64_t Rank) {
    return Table[Rank] >= 0 && Table[Rank] <= Rank;
  });
}

Value BlockShape::blockDim(unsigned Dimension) const {
  Value V = Value::uniform(blockDimSymbol(Dimension));
  V.Known = Size[Dimension];
  V.Varying.Uses = RunTime;
  V.normalize();
  return V;
}

/// The bits of threadIdx in \p Dimension that differ within a warp.
static uint64_t bitsWithinWarp(const BlockShape &Shape, unsigned Dimension) {
  // A warp spans this many bits of the dimension, if the ones before it have
  // sizes that are powers of two.
  int Bits = logWarpSize();
  bool Exact = true;
  for (const ValueRange &Before : ArrayRef(Shape.Size).take_front(Dimension)) {
    Bits -= int(Before.alignment());
    Exact &= Before.isConstant() && isPowerOf2_64(Before.Lo);
  }
  if (Bits <= 0 || isOne(Shape.Size[Dimension]))
    return 0;
  bool Wraps = !all_of(ArrayRef(Shape.Size).drop_front(Dimension + 1), isOne) &&
               int(Shape.Size[Dimension].alignment()) < Bits;
  return Exact && !Wraps ? maskTrailingOnes<uint64_t>(Bits) : AllBits;
}

static Value position(uint64_t Number, int64_t Count, uint64_t WithinWarp) {
  Value V = uniformRange(0, Count - 1, Number);
  V.Varying.Bits = {WithinWarp, AllBits, AllBits};
  V.Varying.DependsOn = Dependence::Index;
  V.normalize();
  return V;
}

/// The table of Rank / Step % Period.
static std::optional<LaneForm> digit(TablePool &Tables, int64_t Step,
                                     int64_t Period) {
  return Tables.make([&](unsigned Rank) { return Rank / Step % Period; });
}

uint64_t BlockShape::threadIdxSymbol(unsigned Dimension) {
  return numberOf(StringRef("threadIdx"), Dimension);
}

Value BlockShape::threadIdx(unsigned Dimension, TablePool &Tables) const {
  const ValueRange &Own = Size[Dimension];
  Value V = position(threadIdxSymbol(Dimension), Own.Hi,
                     bitsWithinWarp(*this, Dimension));
  if (V.asConstant())
    return V;
  V.Varying.Determines = 1 << Dimension;
  const ArrayRef<ValueRange> Before = ArrayRef(Size).take_front(Dimension);
  if (all_of(Before, std::mem_fn(&ValueRange::isConstant)) &&
      (Own.isConstant() || all_of(drop_begin(Size, Dimension + 1), isOne))) {
    int64_t Step = 1;
    for (const ValueRange &N : Before)
      Step *= N.Lo;
    applyForm(V, digit(Tables, Step, Own.Hi), UInt32);
  } else if (Dimension == 0 && Own.alignment() >= logWarpSize()) {
    // Rows of whole warps: the lane is known, and the warp's place is not.
    Symbol Place{~V.Number, ~V.Number, 0, Own.Hi / warpSize() - 1};
    Place.Differs = scopesFrom(Block);
    const auto Start = LaneForm(Place).times(LaneTable(warpSize()));
    const auto Lane = digit(Tables, 1, warpSize());
    applyForm(V, Start && Lane ? Start->plus(*Lane) : std::nullopt, UInt32);
  } else if (!V.uniformIn(Warp)) {
    int64_t Step = 1;
    for (const ValueRange &N : Before)
      Step *= N.Hi;
    if (const std::optional<LaneForm> Widest = digit(Tables, Step, Own.Hi))
      V.From = freeze(Derivation{*Widest});
  }
  return V;
}

Value BlockShape::blockIdx(unsigned Dimension, const ValueRange &Blocks) {
  // In a grid of one block too, it marks an index as that of the grid.
  Value V = uniformRange(0, std::clamp<int64_t>(Blocks.Hi, 2, INT32_MAX) - 1,
                         numberOf(StringRef("blockIdx"), Dimension));
  V.Varying.Bits[Grid] = AllBits;
  V.Varying.Uses = BlockIndex;
  return V;
}

Value BlockShape::gridDim(unsigned Dimension, const ValueRange &Blocks) {
  Value V = uniformRange(std::clamp<int64_t>(Blocks.Lo, 1, INT32_MAX),
                         std::clamp<int64_t>(Blocks.Hi, 1, INT32_MAX),
                         numberOf(StringRef("gridDim"), Dimension));
  V.Varying.Uses = RunTime;
  return V;
}

Value BlockShape::blockSize() const {
  return binary(clang::BO_Mul, blockDim(0),
                binary(clang::BO_Mul, blockDim(1), blockDim(2), UInt32),
                UInt32);
}

unsigned BlockShape::fewestThreads() const {
  return std::min(Size[0].Lo * Size[1].Lo * Size[2].Lo, MaxBlockSize);
}

unsigned BlockShape::mostThreads() const {
  const int64_t Most = Size[0].Hi * Size[1].Hi * Size[2].Hi;
  // A block has whole rows.
  const int64_t Row = Size[0].isConstant() ? Size[0].Lo : 1;
  return std::min(Most, MaxBlockSize / Row * Row);
}

Value BlockShape::threadRank(TablePool &Tables) const {
  if (isOne(Size[1]) && isOne(Size[2]))
    return threadIdx(0, Tables);
  Value V = position(numberOf(StringRef("rank")), mostThreads(), laneBits());
  V.Varying.Determines = 7;
  applyForm(V, digit(Tables, 1, MaxBlockSize), UInt32);
  return V;
}

uint8_t BlockShape::laneDimensions() const {
  uint8_t Dimensions = 0;
  for (unsigned D = 0; D < 3; ++D)
    if (bitsWithinWarp(*this, D))
      Dimensions |= 1 << D;
  return Dimensions;
}

} // namespace warplint
