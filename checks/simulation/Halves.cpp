// What a simulated block does with the two halves of a 64-lane warp.
#include "simulation/Simulator.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

constexpr unsigned Half = NvidiaLanes;

Numbers Simulator::shuffleWide(const Expr *At, Primitive Kind,
                               const Numbers &Data, const Numbers &Lane,
                               const Numbers &Width) {
  WideShuffle &Own =
      Past.Shuffles
          .insert({At, {frame().Function, Kind == Primitive::Broadcast}})
          .first->second;
  forEachThread(Active, [&](unsigned T) {
    Own.Operands |= LaneMask(1) << (Lane[T] & (MostLanes - 1));
    // Padding is the same in all lanes, and a repeat the same in both halves.
    Own.HasUpperData |= T & Half && T % Half && Active.contains(T - 1) &&
                        Data[T] != Data[T - 1] && Data[T] != Data[T - Half];
  });
  using Experiment = Scenario::Experiment;
  const Experiment &Changed = Given.Changed;
  if (Changed.At != At || Changed.Does == Experiment::Narrow)
    return shuffle(Kind, Data, Lane, Changed.At == At ? Half : Width);
  const Numbers Result = shuffle(Kind, Data, Lane, Width);
  const int64_t Spoilt =
      convert(Changed.Number, Long, scalarOf(At->getType()))[0];
  return Numbers::generate(Threads, Result.From, [&](unsigned T) {
    return bool(T & Half) == (Changed.Does == Experiment::SpoilUpper)
               ? Spoilt
               : Result[T];
  });
}

/// What \p Op with the number \p By makes of a thread's index.
static std::optional<std::pair<Grouping::Kind, int64_t>>
groupingBy(BinaryOperatorKind Op, int64_t By) {
  switch (Op) {
  case BO_Rem:
    return {{Grouping::Lane, By}};
  case BO_Div:
    return {{Grouping::Group, By}};
  case BO_Shr:
    return {{Grouping::Group, int64_t(uint64_t(1) << (By & 63))}};
  case BO_And:
    return By & 1 ? std::pair(Grouping::Lane, int64_t(uint64_t(By) + 1))
                  : std::pair(Grouping::Group, int64_t(By & -uint64_t(By)));
  case BO_AddAssign:
    return {{Grouping::Step, By}};
  default:
    return std::nullopt;
  }
}

void Simulator::noteGrouping(const BinaryOperator *Op, const Numbers &Left,
                             const Numbers &Right) {
  const bool IsSwapped = Op->getOpcode() == BO_And && Left.isUniform();
  const Numbers &Index = IsSwapped ? Right : Left,
                &By = IsSwapped ? Left : Right;
  if (!Op->getType()->isIntegerType() || !By.isUniform() ||
      Index.From & OwnData || Active.empty())
    return;
  const auto Made = groupingBy(
      Op->isCompoundAssignmentOp() && Op->getOpcode() != BO_AddAssign
          ? BinaryOperator::getOpForCompoundAssignment(Op->getOpcode())
          : Op->getOpcode(),
      By[0]);
  if (!Made || !is_contained<int64_t>({Half, MostLanes}, Made->second))
    return;
  auto [Is, Size] = *Made;
  // A lane's number within 32 is an index too, where it takes a step.
  const unsigned First = firstThread(Active),
                 Last =
                     First +
                     (Is == Grouping::Step && Size == MostLanes ? Half
                                                                : MostLanes) -
                     1;
  if (Is == Grouping::Group && Index.isUniform() && Index.From & UsesBlockSize)
    Is = Grouping::Count;
  else if (Last >= Threads || uint64_t(Index[First + 1]) - Index[First] != 1 ||
           uint64_t(Index[Last]) - Index[First] != Last - First)
    return;
  Past.Groupings.insert({Op, {Is, unsigned(Size), frame().Function}});
}

} // namespace warplint::simulation
