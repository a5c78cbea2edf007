// warp-divergent-loop: a costly loop whose trip count is per-thread data.
#include "CostCheck.h"
#include "facts/Loops.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// Regrouping a kernel for one loop pays only if that is so much of its work.
constexpr double LargeShare = 0.25;

class DivergentLoopCheck : public CostCheck<9> {
  using CostCheck::CostCheck;

  void inspect(const DeviceFunction &In) override {
    walk(In.Function, [&](const Stmt *S) {
      if (isLoop(S) && isCostly(S) && !isNested(S))
        reportLoop(S);
      return true;
    });
  }

  const LoopFact *factOf(const Stmt *Loop) {
    return facts().get<LoopFacts>().of(Loop);
  }

  bool isCostly(const Stmt *Loop) {
    const LoopFact *Fact = factOf(Loop);
    return Fact && Fact->Gate.perThread() &&
           costs().roundCost(Loop) >= CostThreshold &&
           costs().matters(costs().cost(Loop), Fact->Uneven, LargeShare);
  }

  /// The outermost loop of a nest stands for the nest, across calls too.
  bool isNested(const Stmt *Loop) {
    return all_of(factOf(Loop)->Uneven.hottest(), [&](const Occurrence &In) {
      const LoopNest *Around = In.Runs.Loops;
      while (Around && !isCostly(Around->Loop))
        Around = Around->Outer;
      return Around;
    });
  }

  void reportLoop(const Stmt *Loop) {
    const LoopFact &Fact = *factOf(Loop);
    const Expr *Condition = conditionOf(Loop);
    Finding Result{true,
                   Loop->getBeginLoc(),
                   {Loop->getBeginLoc(), isa<DoStmt>(Loop) || !Condition
                                             ? Loop->getBeginLoc()
                                             : Condition->getEndLoc()},
                   "each thread takes this loop's trip count from its own "
                   "data, and its warp waits for the longest"};
    Result.trace(Fact.Gate);
    Result.dependOn(Condition);
    Result.note(Result.Loc,
                Fact.WalksRow
                    ? "if the counts are long and uneven, give each row to a "
                      "whole warp" +
                          speedClaim(Advice::WarpPerRow) +
                          ", or sort the rows by length"
                    : "if the counts are uneven, group the work so that a "
                      "warp's threads have similar counts");
    report(std::move(Result));
  }
};

const RegisterCheck<DivergentLoopCheck>
    Registration("warp-divergent-loop",
                 "a costly loop takes its trip count from per-thread data");

} // namespace
} // namespace warplint
