// What C's operators do to abstract values.
#ifndef WARPLINT_DOMAIN_ARITHMETIC_H
#define WARPLINT_DOMAIN_ARITHMETIC_H

#include "domain/Value.h"
#include "clang/AST/OperationKinds.h"

namespace warplint {

/// An integer type. Every other type has the width 0.
struct IntType {
  unsigned Width = 0;
  bool Signed = false;
  explicit operator bool() const { return Width; }
};
constexpr IntType Int32{32, true}, UInt32{32, false};

/// A value about which only the variance of its operands is known.
Value opaqueResult(const Value &A, const Value &B, uint64_t Number);

/// Any integer in the range, the same in all threads.
Value uniformRange(int64_t Lo, int64_t Hi, uint64_t Number);

Value convert(const Value &V, IntType From, IntType To);
Value toBool(const Value &V);
Value logicalNot(const Value &V);
Value logical(bool IsAnd, const Value &A, const Value &B);

/// An arithmetic, bitwise or shift operator, or a comparison, whose operands
/// have been converted to \p Type.
Value binary(clang::BinaryOperatorKind Op, const Value &A, const Value &B,
             IntType Type);

Value minOrMax(bool IsMax, const Value &A, const Value &B, IntType Type);

} // namespace warplint

#endif // WARPLINT_DOMAIN_ARITHMETIC_H
