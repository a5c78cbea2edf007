// Whether nvcc writes all rounds of a loop out, and so knows its counters.
#include "engine/Interpreter.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static bool isKnownToCompiler(const Value &V) {
  return V.uniformIn(Grid) && !(V.Varying.Uses & RunTime);
}

void Interpreter::noteUnrollLimit(const AttributedStmt *Loop) {
  for (const Attr *One : Loop->getAttrs()) {
    const auto *Hint = dyn_cast<LoopHintAttr>(One);
    if (!Hint)
      continue;
    const std::optional<double> Count =
        Hint->getValue() ? constantValue(Hint->getValue(), *Ctx) : std::nullopt;
    UnrollLimits[Loop->getSubStmt()] = Hint->getState() == LoopHintAttr::Disable
                                           ? 1
                                           : Count.value_or(INFINITY);
  }
}

bool Interpreter::isUnrolled(const Stmt *Loop, ArrayRef<Induction> Inductions,
                             std::optional<double> TripCount) const {
  const double Limit = UnrollLimits.lookup_or(Loop, double(MostUnrolledRounds));
  if (Limit <= 1 || TripCount > Limit)
    return false;
  const bool HasKnownExit = any_of(Exits, [](const Value &Exit) {
    return isKnownToCompiler(Exit) ||
           any_of(comparisonsOf(Exit), [](const Comparison &Test) {
             return isKnownToCompiler(Test.Left) &&
                    isKnownToCompiler(Test.Right);
           });
  });
  // A bound such as min(n, 4) will do.
  return HasKnownExit || any_of(Inductions, [](const Induction &One) {
           return One.Bound && One.Start.asConstant() && One.Step &&
                  One.Step->asConstant() > 0 &&
                  One.Bound->bounds().second <= MostUnrolledRounds / 4;
         });
}

} // namespace warplint
