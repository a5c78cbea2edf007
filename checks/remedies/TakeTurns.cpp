// Deals the elements out to the threads one by one, in place of a run to each.
#include "model/Effects.h"
#include "model/Primitives.h"
#include "remedies/Remedies.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

namespace {

class TurnTaker {
public:
  TurnTaker(const KernelText &Kernel, const UnitLoop &Run, Patch &Edits)
      : In(Kernel.In), Run(Run), Edits(Edits),
        Terms(In.Function, Kernel.width()) {}

  void rewrite() {
    findThread();
    findGuards();
    checkIndependence();
    if (Edits.isAbandoned())
      return;
    if (Terms.valueOf(Run.Start).asConstant() == 0)
      rewriteIndices();
    else
      rewriteLoop();
    Edits.dropUnused();
  }

private:
  bool usesThread(const Stmt *S) const {
    return Terms.reaches(S, [](const Stmt *Part) {
      const auto Own = LaunchPart::of(Part);
      return Own && Own->Name.ends_with("Idx") && !Own->Axis;
    });
  }

  void findThread() {
    Thread = "(blockIdx.x * blockDim.x + threadIdx.x)";
    for (const Stmt *S : statementsOf(In.Function->getBody()))
      if (const auto *Declaration = dyn_cast<DeclStmt>(S);
          Declaration && S->getBeginLoc() < Run.Loop->getBeginLoc())
        for (const Decl *D : Declaration->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D);
              Variable && Terms.valueOf(Variable) == Terms.thread() &&
              is_contained(
                  In.names().find(Variable->getName(), Run.Loop->getBeginLoc()),
                  Variable))
            Thread = Variable->getName();
  }

  /// Only `t < n` may choose the threads that come to the loop.
  void noteGuard(const Expr *Test, BinaryOperatorKind Wanted) {
    if (!usesThread(Test))
      return;
    const auto *Op = dyn_cast<BinaryOperator>(bare(Test));
    if (!Op || Op->getOpcode() != Wanted || !Threads.empty() ||
        !(Terms.valueOf(Op->getLHS()) == Terms.thread()) ||
        usesThread(Op->getRHS()) || !isInvariantIn(Op->getRHS(), Run.Loop))
      return Edits.abandon("not all threads come to the loop");
    Threads = Edits.factor(Op->getRHS());
  }

  void findGuards() {
    for (const Stmt *S = Run.Loop; const Stmt *Parent = In.parent(S);
         S = Parent)
      if (const auto *If = dyn_cast<IfStmt>(Parent))
        noteGuard(If->getCond(), If->getThen() == S ? BO_LT : BO_GE);
      else if (!isa<CompoundStmt, AttributedStmt>(Parent))
        Edits.abandon("the loop is inside another");
    walk(In.Function, [&](const Stmt *S) {
      const auto *If = dyn_cast<IfStmt>(S);
      if (If && !If->getElse() &&
          isa_and_nonnull<ReturnStmt>(lastOf(If->getThen())) &&
          In.parent(If) == In.Function->getBody() &&
          If->getEndLoc() < Run.Loop->getBeginLoc()) {
        noteGuard(If->getCond(), BO_GE);
        return false;
      }
      if (isa<ReturnStmt>(S) && S->getBeginLoc() < Run.Loop->getEndLoc())
        Edits.abandon("not all threads come to the loop");
      return true;
    });
  }

  /// Another thread will run each round, so none may depend on an earlier one.
  void checkIndependence() {
    const Stmt *Body = Run.Loop->getBody();
    if (hasExit(Run.Loop) || !declares(Run.Loop, Run.Counter))
      Edits.abandon("the loop can end early, or its counter outlives it");
    for (const Decl *D : changedIn(Body))
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->hasLocalStorage() && !declares(Body, D) &&
          !Variable->getType().isConstQualified())
        Edits.abandon("the loop passes '" + Variable->getName() + "' on");
    std::map<const VarDecl *, Polynomial> Written;
    walk(Body, [&](const Stmt *S) {
      if (const Expr *Target = targetOf(S); Target && isCell(Target, In)) {
        Written[Terms.rootOf(Target)] = Terms.addressOf(Target);
        if (Terms.stepOf(Target, Run.Counter) != 1)
          Edits.abandon("the rounds do not each write a cell of their own");
      }
      if (isa<CallExpr>(S) && !targetOf(S) && EffectFinder().hasEffects(S))
        Edits.abandon("the loop calls a function with effects");
      return true;
    });
    walk(In.Function, [&](const Stmt *S) {
      const auto Own = isCell(S, In) ? Written.find(Terms.rootOf(cast<Expr>(S)))
                                     : Written.end();
      if (Own != Written.end() &&
          (!isWithin(S, Body, In) ||
           !(Terms.addressOf(cast<Expr>(S)) == Own->second)))
        Edits.abandon("a thread goes on to use what its loop has written");
      return true;
    });
  }

  std::string threads() {
    if (Threads.empty()) {
      Threads = Edits.freshName("threads");
      Edits.before(Run.Loop,
                   {"const int " + Threads + " = gridDim.x * blockDim.x;"});
    }
    return Threads;
  }

  /// Calls \p Replaces on the parts of the body, from the outside in. What is
  /// left must not tell the threads apart.
  void checkBody(function_ref<bool(const Expr *)> Replaces, bool MayCount) {
    const Stmt *Body = Run.Loop->getBody();
    walk(Body, [&](const Stmt *S) {
      if (isa<Expr>(S) && Replaces(cast<Expr>(S)))
        return false;
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (Name && Name->getDecl() == Run.Counter
              ? !MayCount
              : (LaunchPart::of(S) ||
                 (Name && !declares(Body, Name->getDecl()))) &&
                    usesThread(S))
        Edits.abandon("the loop needs to know whose run an element is in");
      return true;
    });
  }

  /// For `v[t * n + k]`, with k from 0 to n.
  void rewriteIndices() {
    const Polynomial Element = Terms.thread() * Terms.valueOf(Run.bound()) +
                               Terms.valueOf(Run.Counter);
    if (Run.Test != bare(Run.Loop->getCond()) ||
        Run.Test->getOpcode() != BO_LT || usesThread(Run.bound()))
      return Edits.abandon("the runs are not all of one length");
    checkBody(
        [&](const Expr *E) {
          if (!isa<BinaryOperator>(E) || !(Terms.valueOf(E) == Element))
            return false;
          const bool IsWide = bytesOf(E->getType(), In.Ctx) >
                              bytesOf(Run.Counter->getType(), In.Ctx);
          Edits.replace(
              E, formatv(IsWide ? "size_t({0}) * {1} + {2}" : "{0} * {1} + {2}",
                         Run.Counter->getName(), threads(), Thread));
          return true;
        },
        /*MayCount=*/false);
  }

  const Expr *defined(const Expr *E) const {
    while (const Expr *First = Terms.definitionOf(variableOf(E)))
      E = First;
    return bare(E);
  }

  /// For `v[i]`, with i from t * n up to the next thread's start.
  void rewriteLoop() {
    const auto *Start = dyn_cast<BinaryOperator>(defined(Run.Start));
    const Expr *Length = nullptr;
    if (Start && Start->getOpcode() == BO_Mul)
      Length =
          Terms.valueOf(Start->getLHS()) == Terms.thread()   ? Start->getRHS()
          : Terms.valueOf(Start->getRHS()) == Terms.thread() ? Start->getLHS()
                                                             : nullptr;
    if (!Length || usesThread(Length))
      return Edits.abandon("the runs do not follow each other");
    const Polynomial End = Terms.valueOf(Start) + Terms.valueOf(Length);
    SmallVector<std::string> Tests;
    bool HasEnd = false;
    std::function<void(const Expr *)> AddBound = [&](const Expr *Bound) {
      const auto *Least = dyn_cast<CallExpr>(defined(Bound));
      if (Least && Least->getNumArgs() == 2 &&
          classifyCall(Least).Kind == Primitive::Min)
        for_each(Least->arguments(), AddBound);
      else if (Terms.valueOf(Bound) == End)
        HasEnd = true;
      else if (usesThread(Bound))
        Edits.abandon("the runs do not follow each other");
      else
        Tests.push_back(Run.Counter->getNameAsString() + " < " +
                        Edits.copy(Bound));
    };
    for (SmallVector<const Expr *> Open{Run.Loop->getCond()}; !Open.empty();) {
      const auto *Op = dyn_cast<BinaryOperator>(bare(Open.pop_back_val()));
      if (Op && Op->getOpcode() == BO_LAnd)
        append_values(Open, Op->getRHS(), Op->getLHS());
      else if (Op && Op->getOpcode() == BO_LT &&
               variableOf(Op->getLHS()) == Run.Counter)
        AddBound(Op->getRHS());
      else
        Edits.abandon("the runs do not follow each other");
    }
    if (!HasEnd)
      return Edits.abandon("the runs do not follow each other");
    checkBody([](const Expr *) { return false; }, /*MayCount=*/true);
    Tests.insert(Tests.begin(),
                 formatv("{0} < {1} * {2}", Run.Counter->getName(), threads(),
                         Edits.factor(Length)));
    Edits.replace(Run.Start, Thread);
    Edits.replace(Run.Loop->getCond(), join(Tests, " && "));
    Edits.replace(Run.Loop->getInc(),
                  Run.Counter->getName() + " += " + threads());
  }

  const FunctionText &In;
  const UnitLoop Run;
  Patch &Edits;
  Algebra Terms;
  /// How to write the thread's number, and the number of all that take part.
  std::string Thread, Threads;
};

} // namespace

Fix takeTurns(const KernelText &Kernel, const Expr *Access) {
  Patch Edits = Kernel.open();
  Kernel.needLoneThreads(Edits);
  const Stmt *Loop = Access;
  while (Loop && !isLoop(Loop))
    Loop = Kernel.In.parent(Loop);
  const std::optional<UnitLoop> Run = UnitLoop::from(Loop);
  if (!Run)
    Edits.abandon("its loop does not count up by one");
  if (!Edits.isAbandoned())
    TurnTaker(Kernel, *Run, Edits).rewrite();
  return Edits.finish(Advice::TakeTurns, InAliasing | InLaunch);
}

} // namespace warplint
