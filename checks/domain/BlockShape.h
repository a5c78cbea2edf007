// The shape of a block, and what it makes of threadIdx and its relatives.
#ifndef WARPLINT_DOMAIN_BLOCKSHAPE_H
#define WARPLINT_DOMAIN_BLOCKSHAPE_H

#include "domain/Value.h"
#include "llvm/ADT/StringRef.h"

namespace warplint {

struct BlockShape {
  /// What is known of blockDim.x, .y and .z.
  std::array<ValueRange, 3> Size;

  /// Any shape of at most \p Limit threads.
  static BlockShape any(int64_t Limit = MaxBlockSize);
  /// Reads "256", "32x8" or "8x8x4".
  static std::optional<BlockShape> parse(llvm::StringRef Text);

  bool operator==(const BlockShape &Other) const { return Size == Other.Size; }
  void join(const BlockShape &Other);
  /// Narrows the sizes to what the hardware and \p Limit allow.
  void limitTo(int64_t Limit);
  /// Takes the sizes in y and z to be 1, where they are not known.
  void assumeOneDimension();
  /// Takes the size in x to be a multiple of 32, where it is not known.
  void assumeWholeWarps();
  /// Takes the size in x to be 1, where it is not known.
  void assumeOneColumn();

  Value blockDim(unsigned Dimension) const;
  Value threadIdx(unsigned Dimension, TablePool &Tables) const;
  /// Its number, where it is no table.
  static uint64_t threadIdxSymbol(unsigned Dimension);
  /// \p Blocks is what is known of the grid's size in that dimension.
  static Value blockIdx(unsigned Dimension, const ValueRange &Blocks = {});
  static Value gridDim(unsigned Dimension, const ValueRange &Blocks = {});
  /// The thread's position in its block, by which warps are formed.
  Value threadRank(TablePool &Tables) const;
  Value blockSize() const;
  /// How many threads a block has at least, and at most.
  unsigned fewestThreads() const;
  unsigned mostThreads() const;
  /// The dimensions of threadIdx that differ within a warp, one bit each.
  uint8_t laneDimensions() const;
};

/// Whether \p Width is blockDim.x, and \p Place is below it as threadIdx.x is.
/// The place must not depend on another dimension.
bool isPlaceInRow(const LaneForm &Place, const Value &Width);

} // namespace warplint

#endif // WARPLINT_DOMAIN_BLOCKSHAPE_H
