#include "domain/LaneTable.h"
#include "domain/Immutable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;

namespace warplint {

/// 16 MiB. Real kernels need a few hundred tables.
constexpr size_t MaxEntries = 1 << 21;

static uint64_t magnitude(int64_t N) { return N < 0 ? -uint64_t(N) : N; }

std::optional<LaneTable>
TablePool::make(function_ref<std::optional<int64_t>(unsigned)> Entry) {
  if (Tables.size() * Threads >= MaxEntries)
    return std::nullopt;
  SmallVector<int64_t, MaxBlockSize> Offsets;
  int64_t First = 0;
  for (unsigned Rank = 0; Rank < Threads; ++Rank) {
    const std::optional<int64_t> Own = Entry(Rank);
    if (!Own)
      return std::nullopt;
    First = Rank ? First : *Own;
    Offsets.push_back(int64_t(uint64_t(*Own) - First));
  }
  if (all_equal(Offsets))
    return LaneTable(First);
  if (const LaneTable::Entries *Known = Tables.lookup(Offsets))
    return LaneTable(First, Known);

  const auto [Least, Greatest] =
      std::minmax_element(Offsets.begin(), Offsets.end());
  auto *New = new (Memory) LaneTable::Entries{*this,
                                              ArrayRef(Offsets).copy(Memory),
                                              hash_value(ArrayRef(Offsets)),
                                              0,
                                              0,
                                              *Least,
                                              *Greatest,
                                              true};
  uint64_t LastStep = 0;
  for (unsigned Rank = 1; Rank < Threads; ++Rank) {
    const uint64_t Step =
        magnitude(int64_t(uint64_t(Offsets[Rank]) - Offsets[Rank - 1]));
    if (Step != std::exchange(LastStep, Step))
      New->Divisor = std::gcd(New->Divisor, Step);
    if (Step && Rank % warpSize() && (!New->Stride || Step < New->Stride))
      New->Stride = Step;
  }
  New->WarpUniform = !New->Stride;
  const size_t Shift = std::min<size_t>(warpSize(), New->Offsets.size());
  New->SameInEachWarp =
      New->Offsets.drop_front(Shift) == New->Offsets.drop_back(Shift);
  Tables[New->Offsets] = New;
  return LaneTable(First, New);
}

std::pair<int64_t, int64_t> LaneTable::bounds() const {
  int64_t Lo = First, Hi = First;
  if (Rest && (AddOverflow(First, Rest->Least, Lo) ||
               AddOverflow(First, Rest->Greatest, Hi)))
    return {INT64_MIN, INT64_MAX};
  return {Lo, Hi};
}

uint64_t LaneTable::divisor() const {
  const auto [Lo, Hi] = bounds();
  const uint64_t Common = std::gcd(magnitude(First), Rest ? Rest->Divisor : 0);
  // Wrapping around keeps only the powers of two.
  return isInt<62>(Lo) && isInt<62>(Hi) ? Common : Common & -Common;
}

ThreadSet LaneTable::nonZero() const {
  if (!Rest)
    return First ? ~ThreadSet() : ThreadSet();
  ThreadSet Found;
  for (auto [Rank, Offset] : enumerate(Rest->Offsets))
    Found.insert(Rank, uint64_t(First) + Offset != 0);
  return Found;
}

std::optional<LaneTable> LaneTable::zip(const LaneTable &Other, uint64_t OpId,
                                        Operation Op) const {
  if (!Rest && !Other.Rest)
    return Op(First, Other.First);
  TablePool &Pool = (Rest ? Rest : Other.Rest)->Pool;
  assert((!Other.Rest || &Other.Rest->Pool == &Pool) && "two blocks");
  auto [Result, New] = Pool.Results.try_emplace({OpId, hash(), Other.hash()});
  if (New)
    Result->second = Pool.make(
        [&](unsigned Rank) { return Op((*this)[Rank], Other[Rank]); });
  return Result->second;
}

std::optional<LaneTable> LaneTable::plus(const LaneTable &Other) const {
  std::optional<LaneTable> Sum = LaneTable(0, Rest ? Rest : Other.Rest);
  if (Rest && Other.Rest)
    Sum = Sum->zip({0, Other.Rest}, '+', [](int64_t A, int64_t B) {
      return int64_t(uint64_t(A) + B);
    });
  if (Sum)
    Sum->First = int64_t(uint64_t(First) + Other.First);
  return Sum;
}

std::optional<LaneTable> LaneTable::times(const LaneTable &Other) const {
  auto Multiply = [](int64_t A, int64_t B) { return int64_t(uint64_t(A) * B); };
  if (Other.Rest)
    return Rest ? zip(Other, '*', Multiply) : Other.times(*this);
  if (Other.First == 1)
    return *this;
  // Tables that differ by a constant share this product.
  std::optional<LaneTable> Product =
      LaneTable(0, Rest).zip(Other, '*', Multiply);
  if (Product)
    Product->First = Multiply(First, Other.First);
  return Product;
}

uint64_t LaneTable::hash() const {
  return numberOf(First) ^ (Rest ? Rest->Hash * 3 + 1 : 0);
}

void LaneTable::dump(raw_ostream &Out) const {
  if (!Rest) {
    Out << First;
    return;
  }
  const ArrayRef<int64_t> Offsets = Rest->Offsets;
  if (all_of(enumerate(Offsets), [&](const auto &One) {
        return uint64_t(One.value()) == One.index() * Offsets[1];
      })) {
    const std::string Slope = Offsets[1] == 1 ? "t" : itostr(Offsets[1]) + "*t";
    Out << (First ? "(" + Slope + (First > 0 ? "+" : "") + itostr(First) + ")"
                  : Slope);
    return;
  }
  ListSeparator Space(" ");
  Out << "{";
  for (unsigned Rank = 0; Rank < Offsets.size(); ++Rank)
    Out << Space << (*this)[Rank];
  Out << "}";
}

} // namespace warplint
