#include "facts/Races.h"
#include "facts/Trace.h"
#include "simulation/Flags.h"
#include "simulation/Simulator.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

static const Facts::Register<ConvergenceFacts> Registration;

void ConvergenceFacts::onStatement(const State &Now, const Stmt *S) {
  Scopes Split = isKernel(Now.Root) ? 0 : scopesFrom(Warp);
  for (const Guard *G = Now.Guards; G; G = G->Outer)
    Split |= G->Gate.Varies | G->Gate.Doubts;
  for (const Departure &Left : Now.Here.Gone)
    Split |= Left.Gate.Varies | Left.Gate.Doubts;
  if (Split >> Warp & 1 && isKernel(Now.Root) && Now.hasWholeWarps())
    Split &= scopesFrom(Block);
  Splits[S] |= Split;
}

namespace {

using Dimensions = std::array<int64_t, 3>;

/// The shapes to try where the launch is not known, in a line and in a plane.
constexpr Dimensions Lines[] = {
    {256, 1, 1}, {128, 1, 1}, {64, 1, 1}, {32, 1, 1}};
constexpr Dimensions Planes[] = {{32, 8, 1}, {16, 16, 1}, {32, 4, 1},
                                 {32, 2, 1}, {8, 8, 1},   {4, 4, 1}};
/// What stands for each unknown size in the smallest example.
constexpr int64_t SmallSize = 8;

/// A run, and its races.
struct Trial {
  Example Given;
  History Run;
  std::vector<Conflict> Conflicts;

  bool hasRace() const {
    return any_of(Conflicts,
                  [](const Conflict &One) { return !One.IsHarmless; });
  }
  /// Whether threads write over each other in one statement, as they do in a
  /// block that is larger than the kernel is meant for.
  bool isCrowded() const {
    return any_of(Conflicts, [&](const Conflict &One) {
      const Event &A = Run.Events[One.First], &B = Run.Events[One.Second];
      return A.site() == B.site() && A.Is == Event::Write && !One.IsHarmless &&
             A.Depends == Chance::None;
    });
  }
  bool has(Event::Kind What) const {
    return any_of(Run.Events, [&](const Event &One) { return One.Is == What; });
  }
};

/// The pairs of accesses that a trial shows to be harmless: one follows the
/// other with no barrier of the block between them, and they do not meet.
class Refutations {
public:
  explicit Refutations(const Trial &From) {
    unsigned Phase = 0;
    for (auto [Position, One] : enumerate(From.Run.Events)) {
      Phase += !One.isAccess() && One.Is != Event::WarpBarrier;
      if (One.isAccess() && !One.Threads.empty())
        Spans[One.site()].try_emplace(Phase, Position, 0).first->second.second =
            Position;
    }
    for (const Conflict &One : From.Conflicts) {
      const auto [A, B] = From.Run.sitesOf(One);
      Meeting.insert_range(ArrayRef<SitePair>{{A, B}, {B, A}});
    }
  }

  bool refutes(const SitePair &Sites, bool IsSimultaneous) const {
    const auto A = Spans.find(Sites.first), B = Spans.find(Sites.second);
    return A != Spans.end() && B != Spans.end() && !Meeting.contains(Sites) &&
           any_of(A->second, [&](const auto &Own) {
             const auto Other = B->second.find(Own.first);
             return Other != B->second.end() &&
                    Own.second.first < Other->second.second + IsSimultaneous;
           });
  }

private:
  /// For each phase that a site has events in, the first and the last.
  DenseMap<Site, SmallDenseMap<unsigned, std::pair<unsigned, unsigned>, 2>>
      Spans;
  DenseSet<SitePair> Meeting;
};

} // namespace

/// A guess can break what a kernel asks of its launch, and so make a race that
/// the program never has. So a race counts only if no other example refutes it.
class RaceFinder::Search {
public:
  Search(RaceFinder &Finder, const FunctionDecl *Kernel,
         const BlockShape &Shape, ArrayRef<LaunchArgument> Arguments)
      : Finder(Finder), Kernel(Kernel), Shape(Shape), Arguments(Arguments),
        IsGuessed(!Shape.blockSize().asConstant()),
        Flags(findFlags(Finder.Code, Kernel)) {}

  void run() {
    Trials.push_back(fitBlock());
    const Dimensions Block = Trials.front().Given.Block;
    const int64_t Threads = Trials.front().Run.Threads;
    if (Trials.front().Run.Guessed) {
      Trials.push_back(attempt(Block, 4 * Threads, /*IsLater=*/true));
      Trials.push_back(attempt(Block, SmallSize));
    }
    if (any_of(Trials, [](const Trial &One) { return !One.Run.Misfits; }))
      erase_if(Trials, [](const Trial &One) { return One.Run.Misfits; });
    if (none_of(Trials, [](const Trial &One) { return One.hasRace(); }))
      return;
    for (const Trial &One : Trials)
      Refuters.emplace_back(One);
    // A kernel that only ever synchronises a warp may be meant for one.
    const Trial &First = Trials.front();
    const bool SuitsWarp =
        First.has(Event::WarpBarrier) && !First.has(Event::BlockBarrier);
    if (const Dimensions Small = within({SuitsWarp ? 32 : 64, 1, 1});
        Small != Block && Block[1] == 1)
      if (const Trial Last = attempt(Small); !Last.Run.Misfits)
        Refuters.emplace_back(Last);
    for (const bool NeedsData : {false, true})
      for (const Trial &One : Trials)
        collect(One, NeedsData);
  }

private:
  Dimensions within(Dimensions Wanted) const {
    for (auto [Size, Allowed] : zip(Wanted, Shape.Size))
      Size = std::clamp<int64_t>(
          alignTo(Size, uint64_t(1) << std::min(Allowed.alignment(), 10U)),
          Allowed.Lo, Allowed.Hi);
    for (unsigned D : {2, 1, 0})
      while (Wanted[0] * Wanted[1] * Wanted[2] > Shape.mostThreads() &&
             Wanted[D] / 2 >= Shape.Size[D].Lo)
        Wanted[D] /= 2;
    return Wanted;
  }

  /// By default, each unknown size is that of the block.
  Trial attempt(const Dimensions &Block, int64_t Size = 0,
                bool IsLater = false) {
    Trial Made{{Block, Size, IsLater}};
    bool GuessesFlag = false;
    for (auto [Index, Parameter] : enumerate(Kernel->parameters())) {
      auto &Value = Made.Given.Arguments.emplace_back(
          Index < Arguments.size() ? Arguments[Index].Tried : std::nullopt);
      if (Value || !Flags.contains(Parameter))
        continue;
      Value = IsLater ? 0 : Size ? 1 : Flags.at(Parameter);
      GuessesFlag = true;
    }
    if (!Size)
      Made.Given.Size = Made.Given.threads();
    if (Made.Given.threads() > MaxBlockSize) {
      Made.Run.Misfits = true;
      return Made;
    }
    Made.Run = Simulator(Finder.Code, Kernel, Made.Given, Finder.Chains).run();
    Made.Run.Guessed |= GuessesFlag;
    Made.Conflicts = findConflicts(Made.Run);
    if (const auto Trace = openTrace()) {
      *Trace << formatv("example of '{0}': {1:$[x]} threads, sizes of {2}\n",
                        Kernel->getName(),
                        make_range(Block.begin(), Block.end()),
                        Made.Given.Size);
      Made.Run.dump(*Trace, Kernel->getASTContext().getSourceManager());
    }
    return Made;
  }

  /// The first shape that the kernel seems to be meant for.
  Trial fitBlock() {
    SmallVector<Dimensions> Tried;
    std::optional<Trial> Best;
    for (const Dimensions &Wanted :
         Shape.Size[1].Hi > 1 ? ArrayRef(Planes) : ArrayRef(Lines)) {
      const Dimensions Block = within(Wanted);
      if (is_contained(Tried, Block))
        continue;
      Tried.push_back(Block);
      Trial Made = attempt(Block);
      if (!Made.Run.Misfits && !Made.isCrowded())
        return Made;
      if (!Best || (Best->Run.Misfits && !Made.Run.Misfits))
        Best = std::move(Made);
    }
    return std::move(*Best);
  }

  static bool needsData(const Event &A, const Event &B) {
    const Chance Less = std::min(A.Depends, B.Depends);
    // A range of the data can pick one thread to write a scalar.
    return Less != Chance::None &&
           (std::max(A.Depends, B.Depends) == Chance::Unlikely ||
            (A.Where.commonTo(A.Threads) && B.Where.commonTo(B.Threads)));
  }

  /// The statements that begin after the first access, and before the second.
  static ArrayRef<Gap> gapsIn(const History &Run, const Conflict &One) {
    auto After = [&](unsigned Position) {
      return partition_point(
                 Run.Gaps,
                 [&](const Gap &G) { return G.Position <= Position; }) -
             Run.Gaps.begin();
    };
    return ArrayRef(Run.Gaps).slice(After(One.First),
                                    After(One.Second) - After(One.First));
  }

  /// Finds the place that runs least, and of those the last.
  void place(const History &Run, const Conflict &One, Race &Found) const {
    auto Serves = [&](const Gap &G) {
      return G.Threads.contains(One.FirstThread) &&
             G.Threads.contains(One.SecondThread) &&
             Finder.Convergence.converges(G.Before,
                                          Found.NeedsBlock ? Block : Warp);
    };
    const ArrayRef<Gap> Gaps = gapsIn(Run, One);
    const Gap *Best = nullptr;
    for (const Gap &G : Gaps)
      if ((!Best || G.Loops <= Best->Loops) && Serves(G))
        Best = &G;
    if (Gaps.empty() && Gaps.begin() != Run.Gaps.data() &&
        Run.Events[One.First].Is == Event::Read && Serves(Gaps.begin()[-1])) {
      Best = Gaps.begin() - 1;
      Found.IsWithinStatement = true;
    }
    if (Best) {
      Found.BarrierBefore = Best->Before;
      Found.BarrierIn = Best->In;
    }
  }

  /// Whether the barrier that another race needs would end this one.
  bool isServed(const History &Run, const Conflict &One,
                bool NeedsBlock) const {
    auto Mends = [&](const Stmt *Place) {
      const auto Old = Chosen.find(Place);
      return Old != Chosen.end() && Old->second >= NeedsBlock;
    };
    return any_of(gapsIn(Run, One),
                  [&](const Gap &G) { return Mends(G.Before); }) ||
           any_of(ArrayRef(Run.Events)
                      .slice(One.First + 1, One.Second - One.First),
                  [&](const Event &Step) { return Mends(Step.At); });
  }

  /// A barrier of the block can serve a warp too, so those come first.
  void collect(const Trial &From, bool NeedsData) {
    const History &Run = From.Run;
    std::vector<Conflict> Ordered = From.Conflicts;
    stable_partition(Ordered.begin(), Ordered.end(),
                     [](const Conflict &One) { return One.CrossesWarps; });
    for (const Conflict &One : Ordered) {
      const Event &A = Run.Events[One.First], &B = Run.Events[One.Second];
      const SitePair Sites = Run.sitesOf(One);
      if (One.IsHarmless || needsData(A, B) != NeedsData ||
          any_of(Refuters,
                 [&](auto &Other) {
                   return Other.refutes(Sites, One.First == One.Second);
                 }) ||
          !Seen.insert(Sites).second)
        continue;
      const Location Cell = Location::of(One.Address);
      Race Found{{A.Is, A.At, A.In, One.FirstThread},
                 {B.Is, B.At, B.In, One.SecondThread},
                 Run.Variables[Cell.Object],
                 Cell.Offset,
                 std::min(A.Bytes, B.Bytes),
                 From.Given.Block,
                 IsGuessed,
                 NeedsData,
                 One.CrossesWarps ||
                     (IsGuessed &&
                      (Run.Threads <= WarpSize || Shape.Size[1].Hi > 1)) ||
                     (A.Where.From | B.Where.From) & OwnData,
                 One.First == One.Second,
                 One.IsEarly};
      if (isServed(Run, One, Found.NeedsBlock))
        continue;
      if (!Found.IsSimultaneous && !Found.IsEarly)
        place(Run, One, Found);
      const Stmt *Place = Found.BarrierBefore && !Found.IsWithinStatement
                              ? Found.BarrierBefore
                              : B.At;
      Chosen[Place] |= Found.NeedsBlock;
      Finder.Found[B.In->Function].push_back(Found);
    }
  }

  RaceFinder &Finder;
  const FunctionDecl *Kernel;
  const BlockShape &Shape;
  const ArrayRef<LaunchArgument> Arguments;
  const bool IsGuessed;
  const SmallDenseMap<const Decl *, int64_t> Flags;
  std::vector<Trial> Trials;
  std::vector<Refutations> Refuters;
  DenseSet<SitePair> Seen;
  /// The places that have been given a barrier, and whether it is the block's.
  DenseMap<const Stmt *, bool> Chosen;
};

void RaceFinder::search(const FunctionDecl *Kernel, const BlockShape &Shape,
                        ArrayRef<LaunchArgument> Arguments) {
  Search(*this, Kernel, Shape, Arguments).run();
}

} // namespace warplint
