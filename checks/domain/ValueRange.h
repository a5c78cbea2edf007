// The domain of integers: known bits and a range.
#ifndef WARPLINT_DOMAIN_VALUERANGE_H
#define WARPLINT_DOMAIN_VALUERANGE_H

#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace warplint {

constexpr uint64_t AllBits = ~uint64_t(0);

/// An integer type. Every other type has the width 0.
struct IntType {
  unsigned Width = 0;
  bool Signed = false;

  explicit operator bool() const { return Width; }
  /// The value of this type that has the low bits of \p Bits.
  int64_t wrap(uint64_t Bits) const;
};
constexpr IntType Int32{32, true}, UInt32{32, false}, Int64{64, true};

/// What \p Op gives on two numbers of \p Type; none where C leaves it
/// undefined.
std::optional<int64_t> fold(clang::BinaryOperatorKind Op, int64_t A, int64_t B,
                            IntType Type);

/// Contract: in every thread the value, widened to 64 bits by its signedness,
/// lies in [Lo, Hi] and has these bits. The default holds for anything.
struct ValueRange {
  uint64_t Zero = 0, One = 0;
  int64_t Lo = INT64_MIN, Hi = INT64_MAX;
  /// A sum or product of launch indices, which is assumed not to overflow.
  bool IsIndex = false;

  static ValueRange constant(int64_t C) {
    return {~uint64_t(C), uint64_t(C), C, C, C >= 0 && C <= INT32_MAX};
  }
  /// The result of \p Op in 64 bits; wrap() then cuts it to \p Type.
  static ValueRange apply(clang::BinaryOperatorKind Op, const ValueRange &A,
                          const ValueRange &B, IntType Type);

  bool isConstant() const { return Lo == Hi; }
  bool isTruth() const { return Lo >= 0 && Hi <= 1; }
  /// How many low bits are zero.
  unsigned alignment() const { return llvm::countr_one(Zero); }
  bool contains(int64_t N) const {
    return Lo <= N && N <= Hi && !(N & Zero) && !(~N & One);
  }
  bool fits(IntType Type) const;
  void wrap(IntType Type);
  /// Cuts the range to [\p From, \p To]. Nothing may be left.
  void narrow(int64_t From, int64_t To) {
    Lo = std::max(Lo, From);
    Hi = std::min(Hi, To);
  }
  /// Adds what \p Other knows of the same number.
  void meet(const ValueRange &Other) {
    narrow(Other.Lo, Other.Hi);
    Zero |= Other.Zero;
    One |= Other.One;
  }
  /// Moves the bounds to multiples of the alignment, and returns whether any
  /// number is left.
  bool tighten();
  /// Lets the bits and the range narrow each other.
  void normalize();

  /// Holds for what either holds for.
  ValueRange join(const ValueRange &Other) const;
  /// A join after which a growing bound is 0 or infinite, and only an alignment
  /// is left of bits that changed. So a chain of them ends in a few steps.
  ValueRange widen(const ValueRange &Next) const;

  bool operator==(const ValueRange &Other) const;
  void dump(llvm::raw_ostream &Out) const;
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_VALUERANGE_H
