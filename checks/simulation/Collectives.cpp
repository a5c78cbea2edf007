// Barriers, shuffles, votes, and the libraries' collectives in a simulated
// block.
#include "simulation/Simulator.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

using P = Primitive;
using O = Operation;

/// The barriers of tiles are numbered after those of the hardware.
constexpr int64_t TileBarriers = 16;

/// The arms of a branch run one after the other, so what a thread would read
/// after it has waited for the other arm is not known.
void Simulator::forgetShared() {
  Copies.clear();
  SharedIsOpaque = true;
  for (SharedObject &Object : Shared)
    Object.forget();
}

void Simulator::synchronizeBlock(const Stmt *At) {
  // It is not known which barrier the other lanes of the warp meet it at.
  if (splitsWarp())
    return stop("a barrier splits a warp");
  if (!(Active == Alive))
    forgetShared();
  record(Event::BlockBarrier, At);
}

void Simulator::synchronizeLanes(const Stmt *At, const Numbers &Mask) {
  const Numbers Named = Mask.From & Lost ? Numbers(allLanes()) : Mask;
  record(Event::WarpBarrier, At, Named,
         Numbers::generate(Threads, 0, [&](unsigned T) {
           return Named[T] & Alive.warp(T / warpSize());
         }));
}

void Simulator::exchange(const LibraryCall &Made, const PrimitiveCall &Kind) {
  const bool SpansWarp =
      Kind.TakesMask  ? operand(Made, 0).commonTo(Active) == int64_t(allLanes())
      : Kind.TileSize ? Kind.TileSize == warpSize()
                      : Kind.Group == Warp;
  if (Kind.Synchronizes && SpansWarp && !splitsWarp() && !Past.Events.empty() &&
      Past.Events.back().isAccess())
    record(Event::Exchange, Made.At);
}

void Simulator::synchronizeCounted(const Stmt *At, const Numbers &Name,
                                   const Numbers &Count, bool Waits) {
  if (splitsWarp())
    return stop("a barrier splits a warp");
  if (!Name.isExact() || !Count.isExact())
    return synchronizeUnknown(At);
  if (Waits && Active == Alive && Name.isUniform() && Count[0] >= Threads)
    return synchronizeBlock(At);
  forgetShared();
  record(Waits ? Event::CountedBarrier : Event::CountedArrive, At, Name, Count);
}

void Simulator::synchronizeGroup(const Stmt *At, std::optional<unsigned> Size) {
  if (!Size)
    return synchronizeUnknown(At);
  if (!*Size || (*Size >= Threads && Threads > warpSize()))
    return synchronizeBlock(At);
  if (*Size > warpSize())
    return synchronizeCounted(At, rank().map([&](int64_t T) {
      return TileBarriers + *Size + T / *Size;
    }),
                              *Size, /*Waits=*/true);
  synchronizeLanes(At, rank().map([&](int64_t T) {
    return maskTrailingOnes<uint64_t>(*Size)
           << alignDown(T % warpSize(), *Size);
  }));
}

void Simulator::synchronizeUnknown(const Stmt *At, bool MayTakeTurns) {
  // If all pass it together, the most that it can be is a barrier.
  const bool IsBarrier = Active == Alive && !MayTakeTurns;
  if (!IsBarrier || !Copies.empty())
    forgetShared();
  obscure(Numbers::lost());
  GridPhase.reset();
  record(IsBarrier ? Event::BlockBarrier : Event::Unknown, At).IsAssumed = true;
}

/// The other blocks of the cluster are not run.
void Simulator::synchronizeCluster(const Stmt *At, bool Arrives,
                                   bool IsRelaxed) {
  obscure(Numbers::lost());
  GridPhase.reset();
  if (Arrives)
    ArrivedRelaxed = IsRelaxed && !HasFenced;
  if (ArrivedRelaxed)
    ArrivedRelaxed = Arrives;
  else if (Active == Alive)
    record(Event::BlockBarrier, At);
  else
    synchronizeUnknown(At);
}

Numbers Simulator::shuffle(P Kind, const Numbers &Data, const Numbers &Lane,
                           const Numbers &Width) {
  auto SourceOf = [&](unsigned T) {
    const unsigned Segment =
        bit_floor(uint64_t(std::clamp<int64_t>(Width[T], 1, warpSize())));
    const unsigned Source = alignDown(T, warpSize()) +
                            sourceLane(Kind, T % warpSize(), Lane[T], Segment);
    return Source < Threads ? Source : T;
  };
  Numbers Result =
      Numbers::generate(Threads, Data.From | Lane.From | Width.From,
                        [&](unsigned T) { return Data[SourceOf(T)]; });
  if (Data.hasUnset() && Lane.isExact() && Width.isExact())
    Result.setUnset(Threads,
                    [&](unsigned T) { return Data.unsetIn(SourceOf(T)); });
  return Result;
}

Numbers
Simulator::combine(const Numbers &Data, unsigned Size, const Numbers &Masks,
                   function_ref<int64_t(int64_t, int64_t, unsigned)> Fold) {
  // Each part of a warp can name a group of its own.
  if (!Masks.isUniform())
    return Numbers::generate(
        Threads, Data.From & ~(Picks | Signal), [&](unsigned T) {
          int64_t Total = 0;
          forEachLane(
              Masks[T] & Active.warp(T / warpSize()), [&](unsigned Lane) {
                Total =
                    Fold(Total, Data[alignDown(T, warpSize()) + Lane], Lane);
              });
          return Total;
        });
  SmallVector<int64_t, NvidiaLanes> Totals(divideCeil(Threads, Size));
  forEachThread(Active, [&](unsigned T) {
    Totals[T / Size] = Fold(Totals[T / Size], Data[T], T % Size);
  });
  return Numbers::generate(Threads, Data.From & ~(Picks | Signal),
                           [&](unsigned T) { return Totals[T / Size]; });
}

/// A vote or a reduction, whose data is the argument \p First.
Numbers Simulator::vote(const LibraryCall &Made, const PrimitiveCall &Kind,
                        size_t First) {
  const unsigned Size = Kind.TileSize        ? Kind.TileSize
                        : Kind.Group == Warp ? warpSize()
                                             : Threads;
  const Numbers Data = Kind.Kind == P::ActiveMask ? 1 : operand(Made, First);
  const Numbers Masks = Kind.TakesMask ? operand(Made, 0) : allLanes();
  if (Kind.Kind == P::Ballot || Kind.Kind == P::ActiveMask)
    return combine(
        Data, Size, Masks, [](int64_t Mask, int64_t Own, unsigned Lane) {
          return int64_t(Mask | LaneMask(Own != 0) << Lane % warpSize());
        });
  const bool Counts = Made.Does == O::CountVotes, Any = Made.Does == O::AnyVote,
             All = Made.Does == O::AllVotes;
  if (Counts || Any || All)
    return combine(Data, Size, Masks,
                   [=](int64_t Count, int64_t Own, unsigned) {
                     return Count + (All ? !Own : Own != 0);
                   })
        .map([=](int64_t Count) { return Counts ? Count : Any == !!Count; });
  const Numbers Seed =
      combine(Data, Size, Masks, [](int64_t Hash, int64_t Own, unsigned) {
        return scramble(Hash, Own);
      });
  const bool InMemory = isAggregate(Made.At->getType());
  const Numbers Result = InMemory ? Made.Result : allocate();
  invent(Result, Made.At->getType(), Seed, Made.At);
  return InMemory ? Result
                  : load(Result, scalarOf(Made.At->getType()), Made.At);
}

/// CUB does not say which thread touches which part of its storage, only that a
/// barrier has to come before the next use.
Numbers Simulator::callCub(const LibraryCall &Made, const PrimitiveCall &Kind) {
  const bool SpansBlock = Kind.Group == Block && Kind.Synchronizes;
  const auto *Method = dyn_cast<CXXMethodDecl>(Made.Callee);
  int64_t Bytes = 0;
  if (Method)
    for (const CXXConstructorDecl *Constructor : Method->getParent()->ctors())
      if (Constructor->getNumParams() == 1 &&
          !Constructor->isCopyOrMoveConstructor())
        Bytes = sizeOf(
            Constructor->getParamDecl(0)->getType().getNonReferenceType());
  // An algorithm of the block that keeps within each warp gives each a slice.
  const bool IsSliced = Kind.Storage == Warp;
  const int64_t Size = IsSliced ? warpSize() : Threads,
                Slice = Bytes / divideCeil(Threads, Size);
  auto Use = [&](Event::Kind What, int64_t Position) {
    if (!Kind.Storage || !takesThis(Made.Callee) || Slice < 2)
      return;
    SaveAndRestore Alone(
        Active, rank()
                    .map([=](int64_t T) { return T % Size == Position; })
                    .trueIn(Active));
    access(
        What,
        load(Made.Passed[0], {}, Made.At)
            .zip(rank(), [=](uint64_t Start,
                             int64_t T) { return Start + T / Size * Slice; }),
        Slice, Made.At);
  };
  if (takesThis(Made.Callee) && Kind.Storage)
    if (const Numbers Storage = load(Made.Passed[0], {}, nullptr);
        Storage.isExact())
      obscure(Storage);
  Use(Event::StorageStart, Size - 1);
  if (SpansBlock)
    synchronizeBlock(Made.At);
  else if (Kind.Group != Block)
    record(Event::WarpBarrier, Made.At, allLanes());
  Use(Event::StorageEnd, 0);

  LibraryCall Data = Made;
  if (takesThis(Made.Callee)) {
    Data.Passed = Data.Passed.drop_front();
    Data.Types.erase(Data.Types.begin());
  }
  Numbers Result = callUnknown(Data, /*IsPure=*/false);
  for (auto [Parameter, Address] : zip(Made.Callee->parameters(), Data.Passed))
    if (totalledOver(Parameter) && Parameter->getType()->isReferenceType())
      invent(Address, Parameter->getType().getNonReferenceType(), Steps,
             Made.At);
  return Result;
}

/// A load or a store of a fragment. Which lane holds which element is not
/// specified, so the lanes take turns along each row.
void Simulator::callMatrix(const LibraryCall &Made) {
  const bool Stores = Made.Does == O::StoreMatrix;
  if ((!Stores && Made.Does != O::LoadMatrix) || Made.Passed.size() < 3)
    return;
  const auto *Fragment = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Made.Types[Stores]->getPointeeCXXRecordDecl());
  const int64_t Bytes = sizeOf(Made.Types[!Stores]->getPointeeType());
  if (!Fragment || Fragment->getTemplateArgs().size() != 6 || !Bytes)
    return;
  const TemplateArgumentList &Given = Fragment->getTemplateArgs();
  auto NameAt = [&](unsigned I) {
    return identifierOf(Given[I].getAsType()->getAsCXXRecordDecl());
  };
  int64_t Rows =
      Given[NameAt(0) == "matrix_b" ? 3 : 1].getAsIntegral().getExtValue();
  int64_t Columns =
      Given[NameAt(0) == "matrix_a" ? 3 : 2].getAsIntegral().getExtValue();
  if (Made.Passed.size() > 3 ? Made.Passed[3][0] : NameAt(5) == "col_major")
    std::swap(Rows, Columns);
  const Numbers &Start = Made.Passed[!Stores], &Stride = Made.Passed[2];
  if (Location::of(Start[firstThread(Active)]).Space != MemorySpace::Shared)
    return;
  const int64_t Run =
      std::clamp<int64_t>(Rows * Columns / warpSize(), 1, Columns);
  const Numbers Address =
      Numbers::generate(Threads, Start.From | Stride.From, [&](unsigned T) {
        const uint64_t First = T % warpSize() * Run;
        return Start[T] +
               (First / Columns * Stride[T] + First % Columns) * Bytes;
      });
  const Numbers Value =
      Stores ? digest(Made.Passed[1], Made.Types[1]->getPointeeType(), Made.At)
             : 0;
  access(Stores ? Event::Write : Event::Read, Address, Run * Bytes, Made.At,
         Value.plus(Steps));
  if (Stores)
    storeShared(Address, Run * Bytes, Value);
}

/// The size of a cooperative group, as synchronizeGroup() takes it. A
/// thread_group has it in its first bytes.
std::optional<unsigned> Simulator::groupSize(const LibraryCall &Made,
                                             const PrimitiveCall &Kind) {
  if (Kind.TileSize || Kind.Group)
    return Kind.TileSize;
  if (Made.Passed.empty() || !Made.Types[0]->isPointerOrReferenceType())
    return std::nullopt;
  const Numbers Size = load(Made.Passed[0], {4}, nullptr);
  return !Size.isExact() || !Size.isUniform() || Size[0] > MaxBlockSize
             ? std::nullopt
             : std::optional<unsigned>(Size[0]);
}

std::optional<Numbers> Simulator::groupProperty(const LibraryCall &Made,
                                                const PrimitiveCall &Kind) {
  if (Kind.Kind == P::MakeGroup) {
    const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        Made.At->getType()->getAsCXXRecordDecl());
    if (Tile && Made.Does == O::TilePartition)
      store(Made.Result, {4},
            Tile->getTemplateArgs()[0].getAsIntegral().getExtValue(), nullptr);
    else if (Made.Does == O::TilePartition || Made.Does == O::ThisBlock)
      store(Made.Result, {4}, Made.Passed.size() > 1 ? Made.Passed[1] : 0,
            nullptr);
    return Made.Result;
  }
  const std::optional<unsigned> Tile = groupSize(Made, Kind);
  if (!Tile)
    return std::nullopt;
  const int64_t Size = *Tile ? *Tile : Threads;
  const bool InGrid = Kind.Group == Grid;
  if (isAggregate(Made.At->getType()) && Kind.Group == Block) {
    const StringRef Variable = Kind.Kind == P::ThreadIndex  ? "threadIdx"
                               : Made.Does == O::BlockIndex ? "blockIdx"
                                                            : "blockDim";
    for (unsigned D = 0; D < 3; ++D)
      store(Made.Result.plus(4 * D), {4}, launchVariable(Variable, D), Made.At);
    return Made.Result;
  }
  const int64_t Parent = Kind.ParentSize ? Kind.ParentSize : Threads;
  switch (Kind.Kind) {
  case P::ThreadRank:
    return advance(rank().map([=](int64_t T) { return T % Size; }),
                   InGrid ? blockRank().first : 0, Size);
  case P::GroupRank:
    return rank().map([=](int64_t T) { return T % Parent / Size; });
  case P::GroupSize:
    return calculate(BO_Mul, Size, InGrid ? blockRank().second : 1, Long);
  default:
    if (Made.Does == O::TilesInParent)
      return divideCeil(Parent, Size);
    return std::nullopt;
  }
}

std::optional<Numbers> Simulator::callCollective(const LibraryCall &Made,
                                                 const PrimitiveCall &Kind) {
  const StringRef Library = libraryOf(Made.Callee);
  if (Library == "nvcuda") {
    callMatrix(Made);
    LibraryCall Fragment = Made;
    Fragment.Passed = Made.Passed.take_front(Made.Does != O::StoreMatrix);
    Fragment.Types.truncate(Fragment.Passed.size());
    return callUnknown(Fragment, /*IsPure=*/false);
  }
  if (Library == "cub" && Kind.Kind != P::Pure && Kind.Kind != P::Opaque)
    return callCub(Made, Kind);
  if (Kind.Kind >= P::ThreadRank)
    return groupProperty(Made, Kind);
  if (!Kind.Synchronizes && Kind.Kind != P::ActiveMask)
    return std::nullopt;
  const size_t First = Kind.TakesMask || Library == "cooperative_groups";
  if (Kind.Kind == P::Barrier && Kind.TakesMask)
    synchronizeLanes(Made.At, operand(Made, 0));
  else if (Kind.IsNumbered && Made.Passed.size() > 1)
    synchronizeCounted(Made.At, Made.Passed[0], Made.Passed[1], /*Waits=*/true);
  else if (Kind.SpansCluster)
    synchronizeCluster(Made.At,
                       Made.Does == O::Arrive || Made.Does == O::ArriveRelaxed,
                       Made.Does == O::ArriveRelaxed);
  else if (Kind.Kind == P::Barrier || Kind.Group == Block)
    synchronizeGroup(Made.At, groupSize(Made, Kind));
  if (Kind.Kind == P::Barrier && GridPhase &&
      (Kind.Group == Grid || Kind.NeedsGroup))
    ++*GridPhase;
  if (Kind.Kind == P::Barrier)
    return Made.Result;
  // An operand that is passed by reference is only read below.
  const scope_exit Afterwards([&] { exchange(Made, Kind); });
  if (Kind.isShuffle() && (Kind.Group || Kind.TileSize) &&
      Made.Passed.size() > First) {
    const Numbers Lane = operand(Made, First + 1);
    const Numbers Width = Made.Passed.size() > First + 2
                              ? Made.Passed[First + 2]
                          : Kind.TileSize ? Kind.TileSize
                                          : warpSize();
    if (!isAggregate(Made.At->getType()))
      return warpSize() == MostLanes && Width[firstThread(Active)] == MostLanes
                 ? shuffleWide(Made.At, Kind.Kind, operand(Made, First), Lane,
                               Width)
                 : shuffle(Kind.Kind, operand(Made, First), Lane, Width);
    for (const Leaf &Part : leavesOf(Made.At->getType()))
      store(Made.Result.plus(Part.Offset), Part.Type,
            shuffle(
                Kind.Kind,
                load(Made.Passed[First].plus(Part.Offset), Part.Type, Made.At),
                Lane, Width),
            Made.At);
    return Made.Result;
  }
  if (Kind.isShuffle() || Kind.Kind == P::PerThread || Kind.Kind == P::Match)
    return callUnknown(Made, /*IsPure=*/false);
  return vote(Made, Kind, First);
}

} // namespace warplint::simulation
