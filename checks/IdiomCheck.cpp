#include "IdiomCheck.h"
#include "Wording.h"

using namespace clang;
using namespace llvm;

namespace warplint {

std::optional<Finding> IdiomCheck::idiomFinding(const Idiom &Found,
                                                const Remedy &Better,
                                                const FunctionText &In) {
  const Stmt *Whole = Found.Where.Whole;
  std::optional<Variance> Gate = facts().of(Found.Where.Condition);
  const auto *E = dyn_cast<Expr>(Whole);
  if (!Gate || (E && E->isValueDependent() && !E->isTypeDependent()))
    return std::nullopt;
  for (const Expr *Condition : Found.Shape.Conditions)
    Gate->join(facts().of(Condition).value_or(Variance()));
  const bool Varies = !Gate->uniformIn(Warp);
  Finding Result{Better.Repeated ? Category::Bug : Category::Idiom,
                 placeOf(Whole), Whole->getSourceRange()};
  Result.Rewritten = Better.Rewritten;
  if (!Better.Repeated) {
    Result.Given.HasRemedy =
        Varies && Better.Kind && !Better.EmulatedHere &&
        (gainsSpeed(*Better.Kind) || Better.Kind == Advice::MinMaxConstant);
    // Each of its tests and selections becomes a part of one instruction.
    const size_t Tests = Result.Given.HasRemedy && gainsSpeed(*Better.Kind)
                             ? Found.Shape.Conditions.size()
                             : 0;
    weighRewrite(Result, Whole, Tests ? double(Tests + 1) : 0);
    Result.Count = savesInstructions(Tests);
  }
  if (Better.Repeated)
    Result.note(Better.Repeated->getBeginLoc(),
                In.quote(Better.Repeated) +
                    " has a side effect, and runs a second time in the threads "
                    "that choose it");
  else if (auto Trail = explain(Gate->Why);
           Result.isWarning() && !Trail.empty())
    Result.note(Trail.back().Loc,
                (Gate->variesIn(Warp) ? "the operands vary, since "
                                      : "the operands may vary: ") +
                    Trail.back().Message);
  if (Result.isWarning() && Better.EmulatedSomewhere && !Better.Repeated)
    Result.note(
        Result.Loc,
        "the rewrite gains nothing on this command's architectures below sm_" +
            Twine(NativeHalfMinMax));
  if (Result.isWarning() && !Better.Alias.empty())
    Result.note(Result.Loc, "where '" + Better.Alias +
                                "' is double, the rewrite is slower");
  return Result;
}

} // namespace warplint
