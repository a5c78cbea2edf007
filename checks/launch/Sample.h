// Works a lane form out for one warp, with likely values for its symbols.
#ifndef WARPLINT_LAUNCH_SAMPLE_H
#define WARPLINT_LAUNCH_SAMPLE_H

#include "domain/LaneForm.h"
#include <functional>

namespace warplint {

/// What is taken for a size that is only known at run time.
constexpr int64_t GuessedSize = 1024;

struct Sample {
  /// In rising order of doubt.
  enum Kind : uint8_t { Known, Data, Unknown };
  Kind Is = Known;
  /// Whether GuessedSize went into it.
  bool Guessed = false;
  /// Meaningless unless it is Known.
  std::array<int64_t, NvidiaLanes> Lanes{};
};

/// The example is from the first block, and an early round of each loop.
class Sampler {
public:
  /// The tables are over so many threads. A position such as blockIdx.y is
  /// zero, but one if it is the symbol \p Advanced.
  explicit Sampler(unsigned Threads, std::optional<uint64_t> Advanced = {})
      : Threads(Threads), Advanced(Advanced) {}

  Sample of(const LaneForm &Form, unsigned WarpIndex = 0);
  /// What to take for a size; by default GuessedSize. Set it before any use.
  std::function<int64_t(const Symbol &)> Guess;
  /// The first thread's value, unless that takes a guess.
  std::optional<int64_t> first(const LaneForm &Form);

private:
  Sample of(const Symbol &S, unsigned WarpIndex);
  Sample derive(const Immutable<Derivation> &From, unsigned WarpIndex);

  const unsigned Threads;
  const std::optional<uint64_t> Advanced;
  /// An entry keeps its key alive.
  llvm::DenseMap<std::pair<const Derivation *, unsigned>,
                 std::pair<Immutable<Derivation>, Sample>>
      Derived;
};

} // namespace warplint

#endif // WARPLINT_LAUNCH_SAMPLE_H
