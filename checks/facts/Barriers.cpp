#include "facts/Barriers.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<BarrierFacts> Registration;

void BarrierFacts::onCollective(const State &Now,
                                const CollectiveEvent &Event) {
  CollectiveFacts::onCollective(Now, Event);
  if (Event.Primitive.Group != Warp)
    suspect(Now, Event, {faultAt(Now, Event)},
            [](const Guard &, const Departure *) { return false; });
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
  Traffic &Own = Arrays[Where.Object];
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
  CollectiveFacts::onFinish(Now);
  Exchanging.clear();
}

std::optional<SyncFault::Kind>
BarrierFacts::weigh(const Suspect &Call, const Absence &Missing) const {
  const std::optional<SyncFault::Kind> What =
      CollectiveFacts::weigh(Call, Missing);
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
  record(Call.Fault);
}

} // namespace warplint
