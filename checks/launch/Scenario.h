// The points of a contract. With Sample.h, this is the only place that chooses
// a number for an unknown.
#ifndef WARPLINT_LAUNCH_SCENARIO_H
#define WARPLINT_LAUNCH_SCENARIO_H

#include "engine/State.h"
#include "launch/Contract.h"

namespace warplint {

/// All launches or calls that \p Given allows, as the engine's values.
LaunchValues valuesOf(const clang::FunctionDecl *Kernel, const Contract &Given,
                      const BlockShape &Shape);

using Dimensions = std::array<int64_t, 3>;

/// The blocks to try where \p Shape leaves it open, the likeliest first.
llvm::SmallVector<Dimensions> usualBlocks(const clang::FunctionDecl *Kernel,
                                          const BlockShape &Shape);
/// The block nearest to \p Wanted that \p Shape and \p Kernel allow.
Dimensions nearestBlock(Dimensions Wanted, const clang::FunctionDecl *Kernel,
                        const BlockShape &Shape);

/// What stands for each unknown size in the smallest scenario.
constexpr int64_t SmallSize = 8;
/// As an offset into dynamic memory, this sets an array apart from the others.
constexpr int64_t FarOffset = 1 << 14;

/// One launch, with a number for each unknown.
struct Scenario {
  Dimensions Block;
  /// For each integer that is not known; zero for the size of the block.
  int64_t Size = 0;
  /// Whether later parameters are larger, the block is the second of two,
  /// and flags are false.
  bool IsLater = false;
  /// The position of one such integer that differs, and its value.
  std::optional<std::pair<unsigned, int64_t>> Exception;
  /// Each integer that a thread loads for itself is less than this.
  int64_t DataValues = 32;

  struct Argument {
    int64_t Value;
    /// Whether it follows from a size that was made up.
    bool IsGuess;
  };
  /// The integers, and the pointers that are null.
  std::map<Slot, Argument> Arguments;
  /// How many sizes were made up, and whether anything was.
  unsigned Sizes = 0;
  bool HasGuess = false;

  unsigned threads() const { return Block[0] * Block[1] * Block[2]; }
  /// Fills in the rest, within \p Given. \p Flags are from findFlags().
  void choose(const clang::FunctionDecl *Kernel, const Contract &Given,
              const llvm::SmallDenseMap<const clang::Decl *, int64_t> &Flags);
  /// For an integer that all threads load from the \p Element of a buffer. It
  /// is likely a size, or one of two bounds side by side.
  int64_t loadedSize(uint64_t Element) const {
    return Size * int64_t(1 + Element % 4);
  }
};

} // namespace warplint

#endif // WARPLINT_LAUNCH_SCENARIO_H
