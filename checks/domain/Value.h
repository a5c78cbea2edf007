// The abstract values that the interpreter computes with: one of each domain.
#ifndef WARPLINT_DOMAIN_VALUE_H
#define WARPLINT_DOMAIN_VALUE_H

#include "domain/Address.h"
#include "domain/VaryingBits.h"
#include <vector>

namespace clang {
class Expr;
} // namespace clang

namespace warplint {

struct Comparison;
struct MaskOrigin;

/// The threads that hold what a shuffle read from a lane that was not there.
struct UndefinedLanes {
  ThreadSet Threads;
  const clang::Expr *Shuffle;

  bool operator==(const UndefinedLanes &Other) const {
    return Threads == Other.Threads;
  }
};

struct Value {
  using MemberList = std::vector<std::pair<Key, Value>>;

  /// Two values with one number are the same at run time, in each thread.
  uint64_t Number = 0;
  /// See recipe(); zero stands for the number.
  uint64_t Recipe = 0;
  ValueRange Known;
  VaryingBits Varying;
  /// See form(); null for a constant or a symbol. A pointer's is in bytes.
  Immutable<LaneForm> Form = nullptr;
  /// For a symbol; null if it is data, or nothing is known.
  Immutable<Derivation> From = nullptr;
  /// Null means memory that is not tracked.
  Immutable<Places> Pointees = nullptr;
  /// The parts of an aggregate, by key. The rest of this value stands for the
  /// parts that are not listed.
  Immutable<MemberList> Members = nullptr;
  /// For a condition, what it is made of.
  Immutable<std::vector<Comparison>> Comparisons = nullptr;
  /// Null if there are none, or if that is not known.
  Immutable<UndefinedLanes> Undefined = nullptr;
  /// The lane mask that it is, and one that it was computed from.
  const MaskOrigin *Mask = nullptr, *FromMask = nullptr;
  /// For a pointer that has been stepped, the size of what it points to.
  uint32_t ElementSize = 0;

  /// \p Uses is RunTime for one that only the launch makes constant.
  static Value constant(int64_t C, Ingredients Uses = 0);
  static Value uniform(uint64_t Number);
  static Value pointerTo(Place P, uint64_t Number);

  /// Two values with one recipe were computed alike, from loads of the same
  /// addresses. A store or a conversion can still tell them apart, so this
  /// decides what is worth saying, and never a promise.
  uint64_t recipe() const { return Recipe ? Recipe : Number; }
  std::optional<int64_t> asConstant() const {
    return Known.isConstant() ? std::optional(Known.Lo) : std::nullopt;
  }
  /// What each thread holds, if that is known.
  std::optional<LaneTable> asTable() const;
  LaneForm form() const;
  /// Whether its form has the symbol with this number.
  bool mentions(uint64_t SymbolNumber) const {
    return Form ? Form->mentions(SymbolNumber) : Number == SymbolNumber;
  }
  bool uniformIn(Scope S) const { return Varying.uniformIn(S); }
  /// Of a scalar; flatten an aggregate first.
  Variance variance() const { return Varying.variance(); }
  const Places &places() const { return Pointees ? *Pointees : untracked(); }
  bool pointsToLocal() const;

  /// Records that it equals \p New, and numbers it by that.
  void setForm(LaneForm New);
  /// Makes it a symbol of its own.
  void renumber(uint64_t New);
  /// Whether it is a symbol that an example could be worked out for.
  bool wantsDerivation() const {
    return !Form && !Known.isConstant() && Varying.DependsOn < Dependence::Data;
  }
  /// Adds the variance of \p Other, in all bits, with no other change.
  void absorb(const Value &Other);
  /// Makes the value depend on which way \p Gate went, as \p Cause explains.
  void taint(const Variance &Gate, const Step *Cause);
  /// Lets the domains narrow each other.
  void normalize();
  /// Keeps the variance and the places, and drops all that is known of the
  /// bits.
  void forgetNumbers(uint64_t NewNumber);

  Value member(Key K) const;
  /// The part \p K, if it is listed under that very key.
  const Value *listed(Key K) const;
  void setMember(Key K, Value V);
  /// One of the many values that this one stands for, told apart by \p Which.
  Value instance(uint64_t Which) const;
  /// One scalar that stands for every part.
  Value flatten() const;
  /// Whether nothing but the numbering and the explanation tells them apart.
  bool sameFacts(const Value &Other) const;
  bool sameNumbers(const Value &Other) const;

  void dump(llvm::raw_ostream &Out,
            llvm::function_ref<std::string(const Symbol &)> NameOf) const;
};

/// `Left < Right` or `Left == Right`, as a part of a condition. The other
/// operators are these with the operands swapped or the outcome negated.
struct Comparison {
  Value Left, Right;
  bool IsEquality, IsReal;
  /// Its outcome where the whole condition is false, and where that is true.
  std::array<std::optional<bool>, 2> OutcomeWhen{false, true};
};

/// The comparisons of \p Condition; none if it is made in another way.
inline llvm::ArrayRef<Comparison> comparisonsOf(const Value &Condition) {
  if (!Condition.Comparisons)
    return {};
  return {Condition.Comparisons->data(), Condition.Comparisons->size()};
}

} // namespace warplint

#endif // WARPLINT_DOMAIN_VALUE_H
