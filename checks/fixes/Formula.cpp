#include "fixes/Formula.h"
#include "model/DeviceCode.h"
#include "model/Primitives.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include <cfloat>
#include <cmath>

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr unsigned MaxNodes = 64, MaxVariables = 3, MaxOperands = 5;
constexpr double Subnormal = FLT_MIN / 4;

static const Stmt *soleStatement(const Stmt *S) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
  return Block && Block->size() == 1 ? Block->body_front() : S;
}

/// The two sides of a plain assignment.
static std::pair<const Expr *, const Expr *> assignment(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(soleStatement(S));
  E = E ? bare(E) : nullptr;
  if (const auto *Op = dyn_cast_or_null<BinaryOperator>(E);
      Op && Op->getOpcode() == BO_Assign)
    return {Op->getLHS(), Op->getRHS()};
  if (const auto *Op = dyn_cast_or_null<CXXOperatorCallExpr>(E);
      Op && Op->getOperator() == OO_Equal)
    return {Op->getArg(0), Op->getArg(1)};
  return {};
}

/// The x of `x * -1`, `-1 * x` or `x *= -1`, if that has its type; else null.
static const Expr *timesMinusOne(const Stmt *S, const ASTContext &Ctx) {
  const auto *Op = dyn_cast_or_null<BinaryOperator>(S);
  if (!Op || !is_contained({BO_Mul, BO_MulAssign}, Op->getOpcode()) ||
      Op->getType()->isUnsignedIntegerType())
    return nullptr;
  for (auto [Factor, Other] : {std::pair(Op->getRHS(), Op->getLHS()),
                               std::pair(Op->getLHS(), Op->getRHS())})
    if (constantValue(Factor, Ctx) == -1 && !constantValue(Other, Ctx) &&
        Ctx.hasSameUnqualifiedType(bare(Other)->getType(), Op->getType()))
      return Other;
  return nullptr;
}

static const Expr *returned(const Stmt *S) {
  const auto *Return = dyn_cast_or_null<ReturnStmt>(soleStatement(S));
  return Return ? Return->getRetValue() : nullptr;
}

std::optional<Selection> Selection::from(const Stmt *S,
                                         const FunctionText &In) {
  if (const auto *Op = dyn_cast<ConditionalOperator>(S))
    return Selection{S, Op->getCond(), Op->getTrueExpr(), Op->getFalseExpr()};
  const auto *If = dyn_cast<IfStmt>(S);
  if (!If || !If->getCond() || If->getInit() || If->getConditionVariable() ||
      If->isConstexpr())
    return std::nullopt;
  if (returned(If->getThen()) && returned(If->getElse()))
    return Selection{S, If->getCond(), returned(If->getThen()),
                     returned(If->getElse())};
  if (returned(If->getThen()) && !If->getElse()) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(In.parent(If));
    const Stmt *Last = Block ? Block->body_back() : nullptr;
    if (isa_and_nonnull<ReturnStmt>(Last) && returned(Last) &&
        Block->body_end()[-2] == If)
      return Selection{
          S,       If->getCond(), returned(If->getThen()), returned(Last),
          nullptr, Last};
  }
  if (const auto *Flip = dyn_cast_or_null<CompoundAssignOperator>(
          soleStatement(If->getThen()));
      Flip && !If->getElse() && timesMinusOne(Flip, In.Ctx))
    return Selection{S, If->getCond(), Flip, Flip->getLHS(), Flip->getLHS()};
  auto [To, Value] = assignment(If->getThen());
  if (!To)
    return std::nullopt;
  if (!If->getElse())
    return Selection{S, If->getCond(), Value, To, To};
  auto [OtherTo, Other] = assignment(If->getElse());
  if (!OtherTo || !sameExpression(To, OtherTo, In.Ctx))
    return std::nullopt;
  return Selection{S, If->getCond(), Value, Other, To};
}

QualType Selection::type() const {
  const auto *E = dyn_cast<Expr>(Whole);
  return (E ? E : Destination ? Destination : Then)->getType();
}

double FloatModel::flush(double X) const {
  return Flushes && std::fabs(X) == Subnormal ? std::copysign(0., X) : X;
}

double FloatModel::minOrMax(bool IsMax, double A, double B) const {
  A = flush(A);
  B = flush(B);
  if (A == B)
    return (std::signbit(A) != IsMax) != OtherZero ? A : B;
  return IsMax ? std::fmax(A, B) : std::fmin(A, B);
}

class Formula::Builder {
public:
  Builder(Formula &Out, const Selection &Root, const FunctionText &In,
          Reach Extent)
      : Out(Out), Root(Root), In(In), Deep(Extent != OneSelection),
        Signs(Extent == SelectionsAndSigns) {}

  unsigned select(const Selection &S, bool Guarded) {
    if (++Depth > MaxNodes / 4)
      return fail();
    Out.Conditions.push_back(S.Condition);
    unsigned Test = condition(S.Condition, Guarded);
    unsigned Then = value(S.Then, true, false);
    unsigned Else = value(S.Else, true, false);
    return add({Node::Select, BO_EQ, {Test, Then, Else}});
  }

  bool Failed = false;

private:
  unsigned fail() {
    Failed = true;
    return 0;
  }

  unsigned add(Node N) {
    Failed |= Out.Nodes.size() >= MaxNodes;
    Out.Nodes.push_back(N);
    return Out.Nodes.size() - 1;
  }

  void requireType(QualType Type) {
    Out.OneType &= In.Ctx.hasSameUnqualifiedType(Type, Root.type());
  }

  unsigned condition(const Expr *E, bool Guarded) {
    E = bare(E);
    if (const auto *Not = dyn_cast<UnaryOperator>(E);
        Not && Not->getOpcode() == UO_LNot)
      return add({Node::Not, BO_EQ, {condition(Not->getSubExpr(), Guarded)}});
    BinaryOperatorKind Op = BO_Comma;
    const Expr *Left = nullptr, *Right = nullptr;
    if (const auto *Plain = dyn_cast<BinaryOperator>(E)) {
      Op = Plain->getOpcode();
      Left = Plain->getLHS();
      Right = Plain->getRHS();
    } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
               Call && Call->isComparisonOp() &&
               (Call->isTypeDependent() ||
                isHalf(Call->getArg(0)->getType()))) {
      Op = BinaryOperator::getOverloadedOpcode(Call->getOperator());
      Left = Call->getArg(0);
      Right = Call->getArg(1);
    }
    if (!BinaryOperator::isComparisonOp(Op) || Op == BO_Cmp)
      return fail();
    // A float that is widened to meet a constant is compared exactly.
    if (!isDouble(Left->getType()) || !isFloat(Root.type()) ||
        !(constantValue(Left, In.Ctx) || constantValue(Right, In.Ctx)))
      requireType(Left->getType());
    unsigned A = value(Left, Guarded, true), B = value(Right, Guarded, true);
    return add({Node::Compare, Op, {A, B}});
  }

  /// The selection that initializes the temporary \p E, if that is declared
  /// just before the statement that uses it.
  const Expr *temporary(const Expr *E) const {
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || !Variable->isLocalVarDecl() || !Variable->getInit() ||
        !isa<ConditionalOperator>(bare(Variable->getInit())) ||
        !Variable->getType()->isSignedIntegerType() ==
            !Variable->getType()->isFloatingType())
      return nullptr;
    const Stmt *Statement = Root.Whole;
    while (isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(In.parent(Statement)))
      Statement = In.parent(Statement);
    const auto *Block = dyn_cast_or_null<CompoundStmt>(In.parent(Statement));
    if (!Block)
      return nullptr;
    for (const auto *At = find(Block->body(), Statement);
         At != Block->body_begin();) {
      const auto *Declarations = dyn_cast<DeclStmt>(*--At);
      if (!Declarations)
        break;
      if (is_contained(Declarations->decls(), Variable))
        return Variable->getInit();
      if (any_of(Declarations->children(), [&](const Stmt *Init) {
            return cast<Expr>(Init)->HasSideEffects(In.Ctx);
          }))
        break;
    }
    return nullptr;
  }

  unsigned value(const Expr *Written, bool Guarded, bool InCondition) {
    if (Failed)
      return 0;
    const Expr *E = bare(Written);
    const auto *Minus = dyn_cast<UnaryOperator>(E);
    if (Minus && Minus->getOpcode() == UO_Minus &&
        !E->getType()->isUnsignedIntegerType() && Signs)
      return add({Node::Negate,
                  BO_EQ,
                  {value(Minus->getSubExpr(), Guarded, InCondition)}});
    if (const Expr *Negated = Signs ? timesMinusOne(E, In.Ctx) : nullptr)
      return add({Node::Negate, BO_EQ, {value(Negated, Guarded, InCondition)}});
    const bool Nested = isa<ConditionalOperator>(E);
    std::optional<double> Constant;
    if (!Nested || !Deep)
      Constant = constantValue(Written, In.Ctx);
    if (Deep && !Constant) {
      if (Nested) {
        Out.NestsInCondition |= InCondition;
        requireType(E->getType());
        return select(*Selection::from(E, In), Guarded);
      }
      if (const Expr *Init = InCondition ? nullptr : temporary(E);
          Init && none_of(Out.Operands, [&](const Operand &Known) {
            return sameExpression(Known.E, E, In.Ctx);
          })) {
        Out.OneType = false;
        return value(Init, Guarded, false);
      }
      const auto *Call = dyn_cast<CallExpr>(E);
      if (Signs && Call && Call->getNumArgs() == 1 && !InCondition &&
          is_contained({"fabsf", "fabs", "abs"}, calleeName(Call)) &&
          classifyCall(Call).Kind == Primitive::Pure)
        return add(
            {Node::Absolute, BO_EQ, {value(Call->getArg(0), Guarded, false)}});
    }
    return add({Node::Leaf, BO_EQ, {operand(E, Constant, Guarded)}});
  }

  /// Empty for a plain number. A named constant can have another value in
  /// another build, so it equals only itself.
  std::string nameOf(const Expr *Constant) const {
    const Expr *E = Constant->IgnoreParenCasts();
    if (const auto *Minus = dyn_cast<UnaryOperator>(E))
      E = Minus->getSubExpr()->IgnoreParenCasts();
    const StringRef Text = In.text(In.range(E)).ltrim("( ");
    const bool Plain = isa<IntegerLiteral, FloatingLiteral>(E) &&
                       (Text.empty() || isDigit(Text[0]) || Text[0] == '.');
    return Plain ? "" : In.quote(E);
  }

  unsigned operand(const Expr *E, std::optional<double> Constant,
                   bool Guarded) {
    for (auto [Index, Known] : enumerate(Out.Operands))
      if (Constant ? Known.Constant == Constant && nameOf(Known.E) == nameOf(E)
                   : !Known.Constant && sameExpression(Known.E, E, In.Ctx)) {
        Known.Guarded &= Guarded;
        ++Known.Uses;
        Failed |= Constant &&
                  std::signbit(*Constant) != std::signbit(*Known.Constant);
        return Index;
      }
    Out.Operands.push_back({E, Constant, Guarded});
    Failed |= Out.Operands.size() > MaxOperands ||
              (Constant && std::isnan(*Constant)) ||
              // A double cannot tell such integers apart.
              (Constant && E->getType()->isIntegerType() &&
               std::fabs(*Constant) >= 0x1p53) ||
              count_if(Out.Operands, [](const Operand &O) {
                return !O.Constant;
              }) > MaxVariables;
    return Out.Operands.size() - 1;
  }

  Formula &Out;
  const Selection &Root;
  const FunctionText &In;
  const bool Deep, Signs;
  unsigned Depth = 0;
};

std::optional<Formula> Formula::build(const Selection &Root,
                                      const FunctionText &In, Reach Extent) {
  Formula Result;
  Builder Build(Result, Root, In, Extent);
  Build.select(Root, false);
  if (Build.Failed)
    return std::nullopt;
  Result.Integral = all_of(Result.Operands, [](const Operand &O) {
    return O.Constant || O.E->getType()->isIntegerType();
  });
  Result.Flushes = flushesSubnormals(In.Ctx) &&
                   any_of(Result.Operands, [](const Operand &O) {
                     return !O.Constant && isFloat(O.E->getType());
                   });
  Result.AlsoOnHost = isAlsoHostFunction(In.Function);
  return Result;
}

double Formula::run(unsigned At, const FloatModel &On,
                    ArrayRef<double> Values) const {
  const Node &N = Nodes[At];
  auto Part = [&](unsigned I) { return run(N.Parts[I], On, Values); };
  switch (N.What) {
  case Node::Leaf:
    return Values[N.Parts[0]];
  case Node::Negate:
    return Integral ? 0 - Part(0) : -Part(0);
  case Node::Absolute:
    return std::fabs(Part(0));
  case Node::Not:
    return Part(0) == 0;
  case Node::Select:
    return Part(0) != 0 ? Part(1) : Part(2);
  case Node::Compare:
    break;
  }
  double A = On.flush(Part(0)), B = On.flush(Part(1));
  switch (N.Op) {
  case BO_LT:
    return A < B;
  case BO_GT:
    return A > B;
  case BO_LE:
    return A <= B;
  case BO_GE:
    return A >= B;
  case BO_EQ:
    return A == B;
  default:
    return A != B;
  }
}

/// Values on and around each constant, then the special ones.
SmallVector<double> Formula::samples() const {
  SmallVector<double> Magnitudes{3, 7, 11};
  for (const Operand &O : Operands)
    if (double C = std::fabs(O.Constant.value_or(0));
        C != 0 && std::isfinite(C))
      Magnitudes.append(
          {C, Integral ? C + 1 : C * 1.001, Integral ? C - 1 : C * 0.999});
  SmallVector<double> All;
  for (double M : Magnitudes)
    if (M != 0)
      All.append({M, -M});
  All.push_back(0);
  if (!Integral)
    All.append({-0., NAN, -NAN, INFINITY, -INFINITY});
  if (Flushes)
    All.append({Subnormal, -Subnormal});
  return All;
}

std::optional<Changes>
Formula::compare(Candidate Other,
                 function_ref<bool(ArrayRef<double>)> Crossed) const {
  const SmallVector<double> Samples = samples();
  SmallVector<double, MaxOperands> Values;
  SmallVector<unsigned, MaxVariables> Variables;
  size_t Count = 1;
  for (auto [Index, O] : enumerate(Operands)) {
    Values.push_back(O.Constant.value_or(0));
    if (!O.Constant) {
      Variables.push_back(Index);
      Count *= Samples.size();
    }
  }
  auto Same = [](double A, double B) {
    return std::isnan(A) ? std::isnan(B)
                         : A == B && std::signbit(A) == std::signbit(B);
  };
  const FloatModel Device{Flushes, false}, Host{false, true};
  Changes Found = 0;
  for (size_t Tuple = 0; Tuple < Count; ++Tuple) {
    bool HasNaN = false, HasZero = false, HasSubnormal = false;
    size_t Digits = Tuple;
    for (unsigned Index : Variables) {
      double X = Values[Index] = Samples[Digits % Samples.size()];
      Digits /= Samples.size();
      HasNaN |= std::isnan(X);
      HasZero |= X == 0;
      HasSubnormal |= std::fabs(X) == Subnormal;
    }
    double Before = run(Nodes.size() - 1, Device, Values);
    double After = Other(Device, Values);
    if (Same(Before, After)) {
      if (AlsoOnHost && !Integral && !HasSubnormal &&
          !Same(Before, Other(Host, Values)))
        Found |= OnHost;
    } else if (HasNaN) {
      Found |= ForNaN;
    } else if (HasSubnormal) {
      Found |= ForSubnormal;
    } else if (Crossed && Crossed(Values)) {
      Found |= ForCrossedBounds;
    } else if (HasZero && std::fabs(Before) == std::fabs(After) && !Integral) {
      Found |= ForZero;
    } else {
      return std::nullopt;
    }
  }
  return Found & ForZero ? Found & ~OnHost : Found;
}

} // namespace warplint
