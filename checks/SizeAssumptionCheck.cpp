// warp-size-assumption: code counts on 32 lanes, and its target has 64.
#include "WarpCheck.h"
#include "facts/NarrowMasks.h"
#include "search/Search.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class SizeAssumptionCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    if (warpSize() != MostLanes)
      return;
    // The host may ask for the size, and have a kernel for each.
    if (const auto Kernels = code().kernelsAbove(In.Function);
        !Kernels.empty() && all_of(Kernels, [&](const FunctionDecl *One) {
          return launches().isRuledOut(One);
        }))
      return;
    for (const auto &[At, One] : facts().get<NarrowMaskFacts>().in(In.Function))
      reportMask(At, One, In);
    for (const HalfWarpFault &One : search().in(In.Function).HalfWarps)
      reportHalf(One, In);
  }

  void reportMask(const Stmt *At, const NarrowMask &One,
                  const FunctionText &In) {
    Finding Result{Category::Bug, At->getBeginLoc(), At->getSourceRange()};
    switch (One.Is) {
    case NarrowMask::Truncated:
      Result.Message = "this keeps 32 bits of a ballot, and loses the votes of "
                       "lanes 32 to 63; use 64 bits, and __popcll or __ffsll";
      if (In.SM.getExpansionLineNumber(One.Ballot->getBeginLoc()) !=
          In.SM.getExpansionLineNumber(Result.Loc))
        Result.note(One.Ballot->getBeginLoc(), "the ballot is taken here");
      break;
    case NarrowMask::Shifted:
      Result.Message =
          formatv("{0} is computed in 32 bits, and lanes 32 to 63 shift past "
                  "their end; shift a 64-bit number, such as 1ull",
                  In.quote(cast<Expr>(At)));
      break;
    case NarrowMask::Passed:
      Result.Message = "this mask names 32 lanes, and lanes 32 to 63 make the "
                       "call too; give it 64 bits";
    }
    report(std::move(Result), One.Is == NarrowMask::Passed
                                  ? In.Function->getLocation()
                                  : SourceLocation());
  }

  void reportHalf(const HalfWarpFault &One, const FunctionText &In) {
    Finding Result{Category::Bug, One.At->getBeginLoc(),
                   One.At->getSourceRange()};
    StringRef Shows = "the threads are put into groups of 64 here";
    switch (One.Is) {
    case HalfWarpFault::DropsHalf:
      Result.Message =
          "these shuffles span 32 of a warp's 64 lanes, and what lanes 32 to "
          "63 hold reaches no result; go up to warpSize / 2";
      break;
    case HalfWarpFault::KeepsHalves:
      Result.Message = "these shuffles span 32 of a warp's 64 lanes, so its "
                       "halves are never combined; go up to warpSize / 2";
      break;
    case HalfWarpFault::CrossesGroups:
      Result.Message =
          "two groups of 32 threads share a warp of 64 lanes, and this shuffle "
          "gives one the other's value; pass a width of 32";
      Shows = "the threads are put into groups of 32 here";
      break;
    case HalfWarpFault::MixesSizes:
      Result.Message = formatv("{0} counts in warps of 32 lanes, and other "
                               "code in warps of 64; use one size for both",
                               In.quote(One.At));
      Shows = "this counts by 64";
    }
    if (One.Shows)
      Result.note(One.Shows->getBeginLoc(), Shows);
    report(std::move(Result));
  }
};

const RegisterCheck<SizeAssumptionCheck>
    SizeAssumptionEntry("warp-size-assumption",
                        "code counts on 32 lanes, and its target has 64");

} // namespace
} // namespace warplint
