// Lets the lanes of a warp run along the axis whose elements are neighbours.
#include "remedies/Relaunch.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// With fewer threads across, a warp would span as many rows as before.
constexpr int64_t NarrowestBlock = 4, DeepestBlock = 64;

Fix swapAxes(const KernelText &Kernel, unsigned First, unsigned Second) {
  Patch Edits = Kernel.open();
  Kernel.needLoneThreads(Edits);
  const LaunchChange Change{First, Second};
  if (Edits.isAbandoned())
    return Edits.finish(Advice::SwapAxes, 0);
  if (First >= Second || Kernel.blockSize(Second).Hi < NarrowestBlock)
    Edits.abandon("the block would need another shape");
  if (Second == 2 && Kernel.blockSize(First).Lo > DeepestBlock)
    Edits.abandon("a block cannot be so deep");
  for (const KernelLaunch &One : Kernel.Host.of(Kernel.In.Function, false))
    if (One.Given.size(Contract::GridX + First).Lo >
        target().MaxGridSize[Second])
      Edits.abandon("the grid is too long for the other axis");
  walk(Kernel.In.Function, [&](const Stmt *S) {
    const auto Part = LaunchPart::of(S);
    if (Part && Change.partnerOf(Part->Axis) != Part->Axis)
      Edits.replace(Part->Letter,
                    Twine(char('x' + Change.partnerOf(Part->Axis))));
    return !Part;
  });
  return withLaunches(Kernel, Edits, Change, Advice::SwapAxes, 0);
}

} // namespace warplint
