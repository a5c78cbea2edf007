// The sizes that a path has found to be multiples, by a test of a remainder.
#ifndef WARPLINT_DOMAIN_MULTIPLES_H
#define WARPLINT_DOMAIN_MULTIPLES_H

#include "domain/Value.h"

namespace warplint {

/// Contract: each of its forms is zero in every thread of the path. That is how
/// `if (n % 256) n += 256 - n % 256` gives a multiple in both arms.
class Multiples {
public:
  bool empty() const { return !Zeros; }
  /// Adds what follows from \p Holds being true.
  void assume(const Value &Holds);
  /// Keeps what holds on \p Other's path too.
  void join(const Multiples &Other);

  /// \p V, as a product if one of these makes it so. That has another number,
  /// so it no longer counts as the same value.
  Value factor(const Value &V) const;

private:
  Immutable<std::vector<LaneForm>> Zeros = nullptr;
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_MULTIPLES_H
