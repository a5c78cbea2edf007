// The barriers of a block or a grid that some of its threads miss.
#ifndef WARPLINT_FACTS_BARRIERS_H
#define WARPLINT_FACTS_BARRIERS_H

#include "facts/Absences.h"
#include <map>

namespace warplint {

class BarrierFacts : public CollectiveFacts {
  void onCollective(const State &Now, const CollectiveEvent &Event) override;
  void onAccess(const State &Now, const AccessEvent &Access) override;
  void onCall(const State &Now, const CallEvent &Call) override;
  void onRound(const State &Now) override;
  void onLoop(const State &Now, const LoopEvent &Loop) override;
  void onFinish(const State &Now) override;
  std::optional<SyncFault::Kind> weigh(const Suspect &Call,
                                       const Absence &Missing) const override;
  void conclude(const Suspect &Call, const Absence &Worst) override;
  std::optional<SyncFault::Kind> weighCounted(const Suspect &Call,
                                              SyncFault::Kind What) const;

  /// Who can come to the barrier with one number, and where.
  struct Visitors {
    ThreadSet Threads;
    llvm::SmallDenseSet<uint64_t, 2> Places;

    /// The hardware counts whole warps.
    unsigned arrivals() const { return warpSize() * Threads.countWarps(); }
  };
  /// Stands for the numbers that are not known.
  static constexpr int64_t AnyBarrier = -1;
  std::map<int64_t, Visitors> Barriers;
  std::optional<int64_t> BlockSize;

  /// What the current pass over the outermost loop does to one shared array.
  struct ArrayUse {
    llvm::SmallSetVector<uint64_t, 2> Addresses;
    bool Written = false;
  };
  llvm::SmallDenseMap<const clang::Decl *, ArrayUse> Arrays;
  /// The outermost loops in which threads may read what others write there.
  llvm::DenseSet<const LoopNest *> Exchanging;
};

} // namespace warplint

#endif // WARPLINT_FACTS_BARRIERS_H
