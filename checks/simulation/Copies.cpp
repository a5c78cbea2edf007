// Asynchronous copies in a simulated block, and the pipelines that wait for
// them.
#include "simulation/Simulator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

using O = Operation;

/// Of a group's copy, each thread is taken to move a word at a time, and only
/// so many of them are followed.
constexpr int64_t CopiedWord = 4, MostCopiedWords = 8;

void Simulator::startCopy(const Stmt *At, const Numbers &To,
                          const Numbers &From, int64_t Bytes) {
  const Event *Start = access(Event::CopyStart, To, Bytes, At,
                              From.map([](int64_t N) { return scramble(N); }));
  if (!Start)
    return;
  Copies.push_back(
      {unsigned(Past.Events.size() - 1), Start->Threads, Committed});
  forEachThread(Start->Threads, [&](unsigned T) {
    const Location Place = Location::of(To[T]);
    Shared[Place.Object].write(Place.Offset, Bytes, 0, SharedObject::InFlight);
  });
}

void Simulator::commitCopies() {
  ++Commits;
  Committed = blend(Active, Committed.plus(1), Committed, Threads);
}

void Simulator::endCopies(function_ref<bool(const Copy &, unsigned)> Ends) {
  for (Copy &One : Copies) {
    Event End = Past.Events[One.Start];
    End.Is = Event::CopyEnd;
    End.Threads = {};
    forEachThread(One.Pending & Active, [&](unsigned T) {
      if (!Ends(One, T))
        return;
      End.Threads.insert(T);
      const Location Place = Location::of(End.Where[T]);
      Shared[Place.Object].write(Place.Offset, End.Bytes, 0,
                                 SharedObject::Arrived);
    });
    One.Pending = One.Pending & ~End.Threads;
    if (!End.Threads.empty())
      Past.Events.push_back(std::move(End));
  }
  erase_if(Copies, [](const Copy &One) { return One.Pending.empty(); });
}

void Simulator::awaitCopies(const Numbers &Spared) {
  ++Commits;
  endCopies([&](const Copy &One, unsigned T) {
    return !Spared.isExact() || One.Group[T] < Committed[T] - Spared[T];
  });
}

/// Notes a read of bytes that a copy has yet to bring.
void Simulator::checkArrival(const Event &Read) {
  std::optional<unsigned> Reader;
  forEachThread(Read.Threads, [&](unsigned T) {
    const Location At = Location::of(Read.Where[T]);
    if (!Reader &&
        Shared[At.Object].stateOf(At.Offset) == SharedObject::InFlight)
      Reader = T;
  });
  if (!Reader || any_of(Past.EarlyReads, [&](const Conflict &Old) {
        return Past.Events[Old.Second].site() == Read.site();
      }))
    return;
  const int64_t Address = Read.Where[*Reader];
  std::optional<Conflict> Found;
  for (const Copy &One : Copies) {
    const Event &Start = Past.Events[One.Start];
    forEachThread(One.Pending, [&](unsigned T) {
      if (uint64_t(Address - Start.Where[T]) < Start.Bytes)
        Found = {
            One.Start,       unsigned(Past.Events.size() - 1),       T, *Reader,
            Address,         T / warpSize() != *Reader / warpSize(),
            /*IsEarly=*/true};
    });
  }
  if (Found)
    Past.EarlyReads.push_back(*Found);
}

/// The waits of a block's pipeline are taken as barriers, which can only order
/// too much.
void Simulator::callPipeline(const LibraryCall &Made) {
  const auto *Pipeline = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Made.Types[0]->getPointeeCXXRecordDecl());
  // A thread's own pipeline holds two counters, and no pointer to a state.
  const bool IsShared =
      Pipeline && any_of(Pipeline->fields(), [](const FieldDecl *Field) {
        return Field->getType()->isPointerType();
      });
  if (IsShared && !(Active == Alive))
    return synchronizeUnknown(Made.At);
  if (Made.Does == O::ProducerCommit) {
    commitCopies();
  } else if (Made.Does == O::ConsumerRelease) {
    StageWasReleased = true;
  } else if (Made.Does == O::ProducerAcquire) {
    if (std::exchange(StageWasReleased, false) && IsShared)
      synchronizeBlock(Made.At);
  } else if (Made.Does == O::ConsumerWait) {
    Consumed = blend(Active, Consumed.plus(1), Consumed, Threads);
    awaitCopies(calculate(BO_Sub, Committed, Consumed, Long));
    if (IsShared)
      synchronizeBlock(Made.At);
  } else {
    synchronizeUnknown(Made.At);
  }
}

/// memcpy_async([group,] to, from, bytes[, pipeline or barrier])
void Simulator::callCopy(const LibraryCall &Made) {
  const bool OfGroups = libraryOf(Made.Callee) == "cooperative_groups";
  const size_t To = Made.Types[0]->isReferenceType();
  const size_t Count = To + (OfGroups ? 3 : 4);
  std::optional<unsigned> Group = 1;
  if (To)
    Group = groupSize(Made,
                      classifyGroup(Made.Types[0]->getPointeeCXXRecordDecl()));
  if (Made.Passed.size() != Count || !Group)
    return synchronizeUnknown(Made.At);
  const bool EndsAtBarrier =
      !OfGroups &&
      identifierOf(Made.Types.back()->getPointeeCXXRecordDecl()) != "pipeline";
  const int64_t Size = *Group ? *Group : Threads;
  const Numbers Bytes = operand(Made, To + 2);
  for (int64_t Round = 0; Round < MostCopiedWords && !(Bytes.From & Lost);
       ++Round) {
    const Numbers Offset = rank().map(
        [&](int64_t T) { return (Round * Size + T % Size) * CopiedWord; });
    SaveAndRestore Within(
        Active,
        calculate(BO_LE, Offset.plus(CopiedWord), Bytes, Long).trueIn(Active));
    const Numbers Target = advance(Made.Passed[To], Offset, 1);
    if (EndsAtBarrier)
      transferIn(Made.At, Target, CopiedWord, Made.Passed.back(),
                 Event::Uncounted);
    else
      startCopy(Made.At, Target, advance(Made.Passed[To + 1], Offset, 1),
                CopiedWord);
  }
  obscure(Made.Passed[To]);
  if (OfGroups)
    commitCopies();
}

std::optional<Numbers> Simulator::callAsynchronous(const LibraryCall &Made) {
  const StringRef Library = libraryOf(Made.Callee);
  if (!isLibrary(Made.Callee) ||
      (!is_contained({O::StartCopy, O::CommitCopies, O::AwaitCopies},
                     Made.Does) &&
       Library != "cuda" && Library != "cooperative_groups"))
    return std::nullopt;
  // The class of the object, or of the first argument.
  const StringRef Class =
      Made.Types.empty()
          ? ""
          : identifierOf(Made.Types[0]->getPointeeCXXRecordDecl());
  const TemplateArgumentList *Given =
      Made.Callee->getTemplateSpecializationArgs();
  const int64_t Prior =
      (Made.Does == O::AwaitGroup || Made.Does == O::AwaitStages) && Given &&
              Given->get(0).getKind() == TemplateArgument::Integral
          ? Given->get(0).getAsIntegral().getExtValue()
          : 0;
  if (Made.Does == O::StartCopy && Made.Passed.size() > 2) {
    startCopy(Made.At, Made.Passed[0], Made.Passed[1], Made.Passed[2][0]);
  } else if (Made.Does == O::CommitCopies) {
    commitCopies();
  } else if (Made.Does == O::AwaitCopies) {
    awaitCopies(operand(Made, 0));
  } else if (Made.Does == O::AsyncCopy) {
    callCopy(Made);
  } else if (Made.Does == O::AwaitStages) {
    awaitCopies(Prior);
    Consumed = Committed.plus(-Prior);
  } else if (Library == "cooperative_groups") {
    if (Made.Does == O::AwaitGroup)
      awaitCopies(Prior);
    return std::nullopt;
  } else if (Made.Does == O::MakePipeline) {
    if (!Made.Passed.empty())
      synchronizeUnknown(Made.At);
  } else if (Class == "pipeline") {
    callPipeline(Made);
  } else {
    return std::nullopt;
  }
  return isAggregate(Made.At->getType()) ? Made.Result : Numbers::lost();
}

} // namespace warplint::simulation
