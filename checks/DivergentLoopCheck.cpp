// warp-divergent-loop: a costly loop whose trip count is per-thread data.
#include "CostCheck.h"
#include "facts/Loops.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// A loop with less of a kernel's work is not mentioned.
constexpr double LargeShare = 0.25;
/// What is saved of a loop's time by a warp for each row, by the companion.
constexpr double RowsSave = 0.5;
constexpr unsigned LightRound = 100;
/// The part of a round's cost that is arithmetic, from which on lanes are
/// missed.
constexpr double LeastArithmetic = 0.35;
/// To leave a cheap loop early is only a search that has found its match.
constexpr unsigned EarlyExitFactor = 4;

class DivergentLoopCheck : public CostCheck<9> {
  using CostCheck::CostCheck;

  void inspect(const DeviceFunction &In) override {
    walk(In.Function, [&](const Stmt *S) {
      if (isLoop(S) && isCostly(S) && !isNested(S))
        reportLoop(S, In);
      return true;
    });
  }

  const LoopFact *factOf(const Stmt *Loop) {
    return facts().get<LoopFacts>().of(Loop);
  }

  bool isCostly(const Stmt *Loop) {
    const LoopFact *Fact = factOf(Loop);
    return Fact && Fact->Gate.perThread() &&
           costs().roundCost(Loop) >=
               CostThreshold * (Fact->IsLeftEarly ? EarlyExitFactor : 1) &&
           costs().matters(costs().cost(Loop), Fact->Uneven, LargeShare);
  }

  /// The outermost loop of a nest stands for the nest, across calls too.
  bool isNested(const Stmt *Loop) {
    return all_of(factOf(Loop)->Uneven.hottest(), [&](const Occurrence &In) {
      const LoopNest *Around = In.Runs.Loops;
      while (Around &&
             (!isCostly(Around->Loop) ||
              factOf(Around->Loop)->IsLeftEarly > factOf(Loop)->IsLeftEarly))
        Around = Around->Outer;
      return Around;
    });
  }

  void reportLoop(const Stmt *Loop, const DeviceFunction &In) {
    const LoopFact &Fact = *factOf(Loop);
    const Expr *Condition = conditionOf(Loop);
    Finding Result{Category::Speed,
                   Loop->getBeginLoc(),
                   {Loop->getBeginLoc(), isa<DoStmt>(Loop) || !Condition
                                             ? Loop->getBeginLoc()
                                             : Condition->getEndLoc()},
                   Fact.IsLeftEarly
                       ? "each thread leaves this loop when its own data says "
                         "so, and its warp waits for the last"
                       : "each thread takes this loop's trip count from its "
                         "own data, and its warp waits for the longest"};
    // Among costly rounds a row's loads hardly count, and nothing shows the
    // rows to be uneven. A loop around it would keep its order, too.
    const bool SharesRows =
        Fact.WalksRow && costs().roundCost(Loop) <= LightRound &&
        any_of(Fact.Uneven.hottest(), [](const Occurrence &One) {
          return !One.Runs.Loops || !One.Runs.Loops->Outer;
        });
    // Idle lanes cost no bandwidth, so where a round is little but its loads,
    // only very long rows would gain.
    const bool Gains =
        SharesRows && arithmetic().roundCost(Loop) >=
                          LeastArithmetic * costs().roundCost(Loop);
    Result.weigh(workload().partOf(In.Function, Loop) * RowsSave *
                     (Gains ? 1 : UncertainRemedy),
                 SharesRows);
    Result.Extent = Loop->getSourceRange();
    Result.trace(Fact.Gate);
    Result.dependOn(Condition);
    Result.note(Result.Loc,
                SharesRows
                    ? "if the counts are long and uneven, give each row to a "
                      "whole warp, or sort the rows by length"
                : Fact.IsLeftEarly
                    ? "if many leave early, let a thread that is done take new "
                      "work inside the loop, or compact those that go on"
                    : "if the counts are uneven, group the work so that a "
                      "warp's threads have similar counts");
    report(std::move(Result));
  }
};

const RegisterCheck<DivergentLoopCheck> DivergentLoopEntry(
    "warp-divergent-loop",
    "a costly loop takes its trip count from per-thread data");

} // namespace
} // namespace warplint
