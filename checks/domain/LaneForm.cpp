#include "domain/LaneForm.h"
#include "domain/Immutable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;

namespace warplint {

constexpr size_t MaxTerms = 12, MaxSymbolsInTerm = 5;

static bool precedes(const Symbol &A, const Symbol &B) {
  return A.Number < B.Number;
}

static bool precedes(const Term &A, const Term &B) {
  return std::lexicographical_compare(
      A.Symbols.begin(), A.Symbols.end(), B.Symbols.begin(), B.Symbols.end(),
      [](const Symbol &X, const Symbol &Y) { return precedes(X, Y); });
}

/// Sorts a product. A truth times itself is that truth.
static void canonicalize(SmallVectorImpl<Symbol> &Symbols) {
  sort(Symbols,
       [](const Symbol &A, const Symbol &B) { return precedes(A, B); });
  Symbols.erase(unique(Symbols,
                       [](const Symbol &A, const Symbol &B) {
                         return A.Number == B.Number && A.isTruth();
                       }),
                Symbols.end());
}

bool Term::uniformIn(Scope S) const {
  return Factor.uniformIn(S) &&
         all_of(Symbols, [S](const Symbol &One) { return One.uniformIn(S); });
}

bool Term::mentions(uint64_t SymbolNumber) const {
  return any_of(Symbols,
                [&](const Symbol &One) { return One.Number == SymbolNumber; });
}

LaneForm::LaneForm(const LaneTable &Table) {
  if (Table.asConstant() != 0)
    Terms.push_back({Table, {}});
}

LaneTable LaneForm::table() const {
  return !Terms.empty() && Terms.front().Symbols.empty() ? Terms.front().Factor
                                                         : LaneTable();
}

const Symbol *LaneForm::asSymbol() const {
  return Terms.size() == 1 && Terms[0].Symbols.size() == 1 &&
                 Terms[0].Factor.asConstant() == 1
             ? &Terms[0].Symbols[0]
             : nullptr;
}

bool LaneForm::uniformIn(Scope S) const {
  return all_of(Terms, [S](const Term &T) { return T.uniformIn(S); });
}

bool LaneForm::mentions(uint64_t SymbolNumber) const {
  return any_of(Terms, [&](const Term &T) { return T.mentions(SymbolNumber); });
}

std::pair<int64_t, int64_t> LaneForm::bounds() const {
  constexpr std::pair<int64_t, int64_t> Any{INT64_MIN, INT64_MAX};
  int64_t SumLo = 0, SumHi = 0;
  for (const Term &T : Terms) {
    auto [Lo, Hi] = T.Factor.bounds();
    for (const Symbol &S : T.Symbols) {
      std::array<int64_t, 4> Corners{};
      if (MulOverflow(Lo, S.Lo, Corners[0]) ||
          MulOverflow(Lo, S.Hi, Corners[1]) ||
          MulOverflow(Hi, S.Lo, Corners[2]) ||
          MulOverflow(Hi, S.Hi, Corners[3]))
        return Any;
      Lo = *min_element(Corners);
      Hi = *max_element(Corners);
    }
    if (AddOverflow(SumLo, Lo, SumLo) || AddOverflow(SumHi, Hi, SumHi))
      return Any;
  }
  return {SumLo, SumHi};
}

ThreadSet LaneForm::maybeNonZero() const {
  ThreadSet Found;
  for (const Term &T : Terms)
    Found = Found | T.Factor.nonZero();
  return Found;
}

bool LaneForm::add(Term New) {
  auto *At =
      partition_point(Terms, [&](const Term &T) { return precedes(T, New); });
  if (At == Terms.end() || precedes(New, *At)) {
    if (New.Factor.asConstant() != 0)
      Terms.insert(At, std::move(New));
    return Terms.size() <= 2 * MaxTerms;
  }
  const std::optional<LaneTable> Sum = At->Factor.plus(New.Factor);
  if (!Sum)
    return false;
  At->Factor = *Sum;
  // A loop's exit can make a symbol vary in one operand and not in the other.
  for (auto [Old, Other] : zip(At->Symbols, New.Symbols))
    Old.Differs |= Other.Differs;
  if (Sum->asConstant() == 0)
    Terms.erase(At);
  return true;
}

std::optional<LaneForm> LaneForm::plus(const LaneForm &Other) const {
  LaneForm Sum = *this;
  Sum.Exact &= Other.Exact;
  if (!all_of(Other.Terms, [&](const Term &T) { return Sum.add(T); }) ||
      Sum.Terms.size() > MaxTerms)
    return std::nullopt;
  return Sum;
}

std::optional<LaneForm> LaneForm::minus(const LaneForm &Other) const {
  const std::optional<LaneForm> Negated = Other.times(LaneTable(-1));
  return Negated ? plus(*Negated) : std::nullopt;
}

std::optional<LaneForm> LaneForm::times(const LaneForm &Other) const {
  LaneForm Product;
  Product.Exact = Exact && Other.Exact;
  for (const Term &A : Terms)
    for (const Term &B : Other.Terms) {
      const std::optional<LaneTable> Factor = A.Factor.times(B.Factor);
      Term New{Factor.value_or(0), A.Symbols};
      if (!B.Symbols.empty()) {
        New.Symbols.append(B.Symbols);
        canonicalize(New.Symbols);
      }
      if (!Factor || New.Symbols.size() > MaxSymbolsInTerm ||
          !Product.add(std::move(New)))
        return std::nullopt;
    }
  if (Product.Terms.size() > MaxTerms)
    return std::nullopt;
  return Product;
}

LaneForm LaneForm::filter(function_ref<bool(const Term &)> Keep) const {
  LaneForm Part;
  Part.Exact = Exact;
  copy_if(Terms, std::back_inserter(Part.Terms), Keep);
  return Part;
}

LaneForm LaneForm::factorOf(uint64_t SymbolNumber) const {
  LaneForm Factor;
  for (Term T : Terms) {
    const auto *Found = find_if(
        T.Symbols, [&](const Symbol &S) { return S.Number == SymbolNumber; });
    if (Found == T.Symbols.end())
      continue;
    T.Symbols.erase(Found);
    [[maybe_unused]] const bool Added = Factor.add(std::move(T));
    assert(Added && "the terms stay distinct");
  }
  return Factor;
}

Term LaneForm::commonFactor() const {
  uint64_t Divisor = 0;
  Term Common;
  for (const Term &T : Terms)
    Divisor = std::gcd(Divisor, T.Factor.divisor());
  Common.Factor = int64_t(Divisor);
  if (!Terms.empty())
    for (const Symbol &S : Terms.front().Symbols)
      if (S.uniformIn(Block) && !Common.mentions(S.Number) &&
          all_of(Terms, [&](const Term &T) { return T.mentions(S.Number); }))
        Common.Symbols.push_back(S);
  return Common;
}

uint8_t LaneForm::laneBits() const {
  const LaneTable Table = table();
  uint8_t Bits = 0;
  for (unsigned Lane = 1; Lane < std::min<unsigned>(warpSize(), Table.size());
       Lane *= 2)
    Bits |= Table[Lane] != Table[0] ? Lane : 0;
  return Bits;
}

unsigned LaneForm::alignment() const {
  unsigned Least = Exact ? 64 : 32;
  for (const Term &T : Terms) {
    unsigned Own = countr_zero(T.Factor.divisor());
    for (const Symbol &S : T.Symbols)
      Own += S.Alignment;
    Least = std::min(Least, Own);
  }
  return Least;
}

std::optional<LaneForm> LaneForm::dividedBy(int64_t Divisor) const {
  assert(Divisor > 0);
  LaneForm Quotient = *this;
  for (Term &T : Quotient.Terms) {
    if (T.Factor.divisor() % Divisor)
      return std::nullopt;
    const auto Part =
        T.Factor.zip(Divisor, '/', [](int64_t A, int64_t B) { return A / B; });
    if (!Part)
      return std::nullopt;
    T.Factor = *Part;
  }
  return Quotient;
}

std::optional<LaneForm> LaneForm::byRecipe() const {
  LaneForm Alike;
  for (Term T : Terms) {
    for (Symbol &S : T.Symbols)
      S.Number = S.Recipe;
    canonicalize(T.Symbols);
    if (!Alike.add(std::move(T)))
      return std::nullopt;
  }
  return Alike;
}

std::optional<LaneForm> LaneForm::join(const LaneForm &Other,
                                       uint64_t Site) const {
  auto IsOwn = [Site](const Term &T) { return T.mentions(Site); };
  LaneForm Base = filter(std::not_fn(IsOwn));
  std::optional<LaneForm> Difference = Other.minus(Base);
  if (!Difference)
    return std::nullopt;
  // Only its terms are looked at, so they need not be in order.
  append_range(Difference->Terms, make_filter_range(Terms, IsOwn));
  if (!Difference->uniformIn(Warp))
    return std::nullopt;
  Base.Exact &= Other.Exact;
  if (Difference->Terms.empty())
    return Base;

  const Scope Within = Difference->uniformIn(Block) ? Block : Warp;
  Term Multiple = Difference->commonFactor();
  erase_if(Multiple.Symbols, [&](const Symbol &S) { return S.Number == Site; });
  // With a factor of 1, the symbol can stand for the uniform terms too.
  if (Multiple.Symbols.empty() && Multiple.Factor.asConstant() == 1)
    Base = Base.filter([](const Term &T) { return !T.uniformIn(Block); });
  Symbol Own{Site, Site};
  Own.Differs = scopesFrom(Scope(Within + 1));
  Own.IsJoin = true;
  Multiple.Symbols.push_back(Own);
  canonicalize(Multiple.Symbols);
  if (!Base.add(std::move(Multiple)) || Base.Terms.size() > MaxTerms)
    return std::nullopt;
  return Base;
}

uint64_t LaneForm::digest(uint64_t Symbol::*Id) const {
  if (const Symbol *Alone = asSymbol())
    return Alone->*Id;
  uint64_t Sum = table().hash();
  // The order of the terms and of their symbols must not matter.
  for (const Term &T : Terms) {
    uint64_t Product = 0;
    for (const Symbol &S : T.Symbols)
      Product += numberOf(S.*Id);
    if (!T.Symbols.empty())
      Sum += numberOf(T.Factor.hash(), Product);
  }
  return Sum;
}

bool LaneForm::operator==(const LaneForm &Other) const {
  auto SameSymbol = [](const Symbol &A, const Symbol &B) {
    return std::tie(A.Number, A.Lo, A.Hi, A.Alignment, A.Differs) ==
           std::tie(B.Number, B.Lo, B.Hi, B.Alignment, B.Differs);
  };
  return Exact == Other.Exact &&
         llvm::equal(Terms, Other.Terms, [&](const Term &A, const Term &B) {
           return A.Factor == B.Factor &&
                  llvm::equal(A.Symbols, B.Symbols, SameSymbol);
         });
}

void LaneForm::dump(raw_ostream &Out,
                    function_ref<std::string(const Symbol &)> NameOf) const {
  // Numbers differ from run to run, so the text gives the order.
  SmallVector<std::string> Texts;
  for (const Term &T : Terms) {
    auto Parts = to_vector(map_range(T.Symbols, NameOf));
    sort(Parts);
    if (Parts.empty() || T.Factor.asConstant() != 1) {
      raw_string_ostream Factor(*Parts.insert(Parts.begin(), ""));
      T.Factor.dump(Factor);
    }
    Texts.push_back(llvm::join(Parts, "*"));
  }
  sort(Texts);
  Out << (Texts.empty() ? "0" : llvm::join(Texts, " + "));
}

} // namespace warplint
