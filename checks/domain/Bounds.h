// The ranges that the tests on a path leave of the values that they compare.
#ifndef WARPLINT_DOMAIN_BOUNDS_H
#define WARPLINT_DOMAIN_BOUNDS_H

#include "domain/Value.h"

namespace warplint {

/// Contract: in every thread of the path, a value with the number of one of
/// these lies in its range. After `if (n > 3) return;`, n is at most 3.
class Bounds {
public:
  /// Adds what follows from the comparisons in \p Holds being true.
  void assume(const Value &Holds);
  void add(const Value &V, int64_t Lo, int64_t Hi);
  /// Drops what is known of the values with this recipe.
  void forget(uint64_t Recipe);
  /// Keeps what holds on \p Other's path too.
  void join(const Bounds &Other);

  ValueRange of(const Value &V) const;
  /// The tested values, the latest first, each with the range of one test.
  void forEach(llvm::function_ref<void(const Value &)> Visit) const;

private:
  /// Paths that split share what was known before.
  struct Link;
  void push(Value Narrowed);

  Immutable<Link> Last = nullptr;
};

struct Bounds::Link {
  Value Tested;
  Immutable<Link> Earlier;
  unsigned Depth;
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_BOUNDS_H
