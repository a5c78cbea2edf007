#include "domain/Request.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace warplint {

SmallVector<int64_t, NvidiaLanes> Request::active() const {
  SmallVector<int64_t, NvidiaLanes> Found;
  for (auto [Lane, Address] : enumerate(Addresses))
    if (Active >> Lane & 1)
      Found.push_back(Address);
  return Found;
}

unsigned Request::pieces(int64_t Bytes) const {
  SmallVector<int64_t, NvidiaLanes> All = active();
  if (!is_sorted(All))
    std::sort(All.begin(), All.end());
  assert(isPowerOf2_64(Bytes));
  unsigned Count = 0;
  std::optional<uint64_t> Last;
  for (const int64_t Address : All) {
    const uint64_t Piece = (uint64_t(Address) - All.front()) & -Bytes;
    Count += std::exchange(Last, Piece) != Piece;
  }
  return Count;
}

Transactions Request::sectors() const {
  const double Needed = pieces(SectorBytes);
  return {Needed, std::min<double>(Needed, divideCeil(popcount(Active) * Width,
                                                      SectorBytes))};
}

bool Request::pairsAgree(unsigned Distance) const {
  for (unsigned Lane = 0; Lane < NvidiaLanes; ++Lane)
    if (Active >> Lane & Active >> (Lane ^ Distance) & 1 &&
        Addresses[Lane] != Addresses[Lane ^ Distance])
      return false;
  return true;
}

Transactions Request::wavefronts() const {
  const unsigned Words = divideCeil(Width, BankBytes);
  const bool Paired = Words > 1 && (pairsAgree(1) || pairsAgree(2));
  const unsigned Together = NvidiaLanes / Words * (Paired ? 2 : 1);
  Transactions Total;
  for (unsigned First = 0; First < NvidiaLanes; First += Together) {
    // A wide access is aligned, so its first word speaks for the others.
    SmallVector<uint64_t, NvidiaLanes> Asked;
    for (unsigned Lane = First; Lane < First + Together; ++Lane)
      if (Active >> Lane & 1)
        Asked.push_back(uint64_t(Addresses[Lane]) / BankBytes / Words * Words);
    if (Asked.empty())
      continue;
    if (!is_sorted(Asked))
      std::sort(Asked.begin(), Asked.end());
    std::array<uint8_t, Banks> Load{};
    for (const uint64_t Word : make_range(Asked.begin(), unique(Asked)))
      ++Load[Word % Banks];
    Total += {double(*max_element(Load)), 1};
  }
  return Total;
}

} // namespace warplint
