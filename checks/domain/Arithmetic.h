// What C's operators do to abstract values.
#ifndef WARPLINT_DOMAIN_ARITHMETIC_H
#define WARPLINT_DOMAIN_ARITHMETIC_H

#include "domain/Value.h"

namespace warplint {

/// A value about which only the variance of its operands is known.
Value opaqueResult(const Value &A, const Value &B, uint64_t Number);

/// Any integer in the range, the same in all threads.
Value uniformRange(int64_t Lo, int64_t Hi, uint64_t Number);

/// Gives \p Result, of \p Type, the form \p Form if there is one, and all that
/// follows from it.
void applyForm(Value &Result, std::optional<LaneForm> Form, IntType Type);

Value convert(const Value &V, IntType From, IntType To);

/// An arithmetic, bitwise or shift operator, or a comparison, whose operands
/// have been converted to \p Type.
Value binary(clang::BinaryOperatorKind Op, const Value &A, const Value &B,
             IntType Type);

/// \p Rest as a number less a multiple of its divisor, if it is a remainder.
std::optional<LaneForm> asRemainder(const Value &Rest);

Value minOrMax(bool IsMax, const Value &A, const Value &B, IntType Type);

} // namespace warplint

#endif // WARPLINT_DOMAIN_ARITHMETIC_H
