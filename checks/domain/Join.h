// What becomes of values where paths meet.
#ifndef WARPLINT_DOMAIN_JOIN_H
#define WARPLINT_DOMAIN_JOIN_H

#include "domain/Value.h"

namespace warplint {

/// A value that is either \p A or \p B, the same one in all threads. Each part
/// that differs is numbered from \p Site. With \p Widen, repeated joins into
/// \p A reach a fixed point in a few steps.
Value join(const Value &A, const Value &B, uint64_t Site, bool Widen = false);

/// An example for a value that is \p A or \p B. A bound that an index is
/// clamped to is the exception, so this is the one that varies more, or else \p
/// B.
Immutable<Derivation> eitherOf(const Value &A, const Value &B);

/// What decides which of two paths a thread has taken.
struct Choice {
  Variance Gate;
  const Step *Cause = nullptr;
  /// True on the second path; null if no single condition decides.
  const Value *Condition = nullptr;
};

/// A value that is \p A in some threads and \p B in others, as \p By decides.
Value choose(const Value &A, const Value &B, uint64_t Site, const Choice &By);

/// The undefined lanes of a value that is \p A where \p Condition is false and
/// \p B where it is true. A condition that is not known lane by lane is trusted
/// to discard them.
Immutable<UndefinedLanes> undefinedAfter(const Value &Condition, const Value &A,
                                         const Value &B);

/// The same for a value that may be \p A in the threads \p WithA, and \p B in
/// \p WithB.
Immutable<UndefinedLanes> undefinedAmong(const Value &A, const ThreadSet &WithA,
                                         const Value &B,
                                         const ThreadSet &WithB);

/// Taints the parts of \p V that are not the same as in \p Reference.
Value taintChanged(const Value &V, const Value &Reference, const Variance &Gate,
                   const Step *Cause);

/// Joins into \p V the parts of \p Earlier that a join at \p Site produced.
Value rejoin(const Value &V, const Value &Earlier, uint64_t Site);

} // namespace warplint

#endif // WARPLINT_DOMAIN_JOIN_H
