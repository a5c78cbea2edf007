#include "companion/Companion.h"
#include "companion/Hangs.h"
#include "companion/Setup.h"
#include "remedies/Polynomial.h"
#include "search/Witness.h"
#include "simulation/Simulator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

/// A timed run is as large as these allow.
constexpr double MostThreads = 1 << 22, MostWork = 0x1p33,
                 MostTimedBytes = 1 << 30;
constexpr double MostBytes = 0x1p33;

static Companion skipped(const Twine &Why) { return {Why.str()}; }

/// How deep the loops in \p S nest whose rounds are no constant.
static unsigned depthOfLoops(const Stmt *S, const ASTContext &Ctx) {
  unsigned Deepest = 0;
  walk(S, [&](const Stmt *Part) {
    if (!isLoop(Part))
      return true;
    const auto Unit = UnitLoop::from(Part);
    Deepest =
        std::max(Deepest, depthOfLoops(bodyOf(Part), Ctx) +
                              !(Unit && constantValue(Unit->bound(), Ctx)));
    return false;
  });
  return Deepest;
}

/// The sizes by which the kernel divides another, as in `channels / heads`. If
/// they grew alike, that would leave rows of one element.
static Unknowns divisorsIn(const LaunchSpace &Space) {
  auto UnknownsOf = [&](const Expr *E) -> Unknowns {
    const auto *Name = dyn_cast<DeclRefExpr>(bare(E));
    const auto *Own = Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
    const auto Passed = Space.Given.Arguments.find(
        Slot(Own ? Own->getFunctionScopeIndex() : UINT_MAX, 0));
    return Passed == Space.Given.Arguments.end()
               ? 0
               : Space.unknownsOf(Passed->second);
  };
  Unknowns Found = 0;
  walk(Space.Root, [&](const Stmt *S) {
    if (const auto *Op = dyn_cast<BinaryOperator>(S);
        Op && Op->getOpcode() == BO_Div && UnknownsOf(Op->getLHS()))
      Found |= UnknownsOf(Op->getRHS()) & ~UnknownsOf(Op->getLHS());
    return true;
  });
  return Space.sizesIn(Found);
}

/// The largest scenario that still runs in a moment.
static std::optional<Scenario> forTiming(const LaunchSpace &Space,
                                         const DeviceCode &Code) {
  const auto Blocks = usualBlocks(Space.Root, Space.Shape);
  if (Blocks.empty())
    return std::nullopt;
  const Scenario Start = Space.make(Blocks.front(), Sizing::Ordinary);
  const unsigned Depth =
      depthOfLoops(Space.Root->getBody(), Space.Root->getASTContext());
  const Unknowns Divisors = divisorsIn(Space);
  std::optional<Scenario> Best;
  double Size = 4;
  for (Scenario One : Space.doubling(Start)) {
    Size *= 2;
    One = Space.scaled(One, Divisors, 2);
    // An axis that the kernel ignores would only repeat its work.
    for (const unsigned Axis : {1, 2})
      if (Space.Given.From != Contract::Seen &&
          !Code.info(Space.Root).ReadsOtherDimensions)
        One = One.with(Space.Given.Sizes[Contract::GridX + Axis], 1);
    if (!One.IsLaunched)
      continue;
    const double Threads = double(volumeOf(One.Grid)) * One.threads();
    if (Best && ((Threads > MostThreads && One.Grid != Best->Grid) ||
                 Threads * std::pow(Size, Depth) > MostWork ||
                 Setup(Code, One).bytes() > MostTimedBytes))
      break;
    Best = One;
  }
  return Best || !Start.IsLaunched ? Best : Start;
}

/// racecheck takes long over a large grid, so the first block stands in for the
/// one of the witness, if it makes both accesses too.
static Scenario inEarliestBlock(const Finding &Found, const DeviceCode &Code) {
  Scenario First = Found.Examples.front()->Given;
  First.BlockIndex = {};
  CallChains Chains;
  const History Run = Simulator(Code, First, Chains).run();
  return all_of(Found.Examples,
                [&](const auto &One) {
                  return any_of(Run.Events, [&](const Event &Step) {
                    return Step.At == One->At;
                  });
                })
             ? First
             : Found.Examples.front()->Given;
}

/// A sanitizer names a line of the statement.
static std::string placeOf(const Example &One) {
  const FunctionText In(One.In);
  const Stmt *Whole = One.At;
  while (isa_and_nonnull<Expr, DeclStmt>(In.parent(Whole)))
    Whole = In.parent(Whole);
  const CharSourceRange Range =
      In.SM.getExpansionRange(Whole->getSourceRange());
  return formatv("{0} {1} {2}", In.SM.getExpansionLineNumber(Range.getBegin()),
                 In.SM.getExpansionLineNumber(Range.getEnd()),
                 sys::path::filename(In.SM.getFilename(Range.getBegin())));
}

Companion planCompanion(const Finding &Found, StringRef Check, Session &Unit,
                        ArrayRef<std::string> Settings) {
  const DeviceCode &Code = Unit.analysis().code();
  Companion Made;
  std::shared_ptr<const LaunchSpace> Space;
  std::optional<Scenario> Given;
  const Example *Seen =
      Found.Examples.empty() ? nullptr : Found.Examples[0].get();
  if (target().IsAmd)
    return skipped("it is about an AMD GPU");
  if (is_contained({"warp-divergent-barrier", "warp-sync-mask"}, Check))
    return skipped("the kernel may hang");
  if (Found.Given.Kind != Category::Bug) {
    const auto Roots = Unit.workload().rootsOf(Found.Function);
    const auto *Kernel = find_if(Roots, isKernel);
    if (!Found.Rewritten)
      return skipped("it has no fix to compare with");
    if (Kernel == Roots.end() || (*Kernel)->isDependentContext())
      return skipped("no kernel of this source runs it");
    Made.Tool = "timing";
    for (const KernelLaunch &One : Unit.analysis().launches().eachOf(*Kernel))
      if (!Given) {
        Space = std::make_shared<LaunchSpace>(Code, *Kernel, One);
        Given = forTiming(*Space, Code);
      }
    if (!Given)
      return skipped("no sizes were found that its launch allows");
  } else if (Seen && is_contained({"warp-shared-race", "warp-out-of-bounds",
                                   "warp-misaligned-access"},
                                  Check)) {
    Space = Seen->Space;
    Given = Check == "warp-shared-race" ? inEarliestBlock(Found, Code)
                                        : Seen->Given;
    Made.Tool = Check == "warp-shared-race" ? "racecheck" : "memcheck";
    const MemorySpace Where = Location::of(Seen->Address).Space;
    Made.Words = Check == "warp-shared-race"         ? "access at"
                 : Check == "warp-misaligned-access" ? "isaligned"
                 : Where == MemorySpace::Shared      ? "Invalid __shared__"
                 : Where == MemorySpace::Local       ? "Invalid __local__"
                                                     : "Invalid __global__";
    for (const auto &One : Found.Examples)
      Made.Places.push_back(placeOf(*One));
  } else {
    return skipped("compute-sanitizer has no tool for this kind");
  }
  if (!isKernel(Space->Root) || isLibrary(Space->Root))
    return skipped("no kernel of the user's runs it");
  if (const std::string Why = whyItMayHang(Space->Root, Code); !Why.empty())
    return skipped(Why);

  Setup Run(Code, *Given, Settings, /*IsTimed=*/!Seen);
  if (Check == "warp-out-of-bounds")
    Run.keepExtentAt(Seen->Address);
  if (!Run.Obstacle.empty())
    return skipped(Run.Obstacle);
  if (Run.bytes() > MostBytes)
    return skipped(
        formatv("its buffers would take {0:F0} GiB", Run.bytes() / (1 << 30)));
  Made.Plan = Run.plan(Found.Rewritten && !Seen ? Found.Rewritten->Relaunch
                                                : std::nullopt);
  Made.Launch = Run.describe();
  Made.Used = Run.Used;
  return Made;
}

} // namespace warplint
