#include "cost/Traffic.h"

namespace warplint {

/// A multiprocessor issues instructions for so many warps in each cycle.
constexpr double Schedulers = 4;

Traffic &Traffic::operator+=(const Traffic &Other) {
  Global += Other.Global;
  OnChip += Other.OnChip;
  Instructions += Other.Instructions;
  return *this;
}

Traffic Traffic::operator*(double Times) const {
  return {Global * Times, OnChip * Times, Instructions * Times};
}

/// The paths overlap, but not in full: the slowest decides, and those that come
/// close to it add a part of their time.
double Traffic::cycles() const {
  return std::max(std::hypot(std::max(Global, 0.), std::max(OnChip, 0.),
                             std::max(Instructions / Schedulers, 0.)),
                  1.);
}

double Traffic::shareOf(const Traffic &Saved) const {
  // No remedy makes a kernel free.
  constexpr double Most = 0.95;
  Traffic After = *this;
  After += Saved * -1;
  return std::clamp(1 - After.cycles() / cycles(), 0., Most);
}

} // namespace warplint
