#include "search/Faults.h"
#include "search/TailGuards.h"
#include "simulation/Replay.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

Unknowns unknownsBehind(const Trial &Made, const Event &Step) {
  const LaunchSpace &Space = *Made.Given.Space;
  // An earlier test may have clamped an index into a buffer, had it failed.
  const Sources From =
      Step.Where.From | Step.Control | (Step.IsGlobal ? Made.Run.Selecting : 0);
  Unknowns All = unknownsIn(From);
  for (const unsigned Axis : {0, 1, 2}) {
    if (Step.Where.From & UsesBlockIndex << Axis && Made.Given.BlockIndex[Axis])
      All |= Space.unknownsOfGrid(Axis);
    All |= Space.unknownsOf(Space.Given.Sizes[Contract::BlockX + Axis]);
  }
  return All & ~Space.switches();
}

std::optional<Scenario> inOddBlock(const Trials &Runs) {
  const LaunchSpace &Space = Runs.Space;
  const Scenario &First = Runs.exploring().front()->Given;
  const unsigned Axis = Space.Shape.Size[0].isConstant();
  // A size that the host only passes on may well be a power of two.
  if (Space.Given.From != Contract::Seen || Space.isBlockKnown() ||
      !Space.Given.Quantities[Space.Given.Sizes[Contract::BlockX + Axis]]
           .isOperation())
    return std::nullopt;
  const Scenario Odd =
      Space.make(oddBlockLike(First.Block, Axis), Sizing::Ordinary);
  return Odd.IsAllowed && !isPowerOf2_32(Odd.threads()) ? std::optional(Odd)
                                                        : std::nullopt;
}

namespace {

/// What a fault assumes; none if it is ruled out, or rests on too much.
using Doubt = std::optional<std::string>;

/// Whether \p Write is the second half of an operator such as `+=`.
bool isUpdate(const Trial &Made, const Event &Write) {
  return &Write != Made.Run.Events.data() && std::prev(&Write)->reads() &&
         std::prev(&Write)->At == Write.At;
}

class Judge {
public:
  Judge(Trials &Runs, Relevance &Matters)
      : Runs(Runs), Space(Runs.Space), Matters(Matters) {}

  Doubt of(const Trial &Made, const Fault &One) {
    if (!Made.Given.IsAllowed)
      return std::nullopt;
    if (One.Is == Fault::Unwritten)
      return ofUnwritten(Made, One);
    if (One.Access.Control & Inexact & ~CommonData ||
        One.Access.Selecting & Inexact)
      return std::nullopt;
    if (One.Is == Fault::Misaligned)
      return ofMisaligned(Made, One);
    // Where sizes make the index wrap, that is the fault.
    Replay Again(Made.Given, One.Thread);
    Again.valueOf(One.Access.Where);
    if (Again.Wrapped)
      return std::nullopt;
    return One.Within.From ? ofBuffer(Made, One) : ofArray(Made, One);
  }

private:
  /// Whether each run that comes to its site has the fault there.
  bool isInEachRun(const Fault &One,
                   function_ref<bool(const Trial &)> Counts) const {
    return all_of(Runs.exploring(), [&](const Trial *Made) {
      return !Counts(*Made) || !Made->Given.IsAllowed ||
             any_of(Made->Run.Faults,
                    [&](const Fault &Other) {
                      return Other.Is == One.Is &&
                             Other.Access.site() == One.Access.site();
                    }) ||
             none_of(Made->Run.Events, [&](const Event &Step) {
               return Step.site() == One.Access.site();
             });
    });
  }

  /// The block's own unknowns do not count for its first thread.
  Unknowns sizesBehind(const Trial &Made, const Fault &One) const {
    const Unknowns All = unknownsBehind(Made, One.Access);
    const bool HoldsInAnyBlock =
        !One.Thread &&
        !((One.Access.Where.From | One.Access.Control) & UsesBlockSize);
    return HoldsInAnyBlock ? Space.sizesIn(All) : All;
  }

  /// An array of a fixed size implies a bound on the sizes that index it.
  Doubt ofArray(const Trial &Made, const Fault &One) const {
    const Event &Step = One.Access;
    // A loop's bound from memory is no more known than an argument.
    if (Step.Control & CommonData && Step.Control & Inexact &&
        One.offset() >= 0 && Step.Where.isUniform())
      return std::nullopt;
    const Unknowns Sizes = sizesBehind(Made, One);
    if (!Sizes)
      return "";
    // Sizes that only guard it cannot have moved it outside.
    const Unknowns Moving = unknownsIn(Step.Where.From);
    if (!Moving && !(Step.Where.From & UsesAnyBlockIndex) && One.offset() < 0 &&
        Space.sizesIn(Sizes) == Sizes && !unknownsIn(Step.Selecting))
      return "";
    if (!Moving && !unknownsIn(Step.Control) &&
        !(Step.Where.From & UsesAnyBlockIndex) && Space.isBlockKnown() &&
        isInEachRun(One, [](const Trial &) { return true; }))
      return "";
    const auto Positions = Space.positionsOf(Sizes);
    const Quantity &Only = Space.Given.Quantities[Positions.front()];
    if (Positions.size() == 1 && Only.ReachesBound &&
        Made.Given.Values[Positions.front()] == Only.Known.Hi)
      return Space.spell(Sizes, Made.Given);
    return std::nullopt;
  }

  /// For one whose size the host computes.
  Doubt ofBuffer(const Trial &Made, const Fault &One) const {
    const Unknowns Sizes = sizesBehind(Made, One),
                   Extent = unknownsIn(One.Within.From);
    if (One.offset() < 0 && !unknownsIn(One.Access.Where.From) &&
        !(Sizes & ~Extent))
      return "";
    // Other unknowns may be related to the extent in a way that is not seen.
    if (Sizes != Extent || One.Access.Control & CommonData)
      return std::nullopt;
    const auto Positions = Space.positionsOf(Sizes);
    const bool AreEqual = all_of(Positions, [&](unsigned Position) {
      return Made.Given.Values[Position] ==
             Made.Given.Values[Positions.front()];
    });
    if (Made.Given.How != Sizing::Ragged || !AreEqual)
      return std::nullopt;
    // A grid that is rounded up expects a size that is no multiple.
    if (Space.roundsUp(Sizes) && One.Access.Where.From & UsesAnyBlockIndex)
      return "";
    const Trial &Even = Runs.run(inLastBusyBlock(
        Space.evened(Made.Given, Sizes), *Runs.exploring().front()));
    const bool IsAlways = any_of(Even.Run.Faults, [&](const Fault &Other) {
      return Other.Is == One.Is && Other.Access.site() == One.Access.site();
    });
    return IsAlways && Even.Given.IsAllowed ? ""
                                            : Space.spell(Sizes, Made.Given);
  }

  /// By custom a size may be a multiple of the vectors that go through it.
  Doubt ofMisaligned(const Trial &Made, const Fault &One) const {
    if (!Space.isBlockKnown() && Space.Given.From != Contract::Seen &&
        One.Access.Where.From & UsesBlockSize)
      return std::nullopt;
    const Unknowns Sizes = unknownsIn(One.Access.Where.From);
    const bool AreMultiples =
        all_of(Space.positionsOf(Sizes), [&](unsigned Position) {
          return Made.Given.Values[Position] % WidestAccess == 0;
        });
    if (!Sizes || (AreMultiples && isInEachRun(One, [](const Trial &Other) {
                     return Other.Given.How != Sizing::Ragged;
                   })))
      return "";
    // Where a launch carves its shared memory by a size, nothing aligns that.
    if (One.Within.Space == MemorySpace::Shared &&
        Made.Given.How == Sizing::Ragged && isPowerOf2_64(Sizes) &&
        !unknownsIn(One.Access.Selecting))
      return Space.spell(Sizes, Made.Given);
    return std::nullopt;
  }

  Doubt ofUnwritten(const Trial &Made, const Fault &One) {
    if (Made.Run.Misfits)
      return std::nullopt;
    // All that decides what is written.
    Sources From = One.Access.Where.From | One.Access.Control;
    for (const Decision &Each : make_second_range(Made.Run.Decisions))
      if (Matters.of(Each.Construct) & (Relevance::Shares | Relevance::Leaves))
        From |= Each.From;
    bool IsEverWritten = false;
    for (const Event &Step : Made.Run.Events)
      if (Step.isShared() && !Step.reads() && Step.Is != Event::Atomic &&
          Location::of(Step.Where[firstThread(Step.Threads)]).Object ==
              Location::of(One.Access.Where[One.Thread]).Object) {
        From |= Step.Where.From | Step.Control;
        IsEverWritten = true;
      }
    const bool IsInAll = isInEachRun(One, [](const Trial &Other) {
      return !Other.Run.Misfits && !Other.Run.WasCut;
    });
    if (!IsEverWritten && IsInAll && !(From & Inexact & ~OwnData))
      return "";
    if (From & Inexact || (!Space.isBlockKnown() && !IsInAll))
      return std::nullopt;
    if (!Space.isBlockKnown())
      return Space.Given.From == Contract::Seen
                 ? Doubt("a block has " + spell(Made.Given.Block) + " threads")
                 : std::nullopt;
    const Unknowns Sizes = unknownsIn(From);
    // The guards of the writes cannot be the cause if no run leaves one out.
    const bool WritesAlways =
        none_of(Runs.exploring(), [&](const Trial *Other) {
          return any_of(Other->Run.Events, [&](const Event &Step) {
            return Step.isShared() && !Step.reads() &&
                   Step.Is != Event::Atomic && !isUpdate(*Other, Step) &&
                   Other->Run
                           .Variables[Location::of(
                                          Step.Where[firstThread(Step.Threads)])
                                          .Object] == One.Within.Variable &&
                   (Step.Where.From | Step.Control) & (AnyUnknown | Inexact);
          });
        });
    // A grid that is rounded up expects its tail guard to fail.
    const bool IsTail = Made.Given.How == Sizing::Ragged &&
                        isPowerOf2_64(Sizes) && Space.roundsUp(Sizes) &&
                        !unknownsIn(One.Access.Where.From);
    if (!Sizes || IsTail || (IsInAll && (isPowerOf2_64(Sizes) || WritesAlways)))
      return "";
    return IsInAll || isPowerOf2_64(Sizes)
               ? Doubt(Space.spell(Sizes, Made.Given))
               : std::nullopt;
  }

  Trials &Runs;
  const LaunchSpace &Space;
  Relevance &Matters;
};

} // namespace

/// The parameter whose value is the number of elements of \p One's buffer.
static const ParmVarDecl *countOf(const Trial &Made, const Fault &One,
                                  int64_t ElementBytes) {
  const LaunchSpace &Space = *Made.Given.Space;
  const ParmVarDecl *Only = nullptr;
  for (const auto &[Where, Position] : Space.Given.Arguments) {
    const ParmVarDecl *Parameter = Space.Root->getParamDecl(Where.first);
    if (Parameter->getType()->isIntegerType() &&
        Made.Given.Values[Position] * ElementBytes == One.Within.Bytes &&
        Space.unknownsOf(Position) == unknownsIn(One.Within.From) &&
        std::exchange(Only, Parameter))
      return nullptr;
  }
  return Only;
}

static Violation describe(const Trial &Made, const Fault &One,
                          const KernelLaunch &Launch) {
  const LaunchSpace &Space = *Made.Given.Space;
  const Event &Step = One.Access;
  Violation Own{One.Is,
                witnessOf(Made, Step, One.Thread, Step.Where[One.Thread],
                          Step.Where.From & UsesAnyBlockIndex &&
                              volumeOf(Made.Given.Grid) > 1),
                nameOf(One.Within, Space),
                One.Within.Variable,
                One.Within.Space,
                One.offset(),
                Step.Bytes,
                One.Within.Bytes.value_or(0),
                elementBytes(One.Within, Step, Space)};
  if (One.Is == Fault::Outside)
    Own.Sizes = Space.spell(unknownsIn(One.Within.From), Made.Given);
  if (Own.Access.Cell == "a cell")
    Own.Access.Cell = formatv("{0}[{1}]", Own.Object,
                              divideFloorSigned(Own.Offset, Own.ElementBytes));
  if (One.Is == Fault::Misaligned && One.Within.Start % WidestAccess) {
    Own.Sizes = formatv("'{0}' starts at byte {1} of its allocation",
                        Own.Object, One.Within.Before);
  }
  Own.Use = One.Use;
  Own.UsedAs = One.UsedAs;
  if (!Launch.Sites.empty())
    Own.Launch = Launch.Sites.front()->Call;
  if (One.Within.Variable)
    return Own;
  Own.Count = countOf(Made, One, Own.ElementBytes);
  if (Own.Launch &&
      Launch.Sites.front()->Allocations.count(One.Within.Argument))
    Own.Allocation = Launch.Sites.front()->Allocations.at(One.Within.Argument);
  return Own;
}

std::vector<Violation> findViolations(Trials &Runs, Relevance &Matters,
                                      const KernelLaunch &Launch) {
  SmallVector<const Trial *> All = Runs.exploring();
  const Trial *Odd = nullptr;
  if (const auto Given =
          All.front()->Run.Furthest ? inOddBlock(Runs) : std::nullopt)
    All.push_back(Odd = &Runs.run(*Given));
  Judge Rules(Runs, Matters);
  MapVector<std::pair<const Stmt *, unsigned>, Violation> Found;
  for (const Trial *Made : All)
    for (const Fault &One : Made->Run.Faults) {
      const auto *Old = Found.find({One.Access.At, One.Is});
      if ((Old != Found.end() && Old->second.Assumes.empty()) ||
          (Made == Odd && One.Is != Fault::Misaligned))
        continue;
      const Doubt Assumes = Rules.of(*Made, One);
      if (!Assumes || (Old != Found.end() && !Assumes->empty()))
        continue;
      Violation &Own = Found[{One.Access.At, One.Is}] =
          describe(*Made, One, Launch);
      Own.Assumes = *Assumes;
      if (Made == Odd)
        Own.Sizes = "a block has " + spell(Made->Given.Block) + " threads";
    }
  std::vector<Violation> Kept;
  append_range(Kept, make_second_range(Found));
  return Kept;
}

} // namespace warplint
