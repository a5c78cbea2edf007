#include "simulation/Ordering.h"

using namespace llvm;

namespace warplint::simulation {

Ordering::Ordering(const History &Run)
    : Run(Run), Warps(divideCeil(Run.Threads, WarpSize)) {}

void Ordering::Knowledge::learn(const Knowledge &Other) {
  for (auto [Own, New] : zip(Seen, Other.Seen))
    Own = std::max(Own, New);
  IsLost |= Other.IsLost;
}

LaneMask Ordering::unordered(unsigned Time, unsigned Other, LaneMask Lanes,
                             unsigned Thread) const {
  const unsigned Lane = Thread % WarpSize;
  const WarpState &Own = Warps[Thread / WarpSize];
  if (Time < Own.Seen[Other])
    return 0;
  if (Other != Thread / WarpSize)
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
  const LaneMask Present = Step.Threads.Warps[Warp];
  for (LaneMask Left = Present; Left;) {
    const unsigned Lane = countr_zero(Left);
    const LaneMask Group = Step.Where[Warp * WarpSize + Lane] | 1U << Lane;
    Left &= ~Group;
    // What is the mask's lanes that have not exited.
    Own.IsTangled |= (Step.What[Warp * WarpSize + Lane] & ~Present) != 0;
    if (Group == AllLanes) {
      Own.Seen[Warp] = Own.Next;
      continue;
    }
    Own.Lanes.resize(WarpSize);
    Clock Joined{};
    forEachLane(Group, [&](unsigned Peer) {
      for (auto [Time, Known] : zip(Joined, Own.Lanes[Peer]))
        Time = std::max(Time, Known);
      Joined[Peer] = Own.Next;
    });
    forEachLane(Group, [&](unsigned Peer) { Own.Lanes[Peer] = Joined; });
  }
}

/// One lane speaks for its warp, which can only order too much.
void Ordering::arrive(unsigned Warp, int64_t Name, int64_t Threads) {
  WarpState &Own = Warps[Warp];
  Barrier &At = Barriers[Name];
  Knowledge Told = Own;
  Told.Seen[Warp] = Own.Next;
  At.Pending.learn(Told);
  Own.Rounds[Name] = At.Rounds.size();
  if ((At.Arrived += Threads) < At.Expected)
    return;
  At.Rounds.push_back(std::exchange(At.Pending, {}));
  At.Arrived = At.Expected ? At.Arrived - At.Expected : 0;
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
  const LaneMask Lanes = Step.Threads.Warps[Warp];
  const unsigned Leader = Warp * WarpSize + countr_zero(Lanes);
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
      arrive(Warp, Name, WarpSize);
    }
    Own.HasArrived = Step.Is == Event::CountedBarrier && !wait(Warp, Name);
    return !Own.HasArrived;
  case Event::BarrierInit:
    forEachLane(Lanes, [&](unsigned Lane) {
      const unsigned Thread = Warp * WarpSize + Lane;
      Barriers[Step.Where[Thread]] = {Step.What[Thread]};
    });
    return true;
  case Event::BarrierArrive:
    forEachLane(Lanes, [&](unsigned Lane) {
      const unsigned Thread = Warp * WarpSize + Lane;
      arrive(Warp, Step.Where[Thread], Step.What[Thread]);
    });
    return true;
  case Event::BarrierWait: {
    bool Passes = true;
    forEachLane(Lanes, [&](unsigned Lane) {
      Passes &= wait(Warp, Step.Where[Warp * WarpSize + Lane]);
    });
    return Passes;
  }
  default:
    return Own.IsLost = true;
  }
}

/// The hardware counts any block barrier, and does not wait for warps that have
/// ended.
bool Ordering::releaseBlock() {
  bool Waits = false;
  for (const WarpState &One : Warps) {
    if (One.Next == Run.Events.size())
      continue;
    if (Run.Events[One.Next].Is != Event::BlockBarrier)
      return false;
    Waits = true;
  }
  for (WarpState &One : Warps) {
    One.Next += One.Next < Run.Events.size();
    One.IsLost = One.IsTangled = false;
  }
  ++Phase;
  return Waits;
}

void Ordering::replay(function_ref<void(unsigned, unsigned)> Access) {
  for (bool Moved = true; Moved || releaseBlock();) {
    Moved = false;
    for (auto [Warp, Own] : enumerate(Warps))
      for (; Own.Next < Run.Events.size(); ++Own.Next, Moved = true) {
        const Event &Step = Run.Events[Own.Next];
        if (!Step.Threads.Warps[Warp])
          continue;
        const bool HadArrived = Own.HasArrived;
        if (Step.isAccess()) {
          Access(Own.Next, Warp);
        } else if (!pass(Warp, Step)) {
          Moved |= Own.HasArrived != HadArrived;
          break;
        }
      }
  }
}

} // namespace warplint::simulation
