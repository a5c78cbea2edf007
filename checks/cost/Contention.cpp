#include "cost/Contention.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr unsigned ManyLanes = 8;
/// The cycles for each lane: at an address that the grid shares, at one in
/// shared memory, and at one that a block has to itself.
constexpr double GridCycles = 400, SharedCycles = 180, BlockCycles = 3;

/// What keeps nvcc from making one atomic of the lanes' own, if anything does,
/// and a reduction by hand could.
static std::optional<ContendedAtomic::Obstacle> obstacleTo(const Access &One) {
  const auto *Call = cast<CallExpr>(One.Event.At);
  const std::string Name = calleeName(Call).lower();
  auto Has = [&](StringRef Word) { return StringRef(Name).contains(Word); };
  if (Has("cas") || Has("compare_exchange"))
    return One.IsRetried ? std::optional(ContendedAtomic::Swaps) : std::nullopt;
  const auto *Op = dyn_cast<CXXOperatorCallExpr>(Call);
  const bool Adds =
      Has("add") || Has("sub") || (Op && Op->getOperator() != OO_Equal);
  if (!Adds &&
      none_of(std::array{"min", "max", "and", "or", "inc", "dec"},
              [&](StringRef Word) { return Has(Word) && !Has("store"); }))
    return std::nullopt;
  if (!Call->getType()->isIntegerType())
    return Call->getType()->isVoidType() || Call->isTypeDependent()
               ? std::nullopt
               : std::optional(ContendedAtomic::Real);
  if (One.Event.Bytes > BankBytes &&
      (!Adds || !One.Event.Data.uniformIn(Block)))
    return ContendedAtomic::Wide;
  if (!One.Event.Pointer.uniformIn(Block))
    return ContendedAtomic::AddressVaries;
  return std::nullopt;
}

static unsigned lanesPerAddress(const Access &One) {
  if (!One.Warps.empty())
    return popcount(One.Warps[0].Active) / One.Warps[0].distinct();
  if (!One.Event.Pointer.uniformIn(Warp))
    return 1;
  return *max_element(map_to_vector(One.Threads.warps(),
                                    [](LaneMask M) { return popcount(M); }));
}

std::vector<ContendedAtomic> findContention(const KernelRun &Run,
                                            Traffic &Total) {
  std::vector<ContendedAtomic> Found;
  for (const Access &One : Run.Accesses) {
    if (One.Event.What != AccessEvent::Atomic || One.IsSparse)
      continue;
    if (One.Class == AccessClass::Scattered &&
        One.Where.Space == MemorySpace::Global)
      Total.Global += One.Weight * BlockCycles * warpSize();
    bool Doubtful = false;
    for (const Guard *G = One.Guards; G; G = G->Outer)
      Doubtful |= G->Gate.classify() == VarianceClass::Unknown;
    const unsigned Lanes = lanesPerAddress(One);
    const auto Why = obstacleTo(One);
    if (Doubtful || Lanes < ManyLanes || !Why)
      continue;
    const double Each = One.Where.Space == MemorySpace::Shared ? SharedCycles
                        : One.Event.Pointer.Varying.Uses & BlockIndex
                            ? BlockCycles
                            : GridCycles;
    Total.Global += One.Weight * Each * Lanes;
    Found.push_back({One.Event.At, *Why, Lanes, Pattern::of(One),
                     One.Guessed || One.Runs.PerThreadGuards ||
                         (Each == GridCycles && One.ChasesRecord),
                     Saving{Run.Root, {}, {One.Weight * Each * (Lanes - 1)}},
                     One.Event.Data.uniformIn(Warp)});
  }
  // Where several queue up, to mend one alone would seem to gain little.
  double Certain = 0;
  for (const ContendedAtomic &One : Found)
    Certain += One.MayBeFewer ? 0 : One.Mended.Saved.Global;
  for (ContendedAtomic &One : Found)
    if (!One.MayBeFewer && One.Mended.Saved.Global >= LeastPart * Certain)
      One.Mended.Saved.Global = Certain;
  return Found;
}

} // namespace warplint
