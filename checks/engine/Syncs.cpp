// Finds the barriers and warp primitives that some of their threads miss.
#include "engine/Interpreter.h"
#include "model/Effects.h"

using namespace clang;
using namespace llvm;

namespace warplint {

bool Interpreter::implies(uint64_t Premise, uint64_t Conclusion) const {
  if (Premise == Conclusion)
    return true;
  if (auto Parts = Conjunctions.find(Conclusion); Parts != Conjunctions.end())
    return implies(Premise, Parts->second.first) &&
           implies(Premise, Parts->second.second);
  auto Parts = Conjunctions.find(Premise);
  return Parts != Conjunctions.end() &&
         (implies(Parts->second.first, Conclusion) ||
          implies(Parts->second.second, Conclusion));
}

static bool isOuterOf(const Guard *Candidate, const Guard *Inner) {
  while (Inner && Inner != Candidate)
    Inner = Inner->Outer;
  return Inner;
}

/// Whether the threads that pass \p G, or else those that fail it, have found
/// __activemask() to be the whole warp.
static bool findsWholeWarp(const Guard &G, bool Passed, const ASTContext &Ctx) {
  if (!G.Condition || !G.FromMask || G.FromMask->Predicate)
    return false;
  const bool Holds = Passed != G.Negated;
  bool Found = false;
  walk(G.Condition, [&](const Stmt *S) {
    const auto *Op = dyn_cast<BinaryOperator>(S);
    if (Op && Op->getOpcode() == (Holds ? BO_EQ : BO_NE))
      Found |= constantValue(Op->getLHS(), Ctx) == UINT32_MAX ||
               constantValue(Op->getRHS(), Ctx) == UINT32_MAX;
    return Op ? Op->getOpcode() == (Holds ? BO_LAnd : BO_LOr)
              : isa<ParenExpr, CastExpr>(S);
  });
  return Found;
}

bool Interpreter::findSplit(SyncFault &Fault, Scope Within,
                            const MaskOrigin *Mask) {
  // Whether the mask leaves out the lanes that G keeps away.
  auto Covered = [&](const Guard *G, bool Passed) {
    if (!Mask || !G->Condition)
      return false;
    if (Mask->Predicate && implies(Mask->Number, Passed ? G->Holds : ~G->Holds))
      return true;
    // Two loads of one address have different numbers.
    const auto *Not = dyn_cast<UnaryOperator>(bare(G->Condition));
    const bool Inverted = Not && Not->getOpcode() == UO_LNot;
    if (Mask->Predicate && !isLoop(G->Construct) &&
        (Passed != G->Negated) != Inverted && !canRunEagerly(Mask->Predicate) &&
        sameExpression(Mask->Predicate,
                       Inverted ? Not->getSubExpr() : G->Condition, *Ctx))
      return true;
    // A test of the mask can pick its own lanes, or else a leader among them.
    return G->FromMask && G->FromMask->Call == Mask->Call && !singleLane();
  };
  auto Splits = [&](const Variance &Gate) {
    return Gate.variesIn(Within) &&
           (Within != Warp || Gate.Source != Dependence::Coarse);
  };

  const Guard *Worst = nullptr;
  unsigned Holder = 0;
  auto Consider = [&](const Guard *G, const Departure *D) {
    bool Exits = G->EndsKernel;
    unsigned Frame = G->Frame;
    if (D && Targets[D->Target].What == Target::Return)
      Exits = Frames[Frame].EndsKernel;
    else if (D && !isLoop(D->Jump))
      Exits = false;
    SyncFault::Kind What = Exits ? SyncFault::Exited
                           : D && Targets[D->Target].What == Target::LeaveLoop
                               ? SyncFault::UnevenLoop
                               : SyncFault::Skipped;
    if (!D && Out.Met.inEveryArm(G->Construct, Within, *Ctx)) {
      if (Within == Warp)
        return;
      if (!G->Gate.variesIn(Warp))
        What = SyncFault::EachArm;
    }
    // A hang outranks the rest; then the innermost function wins.
    if (Worst && std::pair(!Fault.isMild(), Holder) >=
                     std::pair(!Exits && What != SyncFault::EachArm, Frame))
      return;
    Worst = G;
    Holder = Frame;
    Fault.What = What;
    Fault.Construct = G->Construct;
    Fault.Condition = G->Condition;
    Fault.Jump = D && !isLoop(D->Jump) ? D->Jump : nullptr;
    Fault.Gate = G->Gate;
    Fault.EndsKernel = !Fault.Jump && endsKernel(G->Construct, Frames[Frame]);
  };
  // What split the warp before a test that it is whole no longer counts.
  const Guard *Whole = nullptr;
  for (const Departure &D : Here.Gone)
    if (Within == Warp && findsWholeWarp(*D.Cause, false, *Ctx))
      Whole = D.Cause;
  for (const Guard *G = Guards; G && !isOuterOf(G, Whole); G = G->Outer)
    if (Within == Warp && findsWholeWarp(*G, true, *Ctx))
      Whole = G;
    else if (Splits(G->Gate) &&
             !(Mask && (isOuterOf(G, Mask->Guards) || Covered(G, true))))
      Consider(G, nullptr);
  for (const Departure &D : Here.Gone) {
    if (Whole && !isOuterOf(Whole, D.Cause->Outer))
      continue;
    bool Earlier = Mask && any_of(Mask->Gone, [&](const Departure &Then) {
                     return Then.Target == D.Target && Then.Jump == D.Jump;
                   });
    if (Splits(D.Cause->Gate) && !Earlier && !Covered(D.Cause, false))
      Consider(D.Cause, &D);
  }
  if (!Worst)
    return false;
  Fault.Holder = Frames[Holder].Function;
  for (unsigned F = Frames.size() - 1; F > Holder; --F)
    Fault.Calls.insert(Fault.Calls.begin(), Frames[F].Call);
  return true;
}

static void record(Facts &Out, const SyncFault &Fault) {
  auto [Entry, New] =
      Out.SyncFaults.insert({{Fault.Calls.front(), Fault.Calls.back()}, Fault});
  if (!New &&
      (Entry->second.isMild() ||
       (Entry->second.EndsKernel && !Fault.isMild() && !Fault.EndsKernel)))
    Entry->second = Fault;
}

/// Whether the primitive reads a lane that is fixed, whichever lanes are there.
static bool readsFixedLanes(const PrimitiveCall &Kind, ArrayRef<Value> Passed) {
  if (Kind.Kind == Primitive::Broadcast)
    return Passed.size() > 2 && Passed[2].asConstant();
  return is_contained({Primitive::ShiftLanes, Primitive::SwapLanes}, Kind.Kind);
}

/// Whether the first lanes reduce among themselves, after the others have
/// exited.
static bool reducesAlone(const SyncFault &Fault, ArrayRef<Value> Passed) {
  const auto *If = dyn_cast<IfStmt>(Fault.Construct);
  if (Fault.What != SyncFault::Skipped || !If || If->getElse() ||
      !Fault.EndsKernel)
    return false;
  if (!Fault.Arriving || !isMask_32(*Fault.Arriving) || Passed.size() < 3)
    return false;
  return is_contained({Primitive::ShiftLanes, Primitive::SwapLanes},
                      Fault.Primitive.Kind) &&
         2 * std::min<int64_t>(Passed[2].Known.Hi, WarpSize) <=
             popcount(*Fault.Arriving);
}

/// Whether the loop of \p Fault ballots its mask anew, for the next round.
static bool renewsMask(const SyncFault &Fault) {
  const auto *Call = dyn_cast<CallExpr>(Fault.Calls.back());
  const Decl *Used =
      Call && Call->getNumArgs() ? variableOf(Call->getArg(0)) : nullptr;
  return isLoop(Fault.Construct) &&
         contains(Fault.Construct, [&](const Stmt *S) {
           const auto *Op = dyn_cast<BinaryOperator>(S);
           if (!Op || !Op->isAssignmentOp())
             return false;
           const auto *Mask =
               dyn_cast_or_null<VarDecl>(variableOf(Op->getLHS()));
           const auto *New = dyn_cast<CallExpr>(bare(Op->getRHS()));
           return Mask && New &&
                  calleeName(New) == calleeName(Fault.MaskSource) &&
                  (Mask == Used || (Mask->getInit() &&
                                    bare(Mask->getInit()) == Fault.MaskSource));
         });
}

bool Interpreter::keepsWarpsWhole() const {
  for (const Guard *G = Guards; G; G = G->Outer)
    if (!G->Gate.uniformIn(Warp))
      return false;
  return isKernel(Frames[1].Function) &&
         all_of(Here.Gone, [](auto &D) { return D.Gate.uniformIn(Warp); });
}

void Interpreter::checkMask(SyncFault Fault, const Value &Mask,
                            const Arguments &Passed) {
  const PrimitiveCall &Kind = Fault.Primitive;
  if (Mask.Mask) {
    Fault.MaskSource = Mask.Mask->Call;
    if (!Mask.Mask->Predicate && readsFixedLanes(Kind, Passed)) {
      Fault.What = SyncFault::ActiveMask;
      return record(Out, Fault);
    }
    if (Mask.Mask->Partial && keepsWarpsWhole()) {
      Fault.What = SyncFault::MissingLanes;
      return record(Out, Fault);
    }
    if (!findSplit(Fault, Warp, Mask.Mask) || Fault.What == SyncFault::Exited ||
        renewsMask(Fault))
      return;
    Fault.What = Fault.What == SyncFault::UnevenLoop ? SyncFault::StaleMask
                                                     : SyncFault::OtherBallot;
    return record(Out, Fault);
  }

  if (!Mask.asConstant())
    return;
  const auto Named = uint32_t(Mask.Known.Lo);
  Fault.Mask = Named;
  if (Here.Lanes.value_or(0))
    Fault.Arriving = *Here.Lanes & maskTrailingOnes<uint32_t>(std::min<int64_t>(
                                       Shape.blockSize().Known.Hi, WarpSize));
  // A template's argument may be the size of a block that is smaller than a
  // warp.
  if (!Shape.blockSize().asConstant() && isMask_32(Named) &&
      Named != UINT32_MAX && Frames[1].Function->isTemplateInstantiation())
    return;
  if (Fault.Arriving && (*Fault.Arriving & ~Named)) {
    Fault.What = SyncFault::MissingLanes;
    return record(Out, Fault);
  }
  bool TooWide =
      Named == UINT32_MAX || (Fault.Arriving && (Named & ~*Fault.Arriving));
  if (!TooWide || !findSplit(Fault, Warp, nullptr))
    return;
  if (reducesAlone(Fault, Passed))
    Fault.What = SyncFault::Exited;
  // Lanes that have exited matter only to a shuffle that can read them.
  bool ReadsOthers =
      (Kind.Kind == Primitive::SwapLanes ||
       (Kind.Kind == Primitive::ShiftLanes &&
        !calleeName(cast<CallExpr>(Fault.Calls.back())).contains("up"))) &&
      (Passed.size() < 4 || Passed[3].Known.Lo >= WarpSize);
  if (Fault.What != SyncFault::Exited || ReadsOthers)
    record(Out, Fault);
}

void Interpreter::synchronize(const Stmt *Call, const PrimitiveCall &Kind,
                              const Arguments &Passed) {
  ++Syncs;
  if (Launches || !Kind.Group)
    return;
  SyncFault Fault{SyncFault::Skipped, Kind, {Call}, frame().Function};
  if (Kind.Group != Warp) {
    Here.SharedWritten = false;
    if (findSplit(Fault, *Kind.Group, nullptr))
      record(Out, Fault);
  } else if (Kind.TakesMask || Kind.TileSize) {
    checkMask(Fault,
              Kind.TakesMask && !Passed.empty() ? Passed.front()
                                                : Value::constant(UINT32_MAX),
              Passed);
  }
}

} // namespace warplint
