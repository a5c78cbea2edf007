// warp-local-array: a run-time index puts a local array in memory.
#include "AccessWording.h"
#include "WarpCheck.h"
#include "facts/Accesses.h"
#include "facts/LocalArrays.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// The most elements that are worth a register each in an unrolled loop, and
/// a comparison each in a selection.
constexpr uint64_t FewToUnroll = 32, FewToSelect = 16;

class LocalArrayCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    for (const SpilledArray *One :
         foundIn(In.Function, facts().get<LocalArrayFacts>().Spills))
      inspectArray(*One);
  }

  void inspectArray(const SpilledArray &One) {
    const bool IsTable = !One.IsWritten && isConstantTable(One.Variable);
    bool Remediable = true;
    Traffic Saved = One.Cycles;
    StringRef Remedy = "if the kernel is bound by it, try shared memory";
    if (IsTable) {
      Remedy = "make it 'static const', so that all threads share one copy";
    } else if (One.RolledLoop && One.Elements <= FewToUnroll) {
      Remedy = "unroll the loop to the array's length, with a test inside";
    } else if (!One.RolledLoop && One.Elements <= FewToSelect) {
      Remedy =
          "go through the elements in an unrolled loop, and pick by a test";
      // That takes a test and a selection for each element.
      Saved.Instructions -= 2 * double(One.Elements) * One.Picks;
    } else {
      Remediable = false;
    }
    Finding Result{Category::Speed, One.At->getBeginLoc(),
                   One.At->getSourceRange()};
    Result.weigh(
        workload().share(facts().get<AccessFacts>().without(One.Root, Saved)) *
            (Remediable ? 1 : UncertainRemedy),
        Remediable);
    Result.Message = formatv(
        "this index {0}, so each thread keeps the {1} bytes of '{2}' in local "
        "memory; {3}",
        One.RolledLoop             ? "counts a loop that nvcc does not unroll"
        : One.Index.variesIn(Warp) ? "differs from lane to lane"
                                   : "is only known at run time",
        One.Bytes, One.Variable->getName(), Remedy);
    if (IsTable)
      Result.Rewritten = declarations().makeStatic(One.Variable);
    if (One.RolledLoop)
      Result.note(One.RolledLoop->getBeginLoc(), "the loop is here");
    else if (Result.isWarning() && One.Index.variesIn(Warp))
      Result.trace(One.Index);
    Result.note(One.Variable->getLocation(),
                One.Others
                    ? formatv("it is declared here, and has {0} more "
                              "such {1}",
                              One.Others, One.Others > 1 ? "indices" : "index")
                          .str()
                    : "it is declared here");
    Result.dependOn(One.At);
    report(std::move(Result));
  }
};

const RegisterCheck<LocalArrayCheck>
    LocalArrayEntry("warp-local-array",
                    "a run-time index puts a local array in memory",
                    Vendors::Nvidia);

} // namespace
} // namespace warplint
