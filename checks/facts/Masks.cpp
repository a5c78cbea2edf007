#include "facts/Masks.h"
#include "domain/Conditions.h"
#include "facts/NarrowMasks.h"
#include "model/DeviceCode.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<MaskFacts> MaskEntry;

/// Whether nothing on the way here can have split a warp.
static bool keepsWarpsWhole(const State &Now) {
  for (const Guard *G = Now.Guards; G; G = G->Outer)
    if (!G->Gate.uniformIn(Warp))
      return false;
  return isKernel(Now.Root) &&
         all_of(Now.Here.Gone, [](auto &D) { return D.Gate.uniformIn(Warp); });
}

/// The innermost guard that has found a lane mask to be the whole warp. What
/// split the warp before that no longer counts.
static const Guard *wholeWarpTest(const State &Now) {
  auto IsWhole = [](const Value &Lanes, const Value &Other) {
    if (Lanes.Mask)
      return Other.asConstant() && (Other.Known.Lo & allLanes()) == allLanes();
    return Lanes.FromMask && Other.asConstant() == warpSize();
  };
  const Guard *Found = nullptr;
  Now.forEachFact([&](const Comparison &Test, bool Outcome, const Guard &G) {
    if (Test.IsEquality && Outcome &&
        (IsWhole(Test.Left, Test.Right) || IsWhole(Test.Right, Test.Left)) &&
        (!Found || Found->encloses(&G)))
      Found = &G;
  });
  return Found;
}

/// Whether \p Cause had split the warp when \p Whole tested it.
static bool precedes(const Guard &Cause, const Departure *Left,
                     const Guard *Whole) {
  return Whole &&
         (Left ? !Whole->encloses(Cause.Outer) : Cause.encloses(Whole));
}

/// Whether the primitive reads a lane that is fixed, whichever lanes are there.
static bool readsFixedLanes(const CollectiveEvent &Event) {
  return Event.Primitive.Kind == Primitive::Broadcast
             ? Event.Lane.asConstant().has_value()
             : Event.Primitive.isShuffle();
}

/// Calls \p Test with each lane that can arrive and its mask, and describes in
/// \p Fault the first warp below \p Threads for which it holds: in any lane, or
/// in all if it is not known which of them arrive.
static bool findWarp(const State &Now, const LaneTable &Named, unsigned Threads,
                     SyncFault &Fault,
                     function_ref<bool(LaneMask, LaneMask, unsigned)> Test) {
  for (unsigned First = 0; First < Threads; First += warpSize()) {
    const LaneMask Arriving =
        Now.Here.Lanes.possible().warp(First / warpSize());
    LaneMask Failing = 0;
    for (unsigned Lane = 0; Lane < warpSize(); ++Lane)
      if (Arriving >> Lane & 1 &&
          Test(Named[First + Lane], Arriving, First + Lane))
        Failing |= LaneMask(1) << Lane;
    // A lane that has worked a mask out for itself means to use it.
    const bool IsOwn =
        Failing && !Named.asConstant() && Named[First + countr_zero(Failing)];
    if (!Failing ||
        (!Now.Here.Lanes.isExact() && Failing != Arriving && !IsOwn))
      continue;
    Fault.WarpIndex = First / warpSize();
    Fault.Mask = Named[First + countr_zero(Failing)] & allLanes();
    if (Now.Here.Lanes.isExact())
      Fault.Arriving = Arriving;
    return true;
  }
  return false;
}

bool MaskFacts::omitsCaller(const State &Now, const LaneTable &Named,
                            SyncFault Fault) {
  Fault.What = SyncFault::MissingLanes;
  // A mask may be meant for a block of one warp, where the size is not known.
  if (!findWarp(Now, Named, Now.Shape.fewestThreads(), Fault,
                [](LaneMask Mask, LaneMask, unsigned Rank) {
                  return !(Mask >> Rank % warpSize() & 1);
                }))
    return false;
  record(Fault);
  return true;
}

/// The mask is the result of a ballot or of __activemask().
void MaskFacts::checkTakenMask(const State &Now, const CollectiveEvent &Event,
                               Suspect Call) {
  const MaskOrigin &Taken = *Event.Mask.Mask;
  SyncFault &Fault = Call.Fault;
  // In a short last warp, __activemask() names the lanes that exist.
  const bool NamesExisting =
      Now.Shape.mostThreads() % warpSize() && keepsWarpsWhole(Now);
  const bool IsLibrarys =
      Now.Root->getASTContext().getSourceManager().isInSystemHeader(
          Taken.Call->getBeginLoc());
  if (!Taken.Predicate && readsFixedLanes(Event) && !NamesExisting &&
      !IsLibrarys) {
    Fault.What = SyncFault::ActiveMask;
    return record(Fault);
  }
  if (Taken.Predicate && !IsLibrarys && !Event.Mask.asTable() &&
      keepsWarpsWhole(Now) && Now.varianceOf(*Taken.Predicate).variesIn(Warp)) {
    Fault.What = SyncFault::MissingLanes;
    return record(Fault);
  }
  const Guard *Whole = wholeWarpTest(Now);
  suspect(Now, Event, std::move(Call),
          [&](const Guard &G, const Departure *Left) {
            const bool Earlier =
                Left ? any_of(Taken.Gone,
                              [&](const Departure &Then) {
                                return Then.Target == Left->Target &&
                                       Then.Jump == Left->Jump;
                              })
                     : G.encloses(Taken.Guards);
            if (Earlier || precedes(G, Left, Whole))
              return true;
            // The mask may leave out the lanes that G keeps away.
            if (Taken.Predicate &&
                (!G.Holds.Known.isTruth() ||
                 implies(*Taken.Predicate, Left ? logicalNot(G.Holds) : G.Holds,
                         Taken.Voters)))
              return true;
            // A test of the mask can pick its own lanes, or else a leader among
            // them.
            return G.Holds.FromMask && G.Holds.FromMask->Call == Taken.Call &&
                   !Now.singleLane();
          });
}

void MaskFacts::onCollective(const State &Now, const CollectiveEvent &Event) {
  CollectiveFacts::onCollective(Now, Event);
  const PrimitiveCall &Kind = Event.Primitive;
  if (Kind.Group != Warp || (!Kind.TakesMask && !Kind.TileSize))
    return;
  // There it only keeps the compiler from moving accesses.
  if (target().IsAmd && Kind.Kind == Primitive::Barrier)
    return;
  if (Kind.NeedsAll)
    suspectWarps(Now, Event);
  Suspect Call{faultAt(Now, Event)};
  SyncFault &Fault = Call.Fault;
  if (Event.Mask.Mask)
    Fault.MaskSource = Event.Mask.Mask->Call;
  if (Kind.isShuffle())
    Shuffles.try_emplace(Event.Call, Fault);
  Call.Distance = std::min<int64_t>(Event.Lane.Known.Hi, warpSize());
  Call.SpansWarp = Event.Width.Known.Lo >= warpSize();

  const std::optional<LaneTable> Named = Event.Mask.asTable();
  const bool IsFull = Event.Mask.asConstant() &&
                      (Event.Mask.Known.Lo & allLanes()) == allLanes();
  // That is a fault of another kind.
  if (namesOnlyLowerHalf(Now, Event))
    return;
  // A template's argument may be the size of a block that is smaller than a
  // warp.
  if (!IsFull && Event.Mask.asConstant() && isMask_64(Event.Mask.Known.Lo) &&
      !Now.Shape.blockSize().asConstant() &&
      Now.Root->isTemplateInstantiation())
    return;
  if (Named && !IsFull && omitsCaller(Now, *Named, Fault))
    return;
  if (!Named && Event.Mask.Mask)
    return checkTakenMask(Now, Event, std::move(Call));
  if (!Named || !Event.Mark)
    return;
  if (Now.Here.Lanes.isExact()) {
    const ThreadSet Existing = ThreadSet::firstOf(Now.Shape.mostThreads());
    if (!findWarp(Now, *Named,
                  IsFull ? Now.Shape.mostThreads() : Now.Shape.fewestThreads(),
                  Fault, [&](LaneMask Mask, LaneMask Arriving, unsigned Rank) {
                    return Mask & Existing.warp(Rank / warpSize()) & ~Arriving;
                  }))
      return;
  } else if (Event.Mask.Mask) {
    return checkTakenMask(Now, Event, std::move(Call));
  } else if (Kind.TileSize && Kind.TileSize < warpSize()) {
    // Only data that differs within the tile is known to split it.
    return suspect(
        Now, Event, std::move(Call), [&](const Guard &G, const Departure *) {
          const VaryingBits &Test = G.Holds.Varying;
          return !(Test.DataLanes & Test.OpenLanes & (Kind.TileSize - 1));
        });
  } else if (!IsFull) {
    return;
  }
  const Guard *Whole = wholeWarpTest(Now);
  suspect(Now, Event, std::move(Call),
          [&](const Guard &G, const Departure *Left) {
            return precedes(G, Left, Whole);
          });
}

/// Whether \p Exit is `index >= bound`, and each warp's first lane has its
/// lowest index.
static bool firstLaneLeavesLast(const Guard &Exit) {
  const ArrayRef<Comparison> Tests = comparisonsOf(Exit.Holds);
  if (Tests.size() != 1 || Tests[0].IsEquality || !Tests[0].OutcomeWhen[true])
    return false;
  const bool IsLess = *Tests[0].OutcomeWhen[true];
  const std::optional<LaneForm> Excess =
      (IsLess ? Tests[0].Right : Tests[0].Left)
          .form()
          .minus((IsLess ? Tests[0].Left : Tests[0].Right).form());
  if (!Excess || !Excess->withoutTable().uniformIn(Warp))
    return false;
  const LaneTable Table = Excess->table();
  return all_of(seq(Table.size()), [&](unsigned Rank) {
    return Table[Rank] >= Table[alignDown(Rank, warpSize())];
  });
}

void MaskFacts::conclude(const Suspect &Call, const Absence &Worst) {
  SyncFault Fault = Call.Fault;
  if (Fault.MaskSource) {
    if (Fault.What == SyncFault::Exited)
      return;
    Fault.What = Fault.What == SyncFault::UnevenLoop ? SyncFault::StaleMask
                                                     : SyncFault::OtherBallot;
    return record(Fault);
  }
  if (Fault.Primitive.NeedsAll) {
    if (Fault.What == SyncFault::Exited && Fault.Arriving)
      Fault.What = SyncFault::Skipped;
    return record(Fault);
  }
  const Primitive Kind = Fault.Primitive.Kind;
  // Lanes that are past the end exit, and the first lane is the last to go.
  if (Worst.Finished && Kind == Primitive::Broadcast && !Call.Distance &&
      Worst.Loop && firstLaneLeavesLast(*Worst.Cause))
    Fault.What = SyncFault::Exited;
  // The first lanes may reduce among themselves, after the others have exited.
  if (!Worst.Left && Worst.Finished && !Worst.OtherArmWorks && Fault.Arriving &&
      isMask_64(*Fault.Arriving) && Fault.Primitive.isShuffle() &&
      Kind != Primitive::Broadcast &&
      2 * Call.Distance <= popcount(*Fault.Arriving))
    Fault.What = SyncFault::Exited;
  // Lanes that have exited matter only to a shuffle that can read them.
  const bool ReadsOthers = Call.SpansWarp && (Kind == Primitive::SwapLanes ||
                                              Kind == Primitive::ShiftDown);
  if (Fault.What != SyncFault::Exited || ReadsOthers)
    record(Fault);
}

void MaskFacts::onAccess(const State &Now, const AccessEvent &Access) {
  CollectiveFacts::onAccess(Now, Access);
  const auto &Undefined = Access.Data.Undefined;
  const auto Shuffle =
      Undefined ? Shuffles.find(Undefined->Shuffle) : Shuffles.end();
  if (Access.What == AccessEvent::Read || Shuffle == Shuffles.end())
    return;
  // Of what lanes leave side by side in shared memory, often only one is read.
  const bool AnyCounts =
      Now.Here.Lanes.isExact() && Access.address().Space != MemorySpace::Shared;
  for (auto [Storing, Spoilt] :
       zip(Now.Here.Lanes.possible().warps(), Undefined->Threads.warps()))
    if (Storing & Spoilt && (AnyCounts || !(Storing & ~Spoilt))) {
      SyncFault Fault = Shuffle->second;
      Fault.What = SyncFault::AbsentLane;
      Fault.Use = Access.At;
      return record(Fault);
    }
}

} // namespace warplint
