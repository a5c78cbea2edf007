#include "facts/NarrowMasks.h"
#include "model/DeviceCode.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<NarrowMaskFacts> NarrowMaskEntry;

static bool hasUpperLanes(const ThreadSet &Threads) {
  return any_of(Threads.warps(),
                [](LaneMask Lanes) { return Lanes & UpperLanes; });
}

static bool fitsLowerHalf(const Value &V) {
  return (V.Known.Zero & UpperLanes) == UpperLanes ||
         (V.Known.Lo >= 0 && V.Known.Hi <= UINT32_MAX);
}

static unsigned bitsOf(QualType Type, const State &Now) {
  return !Type.isNull() && Type->isIntegerType() && !Type->isBooleanType()
             ? Now.Root->getASTContext().getIntWidth(Type)
             : 0;
}

bool namesOnlyLowerHalf(const State &Now, const CollectiveEvent &Event) {
  return warpSize() == MostLanes && Event.Primitive.TakesMask &&
         Event.Mask.asConstant() == UINT32_MAX &&
         hasUpperLanes(Now.Here.Lanes.possible());
}

/// Whether \p Count is below 32 in the lower half of a warp, and 32 or more in
/// a lane of the upper one.
static bool passesWord(const Value &Count, const State &Now) {
  const std::optional<LaneTable> Table = Count.asTable();
  if (!Table)
    return Count.Known.Lo >= 0 && Count.Known.Hi >= NvidiaLanes &&
           Count.Known.Hi <= MostLanes && Count.Varying.Bits[Warp] &&
           Count.Varying.DependsOn < Dependence::Data &&
           Now.Here.Lanes.isExact() &&
           Now.Here.Lanes.possible().warp(0) == allLanes() && !Now.Guards;
  bool Passes = false;
  for (const unsigned Lane :
       seq<unsigned>(std::min<int64_t>(Table->size(), MostLanes)))
    if (Now.Here.Lanes.possible().contains(Lane) &&
        uint64_t((*Table)[Lane]) >= NvidiaLanes) {
      if (Lane < NvidiaLanes - 1)
        return false;
      Passes |= Lane >= NvidiaLanes;
    }
  return Passes;
}

const Value *NarrowMaskFacts::valueOf(const Expr *E) const {
  for (const Expr *Form : {E, E->IgnoreParens(), skipReads(E)})
    if (const auto Known = Last.find(Form); Known != Last.end())
      return &Known->second;
  return nullptr;
}

const CallExpr *NarrowMaskFacts::ballotIn(const Expr *E) const {
  const Value *Own = valueOf(E);
  if (!Own || fitsLowerHalf(*Own))
    return nullptr;
  if (Own->Mask)
    return hasUpperLanes(Own->Mask->Voters) ? Own->Mask->Call : nullptr;
  if (const auto *Op = dyn_cast<BinaryOperator>(E->IgnoreParens());
      Op && Op->isBitwiseOp()) {
    const CallExpr *Left = ballotIn(Op->getLHS());
    return Left ? Left : ballotIn(Op->getRHS());
  }
  const auto *Op = dyn_cast<UnaryOperator>(E->IgnoreParens());
  return Op && Op->getOpcode() == UO_Not ? ballotIn(Op->getSubExpr()) : nullptr;
}

void NarrowMaskFacts::inspectOperator(const State &Now,
                                      const BinaryOperator *Op) {
  const Value *Left = valueOf(Op->getLHS()), *Right = valueOf(Op->getRHS());
  if (!Left || !Right)
    return;
  const FunctionDecl *In = Now.Stack.back().Function;
  if (Op->getOpcode() == BO_Shl && bitsOf(Op->getType(), Now) == NvidiaLanes &&
      passesWord(*Right, Now))
    Found.insert({Op, {NarrowMask::Shifted, In}});
  if (const MaskOrigin *Origin = Left->Mask ? Left->Mask : Left->FromMask;
      Origin && Op->getOpcode() == BO_Shr && Right->Known.Hi >= NvidiaLanes)
    ShiftedDown.insert(Origin->Call);
  if (Op->getOpcode() != BO_And || !hasUpperLanes(Now.Here.Lanes.possible()))
    return;
  // A constant may well pick some lanes. A mask that each lane makes is for its
  // own group.
  for (const auto &[Side, Other] :
       {std::pair(Op->getLHS(), Right), std::pair(Op->getRHS(), Left)})
    if (const CallExpr *Ballot = ballotIn(Side);
        Ballot && fitsLowerHalf(*Other) && !Other->uniformIn(Warp) &&
        none_of(Found, [&](const auto &One) {
          return One.second.Is == NarrowMask::Shifted && One.second.In == In;
        }))
      Found.insert({Op, {NarrowMask::Truncated, In, Ballot}});
}

void NarrowMaskFacts::onValue(const State &Now, const Expr *E, const Value &V) {
  if (warpSize() != MostLanes || !bitsOf(E->getType(), Now))
    return;
  Last[E] = V;
  if (const auto *Op = dyn_cast<BinaryOperator>(E))
    inspectOperator(Now, Op);
  else if (const auto *Cast = dyn_cast<CastExpr>(E);
           Cast && Cast->getCastKind() == CK_IntegralCast &&
           bitsOf(E->getType(), Now) < MostLanes)
    if (const CallExpr *Ballot = ballotIn(Cast->getSubExpr()))
      Found.insert(
          {E, {NarrowMask::Truncated, Now.Stack.back().Function, Ballot}});
}

void NarrowMaskFacts::onCollective(const State &Now,
                                   const CollectiveEvent &Event) {
  if (namesOnlyLowerHalf(Now, Event))
    Found.insert({Event.Call, {NarrowMask::Passed, Now.Stack.back().Function}});
}

SmallVector<std::pair<const Stmt *, NarrowMask>>
NarrowMaskFacts::in(const FunctionDecl *F) const {
  SmallVector<std::pair<const Stmt *, NarrowMask>> Own;
  for (const auto &[At, One] : Found)
    if (One.In == F && !ShiftedDown.contains(One.Ballot))
      Own.emplace_back(At, One);
  return Own;
}

} // namespace warplint
