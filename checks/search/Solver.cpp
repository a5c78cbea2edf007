#include "search/Solver.h"
#include "simulation/Replay.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

namespace {

/// So many inputs of a condition are varied, and so many earlier decisions
/// kept.
constexpr size_t MostInputs = 8, MostKept = 48;

/// Something that a scenario gives a number for.
struct Input {
  Calculation::Kind Is;
  uint64_t Key;
  ScalarType Type;
  int64_t Value;
};

class Solver {
public:
  Solver(const Scenario &From, const History &Run, const Fork &Where,
         bool Wanted)
      : From(From), Goal(Run.Decisions.find(Where)->second), Wanted(Wanted) {
    for (const auto &[Earlier, Made] : Run.Decisions) {
      if (Earlier == Where)
        break;
      if (Made.Truth.Origin && !(isLoop(Made.Construct) && Earlier.second))
        Kept.push_back(&Made);
    }
    if (Kept.size() > MostKept)
      Kept.erase(Kept.begin(), Kept.end() - MostKept);
    Threads.push_back(firstThread(Goal.Threads));
    unsigned Last = 0;
    forEachThread(Goal.Threads, [&](unsigned T) { Last = T; });
    if (Last != Threads.front())
      Threads.push_back(Last);
    forEachCalculation(Goal.Truth,
                       [&](const Calculation &Step) { collect(Step); });
  }

  std::optional<Scenario> solve() {
    std::optional<Scenario> Best;
    size_t Fewest = SIZE_MAX;
    for (const Input &One : Inputs)
      for (const int64_t Value : candidatesFor(One)) {
        std::optional<Scenario> Made = changed(One, Value);
        if (!Made || !isUsual(*Made) || none_of(Threads, [&](unsigned T) {
              return bool(Replay(*Made, T).valueOf(Goal.Truth)) == Wanted;
            }))
          continue;
        const size_t Broken = count_if(Kept, [&](const Decision *Earlier) {
          return breaks(*Made, *Earlier);
        });
        if (!Broken)
          return Made;
        if (Broken < Fewest) {
          Fewest = Broken;
          Best = std::move(Made);
        }
      }
    return Best;
  }

private:
  void add(Input New) {
    if (Inputs.size() < MostInputs && none_of(Inputs, [&](const Input &Old) {
          return Old.Is == New.Is && Old.Key == New.Key;
        }))
      Inputs.push_back(New);
  }

  void collect(const Calculation &Step) {
    if (Step.Is == Calculation::Quantity)
      for (const unsigned Position :
           From.Space->positionsOf(From.Space->unknownsOf(Step.Key)))
        add({Step.Is, Position, Long, From.Values[Position]});
    else if (Step.Is == Calculation::BlockIndex)
      add({Step.Is, Step.Key, Long, From.BlockIndex[Step.Key]});
    else if (Step.Is == Calculation::Datum)
      add({Step.Is, Step.Key, Step.Type, Step.A[Threads.front()]});
    else if (Step.Is == Calculation::Operation && Step.Op >= BO_LT &&
             Step.Op <= BO_NE && Comparisons.size() < MostInputs)
      Comparisons.push_back(&Step);
  }

  std::optional<Scenario> changed(const Input &One, int64_t Value) const {
    if (One.Is == Calculation::Quantity) {
      if (!From.Space->Given.Quantities[One.Key].Known.contains(Value))
        return std::nullopt;
      return From.with(One.Key, Value);
    }
    Scenario Made = From;
    if (One.Is == Calculation::Datum) {
      Made.Data[One.Key] = One.Type.wrap(Value);
      return Made;
    }
    if (Value < 0 || Value >= target().MaxGridSize[One.Key])
      return std::nullopt;
    Made = From.Space->widened(From, One.Key, Value + 1);
    Made.BlockIndex[One.Key] = Value;
    return Value < Made.Grid[One.Key] ? std::optional(Made) : std::nullopt;
  }

  /// By custom, a block that is not known has a power of two of threads.
  bool isUsual(const Scenario &Made) const {
    return Made.IsAllowed >= From.IsAllowed &&
           (Made.Block == From.Block ||
            (isPowerOf2_32(Made.threads()) && Made.threads() >= warpSize()));
  }

  bool breaks(const Scenario &Made, const Decision &Earlier) const {
    const unsigned Own = Threads.front();
    return Earlier.Threads.contains(Own) &&
           bool(Replay(Made, Own).valueOf(Earlier.Truth)) !=
               bool(Earlier.Truth[Own]);
  }

  SmallVector<int64_t, 64> candidatesFor(const Input &One) const {
    if (One.Type.IsPointer)
      return {0};
    SmallVector<int64_t> Compared;
    SmallVector<double> Reals;
    const unsigned T = Threads.front();
    for (const Calculation *Test : Comparisons) {
      const int64_t Left = Replay(From, T).valueOf(Test->A),
                    Right = Replay(From, T).valueOf(Test->B);
      if (Test->Type.IsReal) {
        append_values(Reals, Test->Type.toReal(Left), Test->Type.toReal(Right));
        continue;
      }
      // Where the two sides meet, if they change evenly.
      for (const int64_t Step : {1, 1024})
        if (const auto Moved = One.Type.IsReal
                                   ? std::nullopt
                                   : changed(One, One.Value + Step)) {
          const double Gap = double(Left) - double(Right);
          const double Next = double(Replay(*Moved, T).valueOf(Test->A)) -
                              double(Replay(*Moved, T).valueOf(Test->B));
          if (Gap != Next)
            Compared.push_back(int64_t(std::clamp(
                double(One.Value) + Gap * double(Step) / (Gap - Next), -1e18,
                1e18)));
        }
      append_values(Compared, Right, Left);
    }
    if (!One.Type.IsReal)
      return alternativesTo(
          One.Value, Compared,
          /*IsSize=*/One.Is == Calculation::Quantity &&
              From.Space->sizesIn(From.Space->unknownsOf(One.Key)));
    SmallVector<int64_t, 64> All;
    for (const double Real : alternativesTo(Reals))
      All.push_back(One.Type.fromReal(Real));
    return All;
  }

  const Scenario &From;
  const Decision &Goal;
  const bool Wanted;
  SmallVector<const Decision *> Kept;
  SmallVector<unsigned, 2> Threads;
  SmallVector<Input> Inputs;
  SmallVector<const Calculation *> Comparisons;
};

} // namespace

std::optional<Scenario> steer(const Scenario &From, const History &Run,
                              const Fork &Where, bool Wanted) {
  return Solver(From, Run, Where, Wanted).solve();
}

} // namespace warplint
