// warp-ternary-chain: nested ?: on per-thread conditions, and long choices
// among constants in any spelling.
#include "CostCheck.h"
#include "IdiomCheck.h"
#include "Wording.h"
#include "fixes/Chain.h"
#include "fixes/Compiler.h"
#include "fixes/Decision.h"
#include "fixes/Lexeme.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// With fewer constants, a table measures little faster than the choices.
constexpr size_t TableArms = 8;

class TernaryChainCheck : public CostCheck<20, IdiomCheck> {
  using CostCheck::CostCheck;

  void inspect(const DeviceFunction &In) override {
    for (const Idiom &Found : In.Idioms) {
      if (!Found.isChain())
        continue;
      Remedy Better = remedyFor(Found, In, costs());
      std::optional<Finding> Result = idiomFinding(Found, Better, In);
      if (!Result || all_of(Found.Shape.Conditions, [&](const Expr *E) {
            return facts().of(E).value_or(Variance()).uniformIn(Warp);
          }))
        continue;
      Result->Message = "clamp written as a chain" + recommend(Better, *Result);
      report(std::move(*Result));
    }
    DenseSet<const Stmt *> Seen = In.Claimed;
    DenseSet<const Stmt *> Tried, Tables;
    TableNumber = 0;
    auto TryTable = [&](const std::optional<Decision> &Found) {
      if (Found)
        Tried.insert_range(Found->Parts);
      if (Found && reportTable(*Found, In))
        Tables.insert_range(Found->Parts);
    };
    auto TryStatements = [&](ArrayRef<const Stmt *> Rest) {
      for (; !Rest.empty(); Rest.consume_front())
        if (isa<IfStmt, SwitchStmt>(Rest[0]) && Tried.insert(Rest[0]).second)
          TryTable(Decision::from(Rest, In.Ctx));
    };
    walk(In.Function, [&](const Stmt *S) {
      TryStatements(
          isa<CompoundStmt>(S) ? ArrayRef<const Stmt *>(statementsOf(S)) : S);
      if (const auto *If = dyn_cast<IfStmt>(S))
        Tried.insert(If->getElse());
      if (isa<ConditionalOperator>(S) && !Seen.contains(S)) {
        Chain Found(cast<ConditionalOperator>(S), In.Claimed);
        Seen.insert_range(Found.Links);
        if (Found.Arms.size() >= TableArms)
          TryTable(Decision::from(Found.Links.front(), In.Ctx));
        if (!Tables.contains(S))
          inspectChain(Found, In);
      }
      return !Tables.contains(S);
    });
  }

  /// One that the function neither has nor sees.
  std::string nameForTable(const Stmt *At, const FunctionText &In) {
    const Lexemes Words = lexemesIn(
        In.SM.getExpansionRange(In.outermostFunction()->getSourceRange()),
        In.Ctx);
    for (;;) {
      std::string Name = "choices" + (TableNumber++ ? utostr(TableNumber) : "");
      if (none_of(Words, [&](const Lexeme &T) { return T.Text == Name; }) &&
          !findMacro(Name, At->getBeginLoc(), In.Ctx) &&
          In.names().find(Name, At->getBeginLoc()).empty())
        return Name;
    }
  }

  bool reportTable(const Decision &Found, const FunctionText &In) {
    if (Found.Arms.size() < TableArms)
      return false;
    Variance Gate;
    for (const Expr *Condition : Found.Conditions)
      Gate.join(facts().of(Condition).value_or(Variance()));
    if (!Gate.perThread())
      return false;
    const Stmt *First = Found.Parts.front();
    Finding Result{Category::Speed, placeOf(First), First->getSourceRange()};
    Result.Given.HasRemedy = Gate.DependsOn == Dependence::Data;
    Result.Message = formatv(
        "each thread picks one of {0} constants here, and its warp goes "
        "through the tests for all of them; look it up in a table",
        Found.Arms.size());
    weighRewrite(Result, First, double(Found.Arms.size()), /*IsExtra=*/true);
    if (Result.Given.HasRemedy) {
      Result.Rewritten = Found.writeTable(nameForTable(First, In), In, costs(),
                                          fixTools().Uses);
      Result.trace(Gate);
    }
    report(std::move(Result));
    return true;
  }

  void inspectChain(const Chain &Found, const FunctionText &In) {
    Variance Gate;
    unsigned Splits = 0;
    for (const ConditionalOperator *Link : Found.Links)
      if (auto V = facts().of(Link->getCond()); V && V->perThread()) {
        Gate.join(*V);
        ++Splits;
      }
    if (Splits < 2)
      return;

    const ConditionalOperator *Root = Found.Links.front();
    const auto Costly = count_if(Found.Arms, [&](const Expr *Arm) {
      return facts().of(Arm) && costs().cost(Arm) >= CostThreshold;
    });
    Finding Result{Category::Speed, placeOf(Root), Root->getSourceRange()};
    bool &Gains = Result.Given.HasRemedy = Costly >= 2;
    Result.Message =
        Gains ? formatv("a warp runs up to {0} costly arms of this chain one "
                        "after the other",
                        Costly)
                    .str()
              : "this chain chooses per thread, but its arms are too cheap to "
                "cost much";
    if (Found.commonCallee(In)) {
      Result.Message += "; call '" + Found.commonCallee(In)->getNameAsString() +
                        "' once, on a selected argument";
      Result.Rewritten = Found.mergeCalls(In, costs());
    } else if (Found.differsInSign(In)) {
      Gains &= gainsSpeed(Advice::SignFactor);
      Result.Message = "the arms of this chain differ only in sign; compute "
                       "the value once, and select a factor";
      Result.Rewritten = Found.factorSign(In, costs());
    } else if (Gains) {
      Result.Message += "; group the data so that each warp takes one arm";
    } else if (all_of(Found.Arms, [&](const Expr *Arm) {
                 return constantValue(Arm, In.Ctx);
               })) {
      Result.Message += "; a table or arithmetic may read better";
    }
    const double All = workload().instructions(Root);
    weighRewrite(Result, Root, Gains ? All - All / double(Costly) : 0);
    Result.Picture = armsPicture(Found.Arms.size());
    if (Result.isWarning())
      Result.trace(Gate);
    report(std::move(Result));
  }

  unsigned TableNumber = 0;
};

const RegisterCheck<TernaryChainCheck>
    TernaryChainEntry("warp-ternary-chain",
                      "nested ?: choose by per-thread conditions");

} // namespace
} // namespace warplint
