#include "search/Placement.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

ArrayRef<Gap> gapsIn(const History &Run, const Conflict &One) {
  auto After = [&](unsigned Position) {
    return partition_point(
               Run.Gaps, [&](const Gap &G) { return G.Position <= Position; }) -
           Run.Gaps.begin();
  };
  return ArrayRef(Run.Gaps).slice(After(One.First),
                                  After(One.Second) - After(One.First));
}

bool BarrierPlacer::place(const History &Run, const Conflict &One,
                          Race &Found) {
  if (!Found.IsEarly && isServed(Run, One, Found.NeedsBlock))
    return false;
  if (Found.IsEarly)
    return true;
  if (!Found.IsSimultaneous)
    choose(Run, One, Found);
  if (Found.BarrierBefore && !Found.IsWithinStatement)
    Statements[Found.BarrierBefore] |= Found.NeedsBlock;
  else
    Accesses[Run.Events[One.Second].At] |= Found.NeedsBlock;
  return true;
}

/// Finds the outermost place, which serves all arms and runs least, and of
/// those the last.
void BarrierPlacer::choose(const History &Run, const Conflict &One,
                           Race &Found) const {
  auto Serves = [&](const Gap &G) {
    return G.Threads.contains(One.FirstThread) &&
           G.Threads.contains(One.SecondThread) &&
           Convergence.converges(G.Before, Found.NeedsBlock ? Block : Warp);
  };
  const ArrayRef<Gap> Gaps = gapsIn(Run, One);
  const Gap *Best = nullptr;
  for (const Gap &G : Gaps)
    if ((!Best || G.Depth <= Best->Depth) && Serves(G))
      Best = &G;
  if (Gaps.empty() && Gaps.begin() != Run.Gaps.data() &&
      Run.Events[One.First].Is == Event::Read &&
      isa<Expr>(Gaps.begin()[-1].Before) && Serves(Gaps.begin()[-1])) {
    Best = Gaps.begin() - 1;
    Found.IsWithinStatement = true;
  }
  if (Best) {
    Found.BarrierBefore = Best->Before;
    Found.BarrierIn = Best->In;
  }
}

/// Whether the barrier that another race needs would end this one.
bool BarrierPlacer::isServed(const History &Run, const Conflict &One,
                             bool NeedsBlock) const {
  auto Mends = [&](const auto &Places, const Stmt *Place) {
    const auto Old = Places.find(Place);
    return Old != Places.end() && Old->second >= NeedsBlock;
  };
  return any_of(reverse(gapsIn(Run, One)),
                [&](const Gap &G) { return Mends(Statements, G.Before); }) ||
         any_of(reverse(ArrayRef(Run.Events)
                            .slice(One.First + 1, One.Second - One.First)),
                [&](const Event &Step) { return Mends(Accesses, Step.At); });
}

DenseSet<SitePair> BarrierPlacer::remainingIn(const History &Run) const {
  History Mended{Run.Threads};
  Mended.Variables = Run.Variables;
  auto Insert = [&](const auto &Places, const Stmt *At,
                    const ThreadSet &Threads) {
    if (const auto Place = Places.find(At); Place != Places.end())
      Mended.Events.push_back(
          {Place->second ? Event::BlockBarrier : Event::WarpBarrier, At,
           nullptr, Threads, allLanes()});
  };
  const Gap *Next = Run.Gaps.data(), *End = Next + Run.Gaps.size();
  for (auto [Position, Step] : enumerate(Run.Events)) {
    for (; Next != End && Next->Position == Position; ++Next)
      Insert(Statements, Next->Before, Next->Threads);
    if (Step.isShared() && !Step.reads())
      Insert(Accesses, Step.At, ThreadSet::firstOf(Run.Threads));
    if (!Step.IsGlobal)
      Mended.Events.push_back(Step);
  }
  DenseSet<SitePair> Pairs;
  for (const Conflict &One : findConflicts(Mended).Shared)
    if (!One.IsHarmless)
      Pairs.insert(Mended.sitesOf(One));
  return Pairs;
}

} // namespace warplint
