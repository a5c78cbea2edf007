#include "launch/Scenario.h"
#include "launch/Flags.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// The number nearest to \p Wanted that \p Known allows.
static int64_t nearest(int64_t Wanted, const ValueRange &Known) {
  if (Known.contains(Wanted))
    return Wanted;
  const uint64_t Step = uint64_t(1) << std::min(Known.alignment(), 30U);
  return std::clamp<int64_t>(alignTo(Wanted, Step), Known.Lo, Known.Hi);
}

Scenario Scenario::with(unsigned Position, int64_t Value) const {
  Scenario Changed = *this;
  Changed.Values[Position] = Value;
  Space->settle(Changed);
  return Changed;
}

Scenario Scenario::inLastBlock() const {
  Scenario Last = *this;
  for (auto [Index, Blocks] : zip(Last.BlockIndex, Grid))
    Index = Blocks - 1;
  return Last;
}

bool Scenario::operator==(const Scenario &Other) const {
  auto Parts = [](const Scenario &One) {
    return std::tie(One.Block, One.BlockIndex, One.Values, One.Size,
                    One.DataValues, One.Data, One.RunsAll);
  };
  return Parts(*this) == Parts(Other) &&
         Changed.parts() == Other.Changed.parts();
}

LaunchSpace::LaunchSpace(const DeviceCode &Code, const FunctionDecl *Root,
                         const KernelLaunch &Launch)
    : Root(Root), Shape(Launch.Shape), Given(Launch.Given),
      Scalars(scalarsOf(Root)) {
  complete(Code);
  for (auto [Position, One] : enumerate(Given.Quantities)) {
    Unknowns Own = 0;
    if (One.Known.isConstant() || !Position) {
    } else if (One.isOperation()) {
      Own = Masks[One.Left] | Masks[One.Right];
    } else {
      Own = Unknowns(1) << std::min<size_t>(Leaves.size(), MostUnknowns - 1);
      Leaves.push_back(Position);
      if (Settings.count(Position) || One.Known.isTruth())
        Switches |= Own;
    }
    Masks.push_back(Own);
  }
  IsPassed.resize(Masks.size());
  for (const unsigned Position : Given.Sizes)
    IsPassed[Position] = true;
  for (const unsigned Position : make_second_range(Given.Arguments))
    IsPassed[Position] = true;
  for (size_t Position = Masks.size(); Position--;)
    if (const Quantity &One = Given.Quantities[Position];
        IsPassed[Position] && One.isOperation())
      IsPassed[One.Left] = IsPassed[One.Right] = true;
  for (const unsigned Position :
       ArrayRef(Given.Sizes).slice(Contract::BlockX, 3))
    if (!Given.Quantities[Position].isOperation())
      OfBlock |= Masks[Position];
}

void LaunchSpace::complete(const DeviceCode &Code) {
  // The first quantity stands for many, which need not be equal.
  std::vector<Quantity> Old = std::exchange(Given.Quantities, {Quantity()});
  std::vector<unsigned> Moved{0};
  for (Quantity One : drop_begin(Old)) {
    if (One.isOperation())
      for (unsigned *Operand : {&One.Left, &One.Right})
        *Operand = *Operand ? Moved[*Operand] : Given.add({});
    Moved.push_back(Given.add(std::move(One)));
  }
  Given.forEachPosition(
      [&](unsigned &Position) { Position = Moved[Position]; });
  for (const unsigned Axis : {0, 1, 2}) {
    if (unsigned &Blocks = Given.Sizes[Contract::GridX + Axis]; !Blocks)
      Blocks = Given.add({});
    // An option or an attribute may overrule the launch.
    unsigned &Threads = Given.Sizes[Contract::BlockX + Axis];
    if (!Threads || Shape.Size[Axis].isConstant())
      Threads = Given.add({Shape.Size[Axis]});
  }
  const auto Flags = findFlags(Code, Root);
  for (const ScalarPart &Part : Scalars) {
    if (!Part.Type)
      continue;
    unsigned &Position = Given.Arguments[Part.Where];
    if (!Position)
      Position = Given.add({});
    Quantity &Own = Given.Quantities[Position];
    if (Own.isOperation() || Own.Known.isConstant())
      continue;
    Own.Name = Part.Name;
    ValueRange Limits;
    Limits.wrap(Part.Type);
    if (Part.Type.Width < 64)
      Own.Known.narrow(Limits.Lo, Limits.Hi);
    // The host may compute with what the kernel only tests.
    if (is_contained(Given.Sizes, Position) ||
        is_contained(make_second_range(Given.Extents), Position) ||
        any_of(Given.Quantities, [&](const Quantity &One) {
          return One.isOperation() &&
                 (One.Left == Position || One.Right == Position);
        }))
      continue;
    if (const auto Flag = Flags.find(Root->getParamDecl(Part.Where.first));
        Flag != Flags.end())
      Settings[Position] = Flag->second;
    else if (Part.Type.Width <= CHAR_BIT)
      Settings[Position] = 1;
  }
}

/// None if the host would overflow, or lose a part of an operand.
static std::optional<int64_t> compute(const Quantity &One, int64_t A,
                                      int64_t B) {
  const IntType Type = One.Type;
  if ((A > 0 && Type.wrap(A) != A) || (B > 0 && Type.wrap(B) != B))
    return std::nullopt;
  const std::optional<int64_t> Result =
      fold(One.Op, Type.wrap(A), Type.wrap(B), Type);
  if (A > 0 && B > 0 && is_contained({BO_Add, BO_Mul}, One.Op) &&
      (Type.Signed || isInt<32>(std::max(A, B))) &&
      (One.Op == BO_Add ? SaturatingAdd<uint64_t>(A, B)
                        : SaturatingMultiply<uint64_t>(A, B)) !=
          uint64_t(Result.value_or(0)))
    return std::nullopt;
  return Result;
}

void LaunchSpace::settle(Scenario &Made) const {
  Made.IsAllowed = Made.IsLaunched = true;
  for (auto [One, Value, IsNeeded] :
       drop_begin(zip(Given.Quantities, Made.Values, IsPassed))) {
    std::optional<int64_t> Own = Value;
    if (One.isOperation())
      Own = compute(One, Made.Values[One.Left], Made.Values[One.Right]);
    Value = nearest(Own.value_or(0), One.Known);
    Made.IsAllowed &= Own == Value;
    Made.IsLaunched &= Own == Value || !IsNeeded;
  }
  Dimensions Block;
  bool Fits = true;
  for (const unsigned Axis : {0, 1, 2}) {
    const int64_t Blocks = Made.Values[Given.Sizes[Contract::GridX + Axis]];
    Made.Grid[Axis] =
        std::clamp<int64_t>(Blocks, 1, target().MaxGridSize[Axis]);
    Made.IsLaunched &= Made.Grid[Axis] == Blocks;
    Made.BlockIndex[Axis] =
        std::min(Made.BlockIndex[Axis], Made.Grid[Axis] - 1);
    Block[Axis] = Made.Values[Given.Sizes[Contract::BlockX + Axis]];
    Fits &= Shape.Size[Axis].contains(Block[Axis]);
  }
  if (Fits && volumeOf(Block) <= launchBound(Root))
    Made.Block = Block;
  Made.IsLaunched &= Made.Block == Block;
  Made.IsAllowed &= Made.IsLaunched;
}

/// Sets the unknowns behind \p Position that are still free, so that it comes
/// near \p Wanted. For `n * 1024`, that makes n small.
void LaunchSpace::pull(Scenario &Made, unsigned Position, int64_t Wanted,
                       std::vector<bool> &Fixed) const {
  const Quantity &One = Given.Quantities[Position];
  if (Fixed[Position] || !Masks[Position])
    return;
  Fixed[Position] = true;
  Wanted = nearest(std::clamp<int64_t>(Wanted, 1, 1 << 30), One.Known);
  if (!One.isOperation()) {
    Made.Values[Position] = Wanted;
    return;
  }
  pull(Made, One.Right, std::min(Wanted, Made.Size), Fixed);
  const auto By = double(Made.Values[One.Right]);
  const double Factor = std::max(std::fabs(By), 1.);
  const bool IsOffset = !Masks[One.Right];
  const auto Whole = double(Wanted);
  const double Left = One.Op == BO_Div ? Whole * Factor
                      : One.Op == BO_Shr
                          ? Whole * std::exp2(std::min(Factor, 30.))
                      : One.Op == BO_Mul                       ? Whole / Factor
                      : One.Op == BO_Add && IsOffset && By < 0 ? Whole - By
                                                               : Whole;
  pull(Made, One.Left, int64_t(std::min(Left, 1e18)), Fixed);
  Made.Values[Position] =
      compute(One, Made.Values[One.Left], Made.Values[One.Right]).value_or(0);
}

Scenario LaunchSpace::make(const Dimensions &Block, Sizing How) const {
  Scenario Made{this, How, Block};
  const int64_t Threads = Made.threads();
  Made.Size = How == Sizing::Small    ? SmallSize
              : How == Sizing::Large  ? 16 * Threads
              : How == Sizing::Ragged ? 4 * Threads + 5
                                      : Threads;
  if (How == Sizing::Small)
    Made.DataValues = FewDataValues;
  for (const Quantity &One : Given.Quantities)
    Made.Values.push_back(nearest(Made.Size, One.Known));
  std::vector<bool> Fixed(Made.Values.size());
  auto Fix = [&](unsigned Position, int64_t Value) {
    Made.Values[Position] = nearest(Value, Given.Quantities[Position].Known);
    Fixed[Position] = true;
  };
  for (const unsigned Position : Leaves) {
    const Quantity &One = Given.Quantities[Position];
    if (How == Sizing::AtBounds && One.ReachesBound)
      Fix(Position, One.Known.Hi);
  }
  for (const unsigned Axis : {0, 1, 2})
    pull(Made, Given.Sizes[Contract::BlockX + Axis], Block[Axis], Fixed);
  for (const unsigned Position : positionsOf(Switches))
    if (const auto Tested = Settings.find(Position); !Fixed[Position])
      Fix(Position, How == Sizing::Large       ? 0
                    : Tested == Settings.end() ? 1
                                               : Tested->second);
  unsigned Earlier = 0;
  for (const unsigned Position : make_second_range(Given.Arguments))
    if (!Fixed[Position] && Masks[Position])
      pull(Made, Position,
           Made.Size << (How == Sizing::Large ? std::min(Earlier++, 2U) : 0),
           Fixed);
  // Two blocks are enough to tell them apart, and keep a grid's stride short.
  for (const unsigned Position : ArrayRef(Given.Sizes).take_front(3))
    if (!Given.Quantities[Position].isOperation())
      pull(Made, Position, 2, Fixed);
  settle(Made);
  for (const unsigned Axis : {0, 1, 2})
    if (Made.Values[Given.Sizes[Contract::GridX + Axis]] < 1)
      Made = widened(Made, Axis);
  return Made;
}

Scenario LaunchSpace::widened(Scenario From, unsigned Axis,
                              int64_t Blocks) const {
  constexpr unsigned MostDoublings = 16;
  for (const unsigned Position : positionsOf(sizesIn(unknownsOfGrid(Axis)))) {
    Scenario Wider = From;
    for (unsigned Count = 0; Count < MostDoublings && From.Grid[Axis] < Blocks;
         ++Count) {
      Wider = Wider.with(Position, 2 * Wider.Values[Position]);
      if (Wider.Grid[Axis] >= Blocks && Wider.Block == From.Block &&
          Wider.IsAllowed >= From.IsAllowed)
        return Wider;
    }
  }
  return From;
}

Scenario LaunchSpace::inBlock(const Scenario &From,
                              const Dimensions &Block) const {
  const Scenario Usual = make(From.Block, From.How);
  Scenario Made = make(Block, From.How);
  for (const unsigned Position : positionsOf(~OfBlock))
    if (From.Values[Position] != Usual.Values[Position])
      Made.Values[Position] = From.Values[Position];
  Made.Data = From.Data;
  Made.BlockIndex = From.BlockIndex;
  Made.RunsAll = From.RunsAll;
  settle(Made);
  return Made;
}

Scenario LaunchSpace::shaken(const Scenario &From) const {
  Scenario Made = From;
  for (const unsigned Position : positionsOf(sizesIn(AllBits)))
    Made.Values[Position] =
        nearest((From.Values[Position] | 1) + 66 * int64_t(3 + Position % 61),
                Given.Quantities[Position].Known);
  settle(Made);
  Made.Block = From.Block;
  Made.BlockIndex = From.BlockIndex;
  return Made;
}

Scenario LaunchSpace::scaled(Scenario From, Unknowns Which,
                             int64_t Size) const {
  for (const unsigned Position : positionsOf(Which))
    From.Values[Position] = nearest(Size, Given.Quantities[Position].Known);
  settle(From);
  return From;
}

std::vector<Scenario> LaunchSpace::growing(const Scenario &From, Unknowns Sizes,
                                           Unknowns Wide) const {
  std::vector<Scenario> All;
  for (unsigned Bits = 16; Bits <= 60; ++Bits) {
    const Scenario Narrow = scaled(From, Sizes & ~Wide, int64_t(1) << Bits / 2);
    if (Sizes & Wide || Bits % 2 == 0)
      All.push_back(
          scaled(Narrow, Sizes & Wide, int64_t(5) << (Bits - 2)).inLastBlock());
  }
  return All;
}

std::vector<Scenario> LaunchSpace::doubling(const Scenario &From) const {
  std::vector<Scenario> All;
  for (unsigned Bits = 3; Bits <= 24 && (All.empty() || sizesIn(AllBits));
       ++Bits)
    All.push_back(scaled(From, sizesIn(AllBits), int64_t(1) << Bits));
  return All;
}

SmallVector<unsigned> LaunchSpace::positionsOf(Unknowns Some) const {
  return filter_to_vector(
      Leaves, [&](unsigned Position) { return Masks[Position] & Some; });
}

bool LaunchSpace::roundsUp(Unknowns Some) const {
  std::function<bool(unsigned)> Adds = [&](unsigned Position) {
    const Quantity &One = Given.Quantities[Position];
    return Masks[Position] & Some && One.isOperation() &&
           ((One.Op == BO_Add && Given.Quantities[One.Right].Known.Hi) ||
            Adds(One.Left) || Adds(One.Right));
  };
  return any_of(ArrayRef(Given.Sizes).take_front(3), Adds);
}

bool LaunchSpace::hasBounds() const {
  return any_of(Leaves, [&](unsigned Position) {
    return Given.Quantities[Position].ReachesBound;
  });
}

std::string LaunchSpace::nameOf(unsigned Position) const {
  const std::string &Name = Given.Quantities[Position].Name;
  return Name.empty() ? "a size" : "'" + Name + "'";
}

std::string LaunchSpace::spell(Unknowns Some, const Scenario &In) const {
  constexpr size_t MostNamed = 3;
  SmallVector<std::string> Parts;
  for (const unsigned Position : positionsOf(Some))
    if (std::string Part =
            nameOf(Position) + " is " + itostr(In.Values[Position]);
        Parts.size() < MostNamed && !is_contained(Parts, Part))
      Parts.push_back(std::move(Part));
  return join(Parts, " and ");
}

SmallVector<int64_t, 64>
alternativesTo(int64_t Value, ArrayRef<int64_t> Compared, bool IsSize) {
  SmallVector<int64_t, 64> All;
  auto Add = [&](int64_t One) {
    if (One != Value && isInt<32>(One) && !is_contained(All, One))
      All.push_back(One);
  };
  // Sizes are positive, and mostly powers of two.
  const int64_t Size = std::clamp<int64_t>(Value, 1, INT32_MAX);
  auto AddMultiples = [&] {
    for (unsigned Shift = 1; Shift < 24; ++Shift) {
      Add(Size << Shift);
      Add(std::max<int64_t>(Size >> Shift, 1));
    }
  };
  if (IsSize)
    AddMultiples();
  else
    for (const int64_t Flag : {0, 1})
      Add(Flag);
  for (const bool IsPositive : {true, false}) {
    for (const uint64_t One : Compared)
      for (const int64_t Near :
           {int64_t(One), int64_t(One + 1), int64_t(One - 1)})
        if ((Near > 0) == IsPositive)
          Add(Near);
    Add(IsPositive ? Size + 1 : 0);
  }
  Add(-1);
  AddMultiples();
  return All;
}

SmallVector<double, 16> alternativesTo(ArrayRef<double> Compared) {
  SmallVector<double, 16> All{0, 1, -1, 1e6, -1e6};
  append_range(All, Compared);
  return All;
}

} // namespace warplint
