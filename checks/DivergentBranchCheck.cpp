// warp-divergent-branch: costly arms under a per-thread condition.
#include "CostCheck.h"
#include "Wording.h"
#include "facts/Branches.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// The share of a kernel's work below which a branch is not mentioned.
constexpr double LeastShare = 0.04;
/// The share of its instructions from which a branch warns whatever they take.
constexpr double LargePart = 0.3;
/// What a reduction saves of its loop's time, if the first threads do the work.
/// It is far less where the compiler knows each gap, and so does not divide.
constexpr double CompactingSaves = 0.6, CompactingKnownGapsSaves = 0.2;

struct Arm {
  SourceLocation Loc;
  unsigned Cost;
  const Stmt *Code = nullptr;
  /// Where it is no single statement, its parts.
  SmallVector<const Stmt *, 0> Parts;
};

struct Split {
  uint64_t Condition; ///< Its recipe.
  uint64_t Loss;
  Finding Result;
};

class DivergentBranchCheck : public CostCheck<20> {
  using CostCheck::CostCheck;

  void inspect(const DeviceFunction &In) override {
    Function = In.Function;
    // The outermost branch of a nest stands for the nest.
    DenseSet<const Stmt *> Seen = In.Claimed;
    walk(In.Function, [&](const Stmt *S) {
      if (isa<IfStmt, SwitchStmt>(S) && Reported.contains(In.parent(S)))
        return false;
      if (const BranchFact *Fact = facts().get<BranchFacts>().of(S);
          Fact && Fact->ThinsIn && isa<IfStmt>(S))
        reportThinning(cast<IfStmt>(S), *Fact, In);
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
        ((Gate->perThread() && !Fact->IsTailGuard) || Fact->SplitsNarrowBlock))
      return Gate;
    return std::nullopt;
  }

  void reportThinning(const IfStmt *If, const BranchFact &Fact,
                      const DeviceFunction &In) {
    const Expr *Test = conditionOf(Fact.ThinsIn);
    const Variance Rounds =
        Test ? facts().of(Test).value_or(Variance()) : Variance();
    // In a loop that each thread starts at its own index, nothing thins out.
    if (Rounds.variesIn(Warp))
      return;
    Finding Result{Category::Speed,
                   If->getBeginLoc(),
                   {If->getBeginLoc(), If->getCond()->getEndLoc()},
                   "this condition picks ever fewer lanes of each warp, so all "
                   "warps stay busy; let the first threads do the work, as in "
                   "'t < gap'"};
    const double Part = workload().partOf(In.Function, Fact.ThinsIn);
    // A size that only the launch makes constant is not so for the compiler.
    const auto *Bound = dyn_cast_or_null<BinaryOperator>(
        Test ? Test->IgnoreParenImpCasts() : nullptr);
    const bool KnowsGaps = Bound && !(Rounds.Uses & RunTime) &&
                           (constantValue(Bound->getLHS(), In.Ctx) ||
                            constantValue(Bound->getRHS(), In.Ctx));
    Result.weigh(Part *
                     (KnowsGaps ? CompactingKnownGapsSaves : CompactingSaves),
                 /*Remediable=*/true);
    // A kernel that is little else has nothing better to mend.
    Result.Given.LeadsKernel =
        !KnowsGaps && Part >= LargePart && kernelLength() <= ShortKernel;
    Result.Extent = Fact.ThinsIn->getSourceRange();
    Result.Picture.Unit = "arm";
    for (unsigned Lane = 0; Lane < warpSize(); ++Lane)
      Result.Picture.Cells.push_back(Lane % 4 != 0);
    Result.Picture.IsExample = true;
    Result.dependOn(If->getCond());
    report(std::move(Result));
  }

  /// What all but one of \p Arms spend on the same function, and its name.
  std::pair<unsigned, std::string> sharedCall(ArrayRef<Arm> Arms) {
    StringMap<SmallVector<unsigned, 2>> Costs;
    for (const Arm &One : Arms) {
      StringMap<unsigned> Own;
      for (const Stmt *Part :
           One.Code ? ArrayRef(One.Code) : ArrayRef(One.Parts))
        walk(Part, [&](const Stmt *S) {
          if (const auto *Call = dyn_cast<CallExpr>(S))
            if (const unsigned Cost = arithmetic().callCost(Call);
                Cost >= CostThreshold && !calleeName(Call).empty())
              Own[calleeName(Call)] += Cost;
          return true;
        });
      for (const auto &[Name, Cost] : Own)
        Costs[Name].push_back(Cost);
    }
    std::pair<unsigned, std::string> Best;
    for (const auto &[Name, Each] : Costs)
      Best = std::max(Best, {sum_of(Each) - *max_element(Each), Name.str()});
    return Best;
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
      Rest->Parts.push_back(S);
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
      if (Arms.empty())
        continue;
      Arms.back().Cost += costs().cost(S);
      Arms.back().Parts.push_back(S);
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
        !costs().matters(Others, factOf(Branch).Places, LeastShare))
      return false;
    Finding Result{Category::Speed,
                   Branch->getBeginLoc(),
                   {Branch->getBeginLoc(), conditionOf(Branch)->getEndLoc()}};
    Result.Message =
        formatv("this condition varies within a warp, which then "
                "runs up to {0} costly arms one after the other",
                std::min<size_t>(Arms.size(), isa<SwitchStmt>(Branch)
                                                  ? factOf(Branch).Ways
                                                  : warpSize()));
    const auto [Repeated, Callee] = sharedCall(Arms);
    if (Repeated)
      Result.Message += "; call '" + Callee + "' once, on selected arguments";
    // The arms move their data either way.
    double All = 0, Most = 0;
    for (const Arm &A : Arms) {
      double Own = A.Code ? workload().instructions(A.Code) : 0;
      for (const Stmt *Part : A.Parts)
        Own += workload().instructions(Part);
      All += Own;
      Most = std::max(Most, Own);
    }
    // Neighbouring threads often have similar data. Where a long kernel tests
    // it, that is mostly for a mode or a regime which all of them are in.
    const bool ByData = Gate.DependsOn == Dependence::Data;
    const bool MayAgree =
        ByData ? kernelLength() > LongKernel
               : factOf(Branch).DrawsBorder && kernelLength() > ShortKernel;
    const double Mixed = MayAgree ? WorthwhileShare : ByData ? 0.5 : 1;
    Result.weigh(shareOf(Branch, All - Most) * Mixed, /*Remediable=*/true);
    // A kernel that is little else has nothing better to mend.
    Result.Count = savesInstructions(All - Most);
    Result.Given.LeadsKernel =
        !MayAgree && Result.Given.Share >= LeastShare &&
        workload().partOf(Function, Branch) * (All - Most) >= LargePart * All;
    Result.Extent = {Branch->getBeginLoc(),
                     Arms.back().Parts.empty()
                         ? Branch->getEndLoc()
                         : Arms.back().Parts.back()->getEndLoc()};
    Result.Picture = armsPicture(Arms.size());
    if (const auto Passing = factOf(Branch).Passing;
        Passing && Arms.size() == 2) {
      Result.Picture.IsExample = false;
      for (auto [Lane, Cell] : enumerate(Result.Picture.Cells))
        Cell = !(*Passing >> Lane & 1);
    }
    for (const Arm &A : ArrayRef(Arms).take_front(Shown))
      Result.note(A.Loc, formatv("this arm costs about {0}", A.Cost));
    Result.trace(Gate);
    Result.dependOn(conditionOf(Branch));
    if (!Repeated)
      Result.note(Result.Loc,
                  Gate.DependsOn == Dependence::Data
                      ? "move what the arms share out of them, or group the "
                        "data so that each warp takes one arm"
                      : "number the work so that whole warps take one arm");
    // Data can change between two tests that are written alike.
    if (Gate.DependsOn == Dependence::Data) {
      report(std::move(Result));
      return true;
    }
    Splits.push_back({factOf(Branch).Recipe, Others, std::move(Result)});
    return true;
  }

  const FunctionDecl *Function = nullptr;
  /// The findings on the thread's index in the current function.
  std::vector<Split> Splits;
  /// The blocks whose rest is an arm of a finding.
  DenseSet<const Stmt *> Reported;
};

const RegisterCheck<DivergentBranchCheck>
    DivergentBranchEntry("warp-divergent-branch",
                         "a per-thread condition chooses between costly arms");

} // namespace
} // namespace warplint
