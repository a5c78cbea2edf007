// warp-divergent-loop: a costly loop whose trip count is per-thread data.
#include "Checks.h"
#include "CostCheck.h"
#include "analysis/Loops.h"
#include "analysis/Value.h"
#include <cmath>

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// Regrouping a kernel for one loop pays only if that is so much of its work.
constexpr double LargeShare = 0.25;

/// Whether \p Length is \p Limit, or is defined as \p Limit less something.
bool measures(const Expr *Length, const Expr *Limit, const ASTContext &Ctx) {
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

/// Whether an if around \p Loop keeps the rows that could fill a warp from it.
bool takesShortRows(const Stmt *Loop, const Source &In) {
  const auto *End = dyn_cast_or_null<BinaryOperator>(conditionOf(Loop));
  if (!End || End->getOpcode() != BO_LT)
    return false;
  for (const Stmt *S = Loop, *Outer; (Outer = In.parent(S)); S = Outer) {
    const auto *If = dyn_cast<IfStmt>(Outer);
    const auto *Test = If && If->getCond()
                           ? dyn_cast<BinaryOperator>(bare(If->getCond()))
                           : nullptr;
    if (Test && Test->isRelationalOp() &&
        is_contained({BO_LT, BO_LE}, Test->getOpcode()) ==
            (S == If->getThen()) &&
        constantValue(Test->getRHS(), In.Ctx).value_or(INFINITY) <= WarpSize &&
        measures(Test->getLHS(), End->getRHS(), In.Ctx))
      return true;
  }
  return false;
}

class DivergentLoopCheck : public CostCheck<9> {
  using CostCheck::CostCheck;

  void inspect(const DeviceFunction &In) override {
    walk(In.Function, [&](const Stmt *S) {
      if (isUneven(S, In.Ctx) && !isNested(S, In.Ctx) && !takesShortRows(S, In))
        reportLoop(S, In);
      return true;
    });
  }

  /// What decides the trip count. A break out of a counted loop only saves
  /// work, so it is left out.
  Variance gateOf(const Stmt *Loop, const ASTContext &Ctx) {
    const Expr *Condition = conditionOf(Loop);
    if (Condition && !constantValue(Condition, Ctx))
      return facts().of(Condition).value_or(Variance());
    return Condition && constantValue(Condition, Ctx) == 0
               ? Variance()
               : facts().LoopExits.lookup(Loop);
  }

  /// The cost of a round after which the loop goes on.
  unsigned roundCost(const Stmt *Loop) {
    const Stmt *Body = bodyOf(Loop);
    const auto *Block = dyn_cast<CompoundStmt>(Body);
    unsigned Total = 0;
    for (const Stmt *S : Block ? SmallVector<const Stmt *>(Block->body())
                               : SmallVector<const Stmt *>{Body}) {
      const auto *If = dyn_cast<IfStmt>(S);
      Total += If && leavesLoop(If->getThen())
                   ? costs().cost(If->getCond()) + costs().cost(If->getElse())
                   : costs().cost(S);
    }
    return Total;
  }

  bool isUneven(const Stmt *Loop, const ASTContext &Ctx) {
    if (!isLoop(Loop) || !facts().Settings.contains(Loop))
      return false;
    auto [Verdict, New] = Verdicts.try_emplace(Loop);
    if (New) {
      const Variance Gate = gateOf(Loop, Ctx);
      Verdict->second =
          Gate.perThread() && Gate.Source == Dependence::Data &&
          roundCost(Loop) >= CostThreshold &&
          costs().matters(costs().cost(Loop), facts().Settings.lookup(Loop),
                          LargeShare) &&
          !isStrided(Loop, facts(), Ctx) && !isShort(Loop, Ctx) &&
          !halves(Loop, Ctx) && !waitsForOthers(Loop) && !hasBarrier(Loop);
    }
    return Verdict->second;
  }

  /// The outermost loop of a nest stands for the nest, across calls too.
  bool isNested(const Stmt *Loop, const ASTContext &Ctx) {
    return all_of(facts().Settings.lookup(Loop), [&](const Setting &In) {
      const LoopNest *Around = In.Loops;
      while (Around && !isUneven(Around->Loop, Ctx))
        Around = Around->Outer;
      return Around;
    });
  }

  void reportLoop(const Stmt *Loop, const Source &In) {
    const Expr *Condition = conditionOf(Loop);
    Finding Result{true,
                   Loop->getBeginLoc(),
                   {Loop->getBeginLoc(), isa<DoStmt>(Loop) || !Condition
                                             ? Loop->getBeginLoc()
                                             : Condition->getEndLoc()},
                   "each thread takes this loop's trip count from its own "
                   "data, and its warp waits for the longest"};
    Result.trace(gateOf(Loop, In.Ctx));
    Result.note(Result.Loc,
                isa<ForStmt, CXXForRangeStmt>(Loop) &&
                        !interleavesRows(Loop, facts(), In.Ctx)
                    ? "if the counts are long and uneven, give each row to a "
                      "whole warp" +
                          speedClaim(Advice::WarpPerRow) +
                          ", or sort the rows by length"
                    : "if the counts are uneven, group the work so that a "
                      "warp's threads have similar counts");
    report(std::move(Result));
  }

  DenseMap<const Stmt *, bool> Verdicts;
};

} // namespace

std::unique_ptr<WarpCheck>
makeDivergentLoopCheck(StringRef Name, tidy::ClangTidyContext *Context,
                       std::shared_ptr<Session> Shared) {
  return std::make_unique<DivergentLoopCheck>(Name, Context, std::move(Shared));
}

} // namespace warplint
