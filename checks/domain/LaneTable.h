// A known number for each thread of a block.
#ifndef WARPLINT_DOMAIN_LANETABLE_H
#define WARPLINT_DOMAIN_LANETABLE_H

#include "domain/ActiveLanes.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"
#include <optional>

namespace warplint {

class TablePool;

/// Equal tables share their entries, so a copy or a comparison takes constant
/// time. A table that is the same in all threads has none, and needs no pool.
/// An operation gives nothing once the pool is full.
class LaneTable {
public:
  using Operation =
      llvm::function_ref<std::optional<int64_t>(int64_t, int64_t)>;

  LaneTable(int64_t Everywhere = 0) : First(Everywhere) {}

  /// The ranks that it has an entry for; one if they all share that.
  int64_t size() const { return Rest ? int64_t(Rest->Offsets.size()) : 1; }
  int64_t operator[](unsigned Rank) const {
    assert(!Rest || Rank < Rest->Offsets.size());
    return Rest ? int64_t(uint64_t(First) + Rest->Offsets[Rank]) : First;
  }
  std::optional<int64_t> asConstant() const {
    return Rest ? std::nullopt : std::optional(First);
  }
  bool uniformIn(Scope S) const {
    return !Rest || (S == Warp && Rest->WarpUniform);
  }
  bool isSameInEachWarp() const { return !Rest || Rest->SameInEachWarp; }
  /// The least and the greatest entry, or wider bounds.
  std::pair<int64_t, int64_t> bounds() const;
  /// The greatest common divisor of the entries, or a divisor of it.
  uint64_t divisor() const;
  /// The least step from one lane to the next, of those that are not zero.
  uint64_t stride() const { return Rest ? Rest->Stride : 0; }
  /// Ranks past the block's last may be in or out.
  ThreadSet nonZero() const;

  /// Sums and products wrap around in 64 bits.
  std::optional<LaneTable> plus(const LaneTable &Other) const;
  std::optional<LaneTable> times(const LaneTable &Other) const;
  /// \p Op on each pair of entries. Results are remembered by \p OpId.
  std::optional<LaneTable> zip(const LaneTable &Other, uint64_t OpId,
                               Operation Op) const;

  bool operator==(const LaneTable &Other) const {
    return First == Other.First && Rest == Other.Rest;
  }
  uint64_t hash() const;
  /// "7", "(4*t+8)" for a function of the rank t, or else "{0 16 0 16 ...}".
  void dump(llvm::raw_ostream &Out) const;

private:
  friend class TablePool;
  /// Each thread's entry less the first thread's.
  struct Entries {
    TablePool &Pool;
    llvm::ArrayRef<int64_t> Offsets;
    uint64_t Hash, Divisor, Stride;
    int64_t Least, Greatest;
    bool WarpUniform, SameInEachWarp;
  };
  LaneTable(int64_t First, const Entries *Rest) : First(First), Rest(Rest) {}

  int64_t First;
  const Entries *Rest = nullptr;
};

/// Owns the tables over one block, and remembers the operations on them.
class TablePool {
public:
  explicit TablePool(unsigned Threads) : Threads(Threads) {
    assert(Threads && Threads <= MaxBlockSize);
  }
  TablePool(const TablePool &) = delete;

  unsigned threads() const { return Threads; }
  /// The table of \p Entry for each rank, if that gives one for all.
  std::optional<LaneTable>
  make(llvm::function_ref<std::optional<int64_t>(unsigned)> Entry);

private:
  friend class LaneTable;

  const unsigned Threads;
  llvm::BumpPtrAllocator Memory;
  llvm::DenseMap<llvm::ArrayRef<int64_t>, const LaneTable::Entries *> Tables;
  llvm::DenseMap<std::tuple<uint64_t, uint64_t, uint64_t>,
                 std::optional<LaneTable>>
      Results;
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_LANETABLE_H
