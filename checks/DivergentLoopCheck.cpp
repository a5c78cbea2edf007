// warp-divergent-loop: a costly loop whose trip count is per-thread data.
#include "Checks.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// A retry loop runs as long as other threads interfere, whatever the data.
bool retries(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const StringRef Name = Call ? calleeName(Call) : "";
  return Name.starts_with("atomicCAS") || Name.starts_with("atomicExch") ||
         Name.starts_with("compare_exchange");
}

/// A binary search runs almost equally often in all threads.
bool bisects(const Stmt *S, const ASTContext &Ctx) {
  const auto *Op = dyn_cast<BinaryOperator>(S);
  const auto *Range =
      Op ? dyn_cast<BinaryOperator>(bare(Op->getLHS())) : nullptr;
  if (!Range || !Range->isAdditiveOp() || !Op->getType()->isIntegerType())
    return false;
  return (Op->getOpcode() == BO_Div && constantValue(Op->getRHS(), Ctx) == 2) ||
         (Op->getOpcode() == BO_Shr && constantValue(Op->getRHS(), Ctx) == 1);
}

/// Whether the loop counts up to, or down from, a small constant.
bool isShort(const Stmt *Loop, const ASTContext &Ctx) {
  constexpr double FewRounds = 8;
  const auto *For = dyn_cast<ForStmt>(Loop);
  const auto *Step =
      For ? dyn_cast_or_null<UnaryOperator>(For->getInc()) : nullptr;
  if (!Step)
    return false;
  const Expr *Limit = nullptr;
  if (const auto *Test = dyn_cast_or_null<BinaryOperator>(For->getCond());
      Test && Step->isIncrementOp() &&
      is_contained({BO_LT, BO_LE}, Test->getOpcode()))
    Limit = Test->getRHS();
  if (const auto *Start = dyn_cast_or_null<DeclStmt>(For->getInit());
      Start && Step->isDecrementOp() && !Start->children().empty())
    Limit = dyn_cast<Expr>(*Start->child_begin());
  return Limit &&
         constantValue(Limit, Ctx).value_or(FewRounds + 1) <= FewRounds;
}

const Stmt *bodyOf(const Stmt *Loop) {
  if (const auto *Do = dyn_cast<DoStmt>(Loop))
    return Do->getBody();
  const Stmt *Last = nullptr;
  for (const Stmt *Child : Loop->children())
    Last = Child;
  return Last;
}

class DivergentLoopCheck : public WarpCheck {
public:
  DivergentLoopCheck(StringRef Name, tidy::ClangTidyContext *Context,
                     std::shared_ptr<Session> Shared)
      : WarpCheck(Name, Context, std::move(Shared)),
        CostThreshold(Options.get("CostThreshold", 9U)) {}

private:
  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    WarpCheck::storeOptions(Map);
    Options.store(Map, "CostThreshold", CostThreshold);
  }

  void inspect(const DeviceFunction &In) override {
    // The outermost loop of a nest stands for the nest.
    walk(In.Function,
         [&](const Stmt *S) { return !isLoop(S) || !inspectLoop(S, In); });
  }

  /// Whether the loop's step is a number of threads, so that they share a row.
  bool isStrided(const Stmt *Loop, const Source &In) {
    const auto *For = dyn_cast<ForStmt>(Loop);
    const auto *Step =
        For && For->getInc()
            ? dyn_cast<CompoundAssignOperator>(bare(For->getInc()))
            : nullptr;
    return Step && Step->getOpcode() == BO_AddAssign &&
           constantValue(Step->getRHS(), In.Ctx).value_or(WarpSize) >= 8 &&
           facts().of(Step->getRHS()).value_or(Variance()).uniformIn(Warp);
  }

  bool inspectLoop(const Stmt *Loop, const Source &In) {
    const Expr *Condition = conditionOf(Loop);
    // A break out of a counted loop only saves work, so it is not counted.
    const bool Endless = !Condition || constantValue(Condition, In.Ctx);
    const Variance Gate = Endless ? facts().LoopExits.lookup(Loop)
                                  : facts().of(Condition).value_or(Variance());
    if (!facts().LoopExits.contains(Loop) || !Gate.perThread() ||
        Gate.Source != Dependence::Data ||
        (Condition && constantValue(Condition, In.Ctx) == 0) ||
        costs().cost(bodyOf(Loop)) < CostThreshold || isStrided(Loop, In) ||
        isShort(Loop, In.Ctx))
      return false;
    bool Even = false;
    walk(Loop, [&](const Stmt *S) {
      Even |= retries(S) || bisects(S, In.Ctx);
      return S == Loop || !isLoop(S);
    });
    if (Even)
      return false;

    Finding Result{true,
                   Loop->getBeginLoc(),
                   {Loop->getBeginLoc(), isa<DoStmt>(Loop) || !Condition
                                             ? Loop->getBeginLoc()
                                             : Condition->getEndLoc()},
                   "each thread takes this loop's trip count from its own "
                   "data, and its warp waits for the longest"};
    Result.trace(Gate);
    Result.note(Result.Loc,
                isa<ForStmt, CXXForRangeStmt>(Loop)
                    ? "if the counts are long and uneven, give each row to a "
                      "whole warp" +
                          speedClaim(Advice::WarpPerRow) +
                          ", or sort the rows by length"
                    : "if the counts are uneven, group the work so that a "
                      "warp's threads have similar counts");
    report(std::move(Result));
    return true;
  }

  const unsigned CostThreshold;
};

} // namespace

std::unique_ptr<WarpCheck>
makeDivergentLoopCheck(StringRef Name, tidy::ClangTidyContext *Context,
                       std::shared_ptr<Session> Shared) {
  return std::make_unique<DivergentLoopCheck>(Name, Context, std::move(Shared));
}

} // namespace warplint
