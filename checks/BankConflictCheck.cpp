// warp-bank-conflict: lanes meet in one bank of shared memory.
#include "AccessWording.h"
#include "WarpCheck.h"
#include "facts/Accesses.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

std::string swizzleOf(const Layout &Better) {
  const auto [Rows, Period, Step] = *Better.Swizzled;
  return formatv("column ^ (row{0} % {1}{2})",
                 Rows > 1 ? " / " + itostr(Rows) : "", Period,
                 Step > 1 ? " * " + itostr(Step) : "");
}

std::string remedyOf(const BankConflict &One) {
  const Layout &Better = One.Better;
  if (Better.Padding && Better.IsDeclared)
    return formatv("pad its rows from {0} to {1} elements", Better.Columns,
                   Better.Columns + Better.Padding);
  if (Better.Padding && One.Shown.Stride < Better.Columns * Better.ElementBytes)
    return formatv("let neighbouring threads take neighbouring elements, or "
                   "leave a gap of {0} after every {1}",
                   Better.Padding, Better.Columns);
  // A call can move several elements as one.
  if (Better.Padding && (isa<CallExpr>(One.At) || One.At->isPRValue()))
    return formatv("give it rows of {1} bytes, not {0}{2}",
                   Better.Columns * Better.ElementBytes,
                   (Better.Columns + Better.Padding) * Better.ElementBytes,
                   Better.Swizzled ? ", or swizzle them" : "");
  if (Better.Padding)
    return formatv("index it in rows of {1} elements, not {0}", Better.Columns,
                   Better.Columns + Better.Padding);
  if (Better.Swizzled)
    return formatv("in its rows of {0}, put each element at '{1}'",
                   Better.Columns, swizzleOf(Better));
  return One.Shown.Guessed
             ? "an odd number of words between the lanes avoids that"
             : "no one padding or swizzle serves all of its accesses";
}

class BankConflictCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    auto All = foundIn(In.Function, facts().get<AccessFacts>().Conflicts);
    stable_sort(All, [&](const BankConflict *A, const BankConflict *B) {
      return std::pair(warns(evidenceOf(*A)), A->Part) >
             std::pair(warns(evidenceOf(*B)), B->Part);
    });
    // An array warns once in a line, and remarks once in a function.
    SmallDenseSet<std::pair<const VarDecl *, unsigned>> Said;
    for (const BankConflict *One : All) {
      const bool IsFirst = Said.insert({One->Array, 0}).second;
      const unsigned Line =
          In.SM.getExpansionLineNumber(One->At->getBeginLoc());
      if (warns(evidenceOf(*One)) ? Said.insert({One->Array, Line}).second
                                  : IsFirst)
        reportConflict(*One, In);
    }
  }

  Evidence evidenceOf(const BankConflict &One) {
    Evidence Given = Category::Speed;
    Given.HasRemedy = One.Better.Padding || One.Better.Swizzled;
    Given.Share =
        workload().share(One.Mended) * (Given.HasRemedy ? 1 : UncertainRemedy);
    Given.IsMinorPart =
        One.Part < LeastPart || One.Shown.Count.ways() < CostlyWays;
    Given.assume(One.Shown.Assumes);
    return Given;
  }

  void reportConflict(const BankConflict &One, const FunctionText &In) {
    Finding Result{evidenceOf(One), One.At->getBeginLoc(),
                   One.At->getSourceRange()};
    const Layout &Better = One.Better;
    Result.Message = formatv(
        "this {0} of {1} {2} {3:F0} ways; {4}",
        One.What == AccessEvent::Atomic ? "update" : nameOf(One.What),
        quoteArray(One.At, In),
        One.Shown.Guessed
            ? "has a run-time stride, and so can have a bank conflict of up to"
            : "has a bank conflict of",
        One.Shown.Count.ways(), remedyOf(One));
    showPattern(One.Shown, MemorySpace::Shared, Result);
    Result.dependOn(One.At);
    addRoots(foundIn(In.Function, facts().get<AccessFacts>().Conflicts), One,
             Result);
    if (One.Array)
      Result.Causes.insert(One.Array->getLocation());
    if (Result.isWarning() && Better.Padding && Better.IsDeclared)
      Result.Rewritten =
          facts().get<AccessFacts>().UsedFlat.contains(One.Array)
              ? Fix::withheld(Advice::PadRows,
                              "an index may run on into the next rows")
              : declarations().padRows(One.Array, Better.Padding,
                                       fixTools().Rows);
    if (Better.Padding && Better.Swizzled && Result.isWarning() &&
        !isa<CallExpr>(One.At) &&
        (!Result.Rewritten || Result.Rewritten->isWithheld() ||
         Result.Rewritten->Differs & InSharedMemory))
      Result.note(Result.Loc, "with no more memory, put each element at '" +
                                  swizzleOf(Better) + "'");
    report(std::move(Result),
           One.Array ? One.Array->getLocation() : SourceLocation());
  }
};

const RegisterCheck<BankConflictCheck>
    BankConflictEntry("warp-bank-conflict",
                      "lanes meet in one bank of shared memory",
                      Vendors::Nvidia);

} // namespace
} // namespace warplint
