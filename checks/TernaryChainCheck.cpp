// warp-ternary-chain: nested ?: on per-thread conditions.
#include "CostCheck.h"
#include "Wording.h"
#include "fixes/Chain.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class TernaryChainCheck : public CostCheck<20> {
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
    walk(In.Function, [&](const Stmt *S) {
      if (isa<ConditionalOperator>(S) && !Seen.contains(S)) {
        Chain Found(cast<ConditionalOperator>(S), In.Claimed);
        Seen.insert_range(Found.Links);
        inspectChain(Found, In);
      }
      return true;
    });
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
    Finding Result{Costly >= 2, placeOf(Root), Root->getSourceRange()};
    Result.Message =
        Result.IsWarning
            ? formatv("a warp runs up to {0} costly arms of this chain one "
                      "after the other",
                      Costly)
                  .str()
            : "this chain chooses per thread, but its arms are too cheap to "
              "cost much";
    if (Found.commonCallee(In)) {
      Result.Message +=
          "; call '" + Found.commonCallee(In)->getNameAsString() +
          "' once, on a selected argument" +
          (Result.IsWarning ? speedClaim(Advice::MergeCalls) : "");
      Result.Rewritten = Found.mergeCalls(In, costs());
    } else if (Found.differsInSign(In)) {
      Result.IsWarning &= gainsSpeed(Advice::SignFactor);
      Result.Message = "the arms of this chain differ only in sign; compute "
                       "the value once, and select a factor" +
                       (Result.IsWarning ? speedClaim(Advice::SignFactor) : "");
      Result.Rewritten = Found.factorSign(In, costs());
    } else if (Result.IsWarning) {
      Result.Message += "; group the data so that each warp takes one arm" +
                        speedClaim(Advice::UniformBranch);
    } else if (all_of(Found.Arms, [&](const Expr *Arm) {
                 return constantValue(Arm, In.Ctx);
               })) {
      Result.Message += "; a table or arithmetic may read better";
    }
    if (Result.IsWarning)
      Result.trace(Gate);
    report(std::move(Result));
  }
};

const RegisterCheck<TernaryChainCheck>
    Registration("warp-ternary-chain",
                 "nested ?: choose by per-thread conditions");

} // namespace
} // namespace warplint
