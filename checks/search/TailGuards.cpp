#include "search/TailGuards.h"
#include "simulation/Replay.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

bool TailGuard::admits(Scenario Given, int64_t Index) const {
  Given.BlockIndex = {};
  const bool First = Replay(Given, Thread).valueOf(Truth);
  Given.BlockIndex[Axis] = Index;
  Replay Later(Given, Thread);
  return bool(Later.valueOf(Truth)) == First && !Later.Wrapped;
}

int64_t TailGuard::countBlocks(const Scenario &Given) const {
  int64_t Low = 0, High = 1;
  while (High < INT32_MAX && admits(Given, High))
    Low = std::exchange(High, 2 * High);
  while (High - Low > 1) {
    const int64_t Middle = Low + (High - Low) / 2;
    (admits(Given, Middle) ? Low : High) = Middle;
  }
  return High;
}

/// The axis with which one side of \p Truth grows, if that is all it does.
static std::optional<unsigned> axisOf(const Numbers &Truth) {
  const Calculation &Test = *Truth.Origin;
  const Sources From = Test.A.From | Test.B.From,
                Axes = From & UsesAnyBlockIndex;
  if (Test.Op < BO_LT || Test.Op > BO_GE || From & Inexact ||
      !isPowerOf2_64(Axes) || Test.A.From & Test.B.From & Axes)
    return std::nullopt;
  const Numbers &Place = Test.A.From & Axes ? Test.A : Test.B;
  bool IsLinear = bool(Place.Origin);
  forEachCalculation(Place, [&](const Calculation &Step) {
    IsLinear &= !((Step.A.From | Step.B.From) & Axes) ||
                Step.Is == Calculation::Conversion ||
                Step.Is == Calculation::BlockIndex ||
                Step.Is == Calculation::Element ||
                is_contained({BO_Add, BO_Mul, BO_Shl}, Step.Op);
  });
  return IsLinear ? std::optional(Log2_64(Axes / UsesBlockIndex))
                  : std::nullopt;
}

SmallVector<TailGuard> tailGuardsOf(const Trial &Made) {
  SmallVector<TailGuard> All;
  std::function<void(const Numbers &, const Decision &)> Add =
      [&](const Numbers &Truth, const Decision &In) {
        const Calculation *Test = Truth.Origin.get();
        if (Test && BinaryOperator::isLogicalOp(Test->Op)) {
          Add(Test->A, In);
          Add(Test->B, In);
        } else if (const auto Axis =
                       Test && Test->At ? axisOf(Truth) : std::nullopt;
                   Axis && none_of(All, [&](const TailGuard &Old) {
                     return Old.Truth.Origin->At == Test->At;
                   })) {
          All.push_back(
              {Truth, firstThread(In.Threads), *Axis, isLoop(In.Construct)});
        }
      };
  for (const auto &[Where, One] : Made.Run.Decisions)
    if (!Where.second)
      Add(One.Truth, One);
  return All;
}

Scenario inLastBusyBlock(const Scenario &Given, const Trial &Like) {
  Scenario Last = Given.inLastBlock();
  Dimensions Busy{};
  for (const TailGuard &Guard : tailGuardsOf(Like))
    Busy[Guard.Axis] = std::max(Busy[Guard.Axis], Guard.countBlocks(Given));
  for (auto [Index, Blocks] : zip(Last.BlockIndex, Busy))
    Index = Blocks ? std::min(Index, Blocks - 1) : Index;
  return Last;
}

} // namespace warplint
