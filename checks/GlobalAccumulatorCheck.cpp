// warp-global-accumulator: a loop stores its sum to global memory in each
// round.
#include "AccessWording.h"
#include "WarpCheck.h"
#include "facts/Accesses.h"

using namespace clang;
using namespace llvm;

namespace warplint {

namespace {

/// What a round waits for its load, which cannot start before the last store.
constexpr double WaitCycles = 40;
constexpr int64_t ManyRounds = 16;

class GlobalAccumulatorCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    const AccessFacts &Accesses = facts().get<AccessFacts>();
    if (!isKernel(In.Function) || Accesses.Repeats.empty())
      return;
    std::vector<Accumulation> All = findAccumulations(In);
    erase_if(All, [&](const Accumulation &One) {
      const auto Own = Accesses.Repeats.find(One.Cell);
      return Own == Accesses.Repeats.end() ||
             Own->second.Rounds.value_or(ManyRounds) < ManyRounds;
    });
    for (const Accumulation &One : All) {
      const RepeatedWrite &Write = Accesses.Repeats.at(One.Cell);
      Finding Result{Category::Speed, One.Cell->getBeginLoc(),
                     One.Cell->getSourceRange()};
      Result.weigh(workload().share(Accesses.without(
                       In.Function, {Write.Weight * WaitCycles})),
                   /*Remediable=*/true);
      if (!Write.Length.empty())
        Result.Given.assume(
            formatv("{0} is {1} or more", Write.Length, ManyRounds));
      Result.Message = formatv(
          "each round stores {0} and waits for its next load, since {1} may "
          "overlap it; keep the value in a register, or declare the pointers "
          "__restrict__",
          In.quote(One.Cell), quoteArray(One.Input, In));
      Result.note(One.Input->getBeginLoc(),
                  "nvcc cannot tell that this reads other memory");
      Result.Extent = One.Loop->getSourceRange();
      Result.dependOn(One.Cell);
      Result.Rewritten = keepInRegisters(kernelText(), All, One);
      report(std::move(Result), In.Function->getLocation());
    }
  }
};

const RegisterCheck<GlobalAccumulatorCheck> GlobalAccumulatorEntry(
    "warp-global-accumulator",
    "a loop stores its sum to global memory in each round", Vendors::Nvidia);

} // namespace

} // namespace warplint
