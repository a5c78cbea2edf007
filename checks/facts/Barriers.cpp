#include "facts/Barriers.h"
#include "launch/Sample.h"
#include "model/DeviceCode.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<BarrierFacts> BarrierEntry;

/// Whether \p Cause parts the blocks of a cluster: it tests their place in it,
/// or tells the first two blocks apart in a cluster that the kernel declares.
static bool splitsCluster(const State &Now, const Guard &Cause) {
  if (Cause.Gate.Uses & ClusterPlace)
    return true;
  const auto *Sizes = Now.Root->getAttr<CUDAClusterDimsAttr>();
  if (!Sizes ||
      constantValue(Sizes->getX(), Now.Root->getASTContext()).value_or(1) < 2)
    return false;
  const unsigned Threads = Now.Shape.mostThreads();
  const auto First = Sampler(Threads).first(Cause.Holds.form());
  const auto Second = Sampler(Threads, BlockShape::blockIdx(0).Number)
                          .first(Cause.Holds.form());
  return First && Second && First != Second;
}

void BarrierFacts::onCollective(const State &Now,
                                const CollectiveEvent &Event) {
  CollectiveFacts::onCollective(Now, Event);
  const PrimitiveCall &Kind = Event.Primitive;
  if (Kind.Group == Warp) {
    if (!Kind.NeedsAll)
      suspectWarps(Now, Event);
    return;
  }
  auto None = [](const Guard &, const Departure *) { return false; };
  Suspect Call{faultAt(Now, Event)};
  Call.Barrier = Event.Barrier.asConstant();
  Visitors &Own = Barriers[Call.Barrier.value_or(AnyBarrier)];
  Own.Threads = Own.Threads | Now.Here.Lanes.possible();
  Own.Places.insert(numberOf(Event.Call, Now.Stack.back().Context));
  if (Event.Count) {
    Call.Fault.Expected = Event.Count->asConstant().value_or(0);
    Suspect InWarp = Call;
    InWarp.Within = Warp;
    suspect(
        Now, Event, std::move(InWarp),
        [&](const Guard &, const Departure *) { return Now.hasWholeWarps(); });
  }
  suspect(Now, Event, Call, None);
  Call.Within = Grid;
  if (Kind.SpansCluster)
    suspect(Now, Event, std::move(Call),
            [&](const Guard &Cause, const Departure *) {
              return !splitsCluster(Now, Cause);
            });
}

void BarrierFacts::onCall(const State &Now, const CallEvent &Call) {
  CollectiveFacts::onCall(Now, Call);
  const auto *Written = dyn_cast_or_null<CallExpr>(Call.Call);
  if (Call.IsOpaque && Written &&
      !(Written->getDirectCallee() && isStandard(Written->getDirectCallee())))
    Barriers.try_emplace(AnyBarrier);
}

void BarrierFacts::onRound(const State &Now) {
  if (!Now.Loops->Outer)
    Arrays.clear();
}

void BarrierFacts::onAccess(const State &Now, const AccessEvent &Access) {
  CollectiveFacts::onAccess(Now, Access);
  // A leader that gathers the others' values is taken to know who is still
  // there.
  if (!Now.Loops || Now.singleLane() ||
      (!Access.Pointer.Pointees && !Access.Pointer.Varying.Doubts))
    return;
  const Address Where = Access.address();
  if (Where.Space != MemorySpace::Shared && Where.Space != MemorySpace::Unknown)
    return;
  ArrayUse &Own = Arrays[Where.Object];
  Own.Addresses.insert(Access.Pointer.recipe());
  Own.Written |= Access.What != AccessEvent::Read;
}

void BarrierFacts::onLoop(const State &Now, const LoopEvent &Loop) {
  CollectiveFacts::onLoop(Now, Loop);
  if (!Loop.Nest.Outer && any_of(make_second_range(Arrays), [](auto &Own) {
        return Own.Written && Own.Addresses.size() > 1;
      }))
    Exchanging.insert(&Loop.Nest);
}

void BarrierFacts::onFinish(const State &Now) {
  BlockSize = Now.Shape.blockSize().asConstant();
  if (!isKernel(Now.Root))
    Barriers.try_emplace(AnyBarrier);
  CollectiveFacts::onFinish(Now);
  Barriers.clear();
  Exchanging.clear();
}

/// Warps may take turns at a barrier that counts threads, so it takes a split
/// warp, or a count that cannot be met, to make a fault.
std::optional<SyncFault::Kind>
BarrierFacts::weighCounted(const Suspect &Call, SyncFault::Kind What) const {
  if (Call.Within == Warp)
    return What == SyncFault::Exited ? std::nullopt : std::optional(What);
  if (!Call.Barrier || Barriers.count(AnyBarrier))
    return std::nullopt;
  const Visitors &Own = Barriers.at(*Call.Barrier);
  if (Own.arrivals() < *Call.Fault.Expected)
    return SyncFault::TooFew;
  if (Own.Places.size() == 1 && BlockSize == *Call.Fault.Expected)
    return What;
  return std::nullopt;
}

std::optional<SyncFault::Kind>
BarrierFacts::weigh(const Suspect &Call, const Absence &Missing) const {
  const std::optional<SyncFault::Kind> What =
      CollectiveFacts::weigh(Call, Missing);
  if (What && Call.Fault.Expected)
    return weighCounted(Call, *What);
  const Primitive Kind = Call.Fault.Primitive.Kind;
  // The barrier only paces a last loop in which each thread keeps to itself.
  if (What == SyncFault::UnevenLoop && Kind == Primitive::Barrier &&
      Missing.Finished && Missing.failsLoopTest() &&
      !Exchanging.contains(Missing.Loop))
    return SyncFault::Exited;
  // CUB reads what the threads that skip the call would have written.
  if (What == SyncFault::Exited && Kind == Primitive::PerThread &&
      !Missing.Left)
    return SyncFault::Skipped;
  return What;
}

void BarrierFacts::conclude(const Suspect &Call, const Absence &) {
  SyncFault Fault = Call.Fault;
  if (Fault.What == SyncFault::TooFew)
    Fault.Available = Barriers.at(*Call.Barrier).arrivals();
  record(Fault);
}

} // namespace warplint
