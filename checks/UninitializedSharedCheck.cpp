// warp-uninitialized-shared: a value in shared memory that no thread has
// written reaches a store, an address or a condition.
#include "WarpCheck.h"
#include "WitnessWording.h"
#include "search/Search.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class UninitializedSharedCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    for (const Violation &One : search().in(In.Function).Violations) {
      if (One.Is != simulation::Fault::Unwritten)
        continue;
      const Witness &Side = One.Access;
      Finding Result =
          bugAt(Side, formatv("{0} {1}s {2}, which no thread has written, and "
                              "the value reaches {3}",
                              Side.Thread, Side.verb(), Side.Cell, One.UsedAs));
      Result.Given.assume(One.Assumes);
      showWay(Side, Result);
      if (In.SM.getExpansionLineNumber(One.Use->getBeginLoc()) !=
          In.SM.getExpansionLineNumber(Result.Loc))
        Result.note(One.Use->getBeginLoc(), "it is used here");
      Result.note(One.Variable->getLocation(),
                  "shared memory starts with whatever an earlier block has "
                  "left; write the cell first, or guard the read");
      if (One.Launch)
        Result.note(One.Launch->getBeginLoc(), "the kernel is launched here");
      report(std::move(Result), One.Variable->getLocation());
    }
  }
};

const RegisterCheck<UninitializedSharedCheck> UninitializedSharedEntry(
    "warp-uninitialized-shared",
    "a value of shared memory is used before any thread has written it");

} // namespace
} // namespace warplint
