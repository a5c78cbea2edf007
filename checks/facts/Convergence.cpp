#include "facts/Convergence.h"
#include "model/DeviceCode.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<ConvergenceFacts> ConvergenceEntry;

void ConvergenceFacts::onStatement(const State &Now, const Stmt *S) {
  Scopes Split = isKernel(Now.Root) ? 0 : scopesFrom(Warp);
  for (const Guard *G = Now.Guards; G; G = G->Outer)
    Split |= G->Gate.Varies | G->Gate.Doubts;
  for (const Departure &Left : Now.Here.Gone)
    Split |= Left.Gate.Varies | Left.Gate.Doubts;
  if (Split >> Warp & 1 && isKernel(Now.Root) && Now.hasWholeWarps())
    Split &= scopesFrom(Block);
  Splits[S] |= Split;
}

} // namespace warplint
