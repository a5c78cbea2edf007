#include "cost/Banks.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr int64_t AllBanksBytes = Banks * BankBytes;
/// What 32 random words take, as a rule.
constexpr double RandomWavefronts = 3.5;
/// The share of an array's conflicts that a layout has to end.
constexpr double Enough = 0.7;

using Accesses = SmallVector<const Access *>;

static double excess(const Access &One) {
  return One.isWasteful() ? One.Weight * One.instructions() *
                                (One.Count.Needed - One.Count.Fewest)
                          : 0;
}

/// The wavefronts of \p All, were each byte where \p Move puts it. Merged
/// accesses fall apart where they are wider than \p Alignment.
static double wavefrontsWith(const Accesses &All, int64_t Alignment,
                             function_ref<int64_t(int64_t)> Move) {
  double Sum = 0;
  for (const Access *One : All) {
    if (One->Warps.empty())
      continue;
    Request Moved = One->Warps.front();
    Moved.Width = std::clamp<int64_t>(Alignment, One->OwnWidth, Moved.Width);
    for (int64_t &Address : Moved.Addresses)
      Address = Move(Address);
    Sum += One->Weight * One->instructions() * One->width() / Moved.Width *
           Moved.wavefronts().Needed;
  }
  return Sum;
}

namespace {

/// Looks for the layout of one array with the fewest wavefronts.
class LayoutSearch {
public:
  LayoutSearch(const Accesses &All, const VarDecl *Array) : All(All) {
    const Access &Worst = **max_element(
        All, [](auto *A, auto *B) { return excess(*A) < excess(*B); });
    if (Worst.Guessed)
      return;
    Before = wavefrontsWith(All, WidestAccess, [](int64_t At) { return At; });
    for (const Access *One : All) {
      Widest = std::max<int64_t>(Widest, One->OwnWidth);
      Wanted += Enough * excess(*One);
    }
    if (const std::optional<Layout> Declared = declaredRows(Array))
      tryRows(*Declared);
    if (Best.Padding || Best.Swizzled)
      return;
    const int64_t Element = Worst.OwnWidth;
    // A short stride is seldom the length of a row.
    const int64_t Stride = Worst.stride();
    const bool IsRow = 2 * Stride >= AllBanksBytes;
    for (const int64_t Row :
         {IsRow ? Stride : AllBanksBytes, IsRow ? AllBanksBytes : Stride})
      if (Row % Element == 0 && Row > Element && isInt<24>(Row) &&
          !Best.Padding)
        tryRows({Row / Element, Element});
  }

  Layout Best;
  /// Zero if no layout would do.
  double Saved = 0;

private:
  static std::optional<Layout> declaredRows(const VarDecl *Array) {
    if (!Array)
      return std::nullopt;
    const ASTContext &Ctx = Array->getASTContext();
    const ArrayType *Rows = Ctx.getAsArrayType(Array->getType());
    const ConstantArrayType *Row = nullptr;
    while (const auto *Inner =
               Rows ? Ctx.getAsConstantArrayType(Rows->getElementType())
                    : nullptr)
      Rows = Row = Inner;
    const auto Element =
        Row ? Ctx.getTypeSizeInCharsIfKnown(Row->getElementType())
            : std::nullopt;
    if (!Element || Element->isZero() || Row->isZeroSize())
      return std::nullopt;
    return Layout{Row->getSExtSize(), Element->getQuantity(), true};
  }

  void tryRows(Layout Rows) {
    const int64_t Row = Rows.Columns * Rows.ElementBytes;
    double Gained = 0;
    for (const int64_t Bytes : {4, 8, 12, 16, 32, 64}) {
      const auto Padding = int64_t(divideCeil(Bytes, Rows.ElementBytes));
      const int64_t Added = Padding * Rows.ElementBytes, Padded = Row + Added;
      if (Added % Widest || Added > Row)
        continue;
      const double Own =
          Before - wavefrontsWith(All, Padded & -Padded, [&](int64_t At) {
            return At + divideFloorSigned(At, Row) * Added;
          });
      if (Own >= Wanted && Own > Gained) {
        Gained = Own;
        Rows.Padding = Padding;
      }
    }
    if (const double Own = trySwizzle(Rows); !Rows.Padding)
      Gained = Own;
    if (Gained > Saved) {
      Saved = Gained;
      Best = Rows;
    }
  }

  double trySwizzle(Layout &Rows) const {
    const int64_t Row = Rows.Columns * Rows.ElementBytes;
    const int64_t Unit = std::max({Widest, BankBytes, Rows.ElementBytes});
    const int64_t Span = std::min(Row & -Row, AllBanksBytes);
    if (!isPowerOf2_64(Unit) || Span <= Unit)
      return 0;
    const Layout::Swizzle Tried{AllBanksBytes / Span, Span / Unit,
                                Unit / Rows.ElementBytes};
    const double Own =
        Before - wavefrontsWith(All, Unit, [&](int64_t At) {
          const uint64_t Index = divideFloorSigned(At, Row);
          return int64_t(At ^ Index / Tried.Rows % Tried.Period * Unit);
        });
    if (Own < Wanted)
      return 0;
    Rows.Swizzled = Tried;
    return Own;
  }

  const Accesses &All;
  int64_t Widest = 1;
  double Before = 0, Wanted = 0;
};

} // namespace

/// Whether a warp spans more than all of \p Array, so that blocks must be
/// narrower than they are taken to be.
static bool outgrows(const Access &One, const VarDecl *Array) {
  const uint64_t Bytes =
      Array ? bytesOf(Array->getType(), Array->getASTContext()) : 0;
  return Bytes && any_of(One.Warps, [&](const Request &Warp) {
           const auto Cells = Warp.active();
           return !Cells.empty() &&
                  uint64_t(*max_element(Cells) - *min_element(Cells)) >= Bytes;
         });
}

/// The excess that a warp has to wait for. In a loop that meets at a barrier in
/// each round, a few more wavefronts hide behind that wait.
static double exposedExcess(const Access &One, const KernelRun &Run) {
  constexpr double FewWays = 8, Exposed = 0.1;
  return excess(One) *
         (Run.InStep.contains(One.Runs.Loops) && One.Count.ways() <= FewWays
              ? Exposed
              : 1);
}

std::vector<BankConflict> findBankConflicts(const KernelRun &Run,
                                            Traffic &Total) {
  MapVector<const Decl *, Accesses> ByArray;
  for (const Access &One : Run.Accesses) {
    if (One.Where.Space != MemorySpace::Shared)
      continue;
    Total.OnChip += One.Weight * One.instructions() *
                    (One.Class == AccessClass::Scattered ? RandomWavefronts
                                                         : One.Count.Needed);
    ByArray[One.Where.Object].push_back(&One);
  }
  std::vector<BankConflict> Found;
  for (const auto &[Object, All] : ByArray) {
    const double Excess = sum_of(
        map_range(All, [](const Access *One) { return excess(*One); }), 0.);
    if (!Excess)
      continue;
    const auto *Array = dyn_cast_or_null<VarDecl>(Object);
    if (!Run.Shape.Size[0].isConstant() && any_of(All, [&](const Access *One) {
          return !One->Guessed && outgrows(*One, Array);
        }))
      continue;
    const LayoutSearch Search(All, Array);
    const double Exposed = sum_of(
        map_range(All,
                  [&](const Access *One) { return exposedExcess(*One, Run); }),
        0.);
    const double Saved =
        Search.Saved ? Search.Saved * Exposed / Excess : Exposed;
    for (const Access *One : All)
      if (One->isWasteful())
        Found.push_back({One->At,
                         One->Event.What,
                         Array,
                         Pattern::of(*One),
                         Search.Best,
                         {Run.Root, {}, {0, Saved}},
                         exposedExcess(*One, Run) / Exposed});
  }
  return Found;
}

bool leavesRow(const ColumnIndex &Column, KernelRun &Run) {
  // A loop's counter is taken to start at zero.
  double Swept = 0;
  bool IsBounded = true;
  const LaneForm Start = Column.Index.filter([&](const Term &T) {
    const auto Loop = T.Symbols.size() == 1 && T.Factor.asConstant()
                          ? Run.Counters.find(T.Symbols[0].Number)
                          : Run.Counters.end();
    if (Loop == Run.Counters.end())
      return true;
    const double Step = double(T.Factor[0]) * Loop->second.PerRound;
    IsBounded &= Loop->second.Rounds.has_value();
    Swept += std::max(Step, 0.) * double(Loop->second.Rounds.value_or(1) - 1);
    return false;
  });
  // A sample has zero for a position that is no table, such as threadIdx.y.
  // The warp's place in a row of unknown width is no sign of a flat index.
  if (Start.hasSymbols() &&
      double(Start.bounds().second) + Swept >= double(Column.Columns) &&
      (Column.InFixedRow || any_of(Start.terms(), [&](const Term &T) {
         return !T.Symbols.empty() &&
                (T.Symbols.size() > 1 ||
                 T.Factor.divisor() >= uint64_t(Column.Columns)) &&
                !T.Symbols[0].IsJoin &&
                T.Symbols[0].Hi >= MaxBlockSize / NvidiaLanes;
       })))
    return true;
  const ThreadSet Threads =
      Column.Threads & ThreadSet::firstOf(Run.Shape.fewestThreads());
  for (auto [Index, Lanes] : enumerate(Threads.warps())) {
    if (!Lanes)
      continue;
    const Sample Found = Run.Samples.of(Start, Index);
    if (Found.Is != Sample::Known || Found.Guessed)
      return Column.InFixedRow;
    for (const int64_t First : Request{Found.Lanes, uint32_t(Lanes)}.active())
      if (double(First) + Swept >= double(Column.Columns) ||
          (First < 0 && !Column.Index.hasSymbols()))
        return true;
  }
  return !IsBounded && Column.InFixedRow;
}

} // namespace warplint
