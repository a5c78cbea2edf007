#include "fixes/Narrowing.h"
#include "fixes/BuildFlags.h"
#include "fixes/Rewrite.h"
#include "model/DeviceCode.h"
#include "model/Primitives.h"
#include "clang/AST/ExprCXX.h"
#include <cfloat>
#include <cmath>

using namespace clang;
using namespace llvm;

namespace warplint {

void Narrowing::addInput(const Expr *E) {
  if (!isFloat(E->getType())) {
    ++Integers;
    return;
  }
  ++Floats;
  // Arithmetic drops a typedef, so look for it in the operands too.
  walk(E, [&](const Stmt *S) {
    const auto *Part = dyn_cast<Expr>(S);
    if (!Part || !isFloat(Part->getType()))
      return false;
    if (auto Name = In.variableType(Part);
        Name && TypeName.value_or("").empty())
      TypeName = Name;
    return !isa<ExplicitCastExpr>(Part);
  });
}

bool Narrowing::collectCall(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const StringRef Name = calleeName(Call);
  if (!Callee || !isStandard(Callee) || Name.empty() || !Call->getNumArgs())
    return false;
  const bool HasFloatForm =
      !In.Ctx.getTranslationUnitDecl()
           ->lookup(&In.Ctx.Idents.get((Name + "f").str()))
           .empty();
  if (!HasFloatForm && !is_contained({"min", "max", "abs"}, Name))
    return false;
  ++Operations;
  Calls.push_back(Call);
  return all_of(Call->arguments(), [&](const Expr *A) { return collect(A); });
}

/// Whether the double \p Use only goes into a float, or into another variable
/// whose type is deduced.
bool Narrowing::endsAsFloat(const Expr *Use) const {
  const Stmt *User = In.parent(Use);
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(User))
    return all_of(Declaration->decls(), [](const Decl *D) {
      return isa<VarDecl>(D) &&
             cast<VarDecl>(D)->getType()->getContainedAutoType();
    });
  const auto *E = dyn_cast_or_null<Expr>(User);
  if (!E || !isDouble(E->getType()))
    return E && (isFloat(E->getType()) || E->getType()->isBooleanType());
  const auto *Op = dyn_cast<BinaryOperator>(E);
  return !(Op && Op->isAssignmentOp()) && endsAsFloat(E);
}

/// Nobody has asked for a double where `auto` has made one.
bool Narrowing::collectVariable(const VarDecl *Variable) {
  if (!Variable || !Variable->isLocalVarDecl() || !Variable->getInit() ||
      Variable->getType()->isReferenceType() ||
      !Variable->getType()->getContainedAutoType() ||
      Variable->getParentFunctionOrMethod() != In.Function)
    return false;
  if (!Variables.insert(Variable).second)
    return true;
  Inexact = true;
  return !contains(In.Function->getBody(), [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return Name && Name->getDecl() == Variable && !endsAsFloat(Name);
  }) && collect(Variable->getInit());
}

/// Returns false if \p Written holds a value that is meant to be a double.
bool Narrowing::collect(const Expr *Written) {
  const Expr *E = bare(Written);
  const std::optional<double> Constant =
      isa<CallExpr>(E) && !isDouble(E->getType()) ? std::nullopt
                                                  : constantValue(E, In.Ctx);
  if (!isDouble(E->getType())) {
    if (!Constant)
      addInput(E);
    else if (double(float(*Constant)) != *Constant)
      Inexact = true;
    return isFloat(E->getType()) || E->getType()->isIntegerType();
  }
  if (Constant) {
    Constants.push_back(E);
    const double Size = std::fabs(*Constant);
    Inexact |= double(float(*Constant)) != *Constant;
    return Size == 0 || (Size >= FLT_MIN && Size <= FLT_MAX);
  }
  if (const auto *Op = dyn_cast<BinaryOperator>(E)) {
    ++Operations;
    Divides |= Op->getOpcode() == BO_Div;
    return (Op->isAdditiveOp() || Op->isMultiplicativeOp()) &&
           collect(Op->getLHS()) && collect(Op->getRHS());
  }
  if (const auto *Op = dyn_cast<UnaryOperator>(E))
    return (Op->getOpcode() == UO_Minus || Op->getOpcode() == UO_Plus) &&
           collect(Op->getSubExpr());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return collect(Choice->getTrueExpr()) && collect(Choice->getFalseExpr());
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return collectCall(Call);
  return collectVariable(dyn_cast_or_null<VarDecl>(variableOf(E)));
}

std::optional<Narrowing> Narrowing::at(const Expr *E, const FunctionText &In) {
  Narrowing Found(E, In);
  bool Fits = false;
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    Fits = Cast->getCastKind() == CK_FloatingCast && isFloat(E->getType()) &&
           isDouble(Cast->getSubExpr()->getType()) &&
           Found.collect(Cast->getSubExpr());
  } else if (const auto *Op = dyn_cast<CompoundAssignOperator>(E)) {
    Found.Operations = 1;
    Found.Divides = Op->getOpcode() == BO_DivAssign;
    Fits = isFloat(Op->getType()) && isDouble(Op->getComputationResultType()) &&
           Found.collect(Op->getLHS()) && Found.collect(Op->getRHS());
  } else if (const auto *Op = dyn_cast<BinaryOperator>(E)) {
    Found.Operations = 1;
    Found.Compares = true;
    Fits = Op->isComparisonOp() && isDouble(Op->getLHS()->getType()) &&
           Found.collect(Op->getLHS()) && Found.collect(Op->getRHS()) &&
           Found.Floats;
  }
  if (!Fits || !Found.Operations || !(Found.Floats + Found.Integers) ||
      (Found.Constants.empty() && Found.Calls.empty()))
    return std::nullopt;
  return Found;
}

/// In `pow(x, 2)` it is the integer that picks the double form.
const Expr *Narrowing::cause() const {
  if (!Constants.empty())
    return Constants.front();
  for (const CallExpr *Call : reverse(Calls))
    for (const Expr *Argument : Call->arguments())
      if (bare(Argument)->getType()->isIntegerType())
        return bare(Argument);
  return Calls.back();
}

std::string Narrowing::describeCause() const {
  for (const CallExpr *Call : Calls)
    if (any_of(Call->arguments(),
               [&](const Expr *One) { return bare(One) == cause(); }) &&
        Constants.empty())
      return ("the integer " + In.quote(cause()) + " in '" + calleeName(Call) +
              "'")
          .str();
  if (Constants.empty())
    return ("the double form of '" + calleeName(Calls.back()) + "'").str();
  return In.quote(Constants.front());
}

/// The operation here that this build only approximates for floats, if any.
StringRef Narrowing::approximated() const {
  if (Divides && approximatesDivision(In.Ctx))
    return "division";
  auto IsRoot = [](const CallExpr *Call) { return calleeName(Call) == "sqrt"; };
  return any_of(Calls, IsRoot) && approximatesRoots(In.Ctx) ? "square root"
                                                            : "";
}

Advice Narrowing::advice() const {
  // One rounding to double and one to float equal a single one to float.
  if (Operations == 1 && !Inexact && !Integers && Calls.empty() &&
      approximated().empty())
    return Advice::FloatExact;
  return Compares && Operations == 1 ? Advice::FloatComparison
                                     : Advice::FloatArithmetic;
}

double Narrowing::extraCost(CostModel &Costs) const {
  // Functions and division are long sequences in double. Where double is fast,
  // a conversion runs at an eighth of the rate of float arithmetic.
  constexpr double Conversion = 8, Division = 15, Functions = 2;
  const double Each = hasFastDouble(In.Ctx) ? 2 : 32;
  double Extra = std::max(Conversion, Each) * (Floats + !Compares) +
                 (Each - 1) * Operations + (Divides ? Each * Division : 0);
  for (const CallExpr *Call : Calls)
    Extra += (Each * Functions - 1) * Costs.callCost(Call);
  return Extra;
}

std::optional<Fix> Narrowing::fix() const {
  if (TypeName && TypeName->empty())
    return Fix::withheld(advice(), "the operands' type has no name here");
  const std::string Open = TypeName.value_or("float") + "(";
  Fix Result{advice()};
  Result.Given.Subjects.push_back(Whole);
  StringRef Obstacle;
  auto Wrap = [&](const Expr *E) {
    CharSourceRange Range = In.range(E);
    if (Range.isInvalid())
      Obstacle = InsideMacro;
    else if (Result.Kind == Advice::FloatExact &&
             In.SM.isMacroArgExpansion(E->getBeginLoc()))
      Obstacle = "the macro can use its argument where float is not exact";
    else if (In.isWrittenCast(E))
      Obstacle = "an operand that is cast already would need a second cast";
    if (!Obstacle.empty())
      return;
    const auto *Minus = dyn_cast<UnaryOperator>(E);
    const Expr *Digits = Minus ? Minus->getSubExpr() : E;
    const StringRef Text = In.text(Range);
    const bool IsLiteral = isa<FloatingLiteral>(Digits) && !TypeName &&
                           (isDigit(Text.back()) || Text.back() == '.') &&
                           (isDigit(Text.ltrim("+- ").front()) ||
                            Text.ltrim("+- ").front() == '.');
    Result.Edits.push_back(FixItHint::CreateReplacement(
        Range, IsLiteral ? (Text + "f").str()
               : !TypeName && all_of(Text, llvm::isDigit) && Text.front() != '0'
                   ? (Text + ".f").str()
                   : (Open + Text + ")").str()));
  };
  for_each(Constants, Wrap);
  // With all arguments float, overloading picks the float form of each call.
  for (const CallExpr *Call : Calls)
    for (const Expr *Argument : Call->arguments())
      if (bare(Argument)->getType()->isIntegerType())
        Wrap(bare(Argument));
  if (!Obstacle.empty())
    return Fix::withheld(Result.Kind, Obstacle);
  if (Result.Edits.empty())
    return std::nullopt;
  // A macro can repeat its argument.
  sort(Result.Edits, [](const FixItHint &A, const FixItHint &B) {
    return A.RemoveRange.getBegin() < B.RemoveRange.getBegin();
  });
  Result.Edits.erase(unique(Result.Edits,
                            [](const FixItHint &A, const FixItHint &B) {
                              return A.RemoveRange.getBegin() ==
                                     B.RemoveRange.getBegin();
                            }),
                     Result.Edits.end());
  if (Result.Kind != Advice::FloatExact)
    Result.Differs = InRounding;
  if (const StringRef Operation = approximated(); !Operation.empty())
    Result.Reasons.push_back(
        ("this build only approximates the " + Operation + " of floats").str());
  return Result;
}

} // namespace warplint
