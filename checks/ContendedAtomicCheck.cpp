// warp-contended-atomic: a warp's lanes update one address, one by one.
#include "AccessWording.h"
#include "WarpCheck.h"
#include "facts/Accesses.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// In the order of ContendedAtomic::Obstacle.
constexpr StringRef Obstacles[] = {
    "nvcc does not combine floating-point atomics",
    "nvcc does not combine this 64-bit atomic",
    "nvcc cannot tell that the address is the same",
    "all but one of them fail and try again"};

class ContendedAtomicCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    const auto All = foundIn(In.Function, facts().get<AccessFacts>().Atomics);
    SetVector<const Expr *> Calls;
    for (const ContendedAtomic *One : All)
      Calls.insert(One->At);
    for (const ContendedAtomic *One : All) {
      Finding Result{Category::Speed, One->At->getBeginLoc(),
                     One->At->getSourceRange()};
      // Where data lets few lanes through, few of them queue up.
      Result.weigh(workload().share(One->Mended) * (One->MayBeFewer ? 0.1 : 1),
                   /*Remediable=*/true);
      Result.Message = formatv(
          "{0}{1} lanes of a warp update one address in {2}, and {3}; {4}",
          One->MayBeFewer ? "up to " : "", One->Lanes, quoteArray(One->At, In),
          Obstacles[One->Why],
          One->IsSameValue && One->Why != ContendedAtomic::Swaps
              ? "they pass the same value, so let one lane do it for all"
              : "reduce their values in the warp, and let one lane do it");
      if (One->Shown.Call)
        Result.note(One->Shown.Call->getBeginLoc(), "that holds for this call");
      Result.dependOn(One->At);
      addRoots(All, *One, Result);
      if (Result.isWarning() && One->Why != ContendedAtomic::Swaps)
        Result.Rewritten =
            sumInWarp(kernelText(), Calls.getArrayRef(), One->At);
      report(std::move(Result), In.Function->getLocation());
    }
  }
};

const RegisterCheck<ContendedAtomicCheck> ContendedAtomicEntry(
    "warp-contended-atomic",
    "a warp's lanes update one address, and nvcc does not combine them",
    Vendors::Nvidia);

} // namespace
} // namespace warplint
