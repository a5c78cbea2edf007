#include "search/Trials.h"
#include "facts/Trace.h"
#include "launch/Flags.h"
#include "launch/Launches.h"
#include "simulation/Simulator.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {
namespace {

/// So many of the unknown sizes are varied singly.
constexpr unsigned MostVaried = 8;

/// Whether threads write over each other in one statement, as they do in a
/// block that is larger than the kernel is meant for. In rows that are too long
/// they write equal values, since the source overlaps as well.
bool isCrowded(const Trial &Made) {
  return any_of(Made.Conflicts, [&](const Conflict &One) {
    const Event &A = Made.Run.Events[One.First],
                &B = Made.Run.Events[One.Second];
    const unsigned First =
        std::min(firstThread(A.Threads), Made.Run.Threads - 2);
    const bool RowsOverlap = Made.Block[1] > 1 &&
                             A.Threads.contains(First + 1) &&
                             A.Where[First] != A.Where[First + 1];
    return A.site() == B.site() &&
           (A.Is == Event::Write || A.Is == Event::CopyStart) &&
           A.Depends == Chance::None && (!One.IsHarmless || RowsOverlap);
  });
}

bool overflows(const Trial &Made) {
  return any_of(Made.Conflicts, [&](const Conflict &One) {
    return !One.IsHarmless && fillsOverlap(Made.Run, One);
  });
}

bool has(const Trial &Made, Event::Kind What) {
  return any_of(Made.Run.Events,
                [&](const Event &One) { return One.Is == What; });
}

/// Which conflicts an example may refute.
using Filter = bool (*)(const History &, const Conflict &);

bool isAny(const History &, const Conflict &) { return true; }

bool isEarly(const History &, const Conflict &One) { return One.IsEarly; }

bool restsOnSizes(const History &Run, const Conflict &One) {
  return Run.sourcesOf(One) & Guess;
}

bool sharesDynamicMemory(const History &Run, const Conflict &One) {
  return Run.sourcesOf(One) & (Guess | CommonData) && Run.isDynamic(One);
}

/// The sites that read what no thread ever writes.
DenseSet<Site> blindReads(const History &Run) {
  DenseSet<int64_t> Written;
  DenseSet<Site> Blind;
  for (const bool Reads : {false, true})
    for (const Event &One : Run.Events)
      if (One.isAccess() && One.reads() == Reads)
        forEachThread(One.Threads, [&](unsigned T) {
          for (unsigned Byte = 0; !Reads && Byte < One.Bytes; Byte += BankBytes)
            Written.insert((One.Where[T] + Byte) / BankBytes);
          if (Reads && !Written.contains(One.Where[T] / BankBytes))
            Blind.insert(One.site());
        });
  return Blind;
}

/// The pairs of accesses that a trial shows to be harmless: one follows the
/// other with no barrier of the block between them, and they do not meet.
class Refutations {
public:
  explicit Refutations(const Trial &From) : Blind(blindReads(From.Run)) {
    unsigned Phase = 0;
    for (auto [Position, One] : enumerate(From.Run.Events)) {
      Phase += !One.isAccess() && !One.keepsToWarp();
      if (One.isAccess() && !One.Threads.empty())
        Spans[One.site()].try_emplace(Phase, Position, 0).first->second.second =
            Position;
    }
    for (const Conflict &One : From.Conflicts) {
      const auto [A, B] = From.Run.sitesOf(One);
      Meeting.insert_range(ArrayRef<SitePair>{{A, B}, {B, A}});
    }
  }

  bool refutes(const SitePair &Sites, const Conflict &One) const {
    const auto A = Spans.find(Sites.first), B = Spans.find(Sites.second);
    return A != Spans.end() && B != Spans.end() && !Meeting.contains(Sites) &&
           (One.IsEarly || any_of(A->second, [&](const auto &Own) {
              const auto Other = B->second.find(Own.first);
              return Other != B->second.end() &&
                     Own.second.first <
                         Other->second.second + (One.First == One.Second);
            }));
  }

  const DenseSet<Site> Blind;

private:
  /// For each phase that a site has events in, the first and the last.
  DenseMap<Site, SmallDenseMap<unsigned, std::pair<unsigned, unsigned>, 2>>
      Spans;
  DenseSet<SitePair> Meeting;
};

class Search {
public:
  Search(const DeviceCode &Code, const FunctionDecl *Kernel,
         const BlockShape &Shape, const Contract &Launch, CallChains &Chains,
         int64_t &Steps)
      : Code(Code), Kernel(Kernel), Shape(Shape), Launch(Launch),
        Chains(Chains), Steps(Steps), Flags(findFlags(Code, Kernel)) {}

  std::vector<Trial> run() {
    Trials.push_back(fitBlock());
    const Dimensions Block = Trials.front().Block;
    const int64_t Threads = Trials.front().Run.Threads;
    const unsigned Sizes = Trials.front().Run.Sizes;
    if (Trials.front().Run.Guessed) {
      Trials.push_back(attempt({Block, 16 * Threads, /*IsLater=*/true}));
      Scenario Small{Block, SmallSize};
      Small.DataValues = 2;
      Trial Last = attempt(Small);
      // Arrays that are carved by so small a size overlap for a whole block.
      for (Conflict &One : Last.Conflicts)
        One.IsHarmless |= sharesDynamicMemory(Last.Run, One);
      Trials.push_back(std::move(Last));
    }
    if (any_of(Trials, [](const Trial &One) { return !One.Run.Misfits; }))
      erase_if(Trials, [](const Trial &One) { return One.Run.Misfits; });
    if (!remains(isAny))
      return {};
    for (const Trial &Made : Trials)
      Own.emplace_back(Made);
    for (auto [Made, Other] : zip(Trials, Own))
      dropRefuted(Other, isAny, !Made.Run.WasCut);

    // A kernel that only ever synchronises a warp may be meant for one.
    const bool SuitsWarp = has(Trials.front(), Event::WarpBarrier) &&
                           !has(Trials.front(), Event::BlockBarrier);
    const int64_t Fewest = SuitsWarp ? WarpSize : 2 * WarpSize;
    if (const Dimensions Small =
            within({std::min(Block[0], Fewest),
                    std::clamp<int64_t>(Fewest / Block[0], 1, Block[1]), 1});
        Small != Block)
      refuteBy({Small}, isAny);
    if (const Dimensions Narrow = within({8, 8, 1});
        Narrow != Block && Block[1] > 1)
      refuteBy({Narrow}, isAny);
    // Surplus rows copy into the next stage; a missing wait shows in one row.
    if (const Dimensions Row = within({Block[0], 1, 1}); Row != Block)
      refuteBy({Row}, isEarly);
    // One size may have to exceed the others, as a tile's pitch does its halo.
    for (unsigned Which = 0; Which < std::min(Sizes, MostVaried) && Sizes > 1;
         ++Which) {
      refuteBy({Block, SmallSize, false, {{Which, 4 * Threads}}}, restsOnSizes);
      refuteBy({Block, SmallSize, false, {{Which, FarOffset}}},
               sharesDynamicMemory);
      refuteBy({Block, Threads, false, {{Which, SmallSize}}}, restsOnSizes);
    }
    return std::move(Trials);
  }

private:
  bool remains(Filter Concerns) const {
    return any_of(Trials, [&](const Trial &Made) {
      return any_of(Made.Conflicts, [&](const Conflict &One) {
        return !One.IsHarmless && Concerns(Made.Run, One);
      });
    });
  }

  /// With \p NeedsFill, a read that \p Other alone makes of unfilled memory
  /// shows that the kernel is not meant for that example.
  void dropRefuted(const Refutations &Other, Filter Concerns, bool NeedsFill) {
    for (auto [Made, Facts] : zip(Trials, Own))
      erase_if(Made.Conflicts, [&, &Run = Made.Run,
                                &Blind = Facts.Blind](const Conflict &One) {
        const SitePair Sites = Run.sitesOf(One);
        auto IsUnfilled = [&](const Site &At) {
          return NeedsFill && Other.Blind.contains(At) && !Blind.contains(At);
        };
        return Concerns(Run, One) && !IsUnfilled(Sites.first) &&
               !IsUnfilled(Sites.second) && Other.refutes(Sites, One);
      });
  }

  void refuteBy(const Scenario &Given, Filter Concerns) {
    if (!remains(Concerns))
      return;
    const Trial Other = attempt(Given);
    if (Other.Run.Misfits ||
        (Concerns == sharesDynamicMemory && Other.Run.WasCut))
      return;
    dropRefuted(Refutations(Other), Concerns,
                Concerns == isAny ||
                    (Concerns != isEarly && !Other.Run.WasCut));
  }

  Dimensions within(Dimensions Wanted) const {
    return nearestBlock(Wanted, Kernel, Shape);
  }

  /// With no size given, each unknown one is that of the block.
  Trial attempt(Scenario Given) {
    Trial Made{Given.Block};
    if (Given.threads() > MaxBlockSize) {
      Made.Run.Misfits = true;
      return Made;
    }
    Given.choose(Kernel, Launch, Flags);
    Made.Run = Simulator(Code, Kernel, Given, Chains).run();
    Steps += Made.Run.Steps;
    Made.Conflicts = findConflicts(Made.Run);
    if (const TraceFile Trace = openTrace()) {
      *Trace << formatv(
          "example of '{0}', a block of {1:$[ x ]}, sizes of {2}\n",
          Kernel->getName(), make_range(Given.Block.begin(), Given.Block.end()),
          Given.Size);
      Made.Run.dump(*Trace, Kernel->getASTContext().getSourceManager());
    }
    return Made;
  }

  /// The first shape that the kernel seems to be meant for.
  Trial fitBlock() {
    std::optional<Trial> Best;
    for (const Dimensions &Block : usualBlocks(Kernel, Shape)) {
      Trial Made = attempt({Block});
      if (!Made.Run.Misfits && !isCrowded(Made) && !overflows(Made))
        return Made;
      if (!Best || (Best->Run.Misfits && !Made.Run.Misfits))
        Best = std::move(Made);
    }
    return std::move(*Best);
  }

  const DeviceCode &Code;
  const FunctionDecl *Kernel;
  const BlockShape &Shape;
  const Contract &Launch;
  CallChains &Chains;
  int64_t &Steps;
  const SmallDenseMap<const Decl *, int64_t> Flags;
  std::vector<Trial> Trials;
  /// One for each of those.
  std::vector<Refutations> Own;
};

} // namespace

bool fillsOverlap(const History &Run, const Conflict &One) {
  auto Fills = [](const Event &Step) {
    return is_contained({Event::Write, Event::CopyStart, Event::CopyEnd},
                        Step.Is) &&
           Step.Depends == Chance::None && !Step.Where.commonTo(Step.Threads);
  };
  return Fills(Run.Events[One.First]) && Fills(Run.Events[One.Second]) &&
         Run.isDynamic(One);
}

std::vector<Trial> tryKernel(const DeviceCode &Code, const FunctionDecl *Kernel,
                             const BlockShape &Shape, const Contract &Launch,
                             CallChains &Chains, int64_t &Steps) {
  return Search(Code, Kernel, Shape, Launch, Chains, Steps).run();
}

} // namespace warplint
