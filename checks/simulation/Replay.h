// Computes some numbers of a run again, for another scenario.
#ifndef WARPLINT_SIMULATION_REPLAY_H
#define WARPLINT_SIMULATION_REPLAY_H

#include "launch/Scenario.h"
#include "simulation/Numbers.h"

namespace warplint::simulation {

/// For one thread. It takes the branches that the run took.
class Replay {
public:
  Replay(const Scenario &In, unsigned Thread) : In(In), Thread(Thread) {}

  int64_t valueOf(const Numbers &N);

  /// Whether data that the scenario does not give has other values than before.
  bool ShakesData = false;
  /// Whether a part rests on what was made up, in a way that was not kept.
  bool IsOpaque = false;
  /// The first product or sum of 32 bits that has wrapped, and still counts.
  const Calculation *Wrapped = nullptr;

private:
  int64_t valueOf(const Calculation &Step);
  int64_t operate(const Calculation &Step);

  const Scenario &In;
  unsigned Thread;
};

/// Visits the calculations behind \p N, each before its operands.
void forEachCalculation(const Numbers &N,
                        llvm::function_ref<void(const Calculation &)> Visit);

} // namespace warplint::simulation

#endif // WARPLINT_SIMULATION_REPLAY_H
