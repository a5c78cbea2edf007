// warp-divergent-branch: costly arms under a per-thread condition.
#include "Checks.h"
#include "CostCheck.h"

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

/// A test of a pointer's alignment comes out alike for all threads, as a rule.
bool testsAddress(const Expr *Condition) {
  bool Found = false;
  walk(Condition, [&](const Stmt *S) {
    const auto *Cast = dyn_cast<CastExpr>(S);
    Found |= Cast && Cast->getCastKind() == CK_PointerToIntegral;
    return !Found;
  });
  return Found;
}

/// Whether \p If keeps a running maximum or minimum, which seldom changes.
bool keepsRecord(const IfStmt *If, const ASTContext &Ctx) {
  const auto *Test = dyn_cast<BinaryOperator>(bare(If->getCond()));
  bool Found = false;
  if (Test && Test->isRelationalOp())
    walk(If->getThen(), [&](const Stmt *S) {
      if (const auto *Op = dyn_cast<BinaryOperator>(S);
          Op && Op->getOpcode() == BO_Assign)
        for (auto [Old, New] : {std::pair(Test->getLHS(), Test->getRHS()),
                                std::pair(Test->getRHS(), Test->getLHS())})
          Found |= sameExpression(Op->getLHS(), Old, Ctx) &&
                   sameExpression(Op->getRHS(), New, Ctx) &&
                   !constantValue(New, Ctx);
      return isa<CompoundStmt>(S);
    });
  return Found;
}

/// Whether \p S draws a slot in a list of results.
bool appends(const Stmt *S) {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  return Declaration && any_of(Declaration->children(), [](const Stmt *Value) {
           const auto *E = dyn_cast_or_null<Expr>(Value);
           const auto *Call =
               E ? dyn_cast<CallExpr>(E->IgnoreParenCasts()) : nullptr;
           return Call && calleeName(Call).starts_with("atomic");
         });
}

class DivergentBranchCheck : public CostCheck<20> {
  using CostCheck::CostCheck;

  void inspect(const DeviceFunction &In) override {
    // The outermost branch of a nest stands for the nest.
    DenseSet<const Stmt *> Seen = In.Claimed;
    walk(In.Function, [&](const Stmt *S) {
      if (isa<IfStmt, SwitchStmt>(S) && Reported.contains(In.parent(S)))
        return false;
      if (const auto *If = dyn_cast<IfStmt>(S); If && !Seen.contains(If))
        return !inspectChain(If, Seen, In);
      const auto *Switch = dyn_cast<SwitchStmt>(S);
      return !Switch || !inspectSwitch(Switch);
    });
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

  static const Stmt *last(const Stmt *S) {
    while (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
      S = Block->body_back();
    return S;
  }

  static const IfStmt *soleIf(const Stmt *S) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
    return dyn_cast_or_null<IfStmt>(
        Block && Block->size() == 1 ? Block->body_front() : S);
  }

  /// Where the first arm returns, what follows the if is the other arm.
  std::optional<Arm> armAfter(const IfStmt *If, const Source &In) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(In.parent(If));
    const auto *Return = dyn_cast_or_null<ReturnStmt>(last(If->getThen()));
    if (!Block || !Return || !Return->getRetValue() ||
        costs().cost(If->getThen()) < CostThreshold)
      return std::nullopt;
    std::optional<Arm> Rest;
    for (const Stmt *S :
         make_range(std::next(find(Block->body(), If)), Block->body_end())) {
      if (!Rest)
        Rest = {S->getBeginLoc(), 0};
      if ((Rest->Cost += costs().cost(S)) >= 100 * CostThreshold)
        break;
    }
    return Rest;
  }

  /// An arm, with the cost that most of its threads pay. One that starts by
  /// leaving again, or by recording a result, is seldom run through.
  Arm armOf(const Stmt *Code) {
    const auto *Block = dyn_cast<CompoundStmt>(Code);
    const Stmt *First = Block ? Block->body_front() : nullptr;
    const auto *Filter = dyn_cast_or_null<IfStmt>(First);
    const bool Seldom =
        First && (appends(First) ||
                  (Filter && !Filter->getElse() &&
                   isa_and_nonnull<ContinueStmt>(last(Filter->getThen()))));
    return {Code->getBeginLoc(), costs().cost(Seldom ? First : Code), Code};
  }

  bool inspectChain(const IfStmt *First, DenseSet<const Stmt *> &Seen,
                    const Source &In) {
    std::optional<Variance> Gate = splitting(First->getCond());
    if (!Gate)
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
      } else if (auto Rest = Next ? std::nullopt : armAfter(If, In);
                 Rest && !In.Function->getReturnType()->isVoidType()) {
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

  bool inspectSwitch(const SwitchStmt *Switch) {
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
    return reportArms(Switch, Arms, *Gate);
  }

  /// Whether \p Code is costly without its loads and stores.
  bool computes(const Stmt *Code) {
    int64_t Left = costs().cost(Code);
    walk(Code, [&](const Stmt *S) {
      const bool Accesses = isa<ArraySubscriptExpr>(S);
      Left -= Accesses ? costs().cost(S) : 0;
      return !Accesses;
    });
    return Left >= CostThreshold;
  }

  bool reportArms(const Stmt *Branch, SmallVector<Arm> Arms,
                  const Variance &Gate) {
    constexpr size_t Shown = 3, Outweighs = 10;
    erase_if(Arms, [&](const Arm &A) { return A.Cost < CostThreshold; });
    // Two short arms of loads and stores are predicated, and wait together.
    if (Arms.size() == 2)
      erase_if(Arms, [&](const Arm &A) {
        return A.Code && A.Cost < 4 * CostThreshold && !computes(A.Code);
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
    Result.Message = formatv("this condition varies within a warp, which then "
                             "runs up to {0} costly arms one after the other",
                             Arms.size());
    for (const Arm &A : ArrayRef(Arms).take_front(Shown))
      Result.note(A.Loc, formatv("this arm costs about {0}", A.Cost));
    Result.trace(Gate);
    Result.note(Result.Loc,
                "move what the arms share out of them, select only what "
                "differs, or group the work so that each warp takes one arm");
    report(std::move(Result));
    return true;
  }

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
