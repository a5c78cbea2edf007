// warp-double-promotion: double literals and functions in float code.
#include "WarpCheck.h"
#include "fixes/BuildFlags.h"
#include "fixes/Narrowing.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class DoublePromotionCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    walk(In.Function, [&](const Stmt *S) {
      const auto *E = dyn_cast<Expr>(S);
      if (!E || E->isValueDependent())
        return true;
      if (std::optional<Narrowing> Found = Narrowing::at(E, In))
        inspectNarrowing(E, *Found, In);
      return true;
    });
  }

  void inspectNarrowing(const Expr *E, const Narrowing &Found,
                        const FunctionText &In) {
    std::optional<Variance> Gate = facts().of(E);
    if (!Gate)
      return;
    const Expr *Cause = Found.cause();
    const Advice Kind = Found.advice();
    Finding Result{Category::Speed, Cause->getBeginLoc(),
                   Cause->getSourceRange()};
    Result.Given.HasRemedy = gainsSpeed(Kind) && !Gate->uniformIn(Warp);
    Result.Message = Found.describeCause();
    Result.Message += Kind == Advice::FloatExact
                          ? " is a double, though the compiler narrows this "
                            "one operation to float"
                      : Kind == Advice::FloatComparison
                          ? " makes this a comparison of doubles; use float"
                          : " makes this float arithmetic run in double; use "
                            "float";
    weighRewrite(Result, Cause,
                 Result.Given.HasRemedy ? Found.extraCost(arithmetic()) : 0,
                 /*IsExtra=*/true);
    // A kernel that is little else has nothing better to mend. But fast doubles
    // have units of their own, which work beside the others.
    constexpr double LargePart = 0.03;
    Result.Given.LeadsKernel = Result.Given.LeadsKernel &&
                               workload().partOf(In.Function, E) >= LargePart;
    if (hasFastDouble(In.Ctx))
      Result.Given.Threshold = WorthwhileShare;
    Result.Rewritten = Found.fix();
    // One constant, declared as a float, mends all of its uses. The other
    // doubles of a kernel are one entry.
    const auto *Named = dyn_cast_or_null<VarDecl>(variableOf(Cause));
    const auto Kernels = code().kernelsAbove(In.Function);
    report(std::move(Result),
           Named && !Named->isLocalVarDeclOrParm() ? Named->getLocation()
           : Kernels.size() == 1 ? Kernels.front()->getLocation()
                                 : In.Function->getLocation());
  }
};

const RegisterCheck<DoublePromotionCheck> DoublePromotionEntry(
    "warp-double-promotion",
    "a double literal or function drags float code into double",
    Vendors::Nvidia);

} // namespace
} // namespace warplint
