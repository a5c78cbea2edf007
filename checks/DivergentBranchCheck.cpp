// warp-divergent-branch: costly arms under a per-thread condition.
#include "Checks.h"
#include "CostCheck.h"
#include "facts/Branches.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// The share of a kernel below which a branch is not worth mending.
constexpr double Sliver = 0.04;

struct Arm {
  SourceLocation Loc;
  unsigned Cost;
  const Stmt *Code = nullptr;
};

struct Split {
  unsigned Condition; ///< Its hash.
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
        return !inspectChoice(Choice, In);
      if (const auto *If = dyn_cast<IfStmt>(S); If && !Seen.contains(If))
        return !inspectChain(If, Seen, In);
      const auto *Switch = dyn_cast<SwitchStmt>(S);
      return !Switch || !inspectSwitch(Switch, In);
    });
    // Beside a far dearer branch on the same condition, one adds nothing: to
    // regroup for that one mends both.
    constexpr uint64_t Dwarfs = 4;
    DenseMap<unsigned, uint64_t> Worst;
    for (const Split &S : Splits)
      Worst[S.Condition] = std::max(Worst[S.Condition], S.Loss);
    for (Split &S : std::exchange(Splits, {}))
      if (S.Loss * Dwarfs > Worst[S.Condition])
        report(std::move(S.Result));
  }

  /// The variance of \p Condition, if it splits most warps.
  std::optional<Variance> splitting(const Expr *Condition) {
    std::optional<Variance> Gate =
        Condition ? facts().of(Condition) : std::nullopt;
    if (Gate && !testsAddress(Condition) &&
        (Gate->perThread() || facts().NarrowSplits.contains(Condition)))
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

  Arm armOf(const Stmt *Code) {
    return {Code->getBeginLoc(), costs().cost(usualPart(Code)), Code};
  }

  bool inspectChain(const IfStmt *First, DenseSet<const Stmt *> &Seen,
                    const DeviceFunction &In) {
    std::optional<Variance> Gate = splitting(First->getCond());
    if (!Gate || guardsIndex(First, In.Ctx))
      return false;
    SmallVector<Arm> Arms;
    const Stmt *Block = nullptr;
    for (const IfStmt *If = First; If;) {
      Seen.insert(If);
      if (!facts().Leaders.contains(If->getCond()) && !keepsRecord(If, In.Ctx))
        Arms.push_back(armOf(If->getThen()));
      const IfStmt *Next = soleIf(If->getElse());
      if (Next && !splitting(Next->getCond()))
        Next = nullptr;
      if (If->getElse() && !Next) {
        Arms.push_back(armOf(If->getElse()));
      } else if (auto Rest = Next ? std::nullopt : armAfter(If, In); Rest) {
        Arms.push_back(*Rest);
        Block = In.parent(If);
      }
      If = Next;
    }
    if (!reportArms(First, Arms, *Gate, In))
      return false;
    if (Block)
      Reported.insert(Block);
    return true;
  }

  /// A chain of ?: is left to its own check, with all that is in it.
  bool inspectChoice(const ConditionalOperator *Choice,
                     const FunctionText &In) {
    const Expr *Then = Choice->getTrueExpr(), *Else = Choice->getFalseExpr();
    if (isa<ConditionalOperator>(bare(Then)) ||
        isa<ConditionalOperator>(bare(Else)))
      return true;
    std::optional<Variance> Gate = splitting(Choice->getCond());
    return Gate && reportArms(Choice, {armOf(Then), armOf(Else)}, *Gate, In);
  }

  bool inspectSwitch(const SwitchStmt *Switch, const FunctionText &In) {
    std::optional<Variance> Gate = splitting(Switch->getCond());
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
    const unsigned Ways = facts().SwitchWays.lookup(Switch);
    if (Ways <= 2 && any_of(Arms, [&](const Arm &A) {
          return A.Cost && A.Cost < CostThreshold;
        }))
      return false;
    return reportArms(Switch, Arms, *Gate, In);
  }

  bool reportArms(const Stmt *Branch, SmallVector<Arm> Arms,
                  const Variance &Gate, const FunctionText &In) {
    constexpr size_t Shown = 3, Outweighs = 10;
    erase_if(Arms, [&](const Arm &A) { return A.Cost < CostThreshold; });
    // Two short arms of loads and stores are predicated, and wait together.
    if (Arms.size() == 2)
      erase_if(Arms, [&](const Arm &A) {
        return A.Code && A.Cost < 4 * CostThreshold &&
               Arithmetic.cost(A.Code) < CostThreshold;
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
        !costs().matters(Others, facts().Settings.lookup(Branch), Sliver))
      return false;
    Finding Result{true,
                   Branch->getBeginLoc(),
                   {Branch->getBeginLoc(), conditionOf(Branch)->getEndLoc()}};
    Result.Message = formatv(
        "this condition varies within a warp, which then "
        "runs up to {0} costly arms one after the other",
        std::min<size_t>(Arms.size(),
                         facts().SwitchWays.lookup_or(Branch, WarpSize)));
    for (const Arm &A : ArrayRef(Arms).take_front(Shown))
      Result.note(A.Loc, formatv("this arm costs about {0}", A.Cost));
    Result.trace(Gate);
    Result.dependOn(conditionOf(Branch));
    Result.note(Result.Loc,
                "move what the arms share out of them, select only what "
                "differs, or group the work so that each warp takes one arm");
    // Data can change between two tests that are written alike.
    if (Gate.Source == Dependence::Data) {
      report(std::move(Result));
      return true;
    }
    FoldingSetNodeID Id;
    bare(conditionOf(Branch))->Profile(Id, In.Ctx, /*Canonical=*/true);
    Splits.push_back({Id.ComputeHash(), Others, std::move(Result)});
    return true;
  }

  /// The findings on the thread's index in the current function.
  std::vector<Split> Splits;
  CostModel Arithmetic{/*CountsMemory=*/false};
  /// The blocks whose rest is an arm of a finding.
  DenseSet<const Stmt *> Reported;
};

} // namespace

std::unique_ptr<WarpCheck>
makeDivergentBranchCheck(StringRef Name, tidy::ClangTidyContext *Context,
                         std::shared_ptr<Session> Shared) {
  return std::make_unique<DivergentBranchCheck>(Name, Context,
                                                std::move(Shared));
}

} // namespace warplint
