// warp-out-of-bounds: a thread leaves an array, or a buffer whose allocation is
// seen.
#include "WarpCheck.h"
#include "WitnessWording.h"
#include "fixes/Bounds.h"
#include "search/Search.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

std::string extentOf(const Violation &One) {
  const bool IsDynamic =
      One.Space == MemorySpace::Shared && One.Variable->hasExternalStorage();
  if (One.Offset < 0 || IsDynamic)
    return formatv("which is {0} of '{1}'",
                   One.Offset < 0 ? "before the start"
                                  : "past the largest size",
                   One.Object);
  std::string Size;
  const ASTContext &Ctx = One.Access.In->Function->getASTContext();
  for (const ConstantArrayType *Array =
           One.Variable ? Ctx.getAsConstantArrayType(One.Variable->getType())
                        : nullptr;
       Array; Array = Ctx.getAsConstantArrayType(Array->getElementType()))
    Size += (Size.empty() ? "" : " x ") + utostr(Array->getZExtSize());
  if ((Size.empty() && One.Variable) || One.Bytes % One.ElementBytes ||
      One.Width > One.ElementBytes)
    return formatv("at byte {0}, and '{1}' has {2} bytes", One.Offset,
                   One.Object, One.Bytes);
  if (Size.empty())
    Size = itostr(One.Bytes / One.ElementBytes);
  return formatv("and '{0}' has {1} element{2}", One.Object, Size,
                 Size == "1" ? "" : "s");
}

class OutOfBoundsCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    for (const Violation &One : search().in(In.Function).Violations) {
      if (One.Is != simulation::Fault::Outside)
        continue;
      const Witness &Side = One.Access;
      Finding Result =
          bugAt(Side, formatv("{0} {1}s {2}, {3}", Side.Thread, Side.verb(),
                              Side.Cell, extentOf(One)));
      if (!One.Sizes.empty() && One.Assumes.empty())
        Result.Message += ", where " + One.Sizes;
      Result.Given.assume(One.Assumes);
      showWay(Side, Result);
      if (One.Variable)
        Result.note(One.Variable->getLocation(),
                    "'" + One.Object + "' is declared here");
      if (One.Allocation)
        Result.note(One.Allocation->getBeginLoc(),
                    "the buffer is allocated here");
      if (One.Launch)
        Result.note(One.Launch->getBeginLoc(), "the kernel is launched here");
      for (const Expr *Cause : {One.Allocation, One.Launch})
        if (Cause)
          Result.Causes.insert(Cause->getBeginLoc());
      if (One.Count && One.Offset >= 0 && !Side.In->Caller &&
          One.Width == One.ElementBytes)
        Result.Rewritten = guardIndex(Side.At, One.Count, In);
      // One guard mends the buffers of a function, and one size an array.
      report(std::move(Result), One.Variable ? One.Variable->getLocation()
                                             : In.Function->getLocation());
    }
  }
};

const RegisterCheck<OutOfBoundsCheck>
    OutOfBoundsEntry("warp-out-of-bounds",
                     "a thread leaves an array or a buffer");

} // namespace
} // namespace warplint
