// warp-index-overflow: an index into global memory wraps in 32 bits.
#include "WarpCheck.h"
#include "fixes/Bounds.h"
#include "search/Search.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class IndexOverflowCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    for (const Overflow &One : search().in(In.Function).Overflows) {
      const std::string Index = In.quote(One.At);
      Finding Result{Category::Bug, One.At->getBeginLoc(),
                     One.At->getSourceRange()};
      if (One.Is == Overflow::WidenedLate) {
        Result.Message = formatv("{0} is computed in 32 bits and only then "
                                 "widened, too late to keep it from wrapping",
                                 Index);
        Result.note(Result.Loc, "convert a factor to 64 bits first");
      } else if (One.Is == Overflow::Shown) {
        Result.Message =
            formatv("{0} wraps in 32 bits in the launch's last block", Index);
        Result.note(Result.Loc, "compute the index in 64 bits");
      } else {
        Result.Message = formatv(
            "{0} wraps in 32 bits, though the host counts in 64", Index);
        Result.note(
            Result.Loc,
            "compute the index in 64 bits, or assert a bound at the launch");
      }
      if (In.SM.getExpansionLineNumber(One.Access->getBeginLoc()) !=
          In.SM.getExpansionLineNumber(Result.Loc))
        Result.note(One.Access->getBeginLoc(), "it is a part of this address");
      Result.Given.assume(One.Assumes);
      if (One.Widening)
        Result.Rewritten = widenProducts(One.Widening, In);
      Result.GroupKind = One.Assumes.empty();
      report(std::move(Result), One.Kernel->getLocation());
    }
  }
};

const RegisterCheck<IndexOverflowCheck>
    IndexOverflowEntry("warp-index-overflow", "an index wraps in 32 bits");

} // namespace
} // namespace warplint
