// Gives each row to a warp. Its lanes share the loops along the row, and all of
// them run the rest.
#include "model/Effects.h"
#include "model/Primitives.h"
#include "model/Purity.h"
#include "remedies/Relaunch.h"

using namespace clang;
using namespace llvm;

namespace warplint {

namespace {

/// A variable or a cell into which the rounds of shared loops are folded.
struct Total {
  const Expr *Target;
  /// As in Fold.
  std::string By;
  /// Its names in the updates, and those updates.
  SmallVector<const Expr *, 2> Names;
  /// The statement around those, after which the lanes combine their parts.
  const Stmt *Scope;
};

class RowSharer {
public:
  RowSharer(const KernelText &Kernel, Patch &Edits)
      : Kernel(Kernel), In(Kernel.In), Edits(Edits),
        Terms(In.Function, Kernel.width()) {}

  void rewrite(const Expr *Access) {
    const ValueRange Width = Kernel.blockSize(0);
    if (Width.isConstant()
            ? Width.Lo % NvidiaLanes
            : Kernel.Code.info(In.Function).ReadsOtherDimensions &&
                  Width.alignment() < Log2_32(NvidiaLanes))
      return Edits.abandon("its blocks are not whole warps wide");
    Lane = Edits.freshName("lane");
    findLoops();
    if (!loopAround(Access))
      Edits.abandon("its loop does not walk the row one element at a time");
    for (const UnitLoop &One : Loops)
      findTotals(One);
    guardStores();
    checkMemory();
    if (Edits.isAbandoned())
      return;
    Edits.before(statementsOf(In.Function->getBody()).front(),
                 {"const int " + Lane + " = threadIdx.x % 32;"});
    countWarps();
    for (const UnitLoop &One : Loops) {
      Edits.replace(One.Start,
                    isa<IntegerLiteral>(bare(One.Start)) &&
                            Terms.valueOf(One.Start).asConstant() == 0
                        ? Lane
                        : Edits.factor(One.Start) + " + " + Lane);
      Edits.replace(One.Loop->getInc(), One.Counter->getName() + " += 32");
    }
    combineTotals();
  }

  bool reorders() const {
    return any_of(Totals, [](const Total &One) {
      return One.Target->getType()->isRealFloatingType() &&
             One.By.back() == '=';
    });
  }
  bool picks() const {
    return any_of(Totals, [](const Total &One) {
      return One.Target->getType()->isRealFloatingType() &&
             One.By.back() != '=';
    });
  }

private:
  const UnitLoop *loopAround(const Stmt *S) const {
    const auto *Found = find_if(Loops, [&](const UnitLoop &One) {
      return isWithin(S, One.Loop->getBody(), In);
    });
    return Found == Loops.end() ? nullptr : Found;
  }

  /// The outermost loops in which each access goes on to the next element or
  /// stays, and one does go on.
  void findLoops() {
    walk(In.Function, [&](const Stmt *S) {
      if (!isLoop(S))
        return true;
      const std::optional<UnitLoop> One = UnitLoop::from(S);
      bool Walks = false;
      if (One &&
          !contains(One->Loop->getBody(),
                    [&](const Stmt *Part) {
                      if (!isCell(Part, In))
                        return false;
                      const auto Step =
                          Terms.stepOf(cast<Expr>(Part), One->Counter);
                      Walks |= Step.value_or(0);
                      return !Step;
                    }) &&
          Walks) {
        addLoop(*One);
        return false;
      }
      // All lanes would run it, to one result.
      if (!contains(bodyOf(S), isLoop))
        Edits.abandon(
            "another loop, or another access in this one, would be slower");
      return true;
    });
  }

  void addLoop(const UnitLoop &One) {
    Loops.push_back(One);
    if (One.Test != bare(One.Loop->getCond()) || hasExit(One.Loop))
      Edits.abandon("a loop along the row can end early");
    if (const auto Rounds =
            (Terms.valueOf(One.bound()) - Terms.valueOf(One.Start))
                .asConstant();
        Rounds && *Rounds < NvidiaLanes)
      Edits.abandon("a row is shorter than a warp");
    for (const NameUse &Use : Kernel.Uses.of(One.Counter)) {
      const Stmt *Around = Use.Name;
      while (Around && !(UnitLoop::from(Around) &&
                         UnitLoop::from(Around)->Counter == One.Counter))
        Around = In.parent(Around);
      if (!Around)
        Edits.abandon("a loop's counter is used after it");
    }
  }

  bool isSame(const Expr *A, const Expr *B) const {
    return sameExpression(A, B, In.Ctx);
  }

  /// The overloaded name suits a type that a template or a typedef may change.
  std::string extreme(bool IsMax, const Expr *Target) const {
    const QualType Type =
        In.variableType(Target) ? In.Ctx.IntTy : Target->getType();
    return formatv(isFloat(Type)    ? "f{0}f"
                   : isDouble(Type) ? "f{0}"
                                    : "{0}",
                   IsMax ? "max" : "min");
  }

  /// How \p Update folds a value into its target; empty if it does not. Adds to
  /// \p Names where it names the target.
  std::string foldOf(const Stmt *Update,
                     SmallVectorImpl<const Expr *> &Names) const {
    const Expr *Target = targetOf(Update);
    Names.push_back(Target);
    if (isa<UnaryOperator>(Update))
      return "+=";
    const auto *Op = dyn_cast<BinaryOperator>(Update);
    if (!Op)
      return "";
    if (is_contained({BO_AddAssign, BO_SubAssign}, Op->getOpcode()))
      return "+=";
    if (is_contained({BO_MulAssign, BO_OrAssign, BO_XorAssign},
                     Op->getOpcode()))
      return Op->getOpcodeStr().str();
    if (Op->getOpcode() != BO_Assign)
      return "";
    auto IsTarget = [&](const Expr *E) {
      return isSame(E, Target) && (Names.push_back(bare(E)), true);
    };
    const Expr *Value = bare(Op->getRHS());
    if (const auto *Sum = dyn_cast<BinaryOperator>(Value);
        Sum && Sum->isAdditiveOp()) {
      const Expr *First = Sum;
      for (const BinaryOperator *Inner;
           (Inner = dyn_cast<BinaryOperator>(bare(First))) &&
           Inner->isAdditiveOp();)
        First = Inner->getLHS();
      return IsTarget(First) ||
                     (Sum->getOpcode() == BO_Add && IsTarget(Sum->getRHS()))
                 ? "+="
                 : "";
    }
    if (const auto *Call = dyn_cast<CallExpr>(Value);
        Call && Call->getDirectCallee() &&
        isStandard(Call->getDirectCallee())) {
      StringRef Name = calleeName(Call);
      Name.consume_front("f");
      Name.consume_back("f");
      if (Name == "ma" && Call->getNumArgs() == 3 && IsTarget(Call->getArg(2)))
        return "+=";
      if (is_contained({"min", "max"}, Name) &&
          any_of(Call->arguments(), IsTarget))
        return extreme(Name == "max", Target);
    }
    // `if (v > m) m = v;`
    const Stmt *Around = In.parent(Update);
    if (isa<CompoundStmt>(Around) && statementsOf(Around).size() == 1)
      Around = In.parent(Around);
    const auto *If = dyn_cast<IfStmt>(Around);
    const auto *Test = If && !If->getElse()
                           ? dyn_cast<BinaryOperator>(bare(If->getCond()))
                           : nullptr;
    if (!Test || !Test->isRelationalOp())
      return "";
    const bool IsGreater = is_contained({BO_GT, BO_GE}, Test->getOpcode());
    if (isSame(Test->getLHS(), Value) && IsTarget(Test->getRHS()))
      return extreme(IsGreater, Target);
    if (isSame(Test->getRHS(), Value) && IsTarget(Test->getLHS()))
      return extreme(!IsGreater, Target);
    return "";
  }

  bool isStatement(const Stmt *S) const {
    const Stmt *Parent = In.parent(S);
    if (isa<ExprWithCleanups>(Parent))
      return isStatement(Parent);
    return isa<CompoundStmt>(Parent) ||
           (isLoop(Parent) ? bodyOf(Parent) == S
                           : isa<IfStmt>(Parent) && conditionOf(Parent) != S);
  }

  /// Whether \p Own is named in \p Scope only to fold into it.
  bool onlyFoldsIn(const Total &Own, const Stmt *Scope) const {
    const VarDecl *Root = Terms.rootOf(Own.Target);
    const bool IsInMemory = isCell(Own.Target, In);
    return !contains(Scope, [&](const Stmt *S) {
      return !is_contained(Own.Names, S) &&
             (IsInMemory
                  ? isCell(S, In) && Terms.rootOf(cast<Expr>(S)) == Root
                  : isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Root);
    });
  }

  void findTotals(const UnitLoop &One) {
    const Stmt *Body = One.Loop->getBody();
    const size_t First = Totals.size();
    walk(Body, [&](const Stmt *S) {
      const Expr *Target = targetOf(S);
      if (isa<CallExpr>(S) && !Target && EffectFinder().hasEffects(S) &&
          !(classifyCall(cast<CallExpr>(S)).IsAtomic && isStatement(S)))
        Edits.abandon("a loop along the row calls a function with effects");
      if (!Target ||
          (isCell(Target, In) ? Terms.stepOf(Target, One.Counter) != 0
                              : declares(Body, Terms.rootOf(Target))))
        return true;
      Total Own{Target, "", {}, One.Loop};
      Own.By = foldOf(S, Own.Names);
      auto *Known = find_if(drop_begin(Totals, First), [&](const Total &Other) {
        return isSame(Other.Target, Target);
      });
      if (Own.By.empty() || !isStatement(S) ||
          (Known != Totals.end() && Known->By != Own.By) ||
          !Target->getType()->isArithmeticType() ||
          bytesOf(Target->getType(), In.Ctx) < sizeof(int) ||
          (isCell(Target, In)
               ? Own.By != "+=" || !isInvariantIn(Target, One.Loop)
               : !isa<DeclRefExpr>(Target)))
        Edits.abandon("the row is not folded into " + In.quote(Target) +
                      " by a sum, a product, a minimum or a maximum");
      else if (Known != Totals.end())
        append_range(Known->Names, Own.Names);
      else
        Totals.push_back(std::move(Own));
      return true;
    });
    for (Total &Own : drop_begin(Totals, First))
      if (!onlyFoldsIn(Own, One.Loop))
        Edits.abandon("each round needs what the earlier ones left in " +
                      In.quote(Own.Target));
    for (const Decl *D : changedIn(Body))
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->hasLocalStorage() && !declares(Body, D) &&
          !Variable->getType().isConstQualified() &&
          Variable->getType()->isScalarType() &&
          none_of(drop_begin(Totals, First), [&](const Total &Own) {
            return variableOf(Own.Target) == D;
          }))
        Edits.abandon("a loop along the row may change '" +
                      Variable->getName() + "'");
    // Around nested loops, once is enough.
    for (Total &Own : drop_begin(Totals, First))
      for (const Stmt *S = In.parent(Own.Scope);
           S && variableOf(Own.Target) &&
           !declares(S, variableOf(Own.Target)) && onlyFoldsIn(Own, S) &&
           !hasExit(S);
           S = In.parent(S))
        if (isLoop(S))
          Own.Scope = S;
  }

  /// Outside those loops all lanes compute the same, and the first one stores
  /// it.
  void guardStores() {
    walk(In.Function, [&](const Stmt *S) {
      if (any_of(Loops,
                 [&](const UnitLoop &One) { return One.Loop->getBody() == S; }))
        return false;
      const Expr *Target = targetOf(S);
      if (Target ? isLocalObject(Target)
                 : !isa<CallExpr>(S) || !EffectFinder().hasEffects(S))
        return true;
      if (!isStatement(S) || any_of(changedIn(S), [](const Decl *D) {
            const auto *Variable = dyn_cast<VarDecl>(D);
            return Variable && Variable->hasLocalStorage() &&
                   !Variable->getType().isConstQualified();
          }))
        Edits.abandon("a thread goes on with the result of a store or a call");
      Edits.prefix(S, "if (" + Lane + " == 0) ");
      Guarded.push_back(S);
      return false;
    });
  }

  /// Each cell that is written must stay with one lane.
  void checkMemory() {
    struct Use {
      bool IsWritten = false, IsMixed = false;
      /// The address of the first lane's first round; zero for its own stores.
      std::optional<Polynomial> Start;
    };
    std::map<const VarDecl *, Use> ByRoot;
    walk(In.Function, [&](const Stmt *S) {
      if (const Expr *Target = targetOf(S); Target && !isLocalObject(Target))
        ByRoot[Terms.rootOf(Target)].IsWritten = true;
      if (!isCell(S, In))
        return true;
      const auto *Cell = cast<Expr>(S);
      Use &Own = ByRoot[Terms.rootOf(Cell)];
      const auto *Taken = dyn_cast_or_null<UnaryOperator>(In.user(S));
      if (Taken && Taken->getOpcode() == UO_AddrOf)
        return true;
      const UnitLoop *Loop = loopAround(S);
      Polynomial Start;
      if (Loop && Terms.stepOf(Cell, Loop->Counter) == 1)
        Start = Terms.addressOf(Cell) - Terms.valueOf(Loop->Counter) +
                Terms.valueOf(Loop->Start);
      else
        Own.IsMixed |=
            none_of(Guarded,
                    [&](const Stmt *One) { return isWithin(S, One, In); }) &&
            none_of(Totals, [&](const Total &One) {
              return is_contained(One.Names, S);
            });
      Own.IsMixed |= Own.Start && !(*Own.Start == Start);
      Own.Start = Start;
      return true;
    });
    for (const auto &[Root, Own] : ByRoot)
      if (Own.IsWritten && (Own.IsMixed || !Root))
        Edits.abandon("one lane would read what another has written");
  }

  /// Makes the thread's number that of its warp.
  void countWarps() {
    walk(In.Function, [&](const Stmt *S) {
      const auto *Op = dyn_cast<BinaryOperator>(S);
      const bool IsThread = Op && Terms.valueOf(Op) == Terms.thread();
      const bool IsAll = Op && Terms.valueOf(Op) == Terms.threads();
      if ((IsThread || IsAll) && contains(S, [](const Stmt *Part) {
            return LaunchPart::of(Part).has_value();
          })) {
        Edits.replace(
            S, IsThread ? "blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32"
                        : "gridDim.x * (blockDim.x / 32)");
        return false;
      }
      if (const auto Part = LaunchPart::of(S); Part && !Part->Axis)
        Edits.abandon("the kernel uses '" + Part->Name +
                      ".x' for more than the thread's number");
      return true;
    });
  }

  /// Whether \p Own still has the zero that it was declared with.
  bool startsAtZero(const Total &Own) const {
    const auto *Variable = cast<VarDecl>(variableOf(Own.Target));
    if (!Variable->getInit() || isa<ParmVarDecl>(Variable) ||
        constantValue(Variable->getInit(), In.Ctx) != 0)
      return false;
    for (const Stmt *S = In.parent(Own.Scope); !declares(S, Variable);
         S = In.parent(S))
      if (isLoop(S))
        return false;
    return none_of(Kernel.Uses.of(Variable), [&](const NameUse &Use) {
      return In.SM.isBeforeInTranslationUnit(Use.Name->getLocation(),
                                             Own.Scope->getBeginLoc());
    });
  }

  void combineTotals() {
    const std::string Counter = Edits.freshName("offset");
    MapVector<const Stmt *, SmallVector<const Total *>> ByScope;
    for (const Total &Own : Totals)
      ByScope[Own.Scope].push_back(&Own);
    for (const auto &[Scope, All] : ByScope) {
      std::vector<Fold> Folds;
      std::vector<std::string> Before, Stores;
      for (const Total *Own : All) {
        Fold &One = Folds.emplace_back(Fold{Own->By, Edits.copy(Own->Target)});
        if (isCell(Own->Target, In)) {
          const std::string Sum = Edits.freshName("sum");
          const std::string Type = Kernel.typeOf(Own->Target, Scope);
          if (Type.empty())
            Edits.abandon("the type of the sum has no name here");
          Before.push_back(formatv("{0} {1} = 0;", Type, Sum));
          Stores.push_back(
              formatv("if ({0} == 0) {1} += {2};", Lane, One.Variable, Sum));
          for (const Expr *Name : Own->Names)
            Edits.replace(Name, Sum);
          One.Variable = Sum;
        } else if (!One.isFunction() &&
                   (One.By == "*=" || !startsAtZero(*Own))) {
          Before.push_back(formatv("if ({0} != 0) {1} = {2};", Lane,
                                   One.Variable, int(One.By == "*=")));
        }
      }
      Edits.before(Scope, Before);
      Edits.after(Scope, butterfly(Folds, Counter));
      Edits.after(Scope, Stores);
    }
  }

  const KernelText &Kernel;
  const FunctionText &In;
  Patch &Edits;
  Algebra Terms;
  std::string Lane;
  SmallVector<UnitLoop> Loops;
  SmallVector<Total> Totals;
  SmallVector<const Stmt *> Guarded;
};

} // namespace

Fix shareRows(const KernelText &Kernel, const Expr *Access) {
  Patch Edits = Kernel.open();
  Kernel.needLoneThreads(Edits);
  if (Edits.isAbandoned())
    return Edits.finish(Advice::ShareRows, 0);
  RowSharer Sharer(Kernel, Edits);
  Sharer.rewrite(Access);
  return withLaunches(Kernel, Edits, {0, 0, NvidiaLanes}, Advice::ShareRows,
                      InAliasing | (Sharer.reorders() ? InOrder : 0) |
                          (Sharer.picks() ? ForNaN | ForZero : 0));
}

} // namespace warplint
