// Recognises hand-made min, max, clamp, sign and absolute value.
#ifndef WARPLINT_FIXES_IDIOM_H
#define WARPLINT_FIXES_IDIOM_H

#include "cost/Cost.h"
#include "fixes/Formula.h"

namespace warplint {

struct Idiom {
  enum Kind : uint8_t {
    Min,
    Max,
    Clamp,
    Abs,
    Sign,
    ThreeWaySign,
    SignTransfer
  };
  Kind What;
  Selection Where;
  Formula Shape;
  /// Indices into the formula's operands. Min and Max: two or three. Clamp: the
  /// value and its bounds. Abs: the value. The rest: the sign's source and the
  /// magnitude.
  llvm::SmallVector<unsigned, 3> Roles;
  bool Negated = false;
  /// A clamp that applies its upper bound first.
  bool UpperFirst = false;
  Changes Differs = 0;

  const Formula::Operand &role(unsigned I) const {
    return Shape.Operands[Roles[I]];
  }
  bool isSign() const { return What >= Abs; }
  /// Whether it is written as one selection in the arm of another.
  bool isChain() const { return What == Clamp && !Shape.NestsInCondition; }
  /// The operand that decides which of the library's functions fits.
  const clang::Expr *subject() const;
};

std::optional<Idiom> recognise(const Selection &S, const FunctionText &In);

/// What to use instead of an idiom.
struct Remedy {
  /// None if nothing is known to be better.
  std::optional<Advice> Kind;
  std::string Function;
  std::optional<Fix> Rewritten;
  /// An operand with a side effect that runs twice.
  const clang::Expr *Repeated = nullptr;
  /// A typedef for float, where the rewrite would be slower for double.
  std::string Alias;
  /// Whether the function is emulated, and so gains nothing, on the
  /// architecture that was parsed; and on any of the command's.
  bool EmulatedHere = false, EmulatedSomewhere = false;
};

/// The first architecture with instructions for the min and max of halves.
constexpr unsigned NativeHalfMinMax = 80;

Remedy remedyFor(const Idiom &Found, const FunctionText &In, CostModel &Costs);

} // namespace warplint

#endif // WARPLINT_FIXES_IDIOM_H
