// The blocks that are tried where no launch fixes one.
#ifndef WARPLINT_LAUNCH_BLOCKS_H
#define WARPLINT_LAUNCH_BLOCKS_H

#include "domain/BlockShape.h"
#include "clang/AST/Decl.h"

namespace warplint {

using Dimensions = std::array<int64_t, 3>;

inline int64_t volumeOf(const Dimensions &Size) {
  return Size[0] * Size[1] * Size[2];
}
/// Such as "256" or "32x8".
std::string spell(const Dimensions &Size);

/// The blocks to try where \p Shape leaves it open, the likeliest first.
llvm::SmallVector<Dimensions> usualBlocks(const clang::FunctionDecl *Kernel,
                                          const BlockShape &Shape);
/// The block nearest to \p Wanted that \p Shape and \p Kernel allow.
Dimensions nearestBlock(Dimensions Wanted, const clang::FunctionDecl *Kernel,
                        const BlockShape &Shape);
/// With three warps or three rows along \p Axis.
Dimensions oddBlockLike(Dimensions Block, unsigned Axis);
/// Usual blocks that are smaller than \p Block. A finding has to hold in those
/// too. With \p SuitsWarp, a single warp counts as usual.
llvm::SmallVector<Dimensions> smallerBlocks(const Dimensions &Block,
                                            bool SuitsWarp,
                                            const clang::FunctionDecl *Kernel,
                                            const BlockShape &Shape);

} // namespace warplint

#endif // WARPLINT_LAUNCH_BLOCKS_H
