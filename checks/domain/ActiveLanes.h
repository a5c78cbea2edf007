// The domain of control: which threads of a block are at a place.
#ifndef WARPLINT_DOMAIN_ACTIVELANES_H
#define WARPLINT_DOMAIN_ACTIVELANES_H

#include "model/Gpu.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"
#include <array>

namespace warplint {

/// Some threads of a block, by their rank.
struct ThreadSet {
  static constexpr unsigned WordBits = 64;
  std::array<uint64_t, MaxBlockSize / WordBits> Words{};

  static ThreadSet firstOf(unsigned Count);

  bool contains(unsigned Rank) const {
    return Words[Rank / WordBits] >> Rank % WordBits & 1;
  }
  void insert(unsigned Rank, bool IsIn = true) {
    Words[Rank / WordBits] |= uint64_t(IsIn) << Rank % WordBits;
  }
  /// The lanes of the warp with this number.
  LaneMask warp(unsigned Index) const {
    const unsigned First = Index * warpSize();
    return Words[First / WordBits] >> First % WordBits & allLanes();
  }
  llvm::SmallVector<LaneMask, MaxBlockSize / NvidiaLanes> warps() const;
  unsigned size() const;
  /// How many warps have a thread here.
  unsigned countWarps() const;
  bool empty() const { return *this == ThreadSet(); }
  /// Whether a warp has threads both here and in \p Other.
  bool sharesWarpWith(const ThreadSet &Other) const;

  ThreadSet operator&(const ThreadSet &Other) const;
  ThreadSet operator|(const ThreadSet &Other) const;
  ThreadSet operator~() const;
  bool operator==(const ThreadSet &Other) const { return Words == Other.Words; }
  /// As in "0-15,32,40".
  void dump(llvm::raw_ostream &Out) const;
};

/// Contract: no thread outside possible() is here. If isExact(), a warp that is
/// here at all has every lane here that is possible and exists.
///
/// The lattice is finite, and a loop's rounds only lose lanes, so the one
/// widening that is needed is to give up exactness.
class ActiveLanes {
public:
  ActiveLanes() = default;
  ActiveLanes(const ThreadSet &Possible, bool Exact);

  const ThreadSet &possible() const { return Possible; }
  bool isExact() const { return Exact; }
  /// Whether no warp has more than one lane here.
  bool isSingleLane() const { return SingleLane; }

  /// Those that pass a condition, which no thread outside \p Passing does.
  /// \p AllPass: in a warp where one of those passes, all of them do.
  ActiveLanes where(const ThreadSet &Passing, bool AllPass) const {
    return {Possible & Passing, Exact && AllPass};
  }
  /// For a place that either set comes to, or both do.
  ActiveLanes join(const ActiveLanes &Other) const {
    return {Possible | Other.Possible, false};
  }
  ActiveLanes widen() const { return {Possible, false}; }

  void dump(llvm::raw_ostream &Out) const;

private:
  ThreadSet Possible;
  bool Exact = false, SingleLane = false;
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_ACTIVELANES_H
