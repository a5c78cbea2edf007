// The domain of lane forms: what each thread of a block holds.
#ifndef WARPLINT_DOMAIN_LANEFORM_H
#define WARPLINT_DOMAIN_LANEFORM_H

#include "domain/Immutable.h"
#include "domain/LaneTable.h"
#include "domain/ValueRange.h"
#include "domain/Variance.h"
#include "llvm/ADT/SmallVector.h"

namespace warplint {

struct Derivation;

/// A number that is not known: a parameter, blockIdx.x, the rounds of a loop so
/// far, a load, or the result of an operation that forms cannot express.
struct Symbol {
  /// As in Value.
  uint64_t Number, Recipe;
  int64_t Lo = INT64_MIN, Hi = INT64_MAX;
  /// How many low bits are zero.
  uint8_t Alignment = 0;
  /// The scopes in which it may differ.
  Scopes Differs = scopesFrom(Grid);
  /// Coarse marks a quotient such as `i / width`, which most warps agree on.
  Dependence DependsOn = Dependence::None;
  /// Whether a join made it. At zero, the form is the first of those joined.
  bool IsJoin = false;
  Immutable<Derivation> From = nullptr;

  bool uniformIn(Scope S) const { return !(Differs >> S & 1); }
  bool isTruth() const { return Lo >= 0 && Hi <= 1; }
};

/// A table times a product of symbols.
struct Term {
  LaneTable Factor;
  /// Sorted by number.
  llvm::SmallVector<Symbol, 2> Symbols;

  bool uniformIn(Scope S) const;
  bool mentions(uint64_t SymbolNumber) const;
};

/// A sum of terms. With blocks of 16 by 16, `threadIdx.y * width + threadIdx.x`
/// is {0 0 ... 1 1 ...} * width + {0 1 2 ... 0 1 2 ...}. A condition is 0 or 1,
/// so `!a` is 1 - a, and `a && b` is a * b.
///
/// Contract: each symbol has a value in each thread, within what is known of
/// it, that makes the sum equal the value modulo 2^32; modulo 2^64 if Exact.
///
/// An operation gives nothing if its result would be too large. The value then
/// becomes a symbol of its own.
class LaneForm {
public:
  LaneForm(const LaneTable &Table = {});
  explicit LaneForm(const Symbol &Alone) : Terms{{1, {Alone}}} {}

  /// Without a zero factor, and each with other symbols.
  llvm::ArrayRef<Term> terms() const { return Terms; }
  /// The term without symbols.
  LaneTable table() const;
  bool hasSymbols() const {
    return !Terms.empty() && !Terms.back().Symbols.empty();
  }
  std::optional<int64_t> asConstant() const {
    return hasSymbols() ? std::nullopt : table().asConstant();
  }
  /// The symbol, if it is nothing else.
  const Symbol *asSymbol() const;
  bool uniformIn(Scope S) const;
  bool mentions(uint64_t SymbolNumber) const;
  /// The least and the greatest sum, or wider bounds.
  std::pair<int64_t, int64_t> bounds() const;
  /// The threads in which some term is not zero.
  ThreadSet maybeNonZero() const;

  std::optional<LaneForm> plus(const LaneForm &Other) const;
  std::optional<LaneForm> minus(const LaneForm &Other) const;
  std::optional<LaneForm> times(const LaneForm &Other) const;
  /// The terms that \p Keep.
  LaneForm filter(llvm::function_ref<bool(const Term &)> Keep) const;
  LaneForm withoutTable() const {
    return filter([](const Term &T) { return !T.Symbols.empty(); });
  }
  /// What multiplies a symbol: 4 * n for k in `4 * n * k + t`.
  LaneForm factorOf(uint64_t SymbolNumber) const;
  /// The greatest constant and the uniform symbols that divide every term.
  Term commonFactor() const;
  /// How many low bits are zero.
  unsigned alignment() const;
  /// The bits of a lane's number that surely change it in the first lanes.
  uint8_t laneBits() const;
  /// If \p Divisor divides the factor of every term.
  std::optional<LaneForm> dividedBy(int64_t Divisor) const;
  /// With symbols taken to be one if they have the same recipe.
  std::optional<LaneForm> byRecipe() const;

  /// For a value that is this or \p Other, the same one in all threads, if they
  /// differ uniformly. The difference becomes a multiple of the symbol \p Site:
  /// t and t + 256 give t + 256 * Site.
  ///
  /// This is its own widening. Joined into again, the result keeps its terms,
  /// and the factor of Site can only shrink to a divisor.
  std::optional<LaneForm> join(const LaneForm &Other, uint64_t Site) const;

  /// Equal for equal forms, and for a lone symbol that symbol's.
  uint64_t number() const { return digest(&Symbol::Number); }
  uint64_t recipe() const { return digest(&Symbol::Recipe); }
  bool operator==(const LaneForm &Other) const;
  void dump(llvm::raw_ostream &Out,
            llvm::function_ref<std::string(const Symbol &)> NameOf) const;

  bool Exact = true;

private:
  [[nodiscard]] bool add(Term New);
  uint64_t digest(uint64_t Symbol::*Id) const;

  /// Sorted by their symbols, so the one without any comes first.
  llvm::SmallVector<Term, 2> Terms;
};

/// The operation behind a symbol, such as `i / width`; or, for a choice, one of
/// its alternatives. It serves to work an example out.
struct Derivation {
  LaneForm Left, Right;
  clang::BinaryOperatorKind Op = clang::BO_Add;
  IntType Type = Int64;
  /// Whether it is that operation, and not only an example.
  bool IsExact = false;
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_LANEFORM_H
