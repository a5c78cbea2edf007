#include "engine/State.h"
#include "model/Syntax.h"

using namespace llvm;

namespace warplint {

bool LoopNest::encloses(const LoopNest *Inner) const {
  while (Inner && Inner != this)
    Inner = Inner->Outer;
  return Inner;
}

double assumedRounds(std::optional<double> TripCount) {
  constexpr double Usual = 8, Many = 1024;
  const double Count = TripCount.value_or(Usual);
  return Count >= Many ? Count : std::clamp(Count, 1., Usual);
}

double Frequency::estimate() const {
  double Runs = std::pow(0.5, PerThreadGuards);
  for (const LoopNest *Around = Loops; Around; Around = Around->Outer)
    Runs *= assumedRounds(Around->TripCount);
  return Runs;
}

double Frequency::likely() const {
  double Runs = std::pow(0.5, PerThreadGuards);
  for (const LoopNest *Around = Loops; Around; Around = Around->Outer)
    Runs *= Around->Likely;
  return Runs;
}

bool Guard::encloses(const Guard *Inner) const {
  while (Inner && Inner != this)
    Inner = Inner->Outer;
  return Inner;
}

bool Path::add(const Departure &New) {
  for (Departure &Old : Gone) {
    if (Old.Target != New.Target)
      continue;
    if (New.Gate.Varies >= Old.Gate.Varies) {
      Old.Jump = New.Jump;
      Old.Cause = New.Cause;
    }
    return Old.Gate.join(New.Gate);
  }
  Gone.push_back(New);
  return true;
}

Variance State::varianceOf(const Value &V) const {
  Variance Result = V.Members ? V.flatten().variance() : V.variance();
  if (Result.uniformIn(Warp))
    return Result;
  bool Splits = !singleLane();
  // A condition may tell only those lanes apart that are not here.
  if (const auto Table = V.Known.isTruth() ? V.asTable() : std::nullopt) {
    const ThreadSet True = Table->nonZero(), &Lanes = Here.Lanes.possible();
    Splits &= (Lanes & True).sharesWarpWith(Lanes & ~True);
  }
  if (!Splits) {
    Result.Varies &= scopesFrom(Block);
    Result.Doubts &= scopesFrom(Block);
    Result.DependsOn = Dependence::None;
  }
  return Result;
}

bool State::hasWholeWarps() const {
  const ThreadSet &Lanes = Here.Lanes.possible();
  return Here.Lanes.isExact() &&
         !Lanes.sharesWarpWith(~Lanes &
                               ThreadSet::firstOf(Shape.mostThreads()));
}

Frequency State::frequency() const {
  Frequency Result{Loops, Guards ? Guards->PerThreadGuards : 0};
  for (const Departure &D : Here.Gone)
    Result.PerThreadGuards += D.Gate.perThread() && !isLoop(D.Jump);
  return Result;
}

void State::forEachFact(
    function_ref<void(const Comparison &, bool, const Guard &)> Visit) const {
  auto VisitAll = [&](const Guard &G, bool Holds) {
    for (const Comparison &Part : comparisonsOf(G.Holds))
      if (const std::optional<bool> Outcome = Part.OutcomeWhen[Holds])
        Visit(Part, *Outcome, G);
  };
  for (const Guard *G = Guards; G; G = G->Outer)
    VisitAll(*G, true);
  for (const Departure &D : Here.Gone)
    VisitAll(*D.Cause, false);
}

} // namespace warplint
