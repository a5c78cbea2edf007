// warp-divergent-branch: costly arms under a per-thread condition.
#include "CostCheck.h"
#include "facts/Branches.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// The share of a kernel below which a branch is not worth mending.
constexpr double WorthwhileShare = 0.04;

struct Arm {
  SourceLocation Loc;
  unsigned Cost;
  const Stmt *Code = nullptr;
};

struct Split {
  uint64_t Condition; ///< Its recipe.
  uint64_t Loss;
  Finding Result;
};

class DivergentBranchCheck : public CostCheck<20> {
  using CostCheck::CostCheck;

  void inspect(const DeviceFunction &In) override {
    // The outermost branch of a nest stands for the nest.
    DenseSet<const Stmt *> Seen = In.Claimed;
    walk(In.Function, [&](const Stmt *S) {
      if (isa<IfStmt, SwitchStmt>(S) && Reported.contains(In.parent(S)))
        return false;
      if (const auto *Choice = dyn_cast<ConditionalOperator>(S);
          Choice && !Seen.contains(Choice))
        return !inspectChoice(Choice);
      if (const auto *If = dyn_cast<IfStmt>(S); If && !Seen.contains(If))
        return !inspectChain(If, Seen, In);
      const auto *Switch = dyn_cast<SwitchStmt>(S);
      return !Switch || !inspectSwitch(Switch);
    });
    // Beside a far dearer branch on the same condition, one adds nothing: to
    // regroup for that one mends both.
    constexpr uint64_t Dwarfs = 4;
    std::map<uint64_t, uint64_t> Worst;
    for (const Split &S : Splits)
      Worst[S.Condition] = std::max(Worst[S.Condition], S.Loss);
    for (Split &S : std::exchange(Splits, {}))
      if (S.Loss * Dwarfs > Worst[S.Condition])
        report(std::move(S.Result));
  }

  const BranchFact &factOf(const Stmt *Branch) {
    return *facts().get<BranchFacts>().of(Branch);
  }

  /// The variance of the condition of \p Branch, if it splits most warps. A
  /// test of a pointer's alignment comes out alike for all threads, as a rule.
  std::optional<Variance> splitting(const Stmt *Branch) {
    const BranchFact *Fact = facts().get<BranchFacts>().of(Branch);
    const std::optional<Variance> Gate =
        Fact ? facts().of(conditionOf(Branch)) : std::nullopt;
    if (Gate && !(Gate->Uses & AddressBits) &&
        (Gate->perThread() || Fact->SplitsNarrowBlock))
      return Gate;
    return std::nullopt;
  }

  static const IfStmt *soleIf(const Stmt *S) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
    return dyn_cast_or_null<IfStmt>(
        Block && Block->size() == 1 ? Block->body_front() : S);
  }

  /// Where the first arm returns or continues, what follows the if is the other
  /// arm, unless it recurses: each recursion needs its base case.
  std::optional<Arm> armAfter(const IfStmt *If, const DeviceFunction &In) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(In.parent(If));
    if (!Block ||
        !isa_and_nonnull<ReturnStmt, ContinueStmt>(lastOf(If->getThen())) ||
        costs().cost(If->getThen()) < CostThreshold)
      return std::nullopt;
    std::optional<Arm> Rest;
    for (const Stmt *S :
         make_range(std::next(find(Block->body(), If)), Block->body_end())) {
      if (contains(S, [&](const Stmt *Part) {
            const auto *Call = dyn_cast<CallExpr>(Part);
            return Call &&
                   declaresSameEntity(Call->getDirectCallee(), In.Function);
          }))
        return std::nullopt;
      if (!Rest)
        Rest = {S->getBeginLoc(), 0};
      if ((Rest->Cost += costs().cost(S)) >= 100 * CostThreshold)
        break;
    }
    return Rest;
  }

  /// Counts the part of \p Code that most of its threads run.
  Arm armOf(const Stmt *Code, const ArmFact &Fact) {
    Arm Result{Code->getBeginLoc(), 0, Code};
    if (Fact.SingleLane || Fact.KeepsRecord)
      return Result;
    for (const Stmt *S : statementsOf(Code)) {
      Result.Cost += costs().cost(S);
      if (Fact.RareAfter &&
          contains(S, [&](const Stmt *Part) { return Part == Fact.RareAfter; }))
        break;
    }
    return Result;
  }

  bool inspectChain(const IfStmt *First, DenseSet<const Stmt *> &Seen,
                    const DeviceFunction &In) {
    std::optional<Variance> Gate = splitting(First);
    if (!Gate || factOf(First).GuardsIndex)
      return false;
    SmallVector<Arm> Arms;
    const Stmt *Block = nullptr;
    for (const IfStmt *If = First; If;) {
      Seen.insert(If);
      const auto &[Then, Else] = factOf(If).Arms;
      Arms.push_back(armOf(If->getThen(), Then));
      const IfStmt *Next = soleIf(If->getElse());
      if (Next && !splitting(Next))
        Next = nullptr;
      if (If->getElse() && !Next) {
        Arms.push_back(armOf(If->getElse(), Else));
      } else if (auto Rest =
                     Next || Else.SingleLane ? std::nullopt : armAfter(If, In);
                 Rest) {
        Arms.push_back(*Rest);
        Block = In.parent(If);
      }
      If = Next;
    }
    if (!reportArms(First, Arms, *Gate))
      return false;
    if (Block)
      Reported.insert(Block);
    return true;
  }

  /// A chain of ?: is left to its own check, with all that is in it.
  bool inspectChoice(const ConditionalOperator *Choice) {
    const Expr *Then = Choice->getTrueExpr(), *Else = Choice->getFalseExpr();
    if (isa<ConditionalOperator>(bare(Then)) ||
        isa<ConditionalOperator>(bare(Else)))
      return true;
    std::optional<Variance> Gate = splitting(Choice);
    return Gate && reportArms(Choice,
                              {armOf(Then, factOf(Choice).Arms[0]),
                               armOf(Else, factOf(Choice).Arms[1])},
                              *Gate);
  }

  bool inspectSwitch(const SwitchStmt *Switch) {
    std::optional<Variance> Gate = splitting(Switch);
    const auto *Body = dyn_cast<CompoundStmt>(Switch->getBody());
    if (!Gate || !Body)
      return false;
    SmallVector<Arm> Arms;
    for (const Stmt *S : Body->body()) {
      if (isa<SwitchCase>(S))
        Arms.push_back({S->getBeginLoc(), 0});
      if (!Arms.empty())
        Arms.back().Cost += costs().cost(S);
    }
    // Of a warp's two values, one may well take a cheap arm.
    const unsigned Ways = factOf(Switch).Ways;
    if (Ways <= 2 && any_of(Arms, [&](const Arm &A) {
          return A.Cost && A.Cost < CostThreshold;
        }))
      return false;
    return reportArms(Switch, Arms, *Gate);
  }

  bool reportArms(const Stmt *Branch, SmallVector<Arm> Arms,
                  const Variance &Gate) {
    constexpr size_t Shown = 3, Outweighs = 10;
    erase_if(Arms, [&](const Arm &A) { return A.Cost < CostThreshold; });
    // Two short arms of loads and stores are predicated, and wait together.
    if (Arms.size() == 2)
      erase_if(Arms, [&](const Arm &A) {
        return A.Code && A.Cost < 4 * CostThreshold &&
               arithmetic().cost(A.Code) < CostThreshold;
      });
    if (Arms.size() < 2)
      return false;
    // The warp would run the dearest arm anyway.
    uint64_t Dearest = 0, Others = 0;
    for (const Arm &A : Arms) {
      Others += std::min<uint64_t>(Dearest, A.Cost);
      Dearest = std::max<uint64_t>(Dearest, A.Cost);
    }
    if (Others * Outweighs < Dearest ||
        !costs().matters(Others, factOf(Branch).Places, WorthwhileShare))
      return false;
    Finding Result{true,
                   Branch->getBeginLoc(),
                   {Branch->getBeginLoc(), conditionOf(Branch)->getEndLoc()}};
    Result.Message =
        formatv("this condition varies within a warp, which then "
                "runs up to {0} costly arms one after the other",
                std::min<size_t>(Arms.size(), isa<SwitchStmt>(Branch)
                                                  ? factOf(Branch).Ways
                                                  : WarpSize));
    for (const Arm &A : ArrayRef(Arms).take_front(Shown))
      Result.note(A.Loc, formatv("this arm costs about {0}", A.Cost));
    Result.trace(Gate);
    Result.dependOn(conditionOf(Branch));
    Result.note(Result.Loc,
                "move what the arms share out of them, select only what "
                "differs, or group the work so that each warp takes one arm");
    // Data can change between two tests that are written alike.
    if (Gate.DependsOn == Dependence::Data) {
      report(std::move(Result));
      return true;
    }
    Splits.push_back({factOf(Branch).Recipe, Others, std::move(Result)});
    return true;
  }

  /// The findings on the thread's index in the current function.
  std::vector<Split> Splits;
  /// The blocks whose rest is an arm of a finding.
  DenseSet<const Stmt *> Reported;
};

const RegisterCheck<DivergentBranchCheck>
    Registration("warp-divergent-branch",
                 "a per-thread condition chooses between costly arms");

} // namespace
} // namespace warplint
