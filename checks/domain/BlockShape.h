// The shape of a block, and what it makes of threadIdx and its relatives.
#ifndef WARPLINT_DOMAIN_BLOCKSHAPE_H
#define WARPLINT_DOMAIN_BLOCKSHAPE_H

#include "domain/Value.h"
#include "llvm/ADT/StringRef.h"

namespace warplint {

constexpr int64_t MaxBlockSize = 1024;

struct BlockShape {
  /// What is known of blockDim.x, .y and .z.
  std::array<Numbers, 3> Size;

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

  Value blockDim(unsigned Dimension) const;
  Value threadIdx(unsigned Dimension) const;
  static Value blockIdx(unsigned Dimension);
  static Value gridDim(unsigned Dimension);
  /// The thread's position in its block, by which warps are formed.
  Value threadRank() const;
  Value blockSize() const;
  /// The dimensions of threadIdx that differ within a warp, one bit each.
  uint8_t laneDimensions() const;
};

/// What all launches of one kernel have in common.
struct KernelLaunches {
  llvm::SmallVector<BlockShape, 1> Shapes;
  /// For each argument, the low bits that the host's arithmetic leaves zero.
  /// A constant has none: it is just the size that was tried.
  llvm::SmallVector<uint8_t> Alignments;

  void add(const BlockShape &Shape, llvm::ArrayRef<Value> Arguments = {});
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_BLOCKSHAPE_H
