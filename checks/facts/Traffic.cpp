#include "facts/Traffic.h"

namespace warplint {

/// A multiprocessor issues instructions for so many warps in each cycle.
constexpr double Schedulers = 4;

double Saving::gain(CostModel &Arithmetic) const {
  const double Issue = std::max(Arithmetic.cost(Root) / Schedulers, 1.);
  return std::max({Total.Global, Total.OnChip, Issue}) /
         std::max(
             {Total.Global - Saved.Global, Total.OnChip - Saved.OnChip, Issue});
}

} // namespace warplint
