#include "domain/ActiveLanes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace warplint {

ThreadSet ThreadSet::firstOf(unsigned Count) {
  assert(Count <= MaxBlockSize);
  ThreadSet Set;
  for (LaneMask &Lanes : Set.Warps) {
    Lanes = maskTrailingOnes<LaneMask>(std::min(Count, WarpSize));
    Count -= std::min(Count, WarpSize);
  }
  return Set;
}

bool ThreadSet::sharesWarpWith(const ThreadSet &Other) const {
  return any_of(zip(Warps, Other.Warps), [](auto Pair) {
    return std::get<0>(Pair) && std::get<1>(Pair);
  });
}

ThreadSet ThreadSet::operator&(const ThreadSet &Other) const {
  ThreadSet Both = *this;
  for (auto [Lanes, Others] : zip(Both.Warps, Other.Warps))
    Lanes &= Others;
  return Both;
}

ThreadSet ThreadSet::operator|(const ThreadSet &Other) const {
  return ~(~*this & ~Other);
}

ThreadSet ThreadSet::operator~() const {
  ThreadSet Rest = *this;
  for (LaneMask &Lanes : Rest.Warps)
    Lanes = ~Lanes;
  return Rest;
}

void ThreadSet::dump(raw_ostream &Out) const {
  ListSeparator Comma(",");
  for (unsigned Rank = 0; Rank < MaxBlockSize; ++Rank) {
    if (!contains(Rank))
      continue;
    const unsigned First = Rank;
    while (Rank + 1 < MaxBlockSize && contains(Rank + 1))
      ++Rank;
    Out << Comma << First;
    if (Rank > First)
      Out << "-" << Rank;
  }
}

ActiveLanes::ActiveLanes(const ThreadSet &Possible, bool Exact)
    : Possible(Possible), Exact(Exact),
      SingleLane(all_of(Possible.Warps, [](LaneMask Lanes) {
        return !(Lanes & (Lanes - 1));
      })) {}

void ActiveLanes::dump(raw_ostream &Out) const {
  Out << (Exact ? "threads " : "some of threads ");
  Possible.dump(Out);
}

} // namespace warplint
