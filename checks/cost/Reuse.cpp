#include "cost/Reuse.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// Whether a warp stays within about the same lines through the rounds of \p
/// In.
static bool staysPut(const Access &One, const LoopNest *In, KernelRun &Run) {
  return all_of(One.Where.Bytes.terms(), [&](const Term &T) {
    return all_of(T.Symbols, [&](const Symbol &S) {
      const auto Loop = Run.Counters.find(S.Number);
      // A symbol that is computed or loaded may change in any loop.
      if (Loop == Run.Counters.end())
        return S.uniformIn(Warp) && !S.IsJoin && (!S.From || S.uniformIn(Grid));
      const auto Factor = T.Factor.asConstant();
      return Loop->second.Nest != In ||
             (!One.isWasteful() && T.Symbols.size() == 1 && Factor &&
              std::abs(double(*Factor) * Loop->second.PerRound) < SectorBytes);
    });
  });
}

void findReuse(KernelRun &Run) {
  auto Global = make_filter_range(Run.Accesses, [](const Access &One) {
    return One.Where.Space == MemorySpace::Global;
  });
  auto MovesWithBlock = [](const Access &One) {
    return bool(One.Event.Pointer.Varying.Uses & BlockIndex);
  };
  const bool HasBlocks = any_of(Global, MovesWithBlock);
  // The runs that are paid for, by the address without its constant.
  std::unordered_map<uint64_t, double> Paid;
  for (Access &One : Global) {
    const bool Reads = One.Event.What == AccessEvent::Read;
    if (One.Class == AccessClass::Scattered ||
        One.Class == AccessClass::Unknown)
      continue;
    // What all blocks read, such as a matrix's other factor, is fetched once.
    if (Reads && HasBlocks && !MovesWithBlock(One)) {
      One.FromMemory = 0;
      continue;
    }
    double New = One.Weight;
    for (const LoopNest *In = One.Runs.Loops; In; In = In->Outer)
      if (staysPut(One, In, Run))
        New /= In->Likely;
    const LaneForm &Bytes = One.Where.Bytes;
    const int64_t Offset = SignExtend64<48>(Bytes.table()[0]);
    const LaneForm Stream =
        Bytes.minus(LaneTable(Bytes.table()[0])).value_or(Bytes);
    // Each field of a record is new; the neighbours in a stencil are not.
    double &Before = Paid[numberOf(
        One.Where.Object, Stream.recipe(), Reads,
        One.isWasteful() ? Offset
                         : (std::abs(Offset) + LineBytes / 2) / LineBytes)];
    One.FromMemory = std::max(New - Before, 0.) / std::max(One.Weight, 1e-9);
    Before = std::max(Before, New);
  }
}

} // namespace warplint
