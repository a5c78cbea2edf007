#include "domain/Arithmetic.h"
#include "domain/BlockShape.h"
#include "domain/Conditions.h"
#include "domain/Join.h"
#include "clang/AST/Expr.h"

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

Value opaqueResult(const Value &A, const Value &B, uint64_t Number) {
  Value R = Value::uniform(Number);
  R.absorb(A);
  R.absorb(B);
  // An address that passes through arithmetic can come back as a pointer.
  if (A.pointsToLocal() || B.pointsToLocal()) {
    Places Blurred = *join(A.flatten().Pointees, B.flatten().Pointees);
    for (Place &P : Blurred) {
      P.Blurred = P.Where == Place::Local;
      P.Path.clear();
    }
    R.Pointees = freeze(std::move(Blurred));
  }
  return R;
}

Value uniformRange(int64_t Lo, int64_t Hi, uint64_t Number) {
  Value V = Value::uniform(Number);
  V.Known.Lo = Lo;
  V.Known.Hi = Hi;
  V.Known.IsIndex = Lo >= 0;
  V.normalize();
  return V;
}

/// Truncates a 64-bit result to \p Type.
static void wrap(Value &V, IntType Type) {
  if (!V.Known.fits(Type))
    for (uint64_t &Bits : V.Varying.Bits)
      Bits = Type.wrap(Bits);
  V.Known.wrap(Type);
  V.normalize();
}

/// Makes \p Form exact where it can, for a value of \p Type. Returns whether it
/// says anything of such a value.
static bool fitForm(LaneForm &Form, IntType Type) {
  if (Type.Width == 64)
    return true;
  ValueRange Sum;
  std::tie(Sum.Lo, Sum.Hi) = Form.bounds();
  if (Sum.fits(Type)) {
    Form.Exact = true;
  } else if (!Form.hasSymbols()) {
    const std::optional<LaneTable> Wrapped =
        Form.table().zip(0, numberOf(Type.Width, Type.Signed),
                         [&](int64_t X, int64_t) { return Type.wrap(X); });
    if (!Wrapped)
      return false;
    Form = *Wrapped;
  }
  return Form.Exact || Type.Width >= 32;
}

void applyForm(Value &Result, std::optional<LaneForm> Form, IntType Type) {
  if (!Form || Result.asConstant() || !fitForm(*Form, Type))
    return;
  if (Form->Exact || Type.Width <= 32) {
    if (Form->uniformIn(Block))
      Result.Varying.makeUniformIn(Block);
    else if (Form->uniformIn(Warp))
      Result.Varying.makeUniformIn(Warp);
    if (!Form->hasSymbols() && Form->table().isSameInEachWarp())
      Result.Varying.Uses &= ~WarpPlace;
  }
  Result.Known.Zero |= lowBits(Form->alignment());
  if (Form->Exact && !Form->hasSymbols()) {
    const auto [Lo, Hi] = Form->bounds();
    Result.Known.Lo = std::max(Result.Known.Lo, Lo);
    Result.Known.Hi = std::min(Result.Known.Hi, Hi);
  }
  Result.setForm(std::move(*Form));
  Result.normalize();
}

Value convert(const Value &V, IntType From, IntType To) {
  if (!From || !To) {
    Value R = opaqueResult(V, Value(), numberOf(V.Number, To.Width, 'c'));
    R.Recipe = V.recipe();
    if (To)
      wrap(R, To);
    return R;
  }
  Value R = V;
  if (auto C = V.asConstant()) {
    R.Known = ValueRange::constant(To.wrap(*C));
    R.normalize();
    return R;
  }
  wrap(R, From);
  if (R.Known.fits(To))
    return R;
  LaneForm Form = R.form();
  Form.Exact &= R.Known.IsIndex && To.Width >= 32;
  if (To.Width < 32) {
    R.Varying.Determines = 0;
    R.Known.IsIndex = false;
    R.Mask = nullptr;
    if (R.Varying.DependsOn == Dependence::Index)
      R.Varying.DependsOn = Dependence::Derived;
  }
  R.renumber(numberOf(V.Number, To.Width, To.Signed));
  R.Recipe = V.recipe();
  wrap(R, To);
  applyForm(R, std::move(Form), To);
  if (R.wantsDerivation())
    R.From = freeze(
        Derivation{V.form(), {}, BO_Add, To, V.form().Exact || To.Width <= 32});
  return R;
}

static bool addsWithoutCarry(const Value &A, const Value &B, Scope S) {
  return !(~A.Known.Zero & ~B.Known.Zero &
           upToTop(A.Varying.Bits[S] | B.Varying.Bits[S]));
}

static bool nonNegative(const Value &V, IntType Type) {
  return !Type.Signed || V.Known.Lo >= 0 || V.Known.IsIndex;
}

/// The bits of the result that can differ within \p S.
static uint64_t varyingBits(BinaryOperatorKind Op, const Value &A,
                            const Value &B, IntType Type, Scope S) {
  const uint64_t X = A.Varying.Bits[S], Y = B.Varying.Bits[S];
  if (!(X | Y))
    return 0;
  // B is uniform, and a multiple of the aligned run that holds A's values.
  const bool Aligned = !Y && !(upToTop(X) & ~B.Known.Zero);
  const std::optional<int64_t> C = B.asConstant();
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

/// Whether \p V is the index less a multiple of a quotient that seldom changes,
/// as `i % (width * height)` is. In most warps it then rises with the index.
static bool wrapsSeldom(const Value &V) {
  if (!V.Form || V.Form->table().stride() != 1)
    return false;
  Dependence Most = Dependence::None;
  for (const Term &T : V.Form->terms())
    for (const Symbol &S : T.Symbols)
      if (!S.uniformIn(Warp))
        Most = std::max(Most, S.DependsOn);
  return Most == Dependence::Coarse;
}

static Dependence dependenceOf(BinaryOperatorKind Op, const Value &A,
                               const Value &B, Dependence Joined) {
  if (Joined == Dependence::Derived && Op == BO_Div && B.uniformIn(Warp) &&
      B.Known.Hi >= warpSize() && wrapsSeldom(A))
    return Dependence::Coarse;
  if (Joined != Dependence::Index)
    return Joined;
  const bool SecondVaries = B.Varying.Bits[Warp];
  switch (Op) {
  case BO_Add:
  case BO_Sub:
  case BO_Or:
    return Joined;
  case BO_Mul:
    return A.Varying.Bits[Warp] && SecondVaries ? Dependence::Derived : Joined;
  case BO_Shl:
    return SecondVaries ? Dependence::Derived : Joined;
  case BO_Div:
  case BO_Shr: {
    if (SecondVaries)
      return Dependence::Derived;
    const int64_t Large = Op == BO_Div ? warpSize() : logWarpSize();
    return B.Known.Hi >= Large ? Dependence::Coarse : Joined;
  }
  default:
    return Dependence::Derived;
  }
}

/// The dimensions of threadIdx that the result still determines.
static uint8_t determinedBy(BinaryOperatorKind Op, const Value &A,
                            const Value &B) {
  const std::optional<int64_t> C = B.asConstant();
  if (BinaryOperator::isAdditiveOp(Op) && B.uniformIn(Warp))
    return A.Varying.Determines;
  if (Op == BO_Mul && C && *C > 0 && isInt<16>(*C) &&
      A.Varying.DependsOn == Dependence::Index)
    return A.Varying.Determines;
  if (A.Varying.Doubts || B.Varying.Doubts)
    return 0;
  if (Op == BO_Add && addsWithoutCarry(A, B, Warp))
    return A.Varying.Determines | B.Varying.Determines;
  return Op == BO_And && C && !(A.Varying.Bits[Warp] & ~*C)
             ? A.Varying.Determines
             : 0;
}

static std::optional<LaneForm> zipTables(BinaryOperatorKind Op,
                                         const LaneTable &A, const LaneTable &B,
                                         IntType Type) {
  return A.zip(B, numberOf(Op, Type.Width, Type.Signed),
               [&](int64_t X, int64_t Y) { return fold(Op, X, Y, Type); });
}

/// \p Whole over \p Divisor, rounded down, if that divides all but its table:
/// (256 * blockIdx.x + t) / 32 is 8 * blockIdx.x + t / 32.
static std::optional<LaneForm> divideDown(const LaneForm &Whole,
                                          int64_t Divisor) {
  if (!Whole.Exact || Divisor <= 0)
    return std::nullopt;
  const LaneForm Rest = Whole.withoutTable();
  std::optional<LaneForm> Quotient = Rest.dividedBy(Divisor);
  if (!Quotient && isPowerOf2_64(Divisor) &&
      Rest.alignment() >= Log2_64(Divisor) && Rest.uniformIn(Block))
    Quotient.emplace(Symbol{numberOf(Rest.number(), Divisor),
                            numberOf(Rest.recipe(), Divisor)});
  if (!Quotient)
    return std::nullopt;
  const std::optional<LaneTable> Table =
      Whole.table().zip(Divisor, 'd', divideFloorSigned<int64_t, int64_t>);
  return Table ? Quotient->plus(*Table) : std::nullopt;
}

/// \p Whole less \p Quotient times \p Divisor.
static std::optional<LaneForm>
remainder(const Value &Whole, const Value &Quotient, const LaneForm &Divisor) {
  const std::optional<LaneForm> Product = Quotient.form().times(Divisor);
  return Product ? Whole.form().minus(*Product) : std::nullopt;
}

/// An operator on the bits of \p A and of a table, which may touch no more than
/// the table of \p A: (256 * blockIdx.x + t) ^ 1 is 256 * blockIdx.x + (t ^ 1).
static std::optional<LaneForm> bitwiseForm(BinaryOperatorKind Op,
                                           const Value &A, const Value &B,
                                           IntType Type) {
  if (Op != BO_And && !(~A.Known.Zero & ~B.Known.Zero))
    return A.form().plus(B.form());
  const std::optional<LaneTable> Bits = B.asTable();
  if (!A.Form || !Bits)
    return std::nullopt;
  const LaneForm Rest = A.Form->withoutTable();
  const uint64_t Low = lowBits(Rest.alignment());
  // The other bits of the second operand are all clear, or all set.
  const bool Clear = !(~B.Known.Zero & ~Low);
  const bool Set = (B.Known.One | Low | ~lowBits(Type.Width)) == AllBits;
  if (Clear || (Op == BO_And && Set)) {
    auto Table = zipTables(Op, A.Form->table(), *Bits, Int64);
    if (!Table || (Op == BO_And && Clear))
      return Table;
    std::optional<LaneForm> Sum = Rest.plus(*Table);
    if (Sum && A.Form->table().bounds().first < 0)
      Sum->Exact = false;
    return Sum;
  }
  if (const auto Mask = B.asConstant(); Op == BO_And && Mask && *Mask > 0 &&
                                        isMask_64(*Mask) && *Mask < INT32_MAX)
    return remainder(
        A, binary(BO_Shr, A, Value::constant(bit_width(uint64_t(*Mask))), Type),
        LaneTable(*Mask + 1));
  return std::nullopt;
}

/// The form of the result before it wraps around.
static std::optional<LaneForm> formOf(BinaryOperatorKind Op, const Value &A,
                                      const Value &B, IntType Type) {
  if (const auto X = A.asTable(), Y = B.asTable();
      X && Y && !BinaryOperator::isAdditiveOp(Op) && Op != BO_Mul)
    return zipTables(Op, *X, *Y, Type);
  const std::optional<int64_t> C = B.asConstant();
  switch (Op) {
  case BO_Add:
    return A.form().plus(B.form());
  case BO_Sub:
    return A.form().minus(B.form());
  case BO_Mul:
    return A.form().times(B.form());
  case BO_Shl:
    if (A.asConstant() == 1 || !B.uniformIn(Block) || !A.Form)
      return std::nullopt;
    return A.form().times(binary(BO_Shl, Value::constant(1), B, Type).form());
  case BO_Shr:
    // A 64-bit form does not tell the largest unsigned values from negative.
    if (!A.Form || !C || uint64_t(*C) >= 31 ||
        (!Type.Signed && A.Known.Lo < 0 && !A.Known.IsIndex))
      return std::nullopt;
    return divideDown(*A.Form, int64_t(1) << *C);
  case BO_Div:
    if (!A.Form || !C || (A.Known.Lo < 0 && !A.Known.IsIndex))
      return std::nullopt;
    return divideDown(*A.Form, *C);
  case BO_Rem:
    return remainder(A, binary(BO_Div, A, B, Type), B.form());
  default:
    return bitwiseForm(Op, A, B, Type);
  }
}

/// Whether \p Part is \p Whole with all but some of its bits cleared.
static bool isMasked(const Value &Part, const Value &Whole, IntType Type) {
  return Part.Number ==
         numberOf(BO_And, Type.Width, Type.Signed, Whole.Number,
                  Value::constant(Type.wrap(~Part.Known.Zero)).Number);
}

/// Whether \p Index is `k * blockDim.x + threadIdx.x`, and \p Width blockDim.x.
static bool countsRows(const Value &Index, const Value &Width) {
  const LaneForm Divisor = Width.form();
  const Symbol *Size = Divisor.asSymbol();
  return Size && Index.Form && Index.Known.IsIndex &&
         Index.Varying.Determines == 1 &&
         isPlaceInRow(Index.Form->filter([&](const Term &T) {
           return !T.mentions(Size->Number) || !T.uniformIn(Block);
         }),
                      Width);
}

Value binary(BinaryOperatorKind Op, const Value &A, const Value &B,
             IntType Type) {
  if (A.Members || B.Members)
    return binary(Op, A.flatten(), B.flatten(), {});
  if (BinaryOperator::isComparisonOp(Op))
    return compare(Op, A, B, Type);

  const std::optional<int64_t> C = B.asConstant();
  if (Type && C && A.asConstant())
    if (auto Folded = fold(Op, A.Known.Lo, *C, Type))
      return Value::constant(*Folded,
                             (A.Varying.Uses | B.Varying.Uses) & RunTime);
  if (Type && (Op == BO_And || Op == BO_Or) && A.Known.isTruth() &&
      B.Known.isTruth() && !A.Pointees && !B.Pointees)
    return logical(Op == BO_And, A, B);
  const bool Commutes =
      Op == BO_Add || Op == BO_Mul || BinaryOperator::isBitwiseOp(Op);
  auto Rank = [](const Value &V) {
    return std::tuple(!V.uniformIn(Warp), !V.uniformIn(Block), !V.asConstant());
  };
  if (Commutes && Rank(A) < Rank(B))
    return binary(Op, B, A, Type);

  if (Type && C) {
    const bool Splits = *C > 0 && isPowerOf2_64(*C) && nonNegative(A, Type);
    if (Op == BO_Rem && Splits)
      return binary(BO_And, A, Value::constant(*C - 1), Type);
    if (Op == BO_Div && Splits)
      return binary(BO_Shr, A, Value::constant(Log2_64(*C)), Type);
    if (Op == BO_Shl && *C >= 0 && *C + 1 < Type.Width)
      return binary(BO_Mul, A, Value::constant(int64_t(1) << *C), Type);
  }
  // x - (x & m) clears the bits of m.
  if (Type && Op == BO_Sub && isMasked(B, A, Type))
    return binary(BO_And, A, Value::constant(Type.wrap(B.Known.Zero)), Type);

  auto Identify = [&](uint64_t X, uint64_t Y, auto... Kind) {
    return Commutes && !C ? numberOf(Op, Kind..., X + Y)
                          : numberOf(Op, Kind..., X, Y);
  };
  Value R =
      opaqueResult(A, B, Identify(A.Number, B.Number, Type.Width, Type.Signed));
  R.Recipe = Identify(A.recipe(), B.recipe());
  R.Varying.DependsOn = dependenceOf(Op, A, B, R.Varying.DependsOn);
  R.Varying.takeInputs(A.Varying, B.Varying);
  if (!Type || R.Pointees)
    return R;
  if (Op == BO_Div && countsRows(A, B)) {
    R.Varying.makeUniformIn(Block);
    R.normalize();
    return R;
  }
  // A product with a condition is a choice between the other factor and zero.
  if (R.Undefined && Op == BO_Mul && A.Known.isTruth() != B.Known.isTruth())
    R.Undefined = A.Known.isTruth() ? undefinedAfter(A, Value(), B)
                                    : undefinedAfter(B, Value(), A);
  R.Known = ValueRange::apply(Op, A.Known, B.Known, Type);
  for (Scope S : {Warp, Block, Grid})
    R.Varying.Bits[S] = varyingBits(Op, A, B, Type, S);
  R.Varying.Determines = determinedBy(Op, A, B);
  // Signed overflow is undefined.
  const bool MayWrap =
      !R.Known.fits(Type) && !R.Known.IsIndex && (!Type.Signed || Op == BO_Shl);
  wrap(R, Type);
  std::optional<LaneForm> Form = formOf(Op, A, B, Type);
  if (Form && (MayWrap || Type.Width < 32))
    Form->Exact = false;
  // x - x / 32 * 32 is x % 32, with all that is known of that.
  if (Form && Op == BO_Sub && B.Form && nonNegative(A, Type))
    if (const unsigned Bits = B.Known.alignment(); Bits && Bits < 16)
      if (Value Low = binary(BO_And, A, Value::constant(lowBits(Bits)), Type);
          Low.Form && Low.Form->number() == Form->number())
        return Low;
  applyForm(R, std::move(Form), Type);
  if (R.wantsDerivation() && !R.From)
    R.From = freeze(
        Derivation{A.form(), B.form(), Op, Type,
                   Type.Width <= 32 || (A.form().Exact && B.form().Exact)});
  return R;
}

std::optional<LaneForm> asRemainder(const Value &Rest) {
  if (Rest.Form)
    return any_of(Rest.Form->terms(),
                  [](const Term &T) {
                    return T.Factor[0] < 0 && !T.Symbols.empty() &&
                           (T.Factor[0] < -1 || T.Symbols.size() > 1);
                  })
               ? std::optional<LaneForm>(*Rest.Form)
               : std::nullopt;
  // The low bits of a symbol are a symbol of their own.
  if (!Rest.From || !isMask_32(uint32_t(Rest.Known.Hi)))
    return std::nullopt;
  const LaneForm &Whole = Rest.From->Left;
  if (!isMasked(Rest, Value::uniform(Whole.number()), Rest.From->Type))
    return std::nullopt;
  const std::optional<LaneForm> Multiple =
      Value::uniform(numberOf(Rest.Number, BO_Shr))
          .form()
          .times(LaneTable(int64_t(~Rest.Known.Zero + 1)));
  return Multiple ? Whole.minus(*Multiple) : std::nullopt;
}

Value minOrMax(bool IsMax, const Value &A, const Value &B, IntType Type) {
  const Value TakesSecond =
      IsMax ? compare(BO_LT, A, B, Type) : compare(BO_LT, B, A, Type);
  if (auto C = TakesSecond.asConstant())
    return *C ? B : A;
  const uint64_t Number = numberOf(IsMax, Type.Signed, A.Number + B.Number);
  if (!Type)
    return opaqueResult(A, B, Number);
  Value R = choose(A, B, Number,
                   {TakesSecond.variance(), TakesSecond.Varying.Why,
                    TakesSecond.asTable() ? &TakesSecond : nullptr});
  if (!R.asTable() && !R.asConstant()) {
    R.renumber(Number);
    if (R.wantsDerivation())
      R.From = eitherOf(A, B);
    R.Recipe = numberOf(IsMax, A.recipe() + B.recipe());
  }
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
