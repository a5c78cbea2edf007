// warp-global-race: two threads of a grid touch one cell of global memory, one
// of them writes, and nothing orders them.
#include "WarpCheck.h"
#include "WitnessWording.h"
#include "search/Search.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

std::string messageOf(const GlobalRace &One) {
  const Witness &Write = One.Write, &Other = One.Other;
  if (One.Is == GlobalRace::Update)
    return formatv(
        "{0} and {1} both update {2} here, and one can undo the other's change",
        Write.Thread, Other.Thread, Write.Cell);
  if (Write.At == Other.At)
    return formatv("{0} and {1} write different values to {2} here",
                   Write.Thread, Other.Thread, Write.Cell);
  return formatv("{0} writes {1} here while {2} may {3} it{4} on {5}",
                 Write.Thread, Write.Cell, Other.Thread, Other.verb(),
                 Other.Cell == Write.Cell ? "" : ", as " + Other.Cell + ",",
                 lineOf(Other, Write));
}

std::string remedyOf(const GlobalRace &One) {
  if (One.IsFlag)
    return "a flag that is only ever set may be seen late; an atomic load and "
           "store say that this is meant";
  if (!One.IgnoredAxis.empty())
    return formatv("the index ignores {0}; use it there, or launch a single "
                   "{1} along that axis",
                   One.IgnoredAxis, One.IsBetweenBlocks ? "block" : "thread");
  switch (One.Is) {
  case GlobalRace::Update:
    return "use an atomic, or combine the threads' values before one of them "
           "stores the result";
  case GlobalRace::Overwrite:
    return "let one thread write it, or give each a cell of its own";
  case GlobalRace::Reset:
    return One.IsBetweenBlocks
               ? "blocks run in any order; set it before the launch, as with "
                 "cudaMemsetAsync"
               : "add __syncthreads() between this write and the atomics";
  case GlobalRace::ReadBefore:
    return "write the results to a second buffer";
  case GlobalRace::ReadAfter:
    return One.IsBetweenBlocks
               ? "blocks run in any order; read it in a later kernel"
               : "add __syncthreads() between the two, if no other block reads "
                 "it";
  }
  llvm_unreachable("a race of no kind");
}

class GlobalRaceCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    for (const GlobalRace &One : search().in(In.Function).GlobalRaces) {
      Finding Result = bugAt(One.Write, messageOf(One));
      Result.Given.assume(One.Assumes);
      Result.Given.IsHarmless = One.IsFlag;
      Result.Picture = pictureOf(One.Other, One.Write);
      showWay(One.Write, Result);
      if (One.Other.At != One.Write.At) {
        Result.Other = One.Other.At->getBeginLoc();
        Result.Causes.insert(Result.Other);
        Result.note(spelledPlaceOf(One.Other),
                    formatv("the other {0} is here", One.Other.verb()));
        if (One.Other.In != One.Write.In)
          showCalls(One.Other, Result);
      }
      Result.note(Result.Loc, remedyOf(One));
      // The races of a function that are of one kind mostly have one cause.
      Result.GroupKind = One.Is + 8 * unsigned(!One.Assumes.empty());
      report(std::move(Result), In.Function->getLocation());
    }
  }
};

const RegisterCheck<GlobalRaceCheck> GlobalRaceEntry(
    "warp-global-race",
    "two threads touch one cell of global memory in no certain order");

} // namespace
} // namespace warplint
