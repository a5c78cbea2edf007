#include "domain/BlockShape.h"
#include "domain/Arithmetic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace warplint {

constexpr uint64_t LaneBits = WarpSize - 1;

static bool isConstant(const Numbers &N) { return N.Lo == N.Hi; }
static bool isOne(const Numbers &N) { return N.Hi == 1; }
static unsigned alignment(const Numbers &N) { return countr_one(N.Zero); }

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
    Size = Value::constant(N).Known;
    Threads *= N;
  }
  return Threads <= MaxBlockSize ? std::optional(Shape) : std::nullopt;
}

void BlockShape::join(const BlockShape &Other) {
  for (unsigned D = 0; D < 3; ++D)
    Size[D] = warplint::join(blockDim(D), Other.blockDim(D), 0).Known;
}

void BlockShape::limitTo(int64_t Limit) {
  for (Numbers &N : Size) {
    if (N.Lo > Limit || N.Hi < 1)
      N = {};
    N.Lo = std::max<int64_t>(N.Lo, 1);
    N.Hi = std::min(N.Hi, Limit);
    N.Counts = true;
  }
}

void BlockShape::assumeOneDimension() {
  for (Numbers &N : drop_begin(Size))
    if (!isConstant(N) && N.Lo == 1)
      N = Value::constant(1).Known;
}

void BlockShape::assumeWholeWarps() {
  Numbers &X = Size[0];
  if (!isConstant(X) && X.Hi >= WarpSize && !(X.One & LaneBits)) {
    X.Zero |= LaneBits;
    X.Lo = std::max<int64_t>(X.Lo, WarpSize);
  }
}

Value BlockShape::blockDim(unsigned Dimension) const {
  Value V = Value::uniform(numberOf(StringRef("blockDim"), Dimension));
  V.Known = Size[Dimension];
  V.normalize();
  return V;
}

/// The bits of threadIdx in \p Dimension that differ within a warp.
static uint64_t bitsWithinWarp(const BlockShape &Shape, unsigned Dimension) {
  // A warp spans this many bits of the dimension, if the ones before it have
  // sizes that are powers of two.
  int Bits = LogWarpSize;
  bool Exact = true;
  for (const Numbers &Before : ArrayRef(Shape.Size).take_front(Dimension)) {
    Bits -= int(alignment(Before));
    Exact &= isConstant(Before) && isPowerOf2_64(Before.Lo);
  }
  if (Bits <= 0 || isOne(Shape.Size[Dimension]))
    return 0;
  bool Wraps = !all_of(ArrayRef(Shape.Size).drop_front(Dimension + 1), isOne) &&
               int(alignment(Shape.Size[Dimension])) < Bits;
  return Exact && !Wraps ? maskTrailingOnes<uint64_t>(Bits) : AllBits;
}

static Value position(uint64_t Number, int64_t Count, uint64_t WithinWarp) {
  Value V = uniformRange(0, Count - 1, Number);
  V.Varies = {WithinWarp, AllBits, AllBits};
  V.Source = Dependence::Index;
  return V;
}

static Shared<LaneValues> lanes(int64_t Step, int64_t Period) {
  LaneValues Values;
  for (auto [Lane, V] : enumerate(Values))
    V = int64_t(Lane) / Step % Period;
  return share<LaneValues>(Values);
}

Value BlockShape::threadIdx(unsigned Dimension) const {
  uint64_t WithinWarp = bitsWithinWarp(*this, Dimension);
  Value V = position(numberOf(StringRef("threadIdx"), Dimension),
                     Size[Dimension].Hi, WithinWarp);
  V.Pins = 1 << Dimension;
  if (Dimension == 0 && WithinWarp == LaneBits)
    V.Lanes = lanes(1, WarpSize);
  else if (!WithinWarp)
    V.Lanes = lanes(1, 1);
  else if (all_of(Size, isConstant))
    V.Lanes = lanes(Dimension == 0   ? 1
                    : Dimension == 1 ? Size[0].Lo
                                     : Size[0].Lo * Size[1].Lo,
                    Size[Dimension].Lo);
  V.normalize();
  return V;
}

Value BlockShape::blockIdx(unsigned Dimension) {
  Value V = uniformRange(0, INT32_MAX - 1,
                         numberOf(StringRef("blockIdx"), Dimension));
  V.Varies[Grid] = AllBits;
  V.UsesBlockIndex = true;
  return V;
}

Value BlockShape::gridDim(unsigned Dimension) {
  return uniformRange(1, INT32_MAX, numberOf(StringRef("gridDim"), Dimension));
}

Value BlockShape::blockSize() const {
  return binary(clang::BO_Mul, blockDim(0),
                binary(clang::BO_Mul, blockDim(1), blockDim(2), UInt32),
                UInt32);
}

Value BlockShape::threadRank() const {
  if (isOne(Size[1]) && isOne(Size[2]))
    return threadIdx(0);
  Value V = position(numberOf(StringRef("rank")),
                     std::min(blockSize().Known.Hi, MaxBlockSize), LaneBits);
  V.Pins = 7;
  V.Lanes = lanes(1, WarpSize);
  V.normalize();
  return V;
}

uint8_t BlockShape::laneDimensions() const {
  uint8_t Dimensions = 0;
  for (unsigned D = 0; D < 3; ++D)
    if (bitsWithinWarp(*this, D))
      Dimensions |= 1 << D;
  return Dimensions;
}

void KernelLaunches::add(const BlockShape &Shape, ArrayRef<Value> Arguments) {
  Alignments.resize(Shapes.empty()
                        ? Arguments.size()
                        : std::min(Alignments.size(), Arguments.size()),
                    Log2_32(MaxBlockSize));
  for (auto [Bits, V] : zip(Alignments, Arguments))
    Bits = V.asConstant() || V.Members
               ? 0
               : std::min<int>(Bits, countr_one(V.Known.Zero));
  if (!is_contained(Shapes, Shape))
    Shapes.push_back(Shape);
}

} // namespace warplint
