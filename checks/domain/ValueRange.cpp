#include "domain/ValueRange.h"
#include "model/Gpu.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Support/KnownBits.h"

using namespace clang;
using namespace llvm;

namespace warplint {

int64_t IntType::wrap(uint64_t Bits) const {
  assert(Width && Width <= 64);
  return Signed ? SignExtend64(Bits, Width)
                : int64_t(Bits & maskTrailingOnes<uint64_t>(Width));
}

std::optional<int64_t> fold(BinaryOperatorKind Op, int64_t A, int64_t B,
                            IntType Type) {
  const uint64_t X = A, Y = B;
  switch (Op) {
  case BO_Add:
    return Type.wrap(X + Y);
  case BO_Sub:
    return Type.wrap(X - Y);
  case BO_Mul:
    return Type.wrap(X * Y);
  case BO_And:
    return A & B;
  case BO_Or:
    return A | B;
  case BO_Xor:
    return A ^ B;
  case BO_Div:
  case BO_Rem:
    if (!B)
      return std::nullopt;
    if (!Type.Signed)
      return Type.wrap(Op == BO_Div ? X / Y : X % Y);
    // The least number over -1 would trap.
    if (B == -1)
      return Type.wrap(Op == BO_Div ? -X : 0);
    return Type.wrap(Op == BO_Div ? A / B : A % B);
  case BO_Shl:
  case BO_Shr:
    if (Y >= Type.Width)
      return std::nullopt;
    return Type.wrap(Op == BO_Shl  ? X << Y
                     : Type.Signed ? uint64_t(A >> Y)
                                   : X >> Y);
  case BO_LT:
    return Type.Signed ? A < B : X < Y;
  case BO_EQ:
    return A == B;
  default:
    return std::nullopt;
  }
}

static KnownBits bitsOf(const ValueRange &N) {
  KnownBits Bits(64);
  Bits.Zero = N.Zero;
  Bits.One = N.One;
  return Bits;
}

static ConstantRange between(int64_t Lo, int64_t Hi) {
  return ConstantRange::getNonEmpty(APInt(64, Lo, true),
                                    APInt(64, Hi, true) + 1);
}

ValueRange ValueRange::apply(BinaryOperatorKind Op, const ValueRange &A,
                             const ValueRange &B, IntType Type) {
  const KnownBits X = bitsOf(A), Y = bitsOf(B);
  const ConstantRange P = between(A.Lo, A.Hi), Q = between(B.Lo, B.Hi);
  KnownBits Bits(64);
  ConstantRange Range(64, true);
  const bool Positive = A.Lo >= 0 && B.Lo > 0;
  // The GPU shifts everything out if the amount is too large.
  const bool ShiftFits = B.Lo >= 0 && B.Hi < Type.Width;
  switch (Op) {
  case BO_Add:
    Bits = KnownBits::add(X, Y);
    Range = P.add(Q);
    break;
  case BO_Sub:
    Bits = KnownBits::sub(X, Y);
    Range = P.sub(Q);
    break;
  case BO_Mul:
    Bits = KnownBits::mul(X, Y);
    Range = P.smul_fast(Q);
    break;
  case BO_And:
    Bits = X & Y;
    break;
  case BO_Or:
    Bits = X | Y;
    break;
  case BO_Xor:
    Bits = X ^ Y;
    break;
  case BO_Div:
    if (Positive)
      Range = P.udiv(Q);
    else if (Type.Signed && B.Lo > 0)
      Range = P.sdiv(Q);
    break;
  case BO_Rem:
    if (!Y.isZero())
      Bits = Type.Signed ? KnownBits::srem(X, Y) : KnownBits::urem(X, Y);
    if (Positive)
      Range = P.urem(Q);
    else if (Type.Signed && B.Lo > 0)
      Range = P.srem(Q);
    break;
  case BO_Shl:
    Bits = KnownBits::shl(X, ShiftFits ? Y : KnownBits(64));
    break;
  case BO_Shr:
    if (ShiftFits) {
      Bits = Type.Signed ? KnownBits::ashr(X, Y) : KnownBits::lshr(X, Y);
      Range = Type.Signed ? P.ashr(Q) : P.lshr(Q);
    } else if (A.Lo >= 0) {
      Range = between(0, A.Hi);
    }
    break;
  default:
    break;
  }
  // A hash multiplies by a large constant, and means to overflow.
  const bool Hashes = Op == BO_Mul && !isInt<18>(std::max(A.Lo, B.Lo));
  return {Bits.Zero.getZExtValue(), Bits.One.getZExtValue(),
          Range.getSignedMin().getSExtValue(),
          Range.getSignedMax().getSExtValue(),
          Op == BO_And ? A.IsIndex || B.IsIndex
                       : A.IsIndex && B.IsIndex && Op != BO_Sub && !Hashes};
}

bool ValueRange::fits(IntType Type) const {
  if (Type.Width == 64)
    return true;
  return Type.Signed ? Lo >= minIntN(Type.Width) && Hi <= maxIntN(Type.Width)
                     : Lo >= 0 && uint64_t(Hi) <= maxUIntN(Type.Width);
}

void ValueRange::wrap(IntType Type) {
  if (fits(Type))
    return;
  Lo = Type.Signed ? minIntN(Type.Width) : 0;
  Hi = Type.Signed ? maxIntN(Type.Width) : int64_t(maxUIntN(Type.Width));
  Zero = Type.wrap(Zero);
  One = Type.wrap(One);
}

void ValueRange::normalize() {
  if (Lo >= 0)
    Zero |= maskLeadingOnes<uint64_t>(countl_zero(uint64_t(Hi)));
  if (int64_t(Zero) < 0) {
    Lo = std::max(Lo, int64_t(One));
    Hi = std::min(Hi, int64_t(~Zero));
  }
  if ((Zero | One) == AllBits)
    Lo = Hi = int64_t(One);
}

bool ValueRange::tighten() {
  const int64_t Low = maskTrailingOnes<uint64_t>(std::min(alignment(), 62U));
  if (Lo < INT64_MAX - Low)
    Lo = (Lo + Low) & ~Low;
  Hi &= ~Low;
  if (Lo > Hi || Zero & One || (isConstant() && !contains(Lo)))
    return false;
  normalize();
  if (isConstant())
    *this = constant(Lo);
  return Lo <= Hi;
}

ValueRange ValueRange::join(const ValueRange &Other) const {
  return {Zero & Other.Zero, One & Other.One, std::min(Lo, Other.Lo),
          std::max(Hi, Other.Hi), IsIndex && Other.IsIndex};
}

ValueRange ValueRange::widen(const ValueRange &Next) const {
  ValueRange J = join(Next);
  if (J.Lo < Lo)
    J.Lo = J.Lo >= 0 ? 0 : INT64_MIN;
  if (J.Hi > Hi)
    J.Hi = INT64_MAX;
  if (const uint64_t Lost = (Zero ^ J.Zero) | (One ^ J.One)) {
    const bool Shrinks = !isConstant() && alignment() > J.alignment() &&
                         J.alignment() < logWarpSize();
    const uint64_t Keep = Shrinks || Next.Hi < Lo
                              ? 0
                              : maskTrailingOnes<uint64_t>(countr_zero(Lost));
    J.Zero &= Keep;
    J.One &= Keep;
  }
  assert(J.Lo <= std::min(Lo, Next.Lo) && J.Hi >= std::max(Hi, Next.Hi));
  return J;
}

bool ValueRange::operator==(const ValueRange &Other) const {
  return std::tie(Zero, One, Lo, Hi, IsIndex) ==
         std::tie(Other.Zero, Other.One, Other.Lo, Other.Hi, Other.IsIndex);
}

void ValueRange::dump(raw_ostream &Out) const {
  Out << "[" << Lo << ", " << Hi << "]";
  if (!isConstant() && alignment())
    Out << " aligned to " << (uint64_t(1) << alignment());
}

} // namespace warplint
