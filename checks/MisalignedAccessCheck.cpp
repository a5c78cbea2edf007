// warp-misaligned-access: an address is no multiple of the width of its access.
#include "WarpCheck.h"
#include "WitnessWording.h"
#include "search/Search.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class MisalignedAccessCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    for (const Violation &One : search().in(In.Function).Violations) {
      if (One.Is != simulation::Fault::Misaligned)
        continue;
      const Witness &Side = One.Access;
      Finding Result =
          bugAt(Side, formatv("{0} {1}s at byte {2} of '{3}' with a type that "
                              "needs a multiple of {4}, "
                              "which ends the kernel with an error",
                              Side.Thread, Side.verb(), One.Offset, One.Object,
                              One.Width));
      if (!One.Sizes.empty() && One.Assumes.empty())
        Result.Message += ", where " + One.Sizes;
      Result.Given.assume(One.Assumes);
      showWay(Side, Result);
      if (One.Launch)
        Result.note(One.Launch->getBeginLoc(), "the kernel is launched here");
      Result.note(
          Result.Loc,
          formatv("round the offset up to {0} bytes, or use a narrower type",
                  One.Width));
      report(std::move(Result),
             One.Variable ? One.Variable->getLocation() : SourceLocation());
    }
  }
};

const RegisterCheck<MisalignedAccessCheck> MisalignedAccessEntry(
    "warp-misaligned-access",
    "an address is no multiple of the width of its access");

} // namespace
} // namespace warplint
