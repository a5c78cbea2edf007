#include "search/Steering.h"
#include "search/Solver.h"
#include "search/TailGuards.h"
#include <set>

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

namespace {

/// The most runs for each kind of goal, and the most attempts at one goal.
constexpr unsigned MostRuns[] = {64, 10, 3}, MostAttempts = 3;
/// So many switches of a run are tried in pairs.
constexpr size_t MostPaired = 6;

/// The earlier kinds come first.
enum class Aim : uint8_t {
  /// To reach shared memory, or to have a second round there.
  Reach,
  /// To skip a part of that, or to combine it in another way.
  Vary,
  /// To reach a store to global memory.
  Store
};

using Outcome = std::pair<Fork, bool>;

struct Goal {
  const Trial *From;
  Outcome Wanted;
  /// Another outcome of that run, which has not been seen beside it.
  std::optional<Outcome> Beside;
};

class Explorer {
public:
  Explorer(Trials &Runs, Relevance &Matters, int64_t Budget)
      : Runs(Runs), Space(Runs.Space), Matters(Matters), Budget(Budget) {}

  bool run() {
    const Trial &First = start();
    for (const Scenario &Seed : seedsAfter(First))
      if (Runs.Steps < Budget)
        add(Runs.run(Seed));
    bool IsDone = true;
    for (size_t Kind = 0; Kind < Goals.size();) {
      if (Kind == size_t(Aim::Vary) && Runs.Steps < Budget && varyOffsets()) {
        Kind = 0;
        continue;
      }
      if (Goals[Kind].empty()) {
        ++Kind;
        continue;
      }
      const Goal Next = Goals[Kind].front();
      Goals[Kind].pop_front();
      if (isMet(Next))
        continue;
      if (Runs.Steps >= Budget || Spent[Kind] == MostRuns[Kind]) {
        IsDone &= Aim(Kind) != Aim::Reach;
      } else if (pursue(Next)) {
        ++Spent[Kind];
        Kind = 0;
      }
    }
    return IsDone;
  }

private:
  /// In the first block that the kernel seems to be meant for.
  const Trial &start() {
    Trial *Best = nullptr;
    for (const Dimensions &Block : usualBlocks(Space.Root, Space.Shape)) {
      Scenario Given = Space.make(Block, Sizing::Ordinary);
      Trial &Made = Runs.run(Given);
      const bool Fits = !Made.Run.Misfits && !Made.isCrowded();
      if (!Best || Fits || (Best->Run.Misfits && !Made.Run.Misfits))
        Best = &Made;
      if (Fits)
        break;
    }
    if (Best->Run.MissesSkipped) {
      Scenario Thorough = Best->Given;
      Thorough.RunsAll = RunsAll = true;
      add(*Best);
      Best = &Runs.run(Thorough);
    }
    add(*Best);
    return *Best;
  }

  SmallVector<Scenario> seedsAfter(const Trial &First) const {
    SmallVector<Scenario> Seeds;
    auto Add = [&](Sizing How, bool IsLast) {
      Scenario Made = Space.make(First.Given.Block, How);
      Made.RunsAll = RunsAll;
      Seeds.push_back(!IsLast                 ? Made
                      : How == Sizing::Ragged ? inLastBusyBlock(Made, First)
                                              : Made.inLastBlock());
    };
    const Sources Used = First.Run.Used;
    if (Matters.of(Space.Root) & Relevance::Shares &&
        Used & (AnyUnknown | CommonData | OwnData | UsesAnyBlockIndex)) {
      Add(Sizing::Large, /*IsLast=*/true);
      Add(Sizing::Small, /*IsLast=*/false);
    }
    if (Space.Given.From != Contract::Seen)
      return Seeds;
    if (Used & (AnyUnknown | UsesAnyBlockIndex))
      Add(Sizing::Ragged, /*IsLast=*/true);
    if (Space.hasBounds())
      Add(Sizing::AtBounds, /*IsLast=*/true);
    return Seeds;
  }

  /// An offset such as `shift` hides a race while it is a multiple of the
  /// block. So each access with one runs with a small one too. Returns whether
  /// that took a run.
  bool varyOffsets() {
    for (const Trial *Made : Runs.fitting()) {
      Unknowns Offsets = 0;
      for (const Event &Step : Made->Run.Events)
        if (const Unknowns Own = Space.sizesIn(unknownsIn(Step.Where.From));
            Own && Step.isShared() && WithSmallOffsets.insert(Step.At).second)
          Offsets |= Own;
      if (const Scenario Small = Space.scaled(Made->Given, Offsets, SmallSize);
          Offsets && Small.IsAllowed >= Made->Given.IsAllowed &&
          Small.Block == Made->Given.Block && !Runs.hasRun(Small)) {
        add(Runs.run(Small));
        return true;
      }
    }
    return false;
  }

  bool isMet(const Goal &One) const {
    return One.Beside ? Pairs.count(std::minmax(One.Wanted, *One.Beside))
                      : Taken.count(One.Wanted);
  }

  /// Returns whether that took a run.
  bool pursue(const Goal &One) {
    if (++Attempts[One.Wanted] > MostAttempts)
      return false;
    const std::optional<Scenario> Next = steer(
        One.From->Given, One.From->Run, One.Wanted.first, One.Wanted.second);
    if (!Next || Runs.hasRun(*Next))
      return false;
    add(Runs.run(*Next));
    return true;
  }

  std::optional<Aim> aimOfLoop(const Decision &Made, unsigned Round,
                               bool Goes) {
    const unsigned Weight = Matters.of(Made.Construct);
    if (Weight & Relevance::Shares && (Goes || Round == 1))
      return Goes && Round < 2 ? Aim::Reach : Aim::Vary;
    return Weight & Relevance::Stores && Goes && !Round
               ? std::optional(Aim::Store)
               : std::nullopt;
  }

  /// What the threads come to if the condition is false, and if it is true.
  std::array<unsigned, 2> armsOf(const Decision &Made) {
    if (const auto *If = dyn_cast<IfStmt>(Made.Construct))
      return {Matters.of(If->getElse()), Matters.of(If->getThen())};
    if (const auto *Choice =
            dyn_cast<AbstractConditionalOperator>(Made.Construct))
      return {Matters.of(Choice->getFalseExpr()),
              Matters.of(Choice->getTrueExpr())};
    if (const auto *Op = dyn_cast<BinaryOperator>(Made.Construct)) {
      const unsigned Right = Matters.of(Op->getRHS());
      return Op->getOpcode() == BO_LAnd ? std::array{0U, Right}
                                        : std::array{Right, 0U};
    }
    // A case, or an assumption.
    return {0, Matters.of(Made.In)};
  }

  std::optional<Aim> aimOf(const Decision &Made, unsigned Round, bool Truth) {
    if (isLoop(Made.Construct))
      return aimOfLoop(Made, Round, Truth);
    const std::array<unsigned, 2> Arms = armsOf(Made);
    unsigned Own = Arms[Truth];
    const unsigned Other = Arms[!Truth];
    if (Other & Relevance::Leaves && !(Own & Relevance::Leaves))
      Own |= Matters.of(isa<IfStmt>(Made.Construct) ? Made.In : Space.Root);
    if (Own & Relevance::Shares)
      return Aim::Reach;
    if (Other & Relevance::Shares && isa<IfStmt>(Made.Construct) &&
        !(Own & Relevance::Leaves))
      return Aim::Vary;
    return Own & Relevance::Stores && !Round ? std::optional(Aim::Store)
                                             : std::nullopt;
  }

  void add(Trial &Made) {
    if (std::exchange(Made.Explores, true))
      return;
    if (Made.Given.How == Sizing::Small)
      for (const Event &Step : Made.Run.Events)
        WithSmallOffsets.insert(Step.At);
    SmallVector<Outcome> Switches;
    for (const auto &[Where, One] : Made.Run.Decisions) {
      for (const bool Truth : {false, true})
        if (Truth ? One.Passed : One.Failed) {
          if (!Made.Run.Misfits)
            Taken.insert({Where, Truth});
        } else if (const auto Kind = One.Truth.Origin
                                         ? aimOf(One, Where.second, Truth)
                                         : std::nullopt) {
          Goals[size_t(*Kind)].push_back({&Made, {Where, Truth}});
        }
      if (One.Truth.Origin && !(One.From & Selects) && !Where.second &&
          One.Passed != One.Failed && !isLoop(One.Construct) &&
          !isa<SwitchCase>(One.Construct) && Switches.size() < MostPaired &&
          none_of(armsOf(One),
                  [](unsigned Arm) { return Arm & Relevance::Leaves; }) &&
          Matters.of(One.Construct) & Relevance::Shares)
        Switches.emplace_back(Where, One.Passed);
    }
    for (const Outcome &One : Switches)
      for (const Outcome &Other : Switches)
        if (One != Other) {
          Pairs.insert(std::minmax(One, Other));
          Goals[size_t(Aim::Vary)].push_back(
              {&Made, {One.first, !One.second}, Other});
        }
  }

  Trials &Runs;
  const LaunchSpace &Space;
  Relevance &Matters;
  const int64_t Budget;
  bool RunsAll = false;
  std::array<std::deque<Goal>, std::size(MostRuns)> Goals;
  std::array<unsigned, std::size(MostRuns)> Spent{};
  DenseSet<const Stmt *> WithSmallOffsets;
  std::set<Outcome> Taken;
  std::set<std::pair<Outcome, Outcome>> Pairs;
  std::map<Outcome, unsigned> Attempts;
};

} // namespace

bool explore(Trials &Runs, Relevance &Matters, int64_t Budget) {
  return Explorer(Runs, Matters, Budget).run();
}

} // namespace warplint
