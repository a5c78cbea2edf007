#include "domain/Arithmetic.h"
#include "clang/AST/Expr.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Support/KnownBits.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static uint64_t lowBits(unsigned N) { return maskTrailingOnes<uint64_t>(N); }
/// The bits up to and including the highest that is set.
static uint64_t upToTop(uint64_t Bits) { return lowBits(bit_width(Bits)); }
/// The bits from the lowest that is set upward.
static uint64_t fromBottom(uint64_t Bits) {
  return ~lowBits(countr_zero(Bits));
}

static int64_t wrapTo(uint64_t Bits, IntType Type) {
  return Type.Signed ? SignExtend64(Bits, Type.Width)
                     : int64_t(Bits & lowBits(Type.Width));
}

static std::optional<int64_t> fold(BinaryOperatorKind Op, int64_t A, int64_t B,
                                   IntType Type) {
  auto X = uint64_t(A), Y = uint64_t(B);
  switch (Op) {
  case BO_Add:
    return wrapTo(X + Y, Type);
  case BO_Sub:
    return wrapTo(X - Y, Type);
  case BO_Mul:
    return wrapTo(X * Y, Type);
  case BO_And:
    return X & Y;
  case BO_Or:
    return X | Y;
  case BO_Xor:
    return X ^ Y;
  case BO_Div:
  case BO_Rem:
    if (B <= 0)
      return std::nullopt;
    if (Type.Signed)
      return Op == BO_Div ? A / B : A % B;
    return Op == BO_Div ? X / Y : X % Y;
  case BO_Shl:
  case BO_Shr:
    if (Y >= Type.Width)
      return std::nullopt;
    if (Op == BO_Shl)
      return wrapTo(X << Y, Type);
    return Type.Signed ? A >> Y : int64_t(X >> Y);
  case BO_LT:
    return Type.Signed ? A < B : X < Y;
  case BO_EQ:
    return A == B;
  default:
    return std::nullopt;
  }
}

/// Applies \p Op lane by lane, where both operands are known for each lane.
static Shared<LaneValues>
foldLanes(const Value &A, const Value &B,
          function_ref<std::optional<int64_t>(int64_t, int64_t)> Op) {
  if ((!A.Lanes && !A.asConstant()) || (!B.Lanes && !B.asConstant()))
    return nullptr;
  LaneValues Result;
  for (unsigned L = 0; L < WarpSize; ++L) {
    auto Folded = Op(A.Lanes ? (*A.Lanes)[L] : A.Known.Lo,
                     B.Lanes ? (*B.Lanes)[L] : B.Known.Lo);
    if (!Folded)
      return nullptr;
    Result[L] = *Folded;
  }
  return share<LaneValues>(Result);
}

Value opaqueResult(const Value &A, const Value &B, uint64_t Number) {
  Value R = Value::uniform(Number);
  R.absorb(A);
  R.absorb(B);
  // An address that passes through arithmetic can come back as a pointer.
  if (A.pointsToLocal() || B.pointsToLocal()) {
    Places Blurred = *join(A, B, 0).flatten().Targets;
    for (Place &P : Blurred) {
      P.Blurred = P.Where == Place::Local;
      P.Path.clear();
    }
    R.Targets = share<Places>(std::move(Blurred));
  }
  return R;
}

Value uniformRange(int64_t Lo, int64_t Hi, uint64_t Number) {
  Value V = Value::uniform(Number);
  V.Known.Lo = Lo;
  V.Known.Hi = Hi;
  V.Known.Counts = Lo >= 0;
  V.normalize();
  return V;
}

static bool fits(const Numbers &N, IntType Type) {
  if (Type.Width == 64)
    return true;
  return Type.Signed
             ? N.Lo >= minIntN(Type.Width) && N.Hi <= maxIntN(Type.Width)
             : N.Lo >= 0 && uint64_t(N.Hi) <= maxUIntN(Type.Width);
}

/// Truncates a 64-bit result to \p Type.
static void wrap(Value &V, IntType Type) {
  if (!fits(V.Known, Type)) {
    V.Known.Lo = Type.Signed ? minIntN(Type.Width) : 0;
    V.Known.Hi =
        Type.Signed ? maxIntN(Type.Width) : int64_t(maxUIntN(Type.Width));
    V.Known.Zero = wrapTo(V.Known.Zero, Type);
    V.Known.One = wrapTo(V.Known.One, Type);
    for (uint64_t &Bits : V.Varies)
      Bits = wrapTo(Bits, Type);
  }
  V.normalize();
}

Value convert(const Value &V, IntType From, IntType To) {
  if (!From || !To) {
    Value R = opaqueResult(V, Value(), numberOf(V.Number, To.Width, 'c'));
    if (To)
      wrap(R, To);
    return R;
  }
  if (auto C = V.asConstant())
    return Value::constant(wrapTo(*C, To));
  Value R = V;
  wrap(R, From);
  if (From.Width == 1)
    return R;
  if (fits(R.Known, To) &&
      (From.Signed || R.Known.Lo >= 0 || From.Width <= 32) &&
      (To.Width <= From.Width || From.Signed || R.Known.Counts))
    return R;
  if (To.Width < 32 || (To.Width > From.Width && !R.Known.Counts)) {
    R.Base = 0;
    R.Stride = 1;
  } else if (!R.Base) {
    R.Base = R.Number;
  }
  if (!fits(R.Known, To) && To.Width < 32) {
    R.Pins = 0;
    R.Known.Counts = false;
    R.Mask = nullptr;
    if (R.Source == Dependence::Index)
      R.Source = Dependence::Derived;
  }
  R.Number = numberOf(V.Number, To.Width, To.Signed);
  R.Lanes = foldLanes(V, V, [To](int64_t X, int64_t) { return wrapTo(X, To); });
  wrap(R, To);
  return R;
}

static Value boolResult(const Value &A, const Value &B, uint64_t Number) {
  Value R = opaqueResult(A, B, Number);
  R.Targets.reset();
  // Comparing a value with its neighbour's is no step of a reduction.
  if (std::max(A.Source, B.Source) == Dependence::Swapped)
    R.Source = Dependence::Data;
  R.Known.Lo = 0;
  R.Known.Hi = 1;
  R.normalize();
  return R;
}

Value toBool(const Value &V) {
  if (V.Members)
    return toBool(V.flatten());
  if (V.Known.Lo >= 0 && V.Known.Hi <= 1 && !V.Targets)
    return V;
  return binary(BO_NE, V, Value::constant(0), {64, true});
}

Value logicalNot(const Value &V) {
  Value R = toBool(V);
  if (auto C = R.asConstant())
    return Value::constant(!*C);
  R.Number = ~R.Number;
  R.Base = 0;
  R.Stride = 1;
  R.Mask = nullptr;
  std::swap(R.PinsWhen[0], R.PinsWhen[1]);
  R.Lanes = foldLanes(R, R, [](int64_t X, int64_t) { return !X; });
  return R;
}

Value logical(bool IsAnd, const Value &A, const Value &B) {
  if (!IsAnd)
    return logicalNot(logical(true, logicalNot(A), logicalNot(B)));
  if (auto C = A.asConstant())
    return *C ? B : A;
  if (auto C = B.asConstant())
    return *C ? A : B;
  Value R = boolResult(A, B, numberOf(BO_LAnd, A.Number, B.Number));
  R.PinsWhen[1] = A.PinsWhen[1] | B.PinsWhen[1];
  R.Lanes = foldLanes(A, B, [](int64_t X, int64_t Y) { return X && Y; });
  return R;
}

/// Whether \p A minus \p B is the same in all threads of a block.
static bool differUniformly(const Value &A, const Value &B) {
  return A.base() == B.base() && A.Stride == B.Stride;
}

static void makeBlockUniform(Value &V) {
  V.Varies[Warp] = V.Varies[Block] = 0;
  V.Doubts &= scopesFrom(Grid);
}

static Value less(const Value &A, const Value &B, IntType Type) {
  bool Ordered = Type && (Type.Signed || (A.Known.Lo >= 0 && B.Known.Lo >= 0));
  if (Ordered && (A.Known.Hi < B.Known.Lo || A.Known.Lo >= B.Known.Hi))
    return Value::constant(A.Known.Hi < B.Known.Lo);
  Value R = boolResult(A, B, numberOf(BO_LT, Type.Signed, A.Number, B.Number));
  if (!Type)
    return R;
  // The threads' values lie in one aligned run that the bound does not cut. A
  // run that spans the sign bit wraps around.
  for (Scope S : {Warp, Block, Grid})
    if (int64_t(A.Varies[S] | B.Varies[S]) >= 0 &&
        ((!B.Varies[S] && !(upToTop(A.Varies[S]) & ~B.Known.Zero)) ||
         (!A.Varies[S] && !(upToTop(B.Varies[S]) & ~A.Known.One))))
      R.Varies[S] = 0;
  if (differUniformly(A, B) && A.Source <= Dependence::Index &&
      (Type.Signed || (A.Known.Counts && B.Known.Counts))) {
    makeBlockUniform(R);
  } else if (differUniformly(A, B) && R.Source == Dependence::Data) {
    // Only a sum that wraps around in some threads could tell them apart.
    makeBlockUniform(R);
    R.Doubts = scopesFrom(Warp);
  }
  R.Lanes = foldLanes(
      A, B, [&](int64_t X, int64_t Y) { return fold(BO_LT, X, Y, Type); });
  R.normalize();
  return R;
}

static Value equal(const Value &A, const Value &B, IntType Type) {
  if (Type && !A.Targets && !B.Targets &&
      (A.Known.Hi < B.Known.Lo || B.Known.Hi < A.Known.Lo ||
       (A.Known.One & B.Known.Zero) || (A.Known.Zero & B.Known.One)))
    return Value::constant(0);
  Value R = boolResult(A, B, numberOf(BO_EQ, A.Number + B.Number));
  if (!Type)
    return R;
  if (differUniformly(A, B))
    makeBlockUniform(R);
  R.PinsWhen[1] =
      (B.uniformIn(Warp) ? A.Pins : 0) | (A.uniformIn(Warp) ? B.Pins : 0);
  R.Lanes = foldLanes(A, B, [](int64_t X, int64_t Y) { return X == Y; });
  R.normalize();
  return R;
}

static Value compare(BinaryOperatorKind Op, const Value &A, const Value &B,
                     IntType Type) {
  if (Type && A.asConstant() && B.asConstant() && (Op == BO_EQ || Op == BO_LT))
    return Value::constant(fold(Op, A.Known.Lo, B.Known.Lo, Type).value_or(0));
  // With a NaN, a >= b is not the negation of a < b.
  if (!Type && (Op == BO_LE || Op == BO_GE))
    return boolResult(A, B,
                      Op == BO_LE ? numberOf(BO_LE, A.Number, B.Number)
                                  : numberOf(BO_LE, B.Number, A.Number));
  switch (Op) {
  case BO_LT:
    return less(A, B, Type);
  case BO_GT:
    return compare(BO_LT, B, A, Type);
  case BO_LE:
    return logicalNot(compare(BO_LT, B, A, Type));
  case BO_GE:
    return logicalNot(compare(BO_LT, A, B, Type));
  case BO_EQ:
    return equal(A, B, Type);
  case BO_NE:
    return logicalNot(compare(BO_EQ, A, B, Type));
  default:
    return opaqueResult(A, B, numberOf(Op, A.Number, B.Number));
  }
}

static KnownBits bitsOf(const Numbers &N) {
  KnownBits Bits(64);
  Bits.Zero = N.Zero;
  Bits.One = N.One;
  return Bits;
}

static ConstantRange rangeOf(const Numbers &N) {
  return ConstantRange::getNonEmpty(APInt(64, N.Lo, true),
                                    APInt(64, N.Hi, true) + 1);
}

static Numbers computeNumbers(BinaryOperatorKind Op, const Numbers &A,
                              const Numbers &B, IntType Type) {
  KnownBits X = bitsOf(A), Y = bitsOf(B), Bits(64);
  ConstantRange P = rangeOf(A), Q = rangeOf(B), Range(64, true);
  bool Positive = A.Lo >= 0 && B.Lo > 0;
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
    break;
  case BO_Rem:
    Bits.Zero.setLowBits(
        std::min(X.countMinTrailingZeros(), Y.countMinTrailingZeros()) % 64);
    if (Positive)
      Range = P.urem(Q);
    break;
  case BO_Shl:
    Bits.Zero.setLowBits(X.countMinTrailingZeros() % 64);
    break;
  case BO_Shr:
    if (B.Lo == B.Hi && uint64_t(B.Lo) < Type.Width) {
      Bits = Type.Signed ? KnownBits::ashr(X, Y) : KnownBits::lshr(X, Y);
      Range = Type.Signed ? P.ashr(Q) : P.lshr(Q);
    } else if (A.Lo >= 0) {
      Range = rangeOf({0, 0, 0, A.Hi});
    }
    break;
  default:
    break;
  }
  return {Bits.Zero.getZExtValue(), Bits.One.getZExtValue(),
          Range.getSignedMin().getSExtValue(),
          Range.getSignedMax().getSExtValue(),
          Op == BO_And ? A.Counts || B.Counts
                       : A.Counts && B.Counts && Op != BO_Sub};
}

static bool addsWithoutCarry(const Value &A, const Value &B, Scope S) {
  return !(~A.Known.Zero & ~B.Known.Zero & upToTop(A.Varies[S] | B.Varies[S]));
}

static bool nonNegative(const Value &V, IntType Type) {
  return !Type.Signed || V.Known.Lo >= 0 || V.Known.Counts;
}

/// The bits of the result that can differ within \p S.
static uint64_t varyingBits(BinaryOperatorKind Op, const Value &A,
                            const Value &B, IntType Type, Scope S) {
  uint64_t X = A.Varies[S], Y = B.Varies[S];
  if (!(X | Y))
    return 0;
  // B is uniform, and a multiple of the aligned run that holds A's values.
  bool Aligned = !Y && !(upToTop(X) & ~B.Known.Zero);
  std::optional<int64_t> C = B.asConstant();
  switch (Op) {
  case BO_And:
  case BO_Or:
  case BO_Xor:
    return X | Y;
  case BO_Add:
    return addsWithoutCarry(A, B, S) ? X | Y : fromBottom(X | Y);
  case BO_Sub:
    return Aligned ? X : fromBottom(X | Y);
  case BO_Mul:
    if (C && isPowerOf2_64(*C))
      return X << Log2_64(*C);
    return fromBottom(X | Y);
  case BO_Shr:
    if (C && uint64_t(*C) < Type.Width)
      return int64_t(X) >> *C;
    return AllBits;
  case BO_Div:
    return Aligned && nonNegative(A, Type) ? 0 : AllBits;
  case BO_Rem:
    return Aligned && nonNegative(A, Type) ? X : AllBits;
  default:
    return AllBits;
  }
}

static Dependence dependenceOf(BinaryOperatorKind Op, const Value &A,
                               const Value &B, Dependence Joined) {
  if (Joined != Dependence::Index)
    return Joined;
  bool Both = A.Varies[Warp] && B.Varies[Warp];
  switch (Op) {
  case BO_Add:
  case BO_Sub:
  case BO_Or:
    return Joined;
  case BO_Mul:
    return Both ? Dependence::Derived : Joined;
  case BO_And:
    return A.Known.Hi == 1 && B.Known.Hi == 1 ? Joined : Dependence::Derived;
  case BO_Shl:
    return B.Varies[Warp] ? Dependence::Derived : Joined;
  case BO_Div:
  case BO_Shr: {
    if (B.Varies[Warp])
      return Dependence::Derived;
    int64_t Large = Op == BO_Div ? WarpSize : LogWarpSize;
    return B.Known.Hi >= Large ? Dependence::Coarse : Joined;
  }
  default:
    return Dependence::Derived;
  }
}

/// The numbers that an operation on 32 bits gives, unsigned and signed.
static std::array<uint64_t, 2> numbersOf(BinaryOperatorKind Op,
                                         uint64_t Operand, int64_t Constant) {
  const uint64_t Second = Value::constant(Constant).Number;
  return {numberOf(Op, 32U, false, Operand, Second),
          numberOf(Op, 32U, true, Operand, Second)};
}

/// Whether \p V is the lowest bits of the value numbered \p Whole.
static bool isLowPart(const Value &V, uint64_t Whole) {
  return isMask_64(~V.Known.Zero) &&
         is_contained(numbersOf(BO_And, Whole, int64_t(~V.Known.Zero)),
                      V.Number);
}

/// Whether \p V is \p Whole, shifted down by \p Bits and up again.
static bool isHighPart(const Value &V, const Value &Whole, int Bits) {
  return any_of(numbersOf(BO_Shr, Whole.Number, Bits), [&](uint64_t Down) {
    return is_contained(numbersOf(BO_Mul, Down, int64_t(1) << Bits), V.Number);
  });
}

/// Carries the affine form and the pinned dimensions into \p R.
static void keepForm(Value &R, BinaryOperatorKind Op, const Value &A,
                     const Value &B) {
  std::optional<int64_t> C = B.asConstant();
  if (Op == BO_Sub && differUniformly(A, B)) {
    makeBlockUniform(R);
  } else if (Op == BO_Sub && A.Stride == 1 && isLowPart(B, A.base()) &&
             !(A.Varies[Warp] & B.Known.Zero)) {
    // The thread's index less its lane.
    R.Varies[Warp] = 0;
  } else if ((Op == BO_Add || Op == BO_Sub) && B.uniformIn(Warp)) {
    R.Pins = A.Pins;
    if (B.uniformIn(Block) && !A.uniformIn(Block)) {
      R.Base = A.base();
      R.Stride = A.Stride;
    }
  } else if (Op == BO_Add && addsWithoutCarry(A, B, Warp) && !R.Doubts) {
    R.Pins = A.Pins | B.Pins;
  } else if (Op == BO_Mul && C && *C > 0 && isInt<16>(*C) &&
             isInt<8>(A.Stride) && !A.uniformIn(Block)) {
    R.Pins = A.Source == Dependence::Index ? A.Pins : 0;
    R.Base = A.base();
    R.Stride = A.Stride * *C;
  } else if (Op == BO_Mul && !C && B.uniformIn(Block) && !A.uniformIn(Block)) {
    R.Base = numberOf(A.base(), A.Stride, B.Number);
  } else if (Op == BO_And && C && !(A.Varies[Warp] & ~*C) && !R.Doubts) {
    R.Pins = A.Pins;
  }
}

Value binary(BinaryOperatorKind Op, const Value &A, const Value &B,
             IntType Type) {
  if (A.Members || B.Members)
    return binary(Op, A.flatten(), B.flatten(), {});
  if (clang::BinaryOperator::isComparisonOp(Op))
    return compare(Op, A, B, Type);

  std::optional<int64_t> C = B.asConstant();
  if (Type && C && A.asConstant())
    if (auto Folded = fold(Op, A.Known.Lo, *C, Type))
      return Value::constant(*Folded);
  bool Commutes =
      Op == BO_Add || Op == BO_Mul || clang::BinaryOperator::isBitwiseOp(Op);
  auto Rank = [](const Value &V) {
    return std::tuple(!V.uniformIn(Warp), !V.uniformIn(Block), !V.asConstant());
  };
  if (Commutes && Rank(A) < Rank(B))
    return binary(Op, B, A, Type);

  if (Type && C) {
    bool Splits = *C > 0 && isPowerOf2_64(*C) && nonNegative(A, Type);
    if (Op == BO_Rem && Splits)
      return binary(BO_And, A, Value::constant(*C - 1), Type);
    if (Op == BO_Div && Splits)
      return binary(BO_Shr, A, Value::constant(Log2_64(*C)), Type);
    if (Op == BO_Shl && *C >= 0 && *C + 1 < Type.Width)
      return binary(BO_Mul, A, Value::constant(int64_t(1) << *C), Type);
  }
  // x - (x & m) clears the bits of m.
  if (Type && Op == BO_Sub) {
    int64_t Low = wrapTo(~B.Known.Zero, Type);
    if (B.Number == numberOf(BO_And, Type.Width, Type.Signed, A.Number,
                             Value::constant(Low).Number))
      return binary(BO_And, A, Value::constant(wrapTo(~Low, Type)), Type);
    // x - x / 32 * 32 keeps them.
    if (const int Bits = countr_one(B.Known.Zero);
        Bits && Bits < 16 && A.Known.Lo >= 0 && isHighPart(B, A, Bits))
      return binary(BO_And, A, Value::constant(int64_t(lowBits(Bits))), Type);
  }

  Value R = opaqueResult(
      A, B, numberOf(Op, Type.Width, Type.Signed, A.Number, B.Number));
  R.Source = dependenceOf(Op, A, B, R.Source);
  R.takeInputs(A, B);
  if (!Type || R.Targets)
    return R;
  R.Known = computeNumbers(Op, A.Known, B.Known, Type);
  for (Scope S : {Warp, Block, Grid})
    R.Varies[S] = varyingBits(Op, A, B, Type, S);
  keepForm(R, Op, A, B);
  R.Lanes = foldLanes(
      A, B, [&](int64_t X, int64_t Y) { return fold(Op, X, Y, Type); });
  wrap(R, Type);
  return R;
}

Value minOrMax(bool IsMax, const Value &A, const Value &B, IntType Type) {
  Value FirstIsLess = binary(BO_LT, A, B, Type);
  if (auto C = FirstIsLess.asConstant())
    return bool(*C) == IsMax ? B : A;
  uint64_t Number = numberOf(IsMax, A.Number, B.Number);
  if (!Type)
    return opaqueResult(A, B, Number);
  Value R = join(A, B, Number);
  R.taint(FirstIsLess.variance(), FirstIsLess.Why);
  if (Type.Signed || R.Known.Lo >= 0) {
    if (IsMax)
      R.Known.Lo = std::max(A.Known.Lo, B.Known.Lo);
    else
      R.Known.Hi = std::min(A.Known.Hi, B.Known.Hi);
  }
  R.normalize();
  return R;
}

} // namespace warplint
