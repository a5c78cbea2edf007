// Barriers in memory and bulk copies, in a simulated block. The waits do not
// block here; Ordering replays them.
#include "simulation/Simulator.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

using B = BarrierStep;

/// A tensor's box is in a map that the host makes, so only its start is known.
constexpr int64_t SmallestBox = 16;

bool Simulator::isSharedCell(const Numbers &Address) {
  return Address.isExact() &&
         sharedAt(Location::of(Address[firstThread(Active)]), 1);
}

void Simulator::transferIn(const Stmt *At, const Numbers &To, int64_t Bytes,
                           const Numbers &Barrier, Event::Counting Counts) {
  if (Active.empty())
    return;
  Event *Start = isSharedCell(Barrier)
                     ? access(Event::TransferIn, To, Bytes, At, Barrier)
                     : nullptr;
  if (!Start)
    return synchronizeUnknown(At);
  Start->Counts = Counts;
  forEachThread(Start->Threads, [&](unsigned T) {
    const Location Place = Location::of(To[T]);
    Shared[Place.Object].write(Place.Offset, Bytes, 0, SharedObject::Arrived);
  });
  if (Counts == Event::Unsized)
    obscure(To);
}

void Simulator::transfer(const Stmt *At, ArrayRef<Numbers> Operands,
                         BarrierStep Does) {
  const bool Loads = Does == B::Load || Does == B::LoadTensor,
             IsTensor = Does == B::LoadTensor || Does == B::StoreTensor;
  const auto Cells = filter_to_vector(
      Operands, [&](const Numbers &One) { return isSharedCell(One); });
  std::optional<int64_t> Bytes;
  if (!IsTensor && Operands.size() > 2 && Operands[2].isExact())
    Bytes = Operands[2].commonTo(Active);
  if (Loads && Cells.size() == 2 && isSharedCell(Operands[0]))
    transferIn(At, Cells[0], Bytes.value_or(SmallestBox), Cells[1],
               Bytes ? Event::Counted : Event::Unsized);
  else if (!Loads && Cells.size() == 1)
    access(Event::TransferOut, Cells[0], Bytes.value_or(SmallestBox), At);
  else
    synchronizeUnknown(At);
}

void Simulator::takeStep(BarrierStep Does, const Stmt *At,
                         ArrayRef<Numbers> Operands, bool IsRelaxed) {
  switch (Does) {
  case B::Fence:
    HasFenced = true;
    return;
  case B::Nothing:
  case B::Handle:
    return;
  case B::Load:
  case B::Store:
  case B::LoadTensor:
  case B::StoreTensor:
    return transfer(At, Operands, Does);
  case B::CommitStores:
    record(Event::CommitTransfers, At);
    return;
  case B::AwaitStores:
    record(Event::AwaitTransfers, At, {},
           Operands.empty() || !Operands[0].isExact() ? 0 : Operands[0]);
    return;
  default:
    break;
  }
  const bool TakesNumbers = Does != B::Wait;
  if (Does == B::Other || Operands.empty() || !isSharedCell(Operands[0]) ||
      (TakesNumbers && Operands.size() > 1 && !Operands[1].isExact()))
    return synchronizeUnknown(At);
  const Numbers &Barrier = Operands[0];
  const Numbers Second = Operands.size() > 1 && TakesNumbers ? Operands[1] : 1;
  obscure(Barrier);
  access(Does == B::Initialize ? Event::Write : Event::Atomic, Barrier, 1, At,
         Second);
  auto Arrive = [&](const Numbers &Count) {
    record(Event::BarrierArrive, At, Barrier, Count).IsRelaxed =
        IsRelaxed && !HasFenced;
  };
  if (Does == B::Initialize)
    record(Event::BarrierInit, At, Barrier, Second);
  if (Does == B::Expect || Does == B::ArriveAndExpect)
    record(Event::BarrierExpect, At, Barrier, Operands.back());
  if (Does == B::ArriveAfterCopies || Does == B::AwaitCopies)
    endCopies([](const Copy &, unsigned) { return true; });
  if (Does == B::ArriveAndExpect)
    Arrive(Operands.size() > 2 ? Second : 1);
  else if (is_contained({B::Arrive, B::ArriveAndWait, B::ArriveAfterCopies},
                        Does))
    Arrive(Second);
  else if (Does == B::AwaitCopies)
    Arrive(0);
  if (!is_contained({B::Wait, B::WaitForParity, B::ArriveAndWait}, Does))
    return;
  record(Does == B::WaitForParity ? Event::ParityWait : Event::BarrierWait, At,
         Barrier, Second);
  if (!(Active == Alive))
    forgetShared();
}

std::optional<Numbers> Simulator::callBarrier(const LibraryCall &Made) {
  const BarrierStep Does = barrierStepOf(Made.Callee);
  if (Does == B::None)
    return std::nullopt;
  Arguments Operands;
  bool IsRelaxed = false;
  for (auto [Index, Passed] : enumerate(Made.Types)) {
    const CXXRecordDecl *Class =
        Passed.getNonReferenceType()->getAsCXXRecordDecl();
    // An empty class is a tag for a space or a scope, or a constant.
    if (Class && Class->hasDefinition() && Class->isEmpty())
      IsRelaxed |= isRelaxedTag(Class);
    else if (Passed->isReferenceType() &&
             isAggregate(Passed.getNonReferenceType()))
      Operands.push_back(Made.Passed[Index]);
    else
      Operands.push_back(operand(Made, Index));
  }
  if (const TemplateArgumentList *Given =
          Made.Callee->getTemplateSpecializationArgs();
      Does == B::AwaitStores && Given &&
      Given->get(0).getKind() == TemplateArgument::Integral)
    Operands.assign(1, Given->get(0).getAsIntegral().getExtValue());
  takeStep(Does, Made.At, Operands, IsRelaxed);
  if (Does == B::Handle && !Operands.empty())
    return Operands.front();
  // A wait is taken to succeed.
  return isAggregate(Made.At->getType())       ? Made.Result
         : Made.At->getType()->isBooleanType() ? 1
                                               : Numbers::lost();
}

} // namespace warplint::simulation
