// Choices among constants by one integer: a table in disguise.
#ifndef WARPLINT_FIXES_DECISION_H
#define WARPLINT_FIXES_DECISION_H

#include "fixes/Fix.h"
#include "fixes/Uses.h"
#include "model/Effects.h"

namespace warplint {

/// Any mix of ?:, if and switch whose tests compare one expression, or bits of
/// it, with constants, and whose arms yield, return or assign a constant.
class Decision {
public:
  static std::optional<Decision> from(const clang::ConditionalOperator *Root,
                                      const clang::ASTContext &Ctx);
  /// Takes as many of \p Statements as fit. The first is an if or a switch.
  static std::optional<Decision>
  from(llvm::ArrayRef<const clang::Stmt *> Statements,
       const clang::ASTContext &Ctx);

  /// The expression, or the statements.
  llvm::SmallVector<const clang::Stmt *> Parts;
  std::vector<const clang::Expr *> Conditions, Arms;

  /// Replaces it with a lookup in a new table of this \p Name.
  Fix writeTable(llvm::StringRef Name, const FunctionText &In,
                 EffectFinder &Effects, UseIndex &Uses) const;

private:
  explicit Decision(const clang::ASTContext &Ctx) : Ctx(&Ctx) {}

  /// `Whole`, which is `Source >> Shift & Mask`.
  struct Operand {
    const clang::Expr *Whole, *Source;
    unsigned Shift = 0;
    uint64_t Mask = ~uint64_t(0);
  };
  struct Test {
    Operand Left;
    clang::BinaryOperatorKind Op;
    int64_t Constant;
  };
  /// Where a walk through the statements has got to.
  struct Outcome {
    const clang::Expr *Arm = nullptr;
    bool Returned = false, Broke = false;
    /// Whether a test came after an assignment.
    bool TestedAgain = false;
  };
  class Writer;

  bool addStatement(const clang::Stmt *S, bool InSwitch);
  bool addValue(const clang::Expr *E);
  bool addCondition(const clang::Expr *E);
  bool addTest(const clang::Stmt *At, const clang::Expr *Left,
               clang::BinaryOperatorKind Op, const clang::Expr *Right);
  Operand operandOf(const clang::Expr *E) const;

  /// These run it for one value of the selector.
  bool holds(const clang::Stmt *Condition, int64_t Selected, bool ByBits) const;
  const clang::Expr *armOf(const clang::Expr *E, int64_t Selected,
                           bool ByBits) const;
  void run(llvm::ArrayRef<const clang::Stmt *> Statements, int64_t Selected,
           bool ByBits, Outcome &So) const;

  const clang::ASTContext *Ctx;
  /// By the comparison, or the case label.
  llvm::DenseMap<const clang::Stmt *, Test> Tests;
  std::optional<Operand> First;
  /// Whether all tests have the first one's Whole; and bits of its Source.
  bool SharesWhole = true, SharesSource = true;
  /// What the arms assign to; null if they do not.
  const clang::Expr *Target = nullptr;
  bool Returns = false;
  /// That of the arms, once they are converted.
  clang::QualType Type;
  /// Why a table would not do quite the same; empty if it would.
  llvm::StringRef Obstacle;
};

} // namespace warplint

#endif // WARPLINT_FIXES_DECISION_H
