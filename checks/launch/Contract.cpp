#include "launch/Contract.h"
#include "domain/Immutable.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

unsigned Contract::add(Quantity New) {
  Quantities.push_back(std::move(New));
  return Quantities.size() - 1;
}

unsigned Contract::constant(int64_t Value) {
  const Quantity New{ValueRange::constant(Value)};
  const auto Old = find_if(Quantities, [&](const Quantity &One) {
    return One.Known == New.Known && !One.IsFromTest && !One.Parameter;
  });
  return Old == Quantities.end() ? add(New) : Old - Quantities.begin();
}

void Contract::forEachPosition(function_ref<void(unsigned &)> Visit) {
  for_each(Sizes, Visit);
  for (const auto Table : Tables)
    for (auto &Entry : this->*Table)
      Visit(Entry.second);
}

bool Contract::propagate() {
  for (Quantity &One : Quantities) {
    if (One.isOperation()) {
      ValueRange A = Quantities[One.Left].Known,
                 B = Quantities[One.Right].Known;
      A.wrap(One.Type);
      B.wrap(One.Type);
      A.normalize();
      B.normalize();
      const auto Folded = A.isConstant() && B.isConstant()
                              ? fold(One.Op, A.Lo, B.Lo, One.Type)
                              : std::nullopt;
      ValueRange Result = Folded ? ValueRange::constant(*Folded)
                                 : ValueRange::apply(One.Op, A, B, One.Type);
      // Signed arithmetic does not overflow.
      ValueRange Limits;
      Limits.wrap(One.Type);
      if (One.Type.Signed && One.Op != BO_Shl)
        Result.narrow(Limits.Lo, Limits.Hi);
      Result.wrap(One.Type);
      One.Known.meet(Result);
    }
    if (!One.Known.tighten())
      return false;
  }
  return true;
}

bool Contract::waitsForCaller() const {
  return !Entry.empty() && any_of(Quantities, [](const Quantity &One) {
    // The caller may decide a choice such as `fast ? 64 : 128`.
    return (One.Parameter || One.ReachesBound) && !One.Known.isConstant();
  });
}

std::optional<Contract> Contract::calledBy(const Contract &Call) const {
  if (Call.From != Seen) {
    Contract Same = *this;
    Same.Entry.clear();
    return Same;
  }
  Contract Result{From, Callee, Call.Entry, Call.Quantities};
  std::vector<unsigned> Moved{0};
  for (Quantity One : drop_begin(Quantities)) {
    const auto Passed = One.Parameter ? Call.Arguments.find(*One.Parameter)
                                      : Call.Arguments.end();
    if (Passed != Call.Arguments.end()) {
      Quantity &Own = Result.Quantities[Passed->second];
      Own.IsFromTest |= One.IsFromTest && !Own.Known.isConstant();
      Own.Known.meet(One.Known);
      Moved.push_back(Passed->second);
      continue;
    }
    One.Parameter.reset();
    One.Left = Moved[One.Left];
    One.Right = Moved[One.Right];
    Moved.push_back(Result.add(std::move(One)));
  }
  Result.Sizes = Sizes;
  for (const auto Table : Tables)
    Result.*Table = this->*Table;
  Result.forEachPosition(
      [&](unsigned &Position) { Position = Moved[Position]; });
  return Result.propagate() ? std::optional(Result) : std::nullopt;
}

Contract Contract::join(const Contract &Other) const {
  Contract Result{std::max(From, Other.From), Callee};
  std::map<std::pair<unsigned, unsigned>, unsigned> Joined;
  std::function<unsigned(unsigned, unsigned)> Join = [&](unsigned Own,
                                                         unsigned Others) {
    if (!Own || !Others)
      return 0U;
    if (const auto Old = Joined.find({Own, Others}); Old != Joined.end())
      return Old->second;
    const Quantity &A = Quantities[Own], &B = Other.Quantities[Others];
    const Quantity &Larger = A.Known.Hi < B.Known.Hi ? B : A;
    Quantity Both{A.Known.join(B.Known)};
    Both.Name = A.Name.empty() ? B.Name : A.Name;
    Both.IsFromTest = A.IsFromTest && B.IsFromTest;
    Both.ReachesBound = Larger.ReachesBound || Larger.Known.isConstant();
    if (A.isOperation() && A.Op == B.Op && A.Type.Width == B.Type.Width &&
        A.Type.Signed == B.Type.Signed) {
      Both.Op = A.Op;
      Both.Type = A.Type;
      Both.Left = Join(A.Left, B.Left);
      Both.Right = Join(A.Right, B.Right);
    }
    return Joined[{Own, Others}] = Result.add(std::move(Both));
  };
  for (auto [Both, A, B] : zip(Result.Sizes, Sizes, Other.Sizes))
    Both = Join(A, B);
  for (const auto Table : Tables)
    for (const auto &[Where, A] : this->*Table)
      if (const auto B = (Other.*Table).find(Where); B != (Other.*Table).end())
        if (const unsigned Both = Join(A, B->second))
          (Result.*Table)[Where] = Both;
  return Result;
}

uint64_t Contract::digest(bool WithMemory) const {
  // An unknown counts by the order in which it is met.
  std::map<unsigned, uint64_t> Met;
  std::function<uint64_t(unsigned)> Of = [&](unsigned Position) {
    const Quantity &One = Quantities[Position];
    if (One.Known.isConstant())
      return numberOf(One.Known.Lo);
    if (const auto Old = Met.find(Position); Old != Met.end())
      return Old->second;
    uint64_t Own = numberOf(One.Known.Lo, One.Known.Hi, One.Known.alignment());
    if (One.isOperation())
      for (const unsigned Operand : {One.Left, One.Right})
        Own = numberOf(Own, One.Op, Of(Operand));
    else
      Own = numberOf(Own, Met.size());
    return Met[Position] = Own;
  };
  uint64_t All = numberOf(From);
  for (const auto Table :
       ArrayRef(Tables).take_front(WithMemory ? std::size(Tables) : 1))
    for (const auto &[Where, Position] : this->*Table)
      All = numberOf(All, Where, Of(Position));
  for (const unsigned Position :
       ArrayRef(Sizes).take_front(SharedBytes + WithMemory))
    All = numberOf(All, Of(Position));
  return All;
}

std::string Contract::spell(unsigned Position) const {
  constexpr unsigned Deepest = 5;
  std::function<std::string(unsigned, unsigned, bool)> Spell =
      [&](unsigned Which, unsigned Depth, bool IsOperand) -> std::string {
    const Quantity &One = Quantities[Which];
    if (One.Known.isConstant())
      return itostr(One.Known.Lo);
    if (!One.isOperation() || Depth == Deepest || One.Parameter)
      return One.Name.empty() ? "?" : One.Name;
    const ValueRange &Right = Quantities[One.Right].Known;
    // A conversion adds zero.
    if (One.Op == BO_Add && Right.isConstant() && !Right.Lo)
      return Spell(One.Left, Depth, IsOperand);
    const bool Subtracts = One.Op == BO_Add && Right.isConstant() &&
                           Right.Lo < 0 && Right.Lo != INT64_MIN;
    const std::string Text =
        Spell(One.Left, Depth + 1, true) +
        (Subtracts ? " - " + itostr(-Right.Lo)
                   : " " + BinaryOperator::getOpcodeStr(One.Op).str() + " " +
                         Spell(One.Right, Depth + 1, true));
    return IsOperand ? "(" + Text + ")" : Text;
  };
  return Spell(Position, 0, false);
}

StringRef nameInSymbol(StringRef Symbol) { return Symbol.split(' ').first; }

} // namespace warplint
