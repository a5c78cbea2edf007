#include "facts/Loops.h"
#include "domain/Value.h"
#include "model/DeviceCode.h"
#include "model/Effects.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetOperations.h"
#include <cmath>

using namespace clang;
using namespace llvm;

namespace warplint {

/// Rows this short leave half a warp idle if each gets a warp of its own.
constexpr int64_t FewRounds = WarpSize / 2;

static std::optional<int64_t> integer(const Expr *E, const ASTContext &Ctx) {
  Expr::EvalResult Result;
  if (!E || E->isValueDependent() || !E->EvaluateAsInt(Result, Ctx))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

static bool isCounted(const Stmt *Loop) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  return isa<CXXForRangeStmt>(Loop) || (For && For->getCond() && For->getInc());
}

static bool names(const Stmt *Code, const Decl *Variable) {
  return contains(Code, [&](const Stmt *Part) {
    return isa<DeclRefExpr>(Part) && variableOf(cast<Expr>(Part)) == Variable;
  });
}

/// The n of a loop that runs while i < n, or null.
static const Expr *boundOf(const Stmt *Loop) {
  const auto *Test = dyn_cast_or_null<BinaryOperator>(conditionOf(Loop));
  return Test && Test->getOpcode() == BO_LT ? Test->getRHS() : nullptr;
}

/// The compound assignments in \p Loop to a variable that its condition reads.
/// Those under a further condition count only with \p Conditional.
static SmallVector<const CompoundAssignOperator *> steps(const Stmt *Loop,
                                                         bool Conditional) {
  SmallVector<const CompoundAssignOperator *> Found;
  walk(Loop, [&](const Stmt *S) {
    const auto *Op = dyn_cast<CompoundAssignOperator>(S);
    if (const Decl *Changed = Op ? variableOf(Op->getLHS()) : nullptr;
        Changed && names(conditionOf(Loop), Changed))
      Found.push_back(Op);
    return S == Loop || (!isLoop(S) && (Conditional || !conditionOf(S)));
  });
  return Found;
}

bool waitsForOthers(const Stmt *Loop) {
  if (isCounted(Loop))
    return false;
  SmallSetVector<const Stmt *, 8> Code;
  Code.insert(Loop);
  auto Listens = [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      if (const FunctionDecl *Callee = userDefinition(Call->getDirectCallee()))
        Code.insert(Callee->getBody());
      return exchangesAtomically(Call);
    }
    if (const auto *Op = dyn_cast<BinaryOperator>(S);
        Op && Op->isAssignmentOp())
      return isAtomic(Op->getRHS());
    const auto *Read = dyn_cast<ImplicitCastExpr>(S);
    return Read && Read->getCastKind() == CK_LValueToRValue &&
           Read->getSubExpr()->getType().isVolatileQualified();
  };
  for (size_t I = 0; I < Code.size(); ++I)
    if (contains(Code[I], Listens))
      return true;
  return false;
}

static bool isHalving(const Expr *E, const ASTContext &Ctx) {
  const auto *Op = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  if (!Op || !Op->getType()->isIntegerType())
    return false;
  if (is_contained({BO_Div, BO_DivAssign}, Op->getOpcode()))
    return integer(Op->getRHS(), Ctx) == 2;
  return is_contained({BO_Shr, BO_ShrAssign}, Op->getOpcode()) &&
         integer(Op->getRHS(), Ctx) == 1;
}

/// Whether \p S is (a + b) / 2 or a + b / 2.
static bool isMiddle(const Stmt *S, const ASTContext &Ctx) {
  const auto *Op = dyn_cast<BinaryOperator>(S);
  if (!Op)
    return false;
  if (Op->getOpcode() == BO_Add)
    return isHalving(Op->getRHS(), Ctx);
  const auto *Sum = dyn_cast<BinaryOperator>(Op->getLHS()->IgnoreParenCasts());
  return Sum && Sum->isAdditiveOp() && isHalving(Op, Ctx);
}

bool halves(const Stmt *Loop, const ASTContext &Ctx) {
  bool Bisects = false;
  if (!isCounted(Loop))
    walk(Loop, [&](const Stmt *S) {
      Bisects |= isMiddle(S, Ctx);
      return S == Loop || (!isLoop(S) && !conditionOf(S));
    });
  return Bisects || any_of(steps(Loop, false),
                           [&](const Expr *E) { return isHalving(E, Ctx); });
}

static bool isFew(const Expr *E, const ASTContext &Ctx) {
  return E && constantValue(E, Ctx).value_or(FewRounds + 1) <= FewRounds;
}

/// The variable that a for loop steps by a constant.
static const Decl *counterOf(const Stmt *Loop, const ASTContext &Ctx) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  const Expr *Step = For ? For->getInc() : nullptr;
  if (const auto *Op = dyn_cast_or_null<CompoundAssignOperator>(Step);
      Op && Op->getOpcode() == BO_AddAssign && integer(Op->getRHS(), Ctx))
    return variableOf(Op->getLHS());
  const auto *Op = dyn_cast_or_null<UnaryOperator>(Step);
  return Op ? variableOf(Op->getSubExpr()) : nullptr;
}

namespace {

/// An addend of an index: Base times Factor, or Base alone.
struct Term {
  const Expr *Base, *Factor;
};

} // namespace

/// The addends of \p Index, through local pointers too. A product is listed
/// both ways round.
static void addTerms(const Expr *Index, SmallVectorImpl<Term> &Terms) {
  Index = Index->IgnoreParenImpCasts();
  const auto *Op = dyn_cast<BinaryOperator>(Index);
  const auto *Pointer = dyn_cast_or_null<VarDecl>(variableOf(Index));
  if (Op && Op->getOpcode() == BO_Add) {
    addTerms(Op->getLHS(), Terms);
    addTerms(Op->getRHS(), Terms);
  } else if (Op && Op->getOpcode() == BO_Mul) {
    Terms.append({{Op->getLHS(), Op->getRHS()}, {Op->getRHS(), Op->getLHS()}});
  } else if (Pointer && Pointer->isLocalVarDecl() && Pointer->getInit() &&
             Pointer->getType()->isPointerType() &&
             Pointer->getEndLoc() < Index->getBeginLoc()) {
    addTerms(Pointer->getInit(), Terms);
  } else {
    Terms.push_back({Index, nullptr});
  }
}

/// Whether \p Loop has an index with an addend of its counter that \p Steps,
/// and another addend that \p Selects.
static bool hasIndex(const Stmt *Loop, const ASTContext &Ctx,
                     function_ref<bool(const Term &)> Steps,
                     function_ref<bool(const Term &)> Selects) {
  const Decl *Counter = counterOf(Loop, Ctx);
  auto Counts = [&](const Expr *E) { return E && variableOf(E) == Counter; };
  return Counter && contains(bodyOf(Loop), [&](const Stmt *S) {
           SmallVector<Term> Terms;
           if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S)) {
             addTerms(Element->getBase(), Terms);
             addTerms(Element->getIdx(), Terms);
           } else if (const auto *Op = dyn_cast<BinaryOperator>(S)) {
             addTerms(Op, Terms);
           }
           return any_of(Terms,
                         [&](auto &T) { return Counts(T.Base) && Steps(T); }) &&
                  any_of(Terms, [&](auto &T) {
                    return !Counts(T.Base) && !Counts(T.Factor) && Selects(T);
                  });
         });
}

bool isShort(const Stmt *Loop, const ASTContext &Ctx) {
  if (!counterOf(Loop, Ctx))
    return false;
  const auto *For = cast<ForStmt>(Loop);
  const auto *Step = dyn_cast<UnaryOperator>(For->getInc());
  if (Step && Step->isDecrementOp()) {
    if (const auto *Start = dyn_cast_or_null<DeclStmt>(For->getInit());
        Start && !Start->children().empty() &&
        isFew(dyn_cast<Expr>(*Start->child_begin()), Ctx))
      return true;
  } else if (const auto *Test =
                 dyn_cast_or_null<BinaryOperator>(For->getCond());
             Test && is_contained({BO_LT, BO_LE}, Test->getOpcode()) &&
             isFew(Test->getRHS(), Ctx)) {
    return true;
  }
  auto IsWidth = [](int64_t Width) { return Width > 1 && Width <= FewRounds; };
  return hasIndex(
      Loop, Ctx,
      [&](const Term &T) { return !T.Factor || isFew(T.Factor, Ctx); },
      [&](const Term &T) {
        // An array of one element often ends a structure of any length.
        if (const auto *Array = Ctx.getAsConstantArrayType(T.Base->getType()))
          return IsWidth(Array->getSExtSize());
        // Narrower rows are as a rule the coordinates of one item.
        const int64_t Width = integer(T.Factor, Ctx).value_or(0);
        return IsWidth(Width) && Width > 4 && !integer(T.Base, Ctx);
      });
}

const Decl *limitOf(const Stmt *Loop) {
  const Expr *Bound = isa<ForStmt>(Loop) ? boundOf(Loop) : nullptr;
  return Bound ? variableOf(Bound) : nullptr;
}

DenseSet<const Decl *> shortLimits(const Stmt *Body, const ASTContext &Ctx) {
  DenseSet<const Decl *> Short, Assigned;
  walk(Body, [&](const Stmt *S) {
    if (const Decl *Limit = limitOf(S); Limit && isShort(S, Ctx))
      Short.insert(Limit);
    if (const auto *Op = dyn_cast<BinaryOperator>(S);
        Op && Op->isAssignmentOp())
      Assigned.insert(variableOf(Op->getLHS()));
    return true;
  });
  return set_difference(Short, Assigned);
}

bool interleavesRows(const Stmt *Loop, const Facts &Known,
                     const ASTContext &Ctx) {
  auto Varies = [&](const Expr *E) { return Known.of(E).value_or(Variance()); };
  return hasIndex(
      Loop, Ctx,
      [&](const Term &T) {
        return T.Factor && !isFew(T.Factor, Ctx) &&
               Varies(T.Factor).uniformIn(Warp);
      },
      [&](const Term &T) {
        return !T.Factor && Varies(T.Base).Source == Dependence::Index;
      });
}

bool walksRow(const Stmt *Loop, const ASTContext &Ctx) {
  const Stmt *Body = bodyOf(Loop);
  auto IsOuter = [&](const Expr *Place) {
    const Decl *Variable = variableOf(arrayOf(Place));
    return Variable && Variable->getLocation() < Body->getBeginLoc();
  };
  SmallPtrSet<const Stmt *, 8> Alone;
  const bool Carries = contains(Body, [&](const Stmt *S) {
    if (!isa<Expr>(S))
      Alone.insert_range(S->children());
    if (const auto *Step = dyn_cast<UnaryOperator>(S))
      return Step->isIncrementDecrementOp() && !Alone.contains(S) &&
             IsOuter(Step->getSubExpr());
    const auto *Op = dyn_cast<BinaryOperator>(S);
    return Op && Op->getOpcode() == BO_Assign &&
           isa<ArraySubscriptExpr>(bare(Op->getLHS())) &&
           isLocalObject(Op->getLHS()) && IsOuter(Op->getLHS());
  });
  return !Carries &&
         (isa<CXXForRangeStmt>(Loop) || names(Body, counterOf(Loop, Ctx)));
}

double roundsOf(const Stmt *Loop) {
  constexpr double Usual = 8, Many = 1024;
  const auto *For = dyn_cast<ForStmt>(Loop);
  const auto *Step =
      For ? dyn_cast_or_null<UnaryOperator>(For->getInc()) : nullptr;
  const auto *Test =
      Step ? dyn_cast_or_null<BinaryOperator>(For->getCond()) : nullptr;
  const Decl *Counter = Test ? variableOf(Test->getLHS()) : nullptr;
  if (!Counter || Test->getOpcode() != BO_LT)
    return Usual;
  const double Limit =
      constantValue(Test->getRHS(), Counter->getASTContext()).value_or(0);
  return Limit >= Many || (Limit >= 1 && Limit < Usual) ? Limit : Usual;
}

bool comparesReals(const Stmt *S) {
  return contains(S, [](const Stmt *Part) {
    const auto *Test = dyn_cast<BinaryOperator>(Part);
    return Test && Test->isRelationalOp() &&
           Test->getLHS()->getType()->isRealFloatingType();
  });
}

/// The factors of \p E, also through up to \p Depth local variables.
static void addFactors(const Expr *E, unsigned Depth,
                       SmallVectorImpl<const Expr *> &Factors) {
  E = E->IgnoreParenCasts();
  Factors.push_back(E);
  const auto *Op = dyn_cast<BinaryOperator>(E);
  const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(E));
  if (Op && Op->getOpcode() == BO_Mul) {
    addFactors(Op->getLHS(), Depth, Factors);
    addFactors(Op->getRHS(), Depth, Factors);
  } else if (Depth && Variable && Variable->isLocalVarDecl() &&
             Variable->getInit()) {
    addFactors(Variable->getInit(), Depth - 1, Factors);
  }
}

bool hasRoundedBound(const Stmt *Loop, const ASTContext &Ctx) {
  const Expr *End = boundOf(Loop);
  if (!End)
    return false;
  SmallVector<const Expr *> Bound, Step;
  addFactors(End, 3, Bound);
  for (const CompoundAssignOperator *Op : steps(Loop, false))
    addFactors(Op->getRHS(), 3, Step);
  return any_of(Bound, [&](const Expr *Factor) {
    return !integer(Factor, Ctx) && any_of(Step, [&](const Expr *Other) {
      return sameExpression(Factor, Other, Ctx);
    });
  });
}

bool hasBarrier(const Stmt *Loop) {
  return contains(Loop, [](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call && classifyCall(Call).Kind == Primitive::Barrier &&
           classifyCall(Call).Group != Warp;
  });
}

/// Whether \p Length is \p Limit, or is defined as \p Limit less something.
static bool measures(const Expr *Length, const Expr *Limit,
                     const ASTContext &Ctx) {
  if (sameExpression(Length, Limit, Ctx))
    return true;
  const auto *Name = dyn_cast<DeclRefExpr>(bare(Length));
  if (const auto *Variable =
          Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      Variable && Variable->getInit())
    Length = Variable->getInit();
  const auto *Span = dyn_cast<BinaryOperator>(bare(Length));
  return Span && Span->getOpcode() == BO_Sub &&
         sameExpression(Span->getLHS(), Limit, Ctx);
}

bool takesShortRows(const Stmt *Loop,
                    function_ref<const Stmt *(const Stmt *)> Parent,
                    const ASTContext &Ctx) {
  const Expr *End = boundOf(Loop);
  if (!End)
    return false;
  for (const Stmt *S = Loop, *Outer; (Outer = Parent(S)); S = Outer) {
    const auto *If = dyn_cast<IfStmt>(Outer);
    const auto *Test = If && If->getCond()
                           ? dyn_cast<BinaryOperator>(bare(If->getCond()))
                           : nullptr;
    if (Test && Test->isRelationalOp() &&
        is_contained({BO_LT, BO_LE}, Test->getOpcode()) ==
            (S == If->getThen()) &&
        constantValue(Test->getRHS(), Ctx).value_or(INFINITY) <= WarpSize &&
        measures(Test->getLHS(), End, Ctx))
      return true;
  }
  return false;
}

bool isStrided(const Stmt *Loop, const Facts &Known, const ASTContext &Ctx) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  return any_of(steps(Loop, true), [&](const CompoundAssignOperator *Step) {
    if (!is_contained({BO_AddAssign, BO_SubAssign}, Step->getOpcode()) ||
        Step->getType()->isRealFloatingType() ||
        !Known.of(Step->getRHS()).value_or(Variance()).uniformIn(Warp))
      return false;
    const int64_t Size = integer(Step->getRHS(), Ctx).value_or(WarpSize);
    // A for loop can also share its row among a part of a warp.
    return For && Step == For->getInc() ? Size >= 8 : Size % WarpSize == 0;
  });
}

} // namespace warplint
