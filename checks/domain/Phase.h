// The domain of synchronisation: which collectives the threads have passed.
#ifndef WARPLINT_DOMAIN_PHASE_H
#define WARPLINT_DOMAIN_PHASE_H

#include "model/Gpu.h"
#include "llvm/Support/raw_ostream.h"
#include <array>

namespace warplint {

/// Contract: from one point of a path to a later one, for each scope, Count and
/// Digest grow by the collectives in between. That is exact if Uncertain has
/// not grown, and else true of the longest path with each loop run once.
struct Phase {
  struct Tally {
    uint32_t Count = 0, Uncertain = 0;
    /// The sum of their identities.
    uint64_t Digest = 0;

    bool passedSame(const Tally &Other) const {
      return Count == Other.Count && Digest == Other.Digest;
    }
  };
  std::array<Tally, NumScopes> Of;

  /// \p Identity is equal for two calls at which threads can meet.
  void pass(Scope Group, uint64_t Identity) {
    ++Of[Group].Count;
    Of[Group].Digest += Identity;
  }

  /// Passes again what lay between \p From and \p To.
  void repeat(const Phase &From, const Phase &To) {
    for (Scope S : {Warp, Block, Grid}) {
      Of[S].Count += To.Of[S].Count - From.Of[S].Count;
      Of[S].Uncertain += To.Of[S].Uncertain - From.Of[S].Uncertain;
      Of[S].Digest += To.Of[S].Digest - From.Of[S].Digest;
    }
  }

  void join(const Phase &Other) {
    for (Scope S : {Warp, Block, Grid}) {
      const uint32_t Uncertain =
          std::max(Of[S].Uncertain, Other.Of[S].Uncertain) +
          !Of[S].passedSame(Other.Of[S]);
      if (Other.Of[S].Count > Of[S].Count)
        Of[S] = Other.Of[S];
      Of[S].Uncertain = Uncertain;
    }
  }

  /// After a loop whose rounds lead from \p Start to \p End, any number of
  /// times.
  void widen(const Phase &Start, const Phase &End) {
    join(End);
    for (Scope S : {Warp, Block, Grid})
      Of[S].Uncertain += End.Of[S].Count != Start.Of[S].Count;
  }

  void dump(llvm::raw_ostream &Out) const {
    Out << "phase " << Of[Block].Count << (Of[Block].Uncertain ? "?" : "");
  }
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_PHASE_H
