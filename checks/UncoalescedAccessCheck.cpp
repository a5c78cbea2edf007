// warp-uncoalesced-access: a warp touches far more sectors than it uses.
#include "AccessWording.h"
#include "WarpCheck.h"
#include "facts/Accesses.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

struct Explanation {
  const char *Cause;
  StringRef Remedy;
  std::optional<Advice> Kind;
};

/// In the order of StridedAccess::Cause.
constexpr Explanation Explanations[] = {
    {"as {0} picks the row and another axis the column", "swap their roles",
     Advice::SwapAxes},
    {"as the index's remainder picks the row and its quotient the column",
     "swap their roles", Advice::SwapAxes},
    {"as the kernel transposes it", "pass it through a tile in shared memory",
     Advice::TileTranspose},
    {"as the kernel transposes it on this side of its tile",
     "swap the threads' indices here and in the tile", Advice::TileTranspose},
    {"as each thread takes a run of elements",
     "let the threads take turns instead", Advice::TakeTurns},
    {"as each thread walks a row of its own",
     "give each row a warp, or store the rows as columns", Advice::ShareRows},
    {"though the kernel then uses most of those sectors",
     "a vector type, or an array for each field, would take fewer requests"},
    {"as each thread writes its record piece by piece",
     "write it in aligned vectors, or keep an array for each field",
     Advice::VectorStore},
    {"and use only a part of each record",
     "keep that part in an array of its own", Advice::FieldArray},
    {"and the thread does not use what lies between",
     "store what neighbouring threads use side by side"},
    {"as each thread walks through memory a byte or two at a time",
     "align each thread's start, and read 16 bytes at a time",
     Advice::VectorLoad},
    {"", "order the data so that neighbouring threads go to nearby places"}};

/// Whether \p Access casts a pointer to a template's argument to one of a type
/// that the template fixes. It is then meant for the arguments of that size.
bool isPunned(const Expr *Access) {
  auto PointsToArgument = [](const Expr *E) {
    return E->getType()->isPointerType() &&
           E->getType()->getPointeeType()->getAs<SubstTemplateTypeParmType>();
  };
  return contains(Access, [&](const Stmt *S) {
    const auto *Cast = dyn_cast<ExplicitCastExpr>(S);
    return Cast && Cast->getType()->isPointerType() &&
           !PointsToArgument(Cast) &&
           PointsToArgument(Cast->getSubExprAsWritten());
  });
}

std::string nameWithArguments(const FunctionDecl *F) {
  std::string Name;
  raw_string_ostream Out(Name);
  F->getNameForDiagnostic(Out, F->getASTContext().getPrintingPolicy(),
                          /*Qualified=*/isa<CXXMethodDecl>(F));
  return Name;
}

class UncoalescedAccessCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    auto All = foundIn(In.Function, facts().get<AccessFacts>().Strides);
    stable_sort(All, [&](const StridedAccess *A, const StridedAccess *B) {
      return std::tuple(warns(evidenceOf(*A)), pays(*A), A->Part) >
             std::tuple(warns(evidenceOf(*B)), pays(*B), B->Part);
    });
    // A cause is named once in a line, or once in a function if its remedy
    // gains little.
    SmallDenseSet<std::pair<unsigned, unsigned>> Said;
    for (const StridedAccess *One : All) {
      const bool IsFirst = Said.insert({One->Why, 0}).second;
      const unsigned Line =
          In.SM.getExpansionLineNumber(One->At->getBeginLoc());
      if (pays(*One) ? Said.insert({One->Why, Line}).second : IsFirst)
        reportAccess(*One, In);
    }
  }

  Evidence evidenceOf(const StridedAccess &One) {
    constexpr double LargePart = 0.1;
    const std::optional<Advice> Kind = Explanations[One.Why].Kind;
    Evidence Given = Category::Speed;
    Given.HasRemedy = Kind.has_value();
    Given.ChangesLayout = Kind == Advice::FieldArray ||
                          (Kind == Advice::VectorStore && !One.FitsVectors);
    Given.Share = workload().share(One.Mended) *
                  (Kind && !One.IsBesideRange ? 1 : UncertainRemedy);
    // One change mends all accesses with a cause, so a small part of them
    // stands back behind the others.
    Given.IsMinorPart = !(One.Leads || One.Part >= LargePart) || !pays(One);
    // Swapped axes cannot lose, whatever the sizes. Where other threads take
    // the rest of a row, the grid is divided over its length.
    if (Kind != Advice::SwapAxes && !One.GridFillsRows)
      Given.assume(One.Shown.Assumes);
    if (One.Why == StridedAccess::SwappedAxes && !One.IsWidthKnown &&
        code().info(One.Mended.Root).AddressTaken)
      Given.assume("a block is more than one thread wide");
    return Given;
  }

  bool pays(const StridedAccess &One) {
    return Explanations[One.Why].Kind && !One.IsBesideRange &&
           (One.Leads ||
            (One.Part >= LeastPart && One.Why != StridedAccess::Pieces)) &&
           (One.Why == StridedAccess::Bytewise ||
            One.Shown.Count.ways() >= CostlyWays) &&
           gains(One.Mended);
  }

  bool suitsOtherInstance(const StridedAccess &One, const FunctionText &In) {
    const AccessFacts &All = facts().get<AccessFacts>();
    return any_of(
        code().instancesLike(In.Function), [&](const FunctionDecl *F) {
          return F != In.Function && contains(F->getBody(), [&](const Stmt *S) {
                   if (S->getSourceRange() != One.At->getSourceRange() ||
                       !All.Classes.contains(S))
                     return false;
                   const auto Own = All.Strides.find(S);
                   return Own == All.Strides.end() ||
                          Own->second.front().Why == StridedAccess::Together;
                 });
        });
  }

  std::optional<Fix> fixOf(const StridedAccess &One) {
    if (One.Why == StridedAccess::SwappedAxes)
      return swapAxes(kernelText(), One.LaneAxis, One.AcrossAxis);
    if (One.Why == StridedAccess::Row)
      return shareRows(kernelText(), One.At);
    if (One.Why != StridedAccess::Run)
      return std::nullopt;
    // A warp for each run is the nearest to turns, where a thread needs to know
    // its run.
    Fix Turns = takeTurns(kernelText(), One.At);
    if (Turns.isWithheld())
      if (Fix Rows = shareRows(kernelText(), One.At); !Rows.isWithheld())
        return Rows;
    return Turns;
  }

  void reportAccess(const StridedAccess &One, const FunctionText &In) {
    const auto &[Form, Remedy, Kind] = Explanations[One.Why];
    const std::string Cause = formatv(false, Form, char('x' + One.LaneAxis));
    Finding Result{evidenceOf(One), One.At->getBeginLoc(),
                   One.At->getSourceRange()};
    const std::string Distance =
        One.Why == StridedAccess::Gather ? "at addresses that their data picks"
        : One.Why == StridedAccess::Bytewise ? ("far apart, " + Cause)
        : One.Shown.Guessed
            ? ("a run-time stride apart, " + Cause)
            : formatv("{0} bytes apart, {1}", One.Shown.Stride, Cause).str();
    Result.Message =
        formatv("neighbouring lanes {0} {1} {2}; {3}",
                One.What == AccessEvent::Atomic ? "update" : nameOf(One.What),
                quoteArray(One.At, In), Distance, Remedy);
    if (!One.Shown.Addresses.empty())
      Result.Count = formatv("{0:F0} sectors where {1:F0} would do",
                             One.Shown.Count.Needed, One.Shown.Count.Fewest);
    Result.GroupKind = One.Why;
    showPattern(One.Shown, MemorySpace::Global, Result);
    if (One.Why == StridedAccess::Run && One.Shown.Guessed)
      Result.note(Result.Loc, "if the runs are long and few, give each to a "
                              "warp or a block, and launch that many");
    if (suitsOtherInstance(One, In)) {
      Result.note(Result.Loc, "that holds for '" +
                                  nameWithArguments(In.Function) +
                                  "', and not for every instantiation");
      if (isPunned(One.At))
        Result.Given.assume("the host picks this instantiation");
    }
    Result.dependOn(One.At);
    addRoots(foundIn(In.Function, facts().get<AccessFacts>().Strides), One,
             Result);
    // The other rewrites can lose where the sizes are small.
    if (Result.isWarning() || (One.Why == StridedAccess::SwappedAxes &&
                               pays(One) && Result.Given.Assumes.empty()))
      Result.Rewritten = fixOf(One);
    if (One.Why == StridedAccess::Row && One.Shown.Guessed &&
        Result.Rewritten && !Result.Rewritten->isWithheld())
      Result.note(Result.Loc, "a warp for each row is slower where a row has "
                              "fewer elements than a warp has lanes");
    const FunctionDecl *Root = One.Mended.Root;
    report(std::move(Result),
           (isLibrary(Root) ? In.Function : Root)->getLocation());
  }
};

const RegisterCheck<UncoalescedAccessCheck> UncoalescedAccessEntry(
    "warp-uncoalesced-access",
    "a warp touches far more sectors of global memory than it uses",
    Vendors::Nvidia);

} // namespace
} // namespace warplint
