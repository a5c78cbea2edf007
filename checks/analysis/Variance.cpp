#include "analysis/Variance.h"
#include "llvm/Support/ErrorHandling.h"
#include <algorithm>
#include <tuple>

namespace warplint {

llvm::StringRef nameOf(VarianceClass Class) {
  switch (Class) {
  case VarianceClass::Uniform:
    return "uniform";
  case VarianceClass::WarpUniform:
    return "warp-uniform";
  case VarianceClass::Edge:
    return "edge";
  case VarianceClass::Unknown:
    return "unknown";
  case VarianceClass::PerThread:
    return "per-thread";
  }
  llvm_unreachable("no such class");
}

VarianceClass Variance::classify() const {
  if (perThread())
    return VarianceClass::PerThread;
  if (!uniformIn(Warp))
    return Doubts >> Warp & 1 ? VarianceClass::Unknown : VarianceClass::Edge;
  return uniformIn(Block) ? VarianceClass::Uniform : VarianceClass::WarpUniform;
}

bool Variance::join(const Variance &Other) {
  // The explanation follows the side that varies most. A narrower scope is a
  // larger number, since it includes the wider ones.
  auto Rank = [](const Variance &V) {
    return std::tuple(V.Varies & scopesFrom(Warp) & ~scopesFrom(Grid), V.Source,
                      V.Doubts, V.Varies);
  };
  auto Before = std::tuple(Varies, Doubts, Source);
  if (!Why || (Other.Why && Rank(Other) > Rank(*this)))
    Why = Other.Why;
  Varies |= Other.Varies;
  Doubts |= Other.Doubts;
  Source = std::max(Source, Other.Source);
  return Before != std::tuple(Varies, Doubts, Source);
}

} // namespace warplint
