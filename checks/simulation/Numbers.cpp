#include "simulation/Numbers.h"
#include "simulation/Memory.h"
#include "llvm/ADT/bit.h"
#include <cmath>

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

double ScalarType::toReal(int64_t Bits) const {
  return Bytes == 8 ? bit_cast<double>(Bits) : bit_cast<float>(uint32_t(Bits));
}

int64_t ScalarType::fromReal(double Real) const {
  return Bytes == 8 ? bit_cast<int64_t>(Real)
                    : wrap(bit_cast<uint32_t>(float(Real)));
}

unsigned firstThread(const ThreadSet &Threads) {
  for (unsigned W = 0; W < Threads.Words.size(); ++W)
    if (Threads.Words[W])
      return W * ThreadSet::WordBits + countr_zero(Threads.Words[W]);
  return 0;
}

Numbers Numbers::plus(int64_t Offset) const {
  return Offset ? advance(*this, Offset, 1) : *this;
}

void Numbers::inheritUnset(const Numbers &Other) {
  if (!Unset)
    Unset = Other.Unset;
  else if (Other.Unset && Other.Unset != Unset)
    setUnset(Unset->Items.size(), [&](unsigned T) {
      return unsetIn(T) ? unsetIn(T) : Other.unsetIn(T);
    });
}

void Numbers::keepUnsetWhere(const Numbers &Truth) {
  if (Unset)
    setUnset(Unset->Items.size(),
             [&](unsigned T) { return Truth[T] ? unsetIn(T) : 0; });
}

Calculation *derive(Numbers &Result, Calculation::Kind Is, ScalarType Type,
                    const Numbers &A, const Numbers &B) {
  // Long computations with reals hardly ever lead to an index.
  constexpr unsigned LargestWhole = 150, LargestReal = 6;
  auto SizeOf = [](const Numbers &N) { return N.Origin ? N.Origin->Size : 0; };
  const unsigned Below = SizeOf(A) + SizeOf(B);
  if (!Below || Below >= (Type.IsReal ? LargestReal : LargestWhole))
    return nullptr;
  auto *New = new Calculation;
  New->Is = Is;
  New->Type = Type;
  New->Size = Below + 1;
  // An operand with a calculation need not keep its numbers alive.
  for (auto [Own, Operand] : {std::pair(&New->A, &A), {&New->B, &B}})
    if (Operand->Origin) {
      Own->From = Operand->From;
      Own->Origin = Operand->Origin;
    } else {
      *Own = *Operand;
    }
  Result.Origin = New;
  return New;
}

Numbers asInput(Numbers Value, Calculation::Kind Is, uint64_t Key,
                ScalarType Type, const Numbers &Address) {
  auto *New = new Calculation;
  New->Is = Is;
  New->Type = Type;
  New->Key = Key;
  New->A = Value;
  New->B = Address;
  New->B.Origin = nullptr;
  Value.Origin = New;
  return Value;
}

std::optional<int64_t> Numbers::commonTo(const ThreadSet &Threads) const {
  if (!Each)
    return Same;
  const int64_t First = (*this)[firstThread(Threads)];
  for (unsigned T = 0; T < threads(); ++T)
    if (Each->Items[T] != First && Threads.contains(T))
      return std::nullopt;
  return First;
}

ThreadSet Numbers::trueIn(const ThreadSet &Threads) const {
  if (!Each)
    return Same ? Threads : ThreadSet();
  ThreadSet True;
  for (unsigned T = 0; T < threads(); ++T)
    True.insert(T, Each->Items[T]);
  return True & Threads;
}

template <typename Number, typename Reader>
static Numbers compare(BinaryOperatorKind Op, const Numbers &A,
                       const Numbers &B, Reader Read) {
  auto Test = [&](const Numbers &X, const Numbers &Y, auto Holds) {
    return X.zip(Y,
                 [=](int64_t P, int64_t Q) { return Holds(Read(P), Read(Q)); });
  };
  if (Op == BO_LT || Op == BO_GT)
    return Test(Op == BO_LT ? A : B, Op == BO_LT ? B : A, std::less<Number>());
  if (Op == BO_LE || Op == BO_GE)
    return Test(Op == BO_LE ? A : B, Op == BO_LE ? B : A,
                std::less_equal<Number>());
  Numbers Result = Op == BO_EQ ? Test(A, B, std::equal_to<Number>())
                               : Test(A, B, std::not_equal_to<Number>());
  if (Result.From & (OwnData | Lost) && !(A.isUniform() && B.isUniform()))
    Result.From |= Picks;
  if (Result.From & (Polled | Ticket))
    Result.From |= Signal;
  return Result;
}

static Numbers calculateReal(BinaryOperatorKind Op, const Numbers &A,
                             const Numbers &B, ScalarType Type) {
  auto Apply = [&](auto Of) {
    return A.zip(B, [=](int64_t X, int64_t Y) {
      return Type.fromReal(Of(Type.toReal(X), Type.toReal(Y)));
    });
  };
  switch (Op) {
  case BO_Add:
    return Apply(std::plus());
  case BO_Sub:
    return Apply(std::minus());
  case BO_Mul:
    return Apply(std::multiplies());
  case BO_Div:
    return Apply(std::divides());
  default:
    return compare<double>(Op, A, B, [=](int64_t X) { return Type.toReal(X); });
  }
}

static Numbers lostLike(const Numbers &N) {
  Numbers Same = N.with(Lost);
  Same.Origin = nullptr;
  return Same;
}

static Numbers calculateWhole(BinaryOperatorKind Op, const Numbers &A,
                              const Numbers &B, ScalarType Type) {
  auto Apply = [&](auto Of) {
    return A.zip(B,
                 [=](uint64_t X, uint64_t Y) { return Type.wrap(Of(X, Y)); });
  };
  // Such an argument is a logarithm, and was guessed far too large.
  if (BinaryOperator::isShiftOp(Op) && B.From & AnyUnknown &&
      uint64_t(B[0]) >= 8U * Type.Bytes)
    return lostLike(A);
  // A width and a mask that come from memory belong together, as those of a
  // warp do. Made-up ones would not.
  if ((BinaryOperator::isShiftOp(Op) || Op == BO_And) && B.From & CommonData &&
      A.isExact() && !A.isUniform())
    return lostLike(A);
  auto Quotient = [=](uint64_t X, uint64_t Y) -> uint64_t {
    if (!Y)
      return 0;
    if (!Type.IsSigned)
      return X / Y;
    return int64_t(Y) == -1 ? -X : int64_t(X) / int64_t(Y);
  };
  switch (Op) {
  case BO_Add:
    return Apply(std::plus());
  case BO_Sub:
    return Apply(std::minus());
  case BO_Mul:
    return Apply(std::multiplies());
  case BO_Div:
    return Apply(Quotient);
  case BO_Rem:
    return Apply(
        [=](uint64_t X, uint64_t Y) { return Y ? X - Quotient(X, Y) * Y : 0; });
  case BO_LAnd:
    return Apply(std::logical_and());
  case BO_LOr:
    return Apply(std::logical_or());
  case BO_And:
    return Apply(std::bit_and());
  case BO_Or:
    return Apply(std::bit_or());
  case BO_Xor:
    return Apply(std::bit_xor());
  case BO_Shl:
    return Apply([](uint64_t X, uint64_t Y) { return Y < 64 ? X << Y : 0; });
  case BO_Shr:
    return Apply([=](uint64_t X, uint64_t Y) -> uint64_t {
      return Y > 63 ? 0 : Type.IsSigned ? int64_t(X) >> Y : X >> Y;
    });
  default:
    auto Same = [](int64_t X) { return X; };
    return Type.IsSigned ? compare<int64_t>(Op, A, B, Same)
                         : compare<uint64_t>(Op, A, B, Same);
  }
}

Numbers calculate(BinaryOperatorKind Op, const Numbers &A, const Numbers &B,
                  ScalarType Type) {
  Numbers Result = Type.IsReal ? calculateReal(Op, A, B, Type)
                               : calculateWhole(Op, A, B, Type);
  if (Op >= BO_LT && Op <= BO_NE &&
      (!A.isUniform() || !B.isUniform() || Result.From & UsesAnyBlockIndex))
    Result.From |= Selects;
  if (Calculation *Step = derive(Result, Calculation::Operation, Type, A, B))
    Step->Op = Op;
  // A mask of zero discards what was read.
  if (Result.hasUnset() && !Type.IsReal && is_contained({BO_Mul, BO_And}, Op))
    for (const Numbers *Mask : {&A, &B})
      if (!Mask->hasUnset())
        Result.keepUnsetWhere(*Mask);
  return Result;
}

Numbers extreme(Calculation::Kind Which, const Numbers &A, const Numbers &B,
                ScalarType Type) {
  Numbers Result = A.zip(B, [=](int64_t X, int64_t Y) {
    const bool IsLess = Type.IsReal     ? Type.toReal(X) < Type.toReal(Y)
                        : Type.IsSigned ? X < Y
                                        : uint64_t(X) < uint64_t(Y);
    return IsLess == (Which == Calculation::Least) ? X : Y;
  });
  derive(Result, Which, Type, A, B);
  return Result;
}

Numbers advance(const Numbers &Address, const Numbers &Count, int64_t Bytes) {
  Numbers Result = Address.zip(
      Count, [=](uint64_t Start, uint64_t I) { return Start + I * Bytes; });
  if (Calculation *Step =
          derive(Result, Calculation::Element, {}, Address, Count))
    Step->Key = Bytes;
  return Result;
}

static Numbers convertNumbers(const Numbers &N, ScalarType From,
                              ScalarType To) {
  if (From.IsReal)
    return N.map([=](int64_t Bits) {
      const double Real = From.toReal(Bits);
      return To.IsReal                ? To.fromReal(Real)
             : std::fabs(Real) < 9e18 ? To.wrap(int64_t(Real))
                                      : 0;
    });
  if (To.IsReal)
    return N.map([=](int64_t X) {
      return To.fromReal(From.IsSigned ? double(X) : double(uint64_t(X)));
    });
  if (To.Bytes == 8 || (To.IsSigned == From.IsSigned && To.Bytes >= From.Bytes))
    return N;
  return N.map([=](int64_t X) { return To.wrap(X); });
}

Numbers convert(const Numbers &N, ScalarType From, ScalarType To) {
  if (To.IsBool)
    return From.IsBool ? N : calculate(BO_NE, N, 0, From);
  if (From.Bytes == To.Bytes && From.IsSigned == To.IsSigned &&
      From.IsReal == To.IsReal)
    return N;
  Numbers Result = convertNumbers(N, From, To);
  Result.Origin = nullptr;
  if (Calculation *Step = derive(Result, Calculation::Conversion, To, N))
    Step->Source = From;
  return Result;
}

Numbers blend(const ThreadSet &Where, const Numbers &Chosen,
              const Numbers &Others, unsigned Threads) {
  Numbers Result =
      Numbers::generate(Threads, Chosen.From | Others.From, [&](unsigned T) {
        return Where.contains(T) ? Chosen[T] : Others[T];
      });
  if (Chosen.hasUnset() || Others.hasUnset())
    Result.setUnset(Threads, [&](unsigned T) {
      return (Where.contains(T) ? Chosen : Others).unsetIn(T);
    });
  if (Calculation *Step =
          derive(Result, Calculation::Blend, {}, Chosen, Others))
    Step->Where = std::make_unique<ThreadSet>(Where);
  return Result;
}

uint64_t scramble(uint64_t A, uint64_t B) {
  constexpr uint64_t Odd = 0x9e3779b97f4a7c15;
  const uint64_t Mixed = (A * Odd ^ A >> 29) + B + 1;
  return (Mixed ^ Mixed >> 32) * Odd >> 16;
}

int64_t madeUp(uint64_t Seed, ScalarType Type, int64_t Values) {
  const uint64_t Bits = scramble(Seed) >> 16;
  if (Type.IsPointer)
    return globalAddress(Bits);
  if (Type.IsReal)
    return Type.fromReal(double(Bits % 4096 + 1) / 1024);
  return Type.IsBool ? Bits % 2 : Bits % Values;
}

} // namespace warplint::simulation
