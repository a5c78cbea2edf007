#include "search/GlobalRaces.h"
#include "search/TailGuards.h"
#include "simulation/Replay.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

namespace {

/// Of the meetings of two events in different blocks, so many are examined.
constexpr unsigned MostExamined = 8;

/// What one thread does in a run.
struct Party {
  const Trial *Made;
  const Event *Step;
  unsigned Thread;

  int64_t address() const { return Step->Where[Thread]; }
  int64_t value() const {
    return ScalarType{uint8_t(std::min(Step->Bytes, 8U))}.wrap(
        Step->What[Thread]);
  }
  Dimensions index() const {
    const auto [X, Y, Z] = Made->Given.Block;
    return {Thread % X, Thread / X % Y, Thread / X / Y};
  }
};

/// How many values \p N can have at most, in all threads of all blocks.
double varietyOf(const Numbers &N) {
  constexpr double Many = 1e18;
  const Calculation *Step = N.Origin.get();
  if (!Step)
    return N.isUniform() && N.isExact() ? 1 : Many;
  switch (Step->Is) {
  case Calculation::Quantity:
    return 1;
  case Calculation::BlockIndex:
    return Many;
  case Calculation::Datum:
    return Step->A.From & (OwnData | UsesAnyBlockIndex)
               ? std::exp2(Step->Type.IsBool ? 1 : 8 * Step->Type.Bytes)
               : 1;
  case Calculation::Conversion:
    return std::min(varietyOf(Step->A), std::exp2(8 * Step->Type.Bytes));
  case Calculation::Operation:
    if (const Numbers &By = Step->B;
        !By.Origin && By.isUniform() && By.isExact() && By[0] > 0) {
      if (Step->Op == BO_Rem)
        return std::min(varietyOf(Step->A), double(By[0]));
      if (Step->Op == BO_And)
        return std::min(varietyOf(Step->A),
                        std::exp2(popcount(uint64_t(By[0]))));
      if (Step->Op == BO_Shr && !Step->Type.IsReal)
        return std::min(varietyOf(Step->A),
                        std::exp2(8. * Step->Type.Bytes - double(By[0])));
    }
    [[fallthrough]];
  default:
    return std::min(varietyOf(Step->A) * varietyOf(Step->B), Many);
  }
}

/// Whether the thread of \p Write has read its cell before.
bool updates(const Party &Write) {
  return any_of(make_range(Write.Made->Run.Events.data(), Write.Step),
                [&](const Event &One) {
                  return One.IsGlobal && One.reads() &&
                         One.Threads.contains(Write.Thread) &&
                         One.Where[Write.Thread] == Write.address();
                });
}

class GlobalRaceFinder {
public:
  explicit GlobalRaceFinder(Trials &Runs) : Runs(Runs), Space(Runs.Space) {}

  void addWithinBlock(const Trial &Made) {
    for (const Conflict &One : Made.Found.Global)
      add({&Made, &Made.first(One), One.FirstThread},
          {&Made, &Made.second(One), One.SecondThread}, std::nullopt);
  }

  /// Compares the first block with its neighbour along each axis.
  void addBetweenBlocks(const Trial &From, bool MayRunMore) {
    if (none_of(From.Run.Events, [](const Event &One) {
          return One.IsGlobal && One.Is == Event::Write;
        }))
      return;
    for (const unsigned Axis : {0, 1, 2}) {
      const bool IsUsed = From.Run.Used & UsesBlockIndex << Axis;
      const Quantity &Blocks = Space.Given.Quantities[Space.Given.Sizes[Axis]];
      if (IsUsed ? !MayRunMore
                 : !Blocks.Known.isConstant() && !Blocks.isOperation() &&
                       (Axis || Space.Given.From != Contract::Seen))
        continue;
      Scenario Own = Space.widened(From.Given, Axis), Next = Own;
      if (Own.Grid[Axis] < 2 || !Own.IsAllowed)
        continue;
      Next.BlockIndex[Axis] = !Own.BlockIndex[Axis];
      const Trial &First = IsUsed ? Runs.run(Own) : From;
      const Trial &Second = IsUsed ? Runs.run(Next) : First;
      // What a block does that ignores the axis, the next does too.
      Twin.emplace(Trial{Next});
      Twin->Run.Buffers = First.Run.Buffers;
      Twin->Run.Used = First.Run.Used;
      compare(First, Second, Axis);
      if (IsUsed)
        compare(Second, First, Axis);
    }
  }

  std::vector<GlobalRace> take() {
    std::vector<GlobalRace> All;
    append_range(All, make_second_range(Found));
    return All;
  }

private:
  /// The first plain write to each address that \p Made may share with \p
  /// Other.
  static DenseMap<int64_t, Party> writesOf(const Trial &Made,
                                           const Trial &Other) {
    auto HullOf = [](const Event &Step) {
      std::pair Hull(INT64_MAX, INT64_MIN);
      forEachThread(Step.Threads, [&](unsigned T) {
        Hull = {std::min(Hull.first, Step.Where[T]),
                std::max(Hull.second, Step.Where[T])};
      });
      return Hull;
    };
    SmallVector<std::pair<int64_t, int64_t>> Touched;
    DenseSet<int64_t> Buffers;
    auto BufferOf = [](const Event &Step) {
      return bufferOf(Step.Where[firstThread(Step.Threads)]);
    };
    auto IsWrite = [](const Event &Step) {
      return Step.IsGlobal && Step.Is == Event::Write && Step.GridPhase;
    };
    for (const Event &Step : make_filter_range(Made.Run.Events, IsWrite))
      Buffers.insert(BufferOf(Step));
    for (const Event &Step : Other.Run.Events)
      if (Step.IsGlobal && Step.GridPhase && Buffers.contains(BufferOf(Step)))
        Touched.push_back(HullOf(Step));
    DenseMap<int64_t, Party> Writes;
    for (const Event &Step : make_filter_range(Made.Run.Events, IsWrite))
      if (const auto Own = HullOf(Step); any_of(Touched, [&](const auto &Hull) {
            return Own.first <= Hull.second && Hull.first <= Own.second;
          }))
        forEachThread(Step.Threads, [&](unsigned T) {
          Writes.try_emplace(Step.Where[T], Party{&Made, &Step, T});
        });
    return Writes;
  }

  void compare(const Trial &Made, const Trial &Other, unsigned Axis) {
    const DenseMap<int64_t, Party> Writes = writesOf(Made, Other);
    if (Writes.empty())
      return;
    // The cells that the other block has given the same value itself.
    DenseSet<int64_t> Equal;
    for (const Event &Step : Other.Run.Events) {
      unsigned Examined = 0;
      if (Step.IsGlobal && Step.GridPhase)
        forEachThread(Step.Threads, [&](unsigned T) {
          const Party Second{&Other, &Step, T};
          const auto Write = Writes.find(Second.address());
          if (Write == Writes.end() || Equal.contains(Second.address()))
            return;
          const Party &First = Write->second;
          if (Step.Is == Event::Write && First.value() == Second.value())
            Equal.insert(Second.address());
          // In a block of another size, only equal ranks are sure to meet.
          else if (First.Step->GridPhase == Step.GridPhase &&
                   (Space.isBlockKnown() || First.Thread == T ||
                    First.Step->Where.From & UsesBlockSize) &&
                   Examined++ < MostExamined &&
                   meetAlways(*First.Step, First.Thread, Made.Given, Step, T,
                              Other.Given))
            add(First, Second, Axis);
        });
    }
  }

  std::string aboutLaunch(const Party &Write, const Party &Other,
                          std::optional<unsigned> Axis) const {
    if (Axis) {
      const Quantity &Blocks = Space.Given.Quantities[Space.Given.Sizes[*Axis]];
      const bool IsImplied = Blocks.Known.Lo > 1 || Blocks.isOperation() ||
                             Write.Made->Run.Used & UsesBlockIndex << *Axis;
      return IsImplied ? "" : "the grid has several blocks";
    }
    if (Space.isBlockKnown())
      return "";
    if (!Runs.Code.info(Space.Root).ReadsX && Space.Shape.Size[0].Lo < 2)
      return "a block has several threads";
    // Neighbours meet in a block of any size, and so do those that go by its
    // size.
    const int64_t Width = Write.Made->Given.Block[0];
    bool AreNeighbours = false;
    forEachThread(Write.Step->Threads, [&](unsigned T) {
      for (const int64_t Next : {int64_t(T) - 1, int64_t(T) + 1})
        AreNeighbours |= Next >= 0 && Next / Width == T / Width &&
                         Other.Step->Threads.contains(Next) &&
                         Other.Step->Where[Next] == Write.Step->Where[T] &&
                         (Other.Step->Is != Event::Write ||
                          Other.Step->What[Next] != Write.Step->What[T]);
    });
    if (AreNeighbours ||
        (Write.index()[1] == Other.index()[1] &&
         Write.Step->Where.From & Other.Step->Where.From & UsesBlockSize))
      return "";
    return Write.index()[0] == Other.index()[0]
               ? "a block has several rows"
               : "a block has " + spell(Write.Made->Given.Block) + " threads";
  }

  std::string aboutData(const Party &Write, const Party &Other,
                        GlobalRace::Kind Is, bool IsBetweenBlocks) const {
    constexpr StringRef SameCell = "the data leads both threads to one cell";
    const Event &A = *Write.Step, &B = *Other.Step;
    const Sources Picking = IsBetweenBlocks ? Inexact : Inexact & ~CommonData;
    const bool IsGuarded = A.Selecting & Picking,
               OtherIsGuarded = B.Selecting & Picking;
    if (A.Where.From & OwnData) {
      // More threads than cells have to meet.
      const bool GridIsKnown =
          !(Space.unknownsOfGrid(0) | Space.unknownsOfGrid(1) |
            Space.unknownsOfGrid(2));
      const double Threads = GridIsKnown
                                 ? double(Write.Made->Given.threads()) *
                                       double(volumeOf(Write.Made->Given.Grid))
                                 : 1 << 20;
      return !IsGuarded && varietyOf(A.Where) < Threads ? "" : SameCell.str();
    }
    if (Is == GlobalRace::Overwrite &&
        (A.What.From | B.What.From) & (Lost | Stale | Forgotten))
      return "the threads' values differ";
    if (Is == GlobalRace::Reset && !IsGuarded)
      return "";
    // A test of the data can pick one thread, but hardly for a running total.
    const bool IsTotal =
        Is == GlobalRace::Update &&
        !((A.Selecting | B.Selecting) & (Picks | Lost)) &&
        all_of(Write.Made->Run.Events, [&](const Event &One) {
          return One.site() != A.site() ||
                 One.Where.commonTo(One.Threads) == Write.address();
        });
    return (IsGuarded || OtherIsGuarded) && !IsTotal
               ? "the data lets both threads come here"
               : "";
  }

  static std::string ignoredAxis(const Party &Write, const Party &Other,
                                 std::optional<unsigned> Axis) {
    const Event &Step = *Write.Step;
    if (Step.Where.commonTo(Step.Threads) &&
        !(Step.Where.From & UsesAnyBlockIndex))
      return "";
    if (Axis)
      return Step.Where.From & UsesBlockIndex << *Axis
                 ? ""
                 : "blockIdx." + std::string(1, "xyz"[*Axis]);
    int64_t Stride = 1;
    for (const unsigned Own : {0, 1, 2}) {
      const int64_t Size = Write.Made->Given.Block[Own];
      bool IsIgnored = Size > 1 && Write.index()[Own] != Other.index()[Own];
      forEachThread(Step.Threads, [&](unsigned T) {
        const unsigned First = T - T / Stride % Size * Stride;
        IsIgnored &=
            !Step.Threads.contains(First) || Step.Where[First] == Step.Where[T];
      });
      if (IsIgnored)
        return "threadIdx." + std::string(1, "xyz"[Own]);
      Stride *= Size;
    }
    return "";
  }

  /// \p Axis is that of the grid along which their blocks lie, if they differ.
  void add(Party Write, Party Other, std::optional<unsigned> Axis) {
    if (Write.Step->Is != Event::Write)
      std::swap(Write, Other);
    // A plain read beside atomics mostly takes whatever it gets.
    if (Write.Step->Is != Event::Write)
      return;
    const auto *Old = Found.find(Write.Step->At);
    if (Old != Found.end() && Old->second.Assumes.empty() &&
        !Old->second.IsFlag)
      return;
    auto WritesCell = [&](const Event &Step) {
      return Step.Is == Event::Write && Step.At == Write.Step->At &&
             Step.Threads.contains(Other.Thread) &&
             Step.Where[Other.Thread] == Other.address();
    };
    // A thread of another block makes its write in that block's run.
    const bool IsSameCell = Write.Made == Other.Made
                                ? WritesCell(*Write.Step)
                                : any_of(Other.Made->Run.Events, WritesCell);
    GlobalRace New;
    New.Is = Other.Step->isAtomic()           ? GlobalRace::Reset
             : IsSameCell && updates(Write)   ? GlobalRace::Update
             : Other.Step->Is == Event::Write ? GlobalRace::Overwrite
             : Other.Step - Other.Made->Run.Events.data() <=
                     Write.Step - Write.Made->Run.Events.data()
                 ? GlobalRace::ReadBefore
                 : GlobalRace::ReadAfter;
    New.IsBetweenBlocks = Axis.has_value();
    New.IsFlag = Other.Step->reads() && Write.Step->What.isExact() &&
                 Write.Step->What.isUniform() && Write.Step->Control & Inexact;
    New.Assumes = aboutData(Write, Other, New.Is, New.IsBetweenBlocks);
    if (New.Assumes.empty())
      New.Assumes = aboutLaunch(Write, Other, Axis);
    if (New.Assumes.empty() && Write.Made->Run.HasOpaqueCall && !Axis &&
        Write.Step != Other.Step)
      New.Assumes = "the functions of other files have no barrier";
    if (Old != Found.end() && (!New.Assumes.empty() || New.IsFlag))
      return;
    if (Write.Step->At == Other.Step->At || New.Is == GlobalRace::Update)
      New.IgnoredAxis = ignoredAxis(Write, Other, Axis);
    New.Write = witnessOf(*Write.Made, *Write.Step, Write.Thread,
                          Write.address(), New.IsBetweenBlocks);
    New.Other = witnessOf(
        Axis && Write.Made == Other.Made ? *Twin : *Other.Made, *Other.Step,
        Other.Thread, Other.address(), New.IsBetweenBlocks);
    Found[Write.Step->At] = std::move(New);
  }

  Trials &Runs;
  const LaunchSpace &Space;
  /// Names the next block, where that need not be run.
  std::optional<Trial> Twin;
  MapVector<const Stmt *, GlobalRace> Found;
};

} // namespace

std::vector<GlobalRace> findGlobalRaces(Trials &Runs, bool MayRunMore) {
  GlobalRaceFinder Finder(Runs);
  const SmallVector<const Trial *> Fitting = Runs.fitting();
  for (const Trial *Made : Fitting)
    Finder.addWithinBlock(*Made);
  DenseSet<const Stmt *> Compared;
  for (const Trial *Made : Fitting) {
    bool HasNewWrite = false;
    for (const Event &Step : Made->Run.Events)
      HasNewWrite |= Step.IsGlobal && Step.Is == Event::Write &&
                     Compared.insert(Step.At).second;
    // The later rounds of a loop over the grid may come to another block's
    // cells.
    const bool Strides =
        Made->Given.How == Sizing::Ragged && Made->Given.Data.empty() &&
        any_of(tailGuardsOf(*Made), std::mem_fn(&TailGuard::EndsLoop));
    if (HasNewWrite || Strides)
      Finder.addBetweenBlocks(*Made, MayRunMore);
  }
  return Finder.take();
}

} // namespace warplint
