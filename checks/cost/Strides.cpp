#include "cost/Strides.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using Cause = StridedAccess::Cause;

/// A wider stride is more likely the row of a matrix.
constexpr int64_t WidestRecord = 2 * LineBytes;
/// Runs up to this length measure no slower than turns.
constexpr int64_t ShortRun = 4;

namespace {

/// How far an address moves from one row of threads to the next.
struct RowStep {
  std::optional<int64_t> Bytes;
  /// Whether the rows are those of a quotient, and not of y.
  bool ByQuotient = false;
  /// Whether only another block has the next row.
  bool ByBlock = false;
  unsigned Axis = 0;
};

struct Candidate {
  const Access &Own;
  RowStep Across;
  Cause Why = StridedAccess::Stride;
};

} // namespace

/// The step of \p One from i to i + n, if it has `i / n` in it. Of several
/// quotients, the one with the longest rows counts.
static std::optional<int64_t> stepByQuotient(const Access &One,
                                             Sampler &Samples) {
  const LaneForm &Bytes = One.Where.Bytes;
  std::optional<std::pair<uint64_t, int64_t>> Longest;
  for (const Term &T : Bytes.terms())
    for (const Symbol &S : T.Symbols) {
      if (!S.From || S.From->Left.uniformIn(Warp) ||
          (S.From->Op != BO_Div && S.From->Op != BO_Shr))
        continue;
      const int64_t By = Samples.of(S.From->Right).Lanes[0];
      const uint64_t Length =
          S.From->Op == BO_Div ? By : uint64_t(1) << (By & 63);
      // The remainder is the same again in the next row.
      auto IsDigit = [&](const Symbol &Other) {
        return Other.Number == S.Number ||
               (Other.From && is_contained({BO_Rem, BO_And}, Other.From->Op) &&
                Other.From->Left.recipe() == S.From->Left.recipe());
      };
      const Sample Others = Samples.of(Bytes.filter(
          [&](const Term &U) { return none_of(U.Symbols, IsDigit); }));
      const uint64_t Step =
          Samples.of(Bytes.factorOf(S.Number)).Lanes[0] +
          Length * (uint64_t(Others.Lanes[1]) - Others.Lanes[0]);
      Longest = std::max(Longest, {{Length, int64_t(Step)}});
    }
  return Longest ? std::optional(Longest->second) : std::nullopt;
}

static uint64_t addressAt(unsigned Rank, const Access &One, KernelRun &Run) {
  return Run.Samples.of(One.Where.Bytes, Rank / NvidiaLanes)
      .Lanes[Rank % NvidiaLanes];
}

static RowStep rowStepOf(const Access &One, KernelRun &Run) {
  const LaneForm &Bytes = One.Where.Bytes;
  auto AtRank = [&](unsigned Rank) { return addressAt(Rank, One, Run); };
  // Of y and z, the one with the shorter step.
  RowStep Shortest;
  auto Consider = [&](uint64_t Moved, bool ByBlock, unsigned Axis) {
    if (const auto Step = int64_t(Moved - AtRank(0));
        Step && (!Shortest.Bytes ||
                 AbsoluteValue(Step) < AbsoluteValue(*Shortest.Bytes)))
      Shortest = {Step, false, ByBlock, Axis};
  };
  int64_t Rank = 1;
  for (const unsigned Axis : {1, 2}) {
    const ValueRange &Before = Run.Shape.Size[Axis - 1];
    Rank *= Before.isConstant() ? Before.Lo : MaxBlockSize;
    if (Rank < Run.Shape.mostThreads())
      Consider(AtRank(Rank), false, Axis);
    for (const uint64_t Position :
         {BlockShape::threadIdxSymbol(Axis), BlockShape::blockIdx(Axis).Number})
      Consider(
          Run.Advanced.try_emplace(Position, Run.Shape.mostThreads(), Position)
              .first->second.of(Bytes)
              .Lanes[0],
          Position != BlockShape::threadIdxSymbol(Axis), Axis);
  }
  if (Shortest.Bytes)
    return Shortest;
  if (const std::optional<int64_t> Step = stepByQuotient(One, Run.Samples))
    return {Step, true};
  // A remainder by a constant shows as a break in the lanes' steps, after which
  // they go on as before.
  for (Rank = 2; Rank <= int64_t{2} * NvidiaLanes && One.isWasteful() &&
                 Rank < Run.Shape.mostThreads();
       Rank *= 2)
    if (const uint64_t Step = AtRank(1) - AtRank(0);
        AtRank(Rank) - AtRank(0) != Rank * Step)
      return AtRank(Rank + 1) - AtRank(Rank) == Step
                 ? RowStep{int64_t(AtRank(Rank) - AtRank(0)), true}
                 : RowStep();
  return {};
}

/// Whether the lanes would be side by side, or in one place, after a swap.
static bool suitsSwap(const Candidate &One, bool ByQuotient) {
  return One.Across.Bytes
             ? AbsoluteValue(*One.Across.Bytes) <= One.Own.Event.Bytes
             : !ByQuotient;
}

/// Whether most lanes are one stride from the one before, as in an array.
static bool stepsEvenly(const Access &One) {
  const auto Addresses = One.Warps.front().active();
  const int64_t Stride = One.stride();
  return 2 * size_t(count_if(zip(Addresses, drop_begin(Addresses)),
                             [&](auto Pair) {
                               const int64_t Step = std::abs(std::get<1>(Pair) -
                                                             std::get<0>(Pair));
                               return !Step || Step == Stride;
                             })) >=
         Addresses.size() - 1;
}

static bool hasNeighbourAcross(const Candidate &One) {
  return One.Own.isWasteful() && One.Across.Bytes &&
         AbsoluteValue(*One.Across.Bytes) == One.Own.Event.Bytes &&
         One.Own.stride() > One.Own.Event.Bytes && stepsEvenly(One.Own);
}

/// Whether other warps, blocks or rounds take what lies between the lanes.
static bool othersFillGaps(const Access &One, const KernelRun &Run) {
  const int64_t Stride = One.stride();
  return any_of(One.Where.Bytes.terms(), [&](const Term &T) {
    if (T.Symbols.empty())
      return any_of(
          seq(Run.Shape.fewestThreads() / NvidiaLanes), [&](unsigned W) {
            return int64_t(uint64_t(T.Factor[W * NvidiaLanes]) - T.Factor[0]) %
                   Stride;
          });
    return T.Factor.divisor() % Stride && T.uniformIn(Warp) &&
           T.Symbols.size() == 1 && T.Factor.asConstant() != 1 &&
           !T.uniformIn(Grid);
  });
}

/// Whether a stride that is only known at run time is the length of what the
/// thread walks, and not the step of a window that slides.
static bool spansStride(const Access &One, const KernelRun &Run) {
  const auto [Step, Loop] = One.Sweeps.back();
  if (Loop->Rounds)
    return *Loop->Rounds * std::abs(Step) >= LineBytes;
  unsigned Loops = 0;
  for (const Term &T : One.Where.Bytes.terms())
    for (const Symbol &S : T.Symbols) {
      if (!T.uniformIn(Warp) && S.uniformIn(Warp) &&
          Loop->Span.terms().size() == 1 && Loop->Span.mentions(S.Number))
        return true;
      Loops += Run.Counters.count(S.Number);
    }
  return Loops == 1 && !Loop->StartVaries;
}

/// Whether \p One writes so little of each sector at a time that it takes
/// longer than the memory does. Five pieces of a record of 20 bytes do not.
static bool writesPiecemeal(const Access &One) {
  constexpr double ManyWays = 6;
  return One.Event.What != AccessEvent::Read &&
         (!One.isWasteful() || One.Count.ways() >= ManyWays ||
          One.Count.Needed >= NvidiaLanes);
}

/// What a thread's use of all that lies between the lanes comes to.
static Cause usedTogether(const Access &One) {
  // The layout of a library's record is not the user's to change.
  const RecordDecl *Record = One.Event.At->getType()->getAsRecordDecl();
  const bool IsForeign =
      Record && One.stride() <= One.Event.Bytes &&
      Record->getASTContext().getSourceManager().isInSystemHeader(
          Record->getLocation());
  return One.Event.What == AccessEvent::Write && !One.Guessed && !IsForeign &&
                 One.Count.ways() >= CostlyWays && writesPiecemeal(One)
             ? StridedAccess::Pieces
             : StridedAccess::Together;
}

/// Whether the loops around \p One read through a long stretch of memory, in
/// steps that are far smaller than a load can be.
static bool readsBytewise(const Access &One, const KernelRun &Run) {
  constexpr unsigned Narrow = 2;
  if (One.Event.What != AccessEvent::Read || One.Event.Bytes > Narrow ||
      One.Runs.PerThreadGuards > 1)
    return false;
  bool Steps = false, IsLong = false;
  for (const Term &T : One.Where.Bytes.terms()) {
    const auto Found = T.Symbols.size() == 1 && T.Factor.asConstant()
                           ? Run.Counters.find(T.Symbols[0].Number)
                           : Run.Counters.end();
    if (Found == Run.Counters.end() || Found->second.LeavesEarly)
      continue;
    const Counter &Loop = Found->second;
    const double Step = double(T.Factor[0]) * Loop.PerRound;
    Steps |= Loop.Nest == One.Runs.Loops && Step == One.Event.Bytes;
    IsLong |= Step <= WidestAccess &&
              Step * double(Loop.Rounds.value_or(GuessedSize)) > SectorBytes;
  }
  return Steps && IsLong;
}

/// The cause that shows in \p One and its family alone.
static Cause ownCause(const Access &One, const KernelRun &Run) {
  if (!One.isWasteful())
    return readsBytewise(One, Run) ? StridedAccess::Bytewise
                                   : StridedAccess::Gather;
  const int64_t Stride = One.stride();
  const int64_t Enough = std::min(Stride, SectorBytes) / 2;
  if (Stride <= One.Event.Bytes || One.UsedAtOnce > Enough ||
      (One.Sweeps.empty() && One.Used > Enough))
    return usedTogether(One);
  if (One.Sweeps.empty() || (One.Used <= Enough && One.Sweeps[0].By->Rounds))
    return One.Guessed || Stride > WidestRecord || othersFillGaps(One, Run) ||
                   !stepsEvenly(One)
               ? StridedAccess::Stride
               : StridedAccess::Field;
  // A stride that the host keeps short is covered by a short loop.
  if (const auto [Step, Loop] = One.Sweeps.back();
      One.Guessed && !spansStride(One, Run) &&
      Loop->Rounds.value_or(0) * std::abs(Step) >= Stride)
    return usedTogether(One);
  // Behind several tests of the data, few rounds make the access at all.
  if ((One.Guessed && !spansStride(One, Run)) || One.Runs.PerThreadGuards > 1)
    return StridedAccess::Stride;
  int64_t Rounds = 1;
  bool Accumulates = false;
  for (const Sweep &S : One.Sweeps) {
    Rounds = std::min<int64_t>(Rounds * S.By->Rounds.value_or(GuessedSize),
                               GuessedSize);
    Accumulates |= S.By->Accumulates;
  }
  // A run ends where the next thread's begins.
  if (!One.Guessed)
    Rounds = std::min(Rounds, Stride / std::abs(One.Sweeps[0].Step));
  if (Rounds <= ShortRun || (Accumulates && Stride < LineBytes))
    return usedTogether(One);
  return Accumulates ? StridedAccess::Row : StridedAccess::Run;
}

/// For a warp that makes \p One once, with its lanes side by side.
static double idealCycles(const Access &One) {
  if (One.Class == AccessClass::Efficient && One.Warps.empty())
    return One.instructions();
  const double Sectors = One.Warps.empty()
                             ? double(NvidiaLanes * One.width()) / SectorBytes
                             : One.Count.Fewest;
  const double Lines = std::max(Sectors * SectorBytes / LineBytes, 1.);
  return One.instructions() *
         (One.IsNarrow
              ? 1
              : std::max(Lines, One.FromMemory * Sectors * MemoryCycles));
}

static double cycles(const Access &One, Cause Why) {
  double Lines = NvidiaLanes, Sectors = NvidiaLanes;
  if (One.isWasteful()) {
    Lines = One.Warps.front().lines();
    Sectors = One.Count.Needed;
  }
  // A sector that somebody else uses too comes from memory only once.
  double Busiest = Lines;
  if (Why == StridedAccess::Field || Why == StridedAccess::Stride)
    Busiest =
        std::max(Lines, One.FromMemory * Sectors * MemoryCycles * One.width() /
                            std::max(One.Used, One.width()));
  if (writesPiecemeal(One))
    Busiest = std::max(Busiest, Sectors * CacheWriteCycles);
  // nvcc may write a record once, where a loop writes it in each round.
  if (Why == StridedAccess::Pieces)
    Busiest *= One.FromMemory;
  return std::max(idealCycles(One), One.instructions() * Busiest);
}

/// Whether the code around \p One writes side by side what that reads, or the
/// other way round.
static bool isCopied(const Access &One, ArrayRef<Candidate> All) {
  return any_of(All, [&](const Candidate &Other) {
    return Other.Own.Class == AccessClass::Efficient &&
           !Other.Own.Warps.empty() && Other.Own.Runs.Loops == One.Runs.Loops &&
           Other.Own.Event.What != One.Event.What;
  });
}

/// In `x = t % 32, y = t / 32`, the next row of threads is in the same block,
/// though another block may move the addresses too.
static void findRowsInBlock(MutableArrayRef<Candidate> All, KernelRun &Run) {
  for (unsigned Rank = 2;
       Rank <= 2 * NvidiaLanes && Rank < Run.Shape.mostThreads() &&
       none_of(All, hasNeighbourAcross);
       Rank *= 2) {
    auto StepOf = [&](const Access &One) {
      return RowStep{
          int64_t(addressAt(Rank, One, Run) - addressAt(0, One, Run)), true};
    };
    if (any_of(All, [&](const Candidate &One) {
          return One.Own.isWasteful() &&
                 hasNeighbourAcross({One.Own, StepOf(One.Own)});
        }))
      for (Candidate &One : All)
        if (One.Own.Class != AccessClass::Scattered)
          One.Across = StepOf(One.Own);
  }
}

/// The access that shows along which axis the lanes should run. In a product of
/// matrices, that may be one for which all lanes read the same element today.
static const Candidate *guideOf(ArrayRef<Candidate> All) {
  const auto *Found = find_if(All, hasNeighbourAcross);
  if (Found == All.end())
    Found = find_if(All, [](const Candidate &One) {
      return One.Own.Event.Pointer.uniformIn(Warp) && One.Own.Runs.Loops &&
             !One.Across.ByBlock && !One.Across.ByQuotient &&
             One.Across.Bytes == One.Own.Event.Bytes;
    });
  return Found == All.end() ? nullptr : Found;
}

/// Blames the axes, where the next row of threads holds the neighbours.
static void blameAxes(MutableArrayRef<Candidate> All) {
  const Candidate *First = guideOf(All);
  if (!First)
    return;
  const bool ByQuotient = First->Across.ByQuotient;
  double Mended = 0, Spoilt = 0;
  for (const Candidate &One : All)
    if (One.Own.isWasteful() && suitsSwap(One, ByQuotient))
      Mended += One.Own.Weight;
    else if (One.Own.Class == AccessClass::Efficient &&
             !suitsSwap(One, ByQuotient))
      Spoilt += One.Own.Weight;
  const bool Swaps = Mended > 2 * Spoilt;
  for (Candidate &One : All)
    if (Swaps && One.Own.isWasteful() && suitsSwap(One, ByQuotient) &&
        (hasNeighbourAcross(One) || One.Why == StridedAccess::Row ||
         One.Why == StridedAccess::Stride))
      One.Why = ByQuotient ? StridedAccess::SwappedDigits
                           : StridedAccess::SwappedAxes;
    else if (hasNeighbourAcross(One) &&
             (!One.Across.ByBlock || isCopied(One.Own, All)))
      One.Why = StridedAccess::Transpose;
}

/// Whether a counter of the innermost loop around \p One is in its address.
static bool movesInItsLoop(const Access &One, const KernelRun &Run) {
  return any_of(One.Where.Bytes.terms(), [&](const Term &T) {
    return any_of(T.Symbols, [&](const Symbol &S) {
      const auto Loop = Run.Counters.find(S.Number);
      return Loop != Run.Counters.end() && Loop->second.Nest == One.Runs.Loops;
    });
  });
}

/// A loop that copies a run to where the lanes are side by side transposes.
static void blameCopies(MutableArrayRef<Candidate> All, const KernelRun &Run) {
  SmallPtrSet<const LoopNest *, 4> Across;
  for (const Candidate &One : All)
    if (One.Own.Class == AccessClass::Efficient && !One.Own.Warps.empty() &&
        movesInItsLoop(One.Own, Run))
      Across.insert(One.Own.Runs.Loops);
  for (Candidate &One : All)
    if (One.Why == StridedAccess::Run &&
        Across.contains(One.Own.Sweeps[0].By->Nest))
      One.Why = StridedAccess::Transpose;
}

/// A thread that sums its row in one loop, in a variable or in memory, cannot
/// take turns in another.
static void blameRows(MutableArrayRef<Candidate> All, const KernelRun &Run) {
  SmallPtrSet<const LoopNest *, 4> Summing;
  for (const Candidate &One : All)
    if (One.Own.Event.What == AccessEvent::Write &&
        !movesInItsLoop(One.Own, Run))
      Summing.insert(One.Own.Runs.Loops);
  // So it is where a round reads what another one wrote.
  std::unordered_map<uint64_t, uint64_t> Written;
  for (const Candidate &One : All)
    if (One.Why == StridedAccess::Run &&
        One.Own.Event.What == AccessEvent::Write)
      Written[One.Own.Family] = One.Own.Where.Bytes.recipe();
  for (const Candidate &One : All)
    if (const auto Write = Written.find(One.Own.Family);
        Write != Written.end() && One.Own.Event.What == AccessEvent::Read &&
        Write->second != One.Own.Where.Bytes.recipe())
      Summing.insert(One.Own.Runs.Loops);
  SmallDenseSet<int64_t> Widths;
  for (const Candidate &One : All)
    if (One.Why == StridedAccess::Row ||
        (One.Why == StridedAccess::Run &&
         Summing.contains(One.Own.Sweeps[0].By->Nest)))
      Widths.insert(One.Own.stride());
  for (Candidate &One : All)
    if (One.Why == StridedAccess::Run && Widths.contains(One.Own.stride()))
      One.Why = StridedAccess::Row;
}

/// Where all lanes of a warp work towards one result, the row has its warp
/// already. What each lane walks is then its share of that row.
static void blameShares(MutableArrayRef<Candidate> All, const KernelRun &Run) {
  auto Results = make_filter_range(Run.Accesses, [](const Access &One) {
    return One.Where.Space == MemorySpace::Global &&
           One.Event.What != AccessEvent::Read;
  });
  if (!Results.empty() && all_of(Results, [](const Access &One) {
        return One.Event.Pointer.uniformIn(Warp);
      }))
    for (Candidate &One : All)
      if (One.Why == StridedAccess::Row)
        One.Why = StridedAccess::Run;
}

/// A kernel that has a tile only has to transpose at the other end of the copy.
static void blameTiles(MutableArrayRef<Candidate> All, const KernelRun &Run) {
  for (Candidate &One : All)
    if (One.Why == StridedAccess::Transpose &&
        any_of(Run.Accesses, [&](const Access &Tile) {
          return Tile.Where.Space == MemorySpace::Shared &&
                 !Tile.Event.Pointer.uniformIn(Warp) &&
                 Tile.Event.What != One.Own.Event.What &&
                 Tile.Barriers == One.Own.Barriers &&
                 Tile.Runs.Loops == One.Own.Runs.Loops;
        }))
      One.Why = StridedAccess::BesideTile;
}

/// The array, or the sum of what may be the pointer that \p One starts from.
static uint64_t baseOf(const Access &One) {
  return numberOf(One.Where.Object, One.Where.Bytes
                                        .filter([](const Term &T) {
                                          return T.Symbols.size() == 1 &&
                                                 T.uniformIn(Grid) &&
                                                 T.Factor.asConstant() == 1 &&
                                                 T.Symbols[0].Lo == INT64_MIN &&
                                                 !T.Symbols[0].IsJoin;
                                        })
                                        .recipe());
}

/// If the kernel also goes through the records in another way, it may well use
/// their other fields.
static void excuseFields(MutableArrayRef<Candidate> All,
                         ArrayRef<Access> Accesses) {
  if (none_of(All, [](auto &One) { return One.Why == StridedAccess::Field; }))
    return;
  std::unordered_map<uint64_t, std::optional<uint64_t>> OnlyFamily;
  for (const Access &One : Accesses)
    if (One.Where.Space == MemorySpace::Global &&
        !One.Event.Pointer.uniformIn(Warp))
      if (auto &Family =
              OnlyFamily.try_emplace(baseOf(One), One.Family).first->second;
          Family != One.Family)
        Family.reset();
  for (Candidate &One : All)
    if (One.Why == StridedAccess::Field && !OnlyFamily[baseOf(One.Own)])
      One.Why = StridedAccess::Together;
}

static bool isBesideRange(const Access &One, const KernelRun &Run) {
  return any_of(make_second_range(Run.Counters), [&](const Counter &Loop) {
    return !Loop.Nest->encloses(One.Runs.Loops) && !Loop.Rounds &&
           !Loop.StartVaries && Loop.PerRound == 1 &&
           !Loop.Span.terms().empty() && Loop.Span.uniformIn(Warp);
  });
}

static bool fitsVectors(const Access &One) {
  constexpr int64_t MostVectors = 4;
  const int64_t Stride = One.stride();
  return Stride <= MostVectors * WidestAccess &&
         (Stride % WidestAccess == 0 || isPowerOf2_64(Stride));
}

std::vector<StridedAccess> findStrides(KernelRun &Run, Traffic &Total) {
  auto Global = make_filter_range(Run.Accesses, [](const Access &One) {
    return One.Where.Space == MemorySpace::Global;
  });
  const bool AnyWasteful = any_of(Global, std::mem_fn(&Access::isWasteful));
  std::vector<Candidate> All;
  for (const Access &One : Global) {
    Total.Global += One.Weight * idealCycles(One);
    // If all lanes run on to one end, a guard lets few of them in.
    if (!One.Sweeps.empty() && One.Sweeps[0].By->IsTail)
      continue;
    if (One.Class == AccessClass::Scattered
            ? !One.IsNarrow &&
                  One.Event.Pointer.Varying.DependsOn >= Dependence::Data
            : One.Class != AccessClass::Unknown)
      All.push_back({One,
                     AnyWasteful && One.Class != AccessClass::Scattered
                         ? rowStepOf(One, Run)
                         : RowStep(),
                     ownCause(One, Run)});
  }
  if (AnyWasteful)
    findRowsInBlock(All, Run);
  blameAxes(All);
  blameRows(All, Run);
  blameCopies(All, Run);
  blameShares(All, Run);
  blameTiles(All, Run);
  excuseFields(All, Run.Accesses);

  unsigned LaneAxis = 0;
  while (LaneAxis < 2 && Run.Shape.Size[LaneAxis].Hi == 1)
    ++LaneAxis;
  const Candidate *Guide = guideOf(All);
  const unsigned AcrossAxis = Guide ? Guide->Across.Axis : 0;
  std::vector<StridedAccess> Found;
  std::array<double, StridedAccess::Gather + 1> Excess{};
  for (const auto &[One, Across, Why] : All) {
    if (One.Class == AccessClass::Efficient)
      continue;
    const double Own = One.Weight * (cycles(One, Why) - idealCycles(One));
    Excess[Why] += Own;
    Total.Global += Own;
    Found.push_back(
        {One.At,
         Why,
         One.Event.What,
         Pattern::of(One),
         Run.Shape.Size[0].isConstant(),
         {Run.Root},
         Own,
         (Why == StridedAccess::Pieces || Why == StridedAccess::Field) &&
             isBesideRange(One, Run),
         (Why == StridedAccess::Transpose ||
          Why == StridedAccess::BesideTile) &&
             One.Sweeps.empty() && !Across.ByQuotient,
         fitsVectors(One),
         LaneAxis,
         AcrossAxis});
  }
  std::array<StridedAccess *, StridedAccess::Gather + 1> Leaders{};
  for (StridedAccess &One : Found) {
    One.Mended.Saved.Global = Excess[One.Why];
    One.Part = One.Part ? One.Part / Excess[One.Why] : 0;
    if (StridedAccess *&Leader = Leaders[One.Why];
        !Leader || Leader->Part < One.Part)
      Leader = &One;
  }
  for (StridedAccess *Leader : Leaders)
    if (Leader)
      Leader->Leads = true;
  return Found;
}

} // namespace warplint
