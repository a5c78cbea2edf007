#include "search/Trials.h"
#include "facts/Trace.h"
#include "simulation/Replay.h"
#include "simulation/Simulator.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

bool Trial::fillsOverlap(const Conflict &One) const {
  auto Fills = [](const Event &Step) {
    return is_contained({Event::Write, Event::CopyStart, Event::CopyEnd},
                        Step.Is) &&
           Step.Depends == Chance::None && !Step.Where.commonTo(Step.Threads);
  };
  return Fills(first(One)) && Fills(second(One)) && Run.isDynamic(One);
}

bool Trial::isCrowded() const {
  return any_of(Found.Shared, [&](const Conflict &One) {
    const Event &A = first(One);
    // In rows that are too long the values are equal, as the source overlaps
    // too.
    const unsigned First = std::min(firstThread(A.Threads), Run.Threads - 2);
    const bool RowsOverlap = Given.Block[1] > 1 &&
                             A.Threads.contains(First + 1) &&
                             A.Where[First] != A.Where[First + 1];
    return (!One.IsHarmless && fillsOverlap(One)) ||
           (A.site() == second(One).site() &&
            (A.Is == Event::Write || A.Is == Event::CopyStart) &&
            A.Depends == Chance::None && (!One.IsHarmless || RowsOverlap));
  });
}

bool meetAlways(const Event &Step, unsigned Thread, const Scenario &In,
                const Event &Other, unsigned OtherThread,
                const Scenario &OtherIn) {
  const Sources From = Step.Where.From | Other.Where.From;
  if (From & (Ticket | Polled | Forgotten))
    return false;
  // By custom a stride or a width may be a power of two.
  if (In.How == Sizing::Ragged && In.Space->sizesIn(unknownsIn(From)))
    return false;
  if (From & OwnData)
    return Step.reads() != Other.reads() && !Step.isAtomic() &&
           !Other.isAtomic() && Step.Threads.contains(OtherThread) &&
           Step.Where[OtherThread] == Other.Where[OtherThread] &&
           Other.Threads.contains(Thread) &&
           Step.Where[Thread] == Other.Where[Thread];
  // One size may have any value, if it is also what guards both threads.
  if (const Unknowns Sizes = In.Space->sizesIn(unknownsIn(From));
      isPowerOf2_64(Sizes) && Step.reads() != Other.reads() &&
      !(From & Inexact) && In.Space->isBlockKnown() &&
      unknownsIn(Step.Control) == Sizes && unknownsIn(Other.Control) == Sizes &&
      unknownsIn(Step.Selecting & Other.Selecting) &&
      !unknownsIn((Step.reads() ? Other : Step).Where.From))
    return true;
  const Scenario Shaken = In.Space->shaken(In),
                 OtherShaken = In.Space->shaken(OtherIn);
  Replay Own(Shaken, Thread), Others(OtherShaken, OtherThread);
  Own.ShakesData = Others.ShakesData = true;
  const uint64_t Start = Own.valueOf(Step.Where),
                 OtherStart = Others.valueOf(Other.Where);
  return !Own.IsOpaque && !Others.IsOpaque &&
         (Start - OtherStart < Other.Bytes || OtherStart - Start < Step.Bytes);
}

bool Trials::hasRun(const Scenario &Given) const {
  return any_of(All, [&](const Trial &One) { return One.Given == Given; });
}

Trial &Trials::run(const Scenario &Given) {
  if (const auto Old =
          find_if(All, [&](const Trial &One) { return One.Given == Given; });
      Old != All.end())
    return *Old;
  Trial &Made = All.emplace_back(Trial{Given});
  if (Given.threads() > MaxBlockSize) {
    Made.Run.Misfits = true;
    return Made;
  }
  Made.Run = Simulator(Code, Made.Given, Chains).run();
  Steps += Made.Run.Steps;
  auto Holds = [&](const Conflict &One) {
    return !One.IsHarmless &&
           meetAlways(Made.first(One), One.FirstThread, Given, Made.second(One),
                      One.SecondThread, Given);
  };
  Made.Found =
      findConflicts(Made.Run, isOwnKernel() ? ConflictFilter(Holds) : nullptr);
  if (const TraceFile Trace = openTrace()) {
    *Trace << formatv(
        "scenario of '{0}', block ({1:$[,]}) of {2} threads",
        Space.Root->getNameAsString(),
        make_range(Given.BlockIndex.begin(), Given.BlockIndex.end()),
        spell(Given.Block));
    for (const unsigned Position : Space.positionsOf(AllBits))
      if (!Space.Given.Quantities[Position].Name.empty())
        *Trace << ", " << Space.spell(Space.unknownsOf(Position), Given);
    *Trace << (Given.Data.empty() ? "" : ", with other data") << "\n";
    Made.Run.dump(*Trace, Space.Root->getASTContext().getSourceManager());
  }
  return Made;
}

SmallVector<const Trial *> Trials::exploring() const {
  SmallVector<const Trial *> Some;
  for (const Trial &One : All)
    if (One.Explores)
      Some.push_back(&One);
  return Some;
}

SmallVector<const Trial *> Trials::fitting() const {
  SmallVector<const Trial *> Some = exploring();
  if (any_of(Some, [](const Trial *One) { return !One->Run.Misfits; }))
    erase_if(Some, [](const Trial *One) { return One->Run.Misfits; });
  return Some;
}

} // namespace warplint
