// A choice between operands as a function of numbers, which can be run.
#ifndef WARPLINT_FIXES_FORMULA_H
#define WARPLINT_FIXES_FORMULA_H

#include "fixes/Fix.h"
#include "fixes/FunctionText.h"

namespace warplint {

/// `Condition ? Then : Else`, or an if statement that assigns or returns it.
struct Selection {
  const clang::Stmt *Whole;
  const clang::Expr *Condition, *Then, *Else;
  /// What an if statement assigns to.
  const clang::Expr *Destination = nullptr;
  /// The return statement after an if that returns.
  const clang::Stmt *Sequel = nullptr;

  static std::optional<Selection> from(const clang::Stmt *S,
                                       const FunctionText &In);
  clang::QualType type() const;
};

/// The GPU's operations, on doubles that stand for any floating type.
struct FloatModel {
  bool Flushes = false;
  /// The host's fmin and fmax may return either of two zeros.
  bool OtherZero = false;

  double flush(double X) const;
  double minOrMax(bool IsMax, double A, double B) const;
};

/// Comparisons, negations and absolute values of a few operands. Running it on
/// samples from each region between its constants shows what it computes,
/// however it is spelled, and for which special values a rewrite differs.
class Formula {
public:
  struct Operand {
    const clang::Expr *E;
    std::optional<double> Constant;
    /// Whether it runs only if some condition holds.
    bool Guarded;
    unsigned Uses = 1;
  };
  using Candidate =
      llvm::function_ref<double(const FloatModel &, llvm::ArrayRef<double>)>;

  /// How much becomes a part of the formula. The rest are its operands.
  enum Reach : uint8_t { OneSelection, Selections, SelectionsAndSigns };
  static std::optional<Formula> build(const Selection &Root,
                                      const FunctionText &In, Reach Extent);

  /// None if \p Other is another function. Else the special values for which
  /// they differ. \p Other may differ where \p Crossed holds.
  std::optional<Changes>
  compare(Candidate Other,
          llvm::function_ref<bool(llvm::ArrayRef<double>)> Crossed = {}) const;

  llvm::SmallVector<Operand, 4> Operands;
  llvm::SmallVector<const clang::Expr *, 2> Conditions;
  /// Whether one selection is an operand of another one's comparison.
  bool NestsInCondition = false;
  /// Whether all selections and comparisons are made in the result's type.
  bool OneType = true;
  bool Integral = false, Flushes = false, AlsoOnHost = false;

private:
  class Builder;
  struct Node {
    enum Kind : uint8_t { Leaf, Negate, Absolute, Compare, Not, Select };
    Kind What;
    clang::BinaryOperatorKind Op;
    std::array<unsigned, 3> Parts;
  };
  double run(unsigned At, const FloatModel &On,
             llvm::ArrayRef<double> Values) const;
  llvm::SmallVector<double> samples() const;

  llvm::SmallVector<Node, 16> Nodes;
};

} // namespace warplint

#endif // WARPLINT_FIXES_FORMULA_H
