#include "simulation/Ordering.h"

using namespace llvm;

namespace warplint::simulation {

Ordering::Ordering(const History &Run)
    : Run(Run), Warps(divideCeil(Run.Threads, warpSize())) {}

void Ordering::Knowledge::learn(const Knowledge &Other) {
  for (auto [Own, New] : zip(Seen, Other.Seen))
    Own = std::max(Own, New);
  for (const auto &[Name, Count] : Other.Phases)
    Phases[Name] = std::max(Phases.lookup(Name), Count);
  IsLost |= Other.IsLost;
}

LaneMask Ordering::unordered(unsigned Time, unsigned Other, LaneMask Lanes,
                             unsigned Thread) const {
  const unsigned Lane = Thread % warpSize();
  const WarpState &Own = Warps[Thread / warpSize()];
  if (Time < Own.Seen[Other])
    return 0;
  if (Other != Thread / warpSize())
    return Lanes;
  if (Own.IsTangled || (Time < Own.Exchanged && Run.Events[Time].reads()))
    return 0;
  Lanes &= ~(LaneMask(1) << Lane);
  if (!Own.Lanes.empty())
    forEachLane(Lanes, [&](unsigned Peer) {
      if (Time < Own.Lanes[Lane][Peer])
        Lanes &= ~(LaneMask(1) << Peer);
    });
  return Lanes;
}

void Ordering::synchronizeLanes(unsigned Warp, const Event &Step) {
  WarpState &Own = Warps[Warp];
  const LaneMask Present = Step.Threads.warp(Warp);
  for (LaneMask Left = Present; Left;) {
    const unsigned Lane = countr_zero(Left);
    const LaneMask Group = (Step.Where[Warp * warpSize() + Lane] & allLanes()) |
                           LaneMask(1) << Lane;
    Left &= ~Group;
    // What is the mask's lanes that have not exited.
    Own.IsTangled |= (Step.What[Warp * warpSize() + Lane] & ~Present) != 0;
    if (Group == allLanes()) {
      Own.Seen[Warp] = Own.Next;
      continue;
    }
    Own.Lanes.resize(warpSize());
    LaneClock Joined{};
    forEachLane(Group, [&](unsigned Peer) {
      for (auto [Time, Known] : zip(Joined, Own.Lanes[Peer]))
        Time = std::max(Time, Known);
      Joined[Peer] = Own.Next;
    });
    forEachLane(Group, [&](unsigned Peer) { Own.Lanes[Peer] = Joined; });
  }
}

/// One lane speaks for its warp, which can only order too much.
void Ordering::arrive(unsigned Warp, int64_t Name, int64_t Threads,
                      bool IsRelaxed) {
  WarpState &Own = Warps[Warp];
  Barrier &At = Barriers[Name];
  if (!IsRelaxed) {
    At.Pending.learn(Own);
    At.Pending.Seen[Warp] = Own.Next;
  }
  Own.Rounds[Name] = At.Rounds.size();
  At.Arrived += Threads;
  endRound(Name);
}

void Ordering::endRound(int64_t Name) {
  Barrier &At = Barriers[Name];
  if (At.Arrived < At.Expected || (At.Bytes > 0 && !At.HasUnsized))
    return;
  At.Pending.Phases[Name] = At.Rounds.size() + 1;
  At.Rounds.push_back(std::exchange(At.Pending, {}));
  At.Arrived = At.Expected ? At.Arrived - At.Expected : 0;
  At.Bytes = 0;
  At.HasUnsized = false;
}

Ordering::Ending Ordering::startTransfer(unsigned Thread, const Event &Step) {
  const unsigned Warp = Thread / warpSize();
  if (Step.Is == Event::TransferOut)
    return {-1 - int64_t(Warp), Warps[Warp].CommittedTransfers, Epoch};
  const int64_t Name = Step.What[Thread];
  Barrier &At = Barriers[Name];
  const unsigned Round = At.Rounds.size();
  // The first transfer of unknown size may have ended the round that this one
  // belongs to as well.
  if (Step.Counts == Event::Unsized && At.Expecting && At.Expecting != Round)
    return {Name, *At.Expecting, Epoch};
  At.HasUnsized |= Step.Counts == Event::Unsized;
  At.Bytes -= Step.Counts == Event::Counted ? Step.Bytes : 0;
  if (At.Expected > 0)
    endRound(Name);
  return {Name, Round, Epoch};
}

/// It passes at the earliest round that the warp does not know to be over.
bool Ordering::waitForParity(unsigned Warp, int64_t Name, bool Parity) {
  WarpState &Own = Warps[Warp];
  const Barrier &At = Barriers[Name];
  if (At.Expected <= 0)
    return Own.IsLost = true;
  const unsigned Known = Own.Phases.lookup(Name);
  if (Known % 2 != unsigned(Parity))
    return true;
  if (Known >= At.Rounds.size())
    return false;
  Own.learn(At.Rounds[Known]);
  return true;
}

bool Ordering::wait(unsigned Warp, int64_t Name) {
  WarpState &Own = Warps[Warp];
  const Barrier &At = Barriers[Name];
  const auto Round = Own.Rounds.find(Name);
  if (At.Expected <= 0 || Round == Own.Rounds.end())
    return Own.IsLost = true;
  if (Round->second >= At.Rounds.size())
    return false;
  Own.learn(At.Rounds[Round->second]);
  return true;
}

bool Ordering::pass(unsigned Warp, const Event &Step) {
  WarpState &Own = Warps[Warp];
  const LaneMask Lanes = Step.Threads.warp(Warp);
  const unsigned Leader = Warp * warpSize() + countr_zero(Lanes);
  const int64_t Name = Step.Where[Leader];
  switch (Step.Is) {
  case Event::BlockBarrier:
    return false;
  case Event::WarpBarrier:
    synchronizeLanes(Warp, Step);
    return true;
  case Event::Exchange:
    Own.Exchanged = Own.Next;
    return true;
  case Event::CountedArrive:
  case Event::CountedBarrier:
    if (!Own.HasArrived) {
      Barriers[Name].Expected = Step.What[Leader];
      arrive(Warp, Name, warpSize());
    }
    Own.HasArrived = Step.Is == Event::CountedBarrier && !wait(Warp, Name);
    return !Own.HasArrived;
  case Event::BarrierInit:
    forEachLane(Lanes, [&](unsigned Lane) {
      const unsigned Thread = Warp * warpSize() + Lane;
      Barriers[Step.Where[Thread]] = {Step.What[Thread]};
      for (WarpState &One : Warps)
        if (One.Phases.erase(Step.Where[Thread]))
          ++Epoch;
    });
    return true;
  case Event::BarrierArrive:
    forEachLane(Lanes, [&](unsigned Lane) {
      const unsigned Thread = Warp * warpSize() + Lane;
      arrive(Warp, Step.Where[Thread], Step.What[Thread], Step.IsRelaxed);
    });
    return true;
  case Event::BarrierExpect:
    forEachLane(Lanes, [&](unsigned Lane) {
      const unsigned Thread = Warp * warpSize() + Lane;
      Barrier &At = Barriers[Step.Where[Thread]];
      At.Bytes += Step.What[Thread];
      At.Expecting = At.Rounds.size();
    });
    return true;
  case Event::BarrierWait:
  case Event::ParityWait: {
    bool Passes = true;
    forEachLane(Lanes, [&](unsigned Lane) {
      const unsigned Thread = Warp * warpSize() + Lane;
      Passes &=
          Step.Is == Event::BarrierWait
              ? wait(Warp, Step.Where[Thread])
              : waitForParity(Warp, Step.Where[Thread], Step.What[Thread] & 1);
    });
    return Passes;
  }
  case Event::CommitTransfers:
    ++Own.CommittedTransfers;
    return true;
  case Event::AwaitTransfers: {
    unsigned &Ended = Own.Phases[-1 - int64_t(Warp)];
    Ended =
        std::max<int64_t>(Ended, Own.CommittedTransfers - Step.What[Leader]);
    return true;
  }
  case Event::OpaqueCall:
    return true;
  default:
    return Own.IsLost = true;
  }
}

/// The hardware counts any block barrier, and does not wait for warps that have
/// ended.
bool Ordering::releaseBlock() {
  bool Waits = false;
  Knowledge All;
  for (const WarpState &One : Warps) {
    All.learn(One);
    if (One.Next == Run.Events.size())
      continue;
    if (Run.Events[One.Next].Is != Event::BlockBarrier)
      return releaseStuck();
    All.IsLost |= Run.Events[One.Next].IsAssumed;
    Waits = true;
  }
  for (WarpState &One : Warps) {
    One.Next += One.Next < Run.Events.size();
    One.IsLost = One.IsTangled = false;
    One.Phases = All.Phases;
  }
  // The rounds of the barriers in memory are no longer known.
  if (All.IsLost) {
    ++Epoch;
    for (Barrier &One : make_second_range(Barriers))
      One.Expected = 0;
  }
  ++Phase;
  return Waits;
}

bool Ordering::releaseStuck() {
  for (WarpState &One : Warps)
    if (One.Next < Run.Events.size() &&
        Run.Events[One.Next].Is != Event::BlockBarrier) {
      ++One.Next;
      One.IsLost = true;
      One.HasArrived = false;
    }
  return true;
}

void Ordering::replay(function_ref<void(unsigned, unsigned)> Access) {
  for (bool Moved = true; Moved || releaseBlock();) {
    Moved = false;
    for (auto [Warp, Own] : enumerate(Warps))
      for (; Own.Next < Run.Events.size(); ++Own.Next, Moved = true) {
        const Event &Step = Run.Events[Own.Next];
        if (!Step.Threads.warp(Warp))
          continue;
        const bool HadArrived = Own.HasArrived;
        if (Step.isAccess()) {
          if (Step.isTransfer())
            forEachLane(
                Step.Threads.warp(Warp), [&, Warp = Warp](unsigned Lane) {
                  Endings[Lane] = startTransfer(Warp * warpSize() + Lane, Step);
                });
          Access(Own.Next, Warp);
        } else if (!pass(Warp, Step)) {
          Moved |= Own.HasArrived != HadArrived;
          break;
        }
      }
  }
}

} // namespace warplint::simulation
