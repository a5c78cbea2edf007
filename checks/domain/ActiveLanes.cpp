#include "domain/ActiveLanes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace warplint {

ThreadSet ThreadSet::firstOf(unsigned Count) {
  assert(Count <= MaxBlockSize);
  ThreadSet Set;
  for (uint64_t &Word : Set.Words) {
    Word = maskTrailingOnes<uint64_t>(std::min(Count, WordBits));
    Count -= std::min(Count, WordBits);
  }
  return Set;
}

SmallVector<LaneMask, MaxBlockSize / NvidiaLanes> ThreadSet::warps() const {
  SmallVector<LaneMask, MaxBlockSize / NvidiaLanes> All;
  for (unsigned Index = 0; Index < MaxBlockSize / warpSize(); ++Index)
    All.push_back(warp(Index));
  return All;
}

unsigned ThreadSet::size() const {
  return sum_of(map_range(Words, [](uint64_t Word) { return popcount(Word); }),
                0U);
}

/// Whether \p Test holds for the lanes that a warp has in two words.
template <typename Function>
static bool anyWarpOf(uint64_t A, uint64_t B, Function Test) {
  return Test(A & allLanes(), B & allLanes()) ||
         Test(A & ~allLanes(), B & ~allLanes());
}

unsigned ThreadSet::countWarps() const {
  unsigned Count = 0;
  for (const uint64_t Word : Words)
    Count += bool(Word & allLanes()) + bool(Word & ~allLanes());
  return Count;
}

bool ThreadSet::sharesWarpWith(const ThreadSet &Other) const {
  return any_of(zip(Words, Other.Words), [](auto Pair) {
    return anyWarpOf(std::get<0>(Pair), std::get<1>(Pair), std::logical_and());
  });
}

ThreadSet ThreadSet::operator&(const ThreadSet &Other) const {
  ThreadSet Both = *this;
  for (auto [Lanes, Others] : zip(Both.Words, Other.Words))
    Lanes &= Others;
  return Both;
}

ThreadSet ThreadSet::operator|(const ThreadSet &Other) const {
  return ~(~*this & ~Other);
}

ThreadSet ThreadSet::operator~() const {
  ThreadSet Rest = *this;
  for (uint64_t &Word : Rest.Words)
    Word = ~Word;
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
      SingleLane(none_of(Possible.Words, [](uint64_t Word) {
        return anyWarpOf(Word, 0, [](LaneMask Lanes, LaneMask) {
          return Lanes & (Lanes - 1);
        });
      })) {}

void ActiveLanes::dump(raw_ostream &Out) const {
  Out << (Exact ? "threads " : "some of threads ");
  Possible.dump(Out);
}

} // namespace warplint
