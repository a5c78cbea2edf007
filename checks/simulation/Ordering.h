// Which events of a history happen before which.
#ifndef WARPLINT_SIMULATION_ORDERING_H
#define WARPLINT_SIMULATION_ORDERING_H

#include "simulation/History.h"

namespace warplint::simulation {

/// Replays a history as the hardware might: each warp runs until a barrier
/// stops it. An event's time is its position, and each warp has a vector clock.
/// The replay ends early if the warps wait for each other for ever.
class Ordering {
public:
  explicit Ordering(const History &Run);

  /// Calls \p Access with the position of each access and a warp that makes it.
  void replay(llvm::function_ref<void(unsigned, unsigned)> Access);

  /// Those of \p Lanes in the warp \p Other whose event at \p Time need not
  /// have happened before what \p Thread does now.
  LaneMask unordered(unsigned Time, unsigned Other, LaneMask Lanes,
                     unsigned Thread) const;
  /// Grows when everything so far happens before everything to come.
  unsigned phase() const { return Phase; }
  /// Whether it is known what \p Warp has waited for.
  bool isKnown(unsigned Warp) const { return !Warps[Warp].IsLost; }

private:
  /// For each warp, or each lane: its events before this time have happened.
  using Clock = std::array<unsigned, WarpSize>;
  static_assert(MaxBlockSize / WarpSize <= WarpSize);

  struct Knowledge {
    Clock Seen{};
    bool IsLost = false;

    void learn(const Knowledge &Other);
  };
  struct WarpState : Knowledge {
    unsigned Next = 0;
    /// Its reads before this time have arrived in all of its lanes.
    unsigned Exchanged = 0;
    /// Empty until a part of the warp synchronises.
    std::vector<Clock> Lanes;
    /// Its lanes may have met at different calls.
    bool IsTangled = false;
    bool HasArrived = false;
    /// For each barrier, the round in which it arrived last.
    std::map<int64_t, unsigned> Rounds;
  };
  struct Barrier {
    int64_t Expected = 0, Arrived = 0;
    Knowledge Pending;
    /// What each round that is complete has gathered.
    std::vector<Knowledge> Rounds;
  };

  /// These return false if the warp has to wait.
  bool pass(unsigned Warp, const Event &Step);
  bool wait(unsigned Warp, int64_t Name);
  void arrive(unsigned Warp, int64_t Name, int64_t Threads);
  void synchronizeLanes(unsigned Warp, const Event &Step);
  bool releaseBlock();

  const History &Run;
  std::vector<WarpState> Warps;
  std::map<int64_t, Barrier> Barriers;
  unsigned Phase = 1;
};

} // namespace warplint::simulation

#endif // WARPLINT_SIMULATION_ORDERING_H
