// Double arithmetic that has only float inputs and a float result.
#ifndef WARPLINT_FIXES_NARROWING_H
#define WARPLINT_FIXES_NARROWING_H

#include "cost/Cost.h"
#include "fixes/Fix.h"
#include "fixes/FunctionText.h"

namespace warplint {

class Narrowing {
public:
  /// If \p E converts such arithmetic to float, compares it, or adds it to a
  /// float.
  static std::optional<Narrowing> at(const clang::Expr *E,
                                     const FunctionText &In);

  /// The first constant or call that brings in double.
  const clang::Expr *cause() const;
  std::string describeCause() const;
  Advice advice() const;
  std::optional<Fix> fix() const;
  /// The instructions that it takes more than it would in float.
  double extraCost(CostModel &Costs) const;

private:
  Narrowing(const clang::Expr *Whole, const FunctionText &In)
      : Whole(Whole), In(In) {}
  bool collect(const clang::Expr *Written);
  bool collectCall(const clang::CallExpr *Call);
  bool collectVariable(const clang::VarDecl *Variable);
  bool endsAsFloat(const clang::Expr *Use) const;
  void addInput(const clang::Expr *E);
  llvm::StringRef approximated() const;

  const clang::Expr *Whole;
  const FunctionText &In;
  llvm::SmallVector<const clang::Expr *, 4> Constants;
  llvm::SmallVector<const clang::CallExpr *, 2> Calls;
  llvm::SmallPtrSet<const clang::VarDecl *, 2> Variables;
  unsigned Operations = 0, Floats = 0, Integers = 0;
  bool Compares = false, Divides = false, Inexact = false;
  /// Set if another build can have another type; empty if that has no name.
  std::optional<std::string> TypeName;
};

} // namespace warplint

#endif // WARPLINT_FIXES_NARROWING_H
