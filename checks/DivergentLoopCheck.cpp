// warp-divergent-loop: a costly loop whose trip count is per-thread data.
#include "Checks.h"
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
    std::optional<DenseSet<const Decl *>> Short;
    auto HasShortLimit = [&](const Stmt *Loop) {
      if (!Short)
        Short = shortLimits(In.Function->getBody(), In.Ctx);
      return Short->contains(limitOf(Loop));
    };
    walk(In.Function, [&](const Stmt *S) {
      if (isUneven(S, In.Ctx) && !isNested(S, In.Ctx) && !HasShortLimit(S) &&
          !takesShortRows(
              S, [&](auto *Part) { return In.parent(Part); }, In.Ctx))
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

  bool judge(const Stmt *Loop, const ASTContext &Ctx) {
    const Variance Gate = gateOf(Loop, Ctx);
    if (!Gate.perThread())
      return false;
    // A series that runs until it converges or escapes makes its own data.
    if (Gate.Source != Dependence::Data && !comparesReals(conditionOf(Loop)))
      return false;
    if (costs().roundCost(Loop) < CostThreshold ||
        !costs().matters(costs().cost(Loop), facts().Settings.lookup(Loop),
                         LargeShare))
      return false;
    if (isStrided(Loop, facts(), Ctx) || isShort(Loop, Ctx) ||
        halves(Loop, Ctx))
      return false;
    return !waitsForOthers(Loop) && !hasBarrier(Loop);
  }

  bool isUneven(const Stmt *Loop, const ASTContext &Ctx) {
    if (!isLoop(Loop) || !facts().Settings.contains(Loop))
      return false;
    auto [Verdict, New] = Verdicts.try_emplace(Loop);
    if (New)
      Verdict->second = judge(Loop, Ctx);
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

  void reportLoop(const Stmt *Loop, const FunctionText &In) {
    const Expr *Condition = conditionOf(Loop);
    Finding Result{true,
                   Loop->getBeginLoc(),
                   {Loop->getBeginLoc(), isa<DoStmt>(Loop) || !Condition
                                             ? Loop->getBeginLoc()
                                             : Condition->getEndLoc()},
                   "each thread takes this loop's trip count from its own "
                   "data, and its warp waits for the longest"};
    Result.trace(gateOf(Loop, In.Ctx));
    Result.dependOn(Condition);
    Result.note(Result.Loc,
                walksRow(Loop, In.Ctx) && !comparesReals(Condition) &&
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
