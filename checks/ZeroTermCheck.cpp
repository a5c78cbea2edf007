// warp-zero-term: floating-point work on a zero that the compiler knows.
#include "WarpCheck.h"
#include "fixes/CountedLoop.h"
#include "fixes/Rewrite.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

constexpr llvm::StringLiteral OptIn = "warplint: fold-zero";
/// How many helpers deep an array is followed.
constexpr unsigned MaxDepth = 3;

/// The operands of \p S that IEEE rules keep from folding when they are zero.
SmallVector<const Expr *, 2> sensitiveOperands(const Stmt *S) {
  const auto *Op = dyn_cast<BinaryOperator>(S);
  if (!Op || !(isFloat(Op->getType()) || isDouble(Op->getType())))
    return {};
  if (Op->getOpcode() == BO_Add || Op->getOpcode() == BO_Mul)
    return {Op->getLHS(), Op->getRHS()};
  if (Op->getOpcode() == BO_AddAssign || Op->getOpcode() == BO_MulAssign)
    return {Op->getRHS()};
  return {};
}

bool isProduct(const Expr *E) {
  const auto *Op = dyn_cast<BinaryOperator>(bare(E));
  return Op && Op->getOpcode() == BO_Mul;
}

/// Whether the comment lines just above \p In's named function ask for the fix.
bool isOptedIn(const FunctionText &In) {
  const FunctionDecl *F = In.outermostFunction();
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern())
    F = Pattern;
  const Decl *Outer = F->getDescribedFunctionTemplate();
  auto [File, Offset] =
      In.SM.getDecomposedExpansionLoc((Outer ? Outer : F)->getBeginLoc());
  StringRef Above = In.SM.getBufferData(File).take_front(Offset);
  Above =
      Above.take_front(Above.rfind('\n') + 1).drop_back(Above.contains('\n'));
  while (!Above.empty()) {
    const size_t Start = Above.rfind('\n') + 1;
    StringRef Line = Above.drop_front(Start).trim();
    if (!Line.consume_front("//"))
      return false;
    if (Line.ltrim("/ ").starts_with(OptIn))
      return true;
    Above = Above.take_front(Start ? Start - 1 : 0);
  }
  return false;
}

/// Whether a condition around \p S looks at \p Coefficient already.
bool isGuarded(const Stmt *S, const Expr *Coefficient, const FunctionText &In) {
  auto IsCoefficient = [&](const Stmt *Part) {
    const auto *E = dyn_cast<Expr>(Part);
    return E && sameExpression(E, Coefficient, In.Ctx);
  };
  for (; S; S = In.parent(S))
    if (isa<IfStmt, ConditionalOperator>(S) &&
        contains(conditionOf(S), IsCoefficient))
      return true;
  return false;
}

/// The constant array with a zero in it, if \p E is the variable of a loop over
/// one.
const Expr *rangeWithZero(const Expr *E, const FunctionText &In) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Variable || !Variable->isCXXForRangeDecl())
    return nullptr;
  for (const Stmt *S = E; S; S = In.parent(S)) {
    const auto *Loop = dyn_cast<CXXForRangeStmt>(S);
    if (!Loop || Loop->getLoopVariable() != Variable)
      continue;
    auto Whole =
        ArrayElement::from(Loop->getRangeInit(), CounterValues(), In.Ctx);
    const auto *Type =
        In.Ctx.getAsConstantArrayType(Loop->getRangeInit()->getType());
    if (Whole && Type && Whole->Indices.empty() &&
        Type->getZExtSize() <= MostUnrolledRounds &&
        any_of(seq<int64_t>(Type->getSExtSize()), [&](int64_t I) {
          return ArrayElement{Whole->Array, {I}}.isZero();
        }))
      return Loop->getRangeInit();
  }
  return nullptr;
}

/// The operation in \p Helper that meets a zero of \p Array, which it is given
/// as \p Parameter.
const Expr *zeroUseIn(const FunctionDecl *Helper, const ParmVarDecl *Parameter,
                      const VarDecl *Array, unsigned Depth) {
  const FunctionText In(Helper);
  const Expr *Use = nullptr;
  walk(Helper, [&](const Stmt *S) {
    for (const Expr *Operand : sensitiveOperands(S)) {
      if (!isa<ArraySubscriptExpr>(bare(Operand)) || isGuarded(S, Operand, In))
        continue;
      for (const CounterValues &Now : roundsOf(S, In))
        if (auto Read = ArrayElement::from(Operand, Now, In.Ctx);
            Read && Read->Array == Parameter &&
            ArrayElement{Array, Read->Indices}.isZero())
          Use = cast<Expr>(S);
    }
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Inner = Call && Depth < MaxDepth
                                    ? userDefinition(Call->getDirectCallee())
                                    : nullptr;
    if (Inner && !isa<CXXOperatorCallExpr>(Call))
      for (auto [Argument, Next] : zip(Call->arguments(), Inner->parameters()))
        if (auto Passed = ArrayElement::from(Argument, CounterValues(), In.Ctx);
            !Use && Passed && Passed->Array == Parameter &&
            Passed->Indices.empty())
          Use = zeroUseIn(Inner, Next, Array, Depth + 1);
    return !Use;
  });
  return Use;
}

class ZeroTermCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    if (In.Function->isDependentContext())
      return;
    walk(In.Function, [&](const Stmt *S) {
      if (const auto *Call = dyn_cast<CallExpr>(S))
        inspectCall(Call, In);
      for (const Expr *Operand : sensitiveOperands(S))
        if (inspectOperand(cast<BinaryOperator>(S), Operand, In))
          break;
      return true;
    });
  }

  /// A finding at \p At about \p Work, if a thread does that work.
  std::optional<Finding> start(const Expr *At, const Expr *Work,
                               const Twine &Subject) {
    std::optional<Variance> Gate = facts().of(Work);
    if (!Gate)
      return std::nullopt;
    Finding Result{Category::Idiom, placeOf(At), At->getSourceRange(),
                   (Subject + ", but IEEE rules for infinity, NaN and -0 keep "
                              "the compiler from dropping the operation")
                       .str()};
    Result.Given.HasRemedy = !Gate->uniformIn(Warp);
    weighRewrite(Result, At, 1);
    return Result;
  }

  void finish(Finding Result, const FunctionText &In) {
    if (Result.Rewritten && !Result.Rewritten->isWithheld()) {
      Result.Rewritten->OptedIn = isOptedIn(In);
      if (!Result.Rewritten->OptedIn)
        Result.note(In.outermostFunction()->getLocation(),
                    "write '// " + OptIn +
                        "' above this function to let --fix fold it");
    }
    report(std::move(Result));
  }

  bool inspectOperand(const BinaryOperator *Op, const Expr *Operand,
                      const FunctionText &In) {
    const Expr *Inner = bare(Operand);
    // A product with a zero is reported itself.
    std::optional<double> Constant =
        isa<BinaryOperator>(Inner) && !Inner->isEvaluatable(In.Ctx)
            ? std::nullopt
            : constantValue(Operand, In.Ctx);
    const bool Adds = is_contained({BO_Add, BO_AddAssign}, Op->getOpcode());
    // An integer cannot become -0, and the compiler knows it.
    const Expr *Other = Operand == Op->getLHS() ? Op->getRHS() : Op->getLHS();
    if (Adds && Other->IgnoreParenCasts()->getType()->isIntegerType())
      return false;
    if (Constant) {
      if (*Constant != 0 || (Adds && std::signbit(*Constant)) ||
          constantValue(Op, In.Ctx) || isGuarded(In.parent(Op), Operand, In))
        return false;
      auto Result = start(Op, Op, In.quote(Operand) + " is zero");
      if (!Result)
        return false;
      Result->Rewritten = foldTerm(Op, Operand, In);
      // Adding to a product is free: the two are one instruction.
      if (Result->isWarning() && Result->Rewritten &&
          !Result->Rewritten->isWithheld() && !isProduct(Op->getLHS()) &&
          !isProduct(Op->getRHS()))
        Result->Message += "; fold it";
      finish(std::move(*Result), In);
      return true;
    }
    if (const Expr *Range = rangeWithZero(Inner, In);
        Range && !isGuarded(Op, Operand, In)) {
      auto Result = start(Op, Op, In.quote(Range) + " holds a zero");
      if (Result)
        report(std::move(*Result));
      return Result.has_value();
    }
    const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Inner);
    if (!Subscript || !holdsConstants(Subscript) || isGuarded(Op, Operand, In))
      return false;
    const std::vector<CounterValues> Rounds = roundsOf(Op, In);
    const auto Zeros = count_if(Rounds, [&](const CounterValues &Now) {
      auto Read = ArrayElement::from(Operand, Now, In.Ctx);
      return Read && Read->isZero();
    });
    auto Result = Zeros
                      ? start(Op, Op,
                              formatv("{0} is zero in {1} of {2} rounds",
                                      In.quote(Operand), Zeros, Rounds.size()))
                      : std::nullopt;
    if (!Result)
      return false;
    Result->Rewritten = foldLoop(Op, In);
    finish(std::move(*Result), In);
    return true;
  }

  static bool holdsConstants(const ArraySubscriptExpr *Subscript) {
    return Subscript->getType().isConstQualified() &&
           bare(Subscript->getBase())->getType()->isArrayType();
  }

  /// A literal zero is dropped. A named one is tested, at compile time, so
  /// that the code stays right when the constant changes.
  std::optional<Fix> foldTerm(const BinaryOperator *Op, const Expr *Zero,
                              const FunctionText &In) {
    const bool Multiplies = Op->getOpcode() == BO_Mul;
    const Expr *Other = Zero == Op->getLHS() ? Op->getRHS() : Op->getLHS();
    if (Op->isAssignmentOp() || costs().hasEffects(Other) ||
        Op->getOperatorLoc().isMacroID())
      return std::nullopt;
    // The sum that the term is a part of, and the rest of that sum.
    const Expr *Whole = Op, *Rest = Multiplies ? nullptr : Other;
    while (const auto *Product =
               dyn_cast_or_null<BinaryOperator>(In.user(Whole))) {
      const bool OnLeft = bare(Product->getLHS()) == Whole;
      const Expr *Beside = OnLeft ? Product->getRHS() : Product->getLHS();
      const bool Sums = Product->getOpcode() == BO_Add ||
                        (Product->getOpcode() == BO_Sub && !OnLeft);
      if (Rest || (!Sums && (Product->getOpcode() != BO_Mul ||
                             costs().hasEffects(Beside))))
        break;
      Whole = Product;
      Rest = Sums ? Beside : nullptr;
    }
    if (!In.Ctx.hasSameUnqualifiedType(bare(Rest ? Rest : Op)->getType(),
                                       Whole->getType()))
      return std::nullopt;
    const StringRef Nothing = isFloat(Whole->getType()) ? "0.f" : "0.0";
    const bool IsLiteral = isa<FloatingLiteral, IntegerLiteral>(bare(Zero)) &&
                           !Zero->getBeginLoc().isMacroID();
    Rewrite Out(In, Whole);
    if (!IsLiteral)
      (Out << "(").operand(Zero) << " == 0 ? ";
    if (Rest)
      Out << In.text(In.range(Rest));
    else
      Out << Nothing;
    if (!IsLiteral)
      Out << " : " << In.text(In.range(Whole)) << ")";
    if (Rest && In.range(Rest).isInvalid())
      Out.abandon(InsideMacro);
    return Out.finish(Advice::ZeroTerm,
                      (Multiplies ? ForNaN | ForInfinity : 0) | ForZero |
                          (flushesSubnormals(In.Ctx) ? ForSubnormal : 0));
  }

  void inspectCall(const CallExpr *Call, const FunctionText &In) {
    const FunctionDecl *Helper = userDefinition(Call->getDirectCallee());
    if (!Helper || isa<CXXOperatorCallExpr>(Call))
      return;
    for (auto [Argument, Parameter] :
         zip(Call->arguments(), Helper->parameters())) {
      auto Passed = ArrayElement::from(Argument, CounterValues(), In.Ctx);
      if (!Passed || !Passed->Indices.empty() ||
          !Passed->Array->getType()->isArrayType() ||
          !Passed->Array->getType().isConstant(In.Ctx))
        continue;
      const Expr *Use = zeroUseIn(Helper, Parameter, Passed->Array, 0);
      auto Result =
          Use ? start(Call, Use,
                      "this call passes the zeros of " + In.quote(Argument))
              : std::nullopt;
      if (!Result)
        continue;
      Result->note(Use->getExprLoc(), "they are multiplied or added here");
      Result->note(Passed->Array->getLocation(),
                   "drop zeros at the end; where every other coefficient is "
                   "zero, evaluate the rest in the square of the variable");
      report(std::move(*Result));
    }
  }
};

const RegisterCheck<ZeroTermCheck> ZeroTermEntry(
    "warp-zero-term",
    "a compile-time zero is multiplied or added in floating point");

} // namespace
} // namespace warplint
