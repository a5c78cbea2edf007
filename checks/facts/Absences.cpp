#include "facts/Absences.h"
#include "launch/Sizes.h"
#include "model/DeviceCode.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace clang;
using namespace llvm;

namespace warplint {

bool Absence::hasExited() const {
  if (!Finished || (Left && Left->Kind == JumpKind::Return))
    return Finished;
  const bool IsGridBound =
      Cause->Gate.Uses & BlockIndex && !Cause->Gate.perThread();
  return IsGridBound &&
         (Left ? failsLoopTest()
               : isa<IfStmt>(Cause->Construct) && !OtherArmWorks);
}

SmallVector<const SyncFault *>
CollectiveFacts::faultsIn(const FunctionDecl *F) const {
  SmallVector<const SyncFault *> Found;
  for (const SyncFault &Fault : make_second_range(Faults))
    if (Fault.Holder == F)
      Found.push_back(&Fault);
  return Found;
}

/// Lets \p Fault stand at the call that \p Frame makes towards its primitive.
static void placeIn(SyncFault &Fault, ArrayRef<CallFrame> Stack, size_t Frame) {
  Fault.Holder = Stack[Frame].Function;
  Fault.Calls.erase(Fault.Calls.begin(), Fault.Calls.end() - 1);
  for (const CallFrame &Inner : reverse(Stack.drop_front(Frame + 1)))
    Fault.Calls.insert(Fault.Calls.begin(), Inner.Call);
}

/// The frame to report in, where \p Cause splits the threads. A library's
/// condition is the business of the user's code under it, or else of the call
/// that has passed what it tests.
static size_t frameToBlame(const Guard &Cause, ArrayRef<CallFrame> Stack) {
  for (size_t Frame = Cause.Frame; Frame < Stack.size(); ++Frame)
    if (!Stack[Frame].IsLibrary)
      return Frame;
  const SourceManager &SM =
      Stack[0].Function->getASTContext().getSourceManager();
  const Step *Why = Cause.Gate.Why;
  while (Why && SM.isInSystemHeader(Why->Loc))
    Why = Why->Cause;
  size_t Frame = Cause.Frame;
  while (Why && Frame && Stack[Frame].IsLibrary)
    --Frame;
  return Frame;
}

SyncFault CollectiveFacts::faultAt(const State &Now,
                                   const CollectiveEvent &Event) {
  SyncFault Fault{SyncFault::Skipped, Event.Primitive, {Event.Call}};
  size_t Frame = Now.Stack.size() - 1;
  while (Frame && Now.Stack[Frame].IsLibrary)
    --Frame;
  placeIn(Fault, Now.Stack, Frame);
  return Fault;
}

void CollectiveFacts::record(const SyncFault &Fault) {
  auto [Entry, New] =
      Faults.insert({{Fault.Calls.front(), Fault.Calls.back()}, Fault});
  if (!New && (Entry->second.isMild() ||
               (!Entry->second.Assumes.empty() && !Fault.isMild())))
    Entry->second = Fault;
}

Absence &CollectiveFacts::absenceFor(const State &Now, const Guard &Cause,
                                     const Departure *Left, Scope Group) {
  Absence *&Known =
      ByCause[{&Cause, (Left ? Left->Target + 1 : 0) * NumScopes + Group}];
  if (Known)
    return *Known;
  Known = &Absences.emplace_back(Absence{&Cause});
  // A loop around the place where they rejoin brings them back for more.
  bool Repeats = Cause.Loops;
  if (Left) {
    Known->Left = *Left;
    Repeats = true;
  }
  if (Left && Left->Kind == JumpKind::Return) {
    Known->Context = Now.Stack[Cause.Frame].Context;
    Repeats = Now.Stack[Cause.Frame].Loops;
  } else if (Left && Left->Kind == JumpKind::LeaveLoop) {
    Known->Loop = Now.Loops;
    while (Known->Loop->Loop != Left->Owner)
      Known->Loop = Known->Loop->Outer;
    Repeats = Known->Loop->Outer;
  }
  Known->Finished = !Repeats && isKernel(Now.Root);
  if (Known->Finished)
    Idle.push_back(Known);
  if (!Left || Known->Loop)
    Open.emplace_back(Known, Group);
  return *Known;
}

void CollectiveFacts::suspect(
    const State &Now, const CollectiveEvent &Event, Suspect Call,
    function_ref<bool(const Guard &, const Departure *)> Excuse) {
  const Scope Group = Call.scope();
  auto Consider = [&](const Guard &Cause, const Departure *Left) {
    // A quotient by a size that is not known seldom changes within a warp.
    if (!Cause.Gate.variesIn(Group) ||
        (Group == Warp && Cause.Gate.DependsOn == Dependence::Coarse &&
         !Now.Here.Lanes.isExact()) ||
        Excuse(Cause, Left))
      return;
    Absence &Missing = absenceFor(Now, Cause, Left, Group);
    Missing.Marks |= Event.Mark;
    Call.Absences.push_back(&Missing);
  };
  for (const Guard *G = Now.Guards; G; G = G->Outer)
    Consider(*G, nullptr);
  for (const Departure &Left : Now.Here.Gone)
    Consider(*Left.Cause, &Left);
  if (Call.Absences.empty())
    return;
  Call.Stack = Now.Stack;
  Suspects.push_back(std::move(Call));
}

void CollectiveFacts::suspectWarps(const State &Now,
                                   const CollectiveEvent &Event) {
  const unsigned Warps = Event.Primitive.TileSize / warpSize();
  if (Warps < 2 || !Now.Here.Lanes.isExact())
    return;
  const auto All = Now.Here.Lanes.possible().warps();
  for (unsigned First = 0;
       (First + Warps) * warpSize() <= Now.Shape.mostThreads();
       First += Warps) {
    const unsigned Absent = count(ArrayRef(All).slice(First, Warps), 0);
    if (!Absent || Absent == Warps)
      continue;
    Suspect Call{faultAt(Now, Event)};
    Call.Within = Block;
    Call.Fault.Available = (Warps - Absent) * warpSize();
    return suspect(Now, Event, std::move(Call),
                   [](const Guard &, const Departure *) { return false; });
  }
}

/// Whether the threads of \p Missing are still away from the current place.
static bool isAway(const State &Now, const Absence &Missing) {
  if (!Missing.Left)
    return Missing.Cause->encloses(Now.Guards);
  if (Missing.Loop && Missing.Loop->encloses(Now.Loops))
    return true;
  const unsigned Frame = Missing.Cause->Frame;
  return Frame < Now.Stack.size() &&
         Now.Stack[Frame].Context == Missing.Context;
}

/// What \p Test, with this outcome, gives an upper bound; null if nothing.
static const Value *boundedBy(const Comparison &Test, bool Outcome) {
  return Test.IsEquality ? nullptr : Outcome ? &Test.Left : &Test.Right;
}

/// Whether the current place is under a bound on the index whose bound keeps
/// \p Missing away. Threads that have no work in one have none in the other.
static bool isBoundedAlike(const State &Now, const Absence &Missing) {
  const ArrayRef<Comparison> Own = comparisonsOf(Missing.Cause->Holds);
  const Value *Index = !Missing.Left && Own.size() == 1 && Own[0].OutcomeWhen[1]
                           ? boundedBy(Own[0], *Own[0].OutcomeWhen[1])
                           : nullptr;
  bool Found = false;
  if (Index && !Index->uniformIn(Block))
    Now.forEachFact([&](const Comparison &Test, bool Outcome, const Guard &) {
      const Value *Other = boundedBy(Test, Outcome);
      Found |= Other && Other->recipe() == Index->recipe();
    });
  return Found;
}

void CollectiveFacts::noteWork(const State &Now) {
  ++Work;
  erase_if(Idle, [&](Absence *Missing) {
    Missing->Finished = !(Now.Here.Marks & Missing->Marks) ||
                        isAway(Now, *Missing) || isBoundedAlike(Now, *Missing);
    return !Missing->Finished;
  });
}

void CollectiveFacts::onAccess(const State &Now, const AccessEvent &Access) {
  if (Access.What != AccessEvent::Read)
    noteWork(Now);
}

void CollectiveFacts::onCollective(const State &Now, const CollectiveEvent &) {
  noteWork(Now);
}

void CollectiveFacts::onCall(const State &Now, const CallEvent &Call) {
  if (Call.IsOpaque)
    noteWork(Now);
}

void CollectiveFacts::onArm(const State &Now) {
  const Guard &Own = *Now.Guards;
  if (!Own.Gate.variesIn(Block))
    return;
  WorkAtArms[Own.Construct][Own.Negated] = Work;
  if (Own.Gate.DependsOn != Dependence::Data)
    for (const Comparison &Test : comparisonsOf(Own.Holds))
      if (!Test.IsEquality &&
          Test.Left.uniformIn(Warp) != Test.Right.uniformIn(Warp))
        Limits.insert(
            {Own.Construct,
             (Test.Left.uniformIn(Warp) ? Test.Left : Test.Right).recipe()});
}

/// Whether each arm of \p Branch makes \p Group wait alike.
static bool meetsInEachArm(const BranchEvent &Branch, Scope Group) {
  const Phase::Tally &Entry = Branch.Entry.Of[Group];
  // Warps with different jobs may well count their barriers in different loops.
  const bool Counted =
      Group == Warp || all_of(Branch.Ends, [&](const Phase &End) {
        return End.Of[Group].Uncertain == Entry.Uncertain;
      });
  return all_of(Branch.Ends, [&](const Phase &End) {
    return End.Of[Group].Count > Entry.Count &&
           (!Counted || End.Of[Group].passedSame(Branch.Ends[0].Of[Group]));
  });
}

void CollectiveFacts::onBranch(const State &, const BranchEvent &Branch) {
  erase_if(Open, [&](const std::pair<Absence *, Scope> &Entry) {
    Absence &Missing = *Entry.first;
    if (Missing.Left || Missing.Cause->Construct != Branch.Construct)
      return false;
    Missing.MeetsInEachArm = meetsInEachArm(Branch, Entry.second);
    const auto [AtThen, AtElse] = WorkAtArms.lookup(Branch.Construct);
    Missing.OtherArmWorks = AtElse != (Missing.Cause->Negated ? AtThen : Work);
    return true;
  });
}

/// Whether \p Test has one outcome in a \p Group because a size divides all of
/// it but the thread's own offset, as when a bound is rounded up to the block.
static bool isRounded(const Comparison &Test, const Multiples &Divisible,
                      Scope Group) {
  const std::optional<LaneForm> Difference =
      Divisible.factor(Test.Left).form().minus(
          Divisible.factor(Test.Right).form());
  if (!Difference || Test.IsEquality || Test.IsReal)
    return false;
  auto IsCommon = [&](const Term &T) {
    return !T.Symbols.empty() && T.uniformIn(Group);
  };
  const Term Size = Difference->filter(IsCommon).commonFactor();
  const LaneForm Own = Difference->filter(std::not_fn(IsCommon));
  const auto [Lo, Hi] = Own.bounds();
  // A size that is not known is trusted to be the block's.
  if (!Size.Symbols.empty() && Lo >= -MaxBlockSize && Hi < MaxBlockSize &&
      (Lo >= 0 ? Own.table()[0] == 0 : Hi < 0 && Own.table()[0] == -1))
    return true;
  const auto Step = int64_t(Size.Factor.divisor());
  if (Step <= 0)
    return false;
  if (Own.hasSymbols())
    return divideFloorSigned(Lo, Step) == divideFloorSigned(Hi, Step);
  const std::optional<LaneTable> Rounds =
      Own.table().zip(Step, numberOf('/', 'f'), [](int64_t Offset, int64_t By) {
        return divideFloorSigned(Offset, By);
      });
  return Rounds && Rounds->uniformIn(Group);
}

void CollectiveFacts::onJump(const State &Now, JumpKind Kind) {
  if (Kind != JumpKind::LeaveLoop)
    return;
  if (Now.Guards)
    LoopExits.insert(Now.Guards->Construct);
  auto IsEven = [&](const Guard &G, Scope Group) {
    return !G.Gate.perThread() && G.Holds.Comparisons &&
           all_of(comparisonsOf(G.Holds), [&](const Comparison &Test) {
             return (Test.Left.uniformIn(Group) &&
                     Test.Right.uniformIn(Group)) ||
                    isRounded(Test, Now.Here.Divisible, Group);
           });
  };
  for (const Guard *G = Now.Guards; G && G->Loops == Now.Loops; G = G->Outer)
    if (G->Gate.variesIn(Block) && !IsEven(*G, Block))
      LeftUnevenly[Now.Loops] |=
          G->Gate.Varies & scopesFrom(IsEven(*G, Warp) ? Block : Warp);
  for (const Departure &D : Now.Here.Gone)
    if (D.Kind != JumpKind::LeaveLoop && D.Cause->Loops == Now.Loops)
      LeftUnevenly[Now.Loops] |= D.Gate.Varies;
}

void CollectiveFacts::onLoop(const State &, const LoopEvent &Loop) {
  const Scopes Uneven = LeftUnevenly.lookup(&Loop.Nest);
  LeftUnevenly.erase(&Loop.Nest);
  erase_if(Open, [&](const std::pair<Absence *, Scope> &Entry) {
    Absence &Missing = *Entry.first;
    if (Missing.Loop != &Loop.Nest)
      return false;
    Missing.OnlyExit = Loop.Exits.size() == 1;
    for (const Induction &One : Loop.Inductions)
      if (One.Bound && One.Step && One.Step->uniformIn(Block)) {
        Missing.Span = One.Bound->minus(One.Start.form());
        Missing.Step = std::abs(One.Step->asConstant().value_or(0));
      }
    Missing.EvenRounds = !Loop.Gate.perThread() && Loop.Gate.variesIn(Block) &&
                         !(Uneven >> Entry.second & 1);
    return true;
  });
}

std::optional<SyncFault::Kind>
CollectiveFacts::weigh(const Suspect &Call, const Absence &Missing) const {
  if (Missing.EvenRounds)
    return std::nullopt;
  const PrimitiveCall &Kind = Call.Fault.Primitive;
  if (Kind.Group == Warp && Call.Within == Block)
    return SyncFault::AbsentWarps;
  const bool MeetsAnywhere =
      Kind.IsUnaligned || (Kind.Group == Warp && !Kind.NeedsAll);
  if (Missing.MeetsInEachArm && MeetsAnywhere)
    return std::nullopt;
  if (Missing.MeetsInEachArm && !Missing.Cause->Gate.variesIn(Warp))
    return SyncFault::EachArm;
  if (Missing.hasExited())
    return SyncFault::Exited;
  return Missing.Loop ? SyncFault::UnevenLoop : SyncFault::Skipped;
}

/// The first thread that \p Missing keeps apart from the first of its \p Group,
/// if constants decide that.
static std::optional<unsigned> firstToSplit(const Absence &Missing,
                                            Scope Group) {
  std::optional<LaneTable> Way = Missing.Cause->Holds.asTable();
  if (Missing.Span && Missing.Step && !Missing.Span->hasSymbols())
    Way = Missing.Span->table().zip(
        Missing.Step, 'r', [](int64_t Span, int64_t Step) {
          return std::max<int64_t>(divideCeilSigned(Span, Step), 0);
        });
  else if (Missing.Loop)
    return std::nullopt;
  for (unsigned Rank = 0; Way && Rank < Way->size(); ++Rank)
    if ((*Way)[Rank] != (*Way)[Group == Warp ? alignDown(Rank, warpSize()) : 0])
      return Rank;
  return std::nullopt;
}

/// By custom, a size that threads step towards may be a multiple of the step,
/// unless a tail guard or a rounded-up grid expects otherwise. A size that each
/// block has of its own is data, and can be anything.
std::string CollectiveFacts::assumptionOf(const State &Now,
                                          const Absence &Missing,
                                          Scope Group) const {
  if (const auto First = firstToSplit(Missing, Group);
      First >= LargestUsualBlock && Now.Shape.mostThreads() == MaxBlockSize &&
      Now.Shape.fewestThreads() <= *First)
    return "a block has more than " + utostr(*First) + " threads";
  const ArrayRef<Comparison> Tests = comparisonsOf(Missing.Cause->Holds);
  if (!Missing.Span || Tests.size() != 1)
    return "";
  const Value &Bound =
      Tests[0].Left.uniformIn(Group) ? Tests[0].Left : Tests[0].Right;
  const LaneForm Size = Missing.Span->filter(
      [&](const Term &T) { return !T.Symbols.empty() && T.uniformIn(Group); });
  // Data that both ends have, as in `for (i = start; i < start + n; ...)`,
  // cancels.
  const bool IsData = any_of(Missing.Span->terms(), [&](const Term &T) {
    return any_of(T.Symbols, [&](const Symbol &S) {
      return !S.uniformIn(Group) && S.DependsOn == Dependence::Data;
    });
  });
  if (IsData || !Bound.uniformIn(Group) || !Size.hasSymbols() ||
      !Bound.form().hasSymbols() ||
      ((Bound.Varying.Uses & (BlockIndex | WarpPlace) ||
        Missing.Cause->Gate.DependsOn == Dependence::Data) &&
       !Size.uniformIn(Grid)) ||
      Bound.Known.One & (warpSize() - 1) ||
      any_of(Limits, [&](const auto &One) {
        return One.second == Bound.recipe() && !LoopExits.contains(One.first);
      }))
    return "";
  const uint64_t Number = Size.asSymbol() ? Size.number() : Bound.Number;
  if (const auto Known = Now.Sizes.find(Number);
      Known != Now.Sizes.end() && Known->second.MayBeRagged)
    return "";
  return quoteSize(Number, Now.Sizes, "the loop's bound") +
         " is no multiple of " +
         (Missing.Step ? itostr(Missing.Step) : "the loop's step");
}

void CollectiveFacts::onFinish(const State &Now) {
  for (Suspect &Call : Suspects) {
    SyncFault &Fault = Call.Fault;
    const Absence *Worst = nullptr;
    for (const Absence *Missing : Call.Absences) {
      const std::optional<SyncFault::Kind> What = weigh(Call, *Missing);
      const std::string Assumes = assumptionOf(Now, *Missing, Call.scope());
      // A hang outranks the rest; then the innermost function wins.
      if (!What ||
          Call.Stack[frameToBlame(*Missing->Cause, Call.Stack)].IsLibrary ||
          (Worst && std::tuple(!Fault.isMild(), Fault.Assumes.empty(),
                               Worst->Cause->Frame) >=
                        std::tuple(!SyncFault{*What}.isMild(), Assumes.empty(),
                                   Missing->Cause->Frame)))
        continue;
      Worst = Missing;
      Fault.What = *What;
      Fault.Assumes = Fault.isMild() ? "" : Assumes;
    }
    if (!Worst)
      continue;
    const Guard &Cause = *Worst->Cause;
    Fault.Construct = Cause.Construct;
    Fault.Condition = Cause.Condition;
    Fault.Gate = Cause.Gate;
    if (Worst->Left && !isLoop(Worst->Left->Jump))
      Fault.Jump = Worst->Left->Jump;
    placeIn(Fault, Call.Stack, frameToBlame(Cause, Call.Stack));
    conclude(Call, *Worst);
  }
  Suspects.clear();
  Limits.clear();
  LoopExits.clear();
  Open.clear();
  Idle.clear();
  ByCause.clear();
  Absences.clear();
}

} // namespace warplint
