// Which events of a history happen before which.
#ifndef WARPLINT_SIMULATION_ORDERING_H
#define WARPLINT_SIMULATION_ORDERING_H

#include "simulation/History.h"

namespace warplint::simulation {

/// Replays a history as the hardware might: each warp runs until a barrier
/// stops it. An event's time is its position, and each warp has a vector clock.
/// Warps that would wait for ever go on, and nothing more is known of them.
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

  /// A transfer has ended when this phase of this barrier has. A warp's groups
  /// of transfers count as the phases of a barrier of its own.
  struct Ending {
    int64_t Barrier;
    unsigned Phase, Epoch;
  };
  /// For the transfer that \p Lane makes in the access that is being replayed.
  const Ending &endingOf(unsigned Lane) const { return Endings[Lane]; }
  bool hasEnded(const Ending &End, unsigned Warp) const {
    return End.Epoch != Epoch ||
           Warps[Warp].Phases.lookup(End.Barrier) > End.Phase;
  }

private:
  /// For each warp, or each lane: its events before this time have happened.
  using Clock = std::array<unsigned, MaxBlockSize / NvidiaLanes>;
  using LaneClock = std::array<unsigned, MostLanes>;

  struct Knowledge {
    Clock Seen{};
    /// How many phases of each barrier have ended.
    llvm::SmallDenseMap<int64_t, unsigned, 2> Phases{0};
    bool IsLost = false;

    void learn(const Knowledge &Other);
  };
  struct WarpState : Knowledge {
    unsigned Next = 0;
    /// Its reads before this time have arrived in all of its lanes.
    unsigned Exchanged = 0;
    /// Empty until a part of the warp synchronises.
    std::vector<LaneClock> Lanes;
    /// Its lanes may have met at different calls.
    bool IsTangled = false;
    bool HasArrived = false;
    unsigned CommittedTransfers = 0;
    /// For each barrier, the round in which it arrived last.
    std::map<int64_t, unsigned> Rounds;
  };
  struct Barrier {
    int64_t Expected = 0, Arrived = 0;
    /// The bytes that the current round still waits for.
    int64_t Bytes = 0;
    /// Whether a transfer of unknown size brings them.
    bool HasUnsized = false;
    /// The last round that has expected any.
    std::optional<unsigned> Expecting;
    Knowledge Pending;
    /// What each round that is complete has gathered.
    std::vector<Knowledge> Rounds;
  };

  /// These return false if the warp has to wait.
  bool pass(unsigned Warp, const Event &Step);
  bool wait(unsigned Warp, int64_t Name);
  bool waitForParity(unsigned Warp, int64_t Name, bool Parity);
  void arrive(unsigned Warp, int64_t Name, int64_t Threads,
              bool IsRelaxed = false);
  void endRound(int64_t Name);
  Ending startTransfer(unsigned Thread, const Event &Step);
  bool releaseStuck();
  void synchronizeLanes(unsigned Warp, const Event &Step);
  bool releaseBlock();

  const History &Run;
  std::vector<WarpState> Warps;
  std::map<int64_t, Barrier> Barriers;
  std::array<Ending, MostLanes> Endings{};
  /// The epoch grows when all transfers may have been waited for, unseen.
  unsigned Phase = 1, Epoch = 0;
};

} // namespace warplint::simulation

#endif // WARPLINT_SIMULATION_ORDERING_H
