// Barriers, votes and shuffles, and what groups of threads say of themselves.
#include "engine/Interpreter.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using P = Primitive;

static IntType maskType() { return {warpSize(), false}; }

/// How many arguments come before the data: the mask or the group.
static size_t leadingArguments(const PrimitiveCall &Kind,
                               ArrayRef<QualType> Types) {
  return !Types.empty() &&
         (Kind.TakesMask || Types.front()->isPointerOrReferenceType());
}

CollectiveEvent Interpreter::describeCollective(const CallExpr *Call,
                                                const PrimitiveCall &Kind,
                                                const Arguments &Passed) {
  CollectiveEvent Event{
      Call, Kind, Value::constant(allLanes()), Value(),
      Value::constant(Kind.TileSize ? Kind.TileSize : warpSize())};
  // A narrow tile is a part of a warp, with a mask that names it.
  if (const unsigned Size = Kind.TileSize; Size > 1 && Size < warpSize()) {
    Event.Primitive.Group = Warp;
    Event.Mask =
        binary(BO_Shl, Value::constant(maskTrailingOnes<LaneMask>(Size)),
               binary(BO_And, threadIndex(3),
                      Value::constant(warpSize() - Size), UInt32),
               maskType());
  }
  if (Kind.TakesMask && !Passed.empty())
    Event.Mask = Passed.front();
  if (Kind.IsNumbered && !Passed.empty())
    Event.Barrier = Passed.front();
  if (Kind.IsNumbered && Passed.size() > 1)
    Event.Count = Passed[1];
  if (!Kind.isShuffle())
    return Event;
  const size_t Data = leadingArguments(Kind, passedTypes(Call, Passed.size()));
  if (Passed.size() > Data + 1)
    Event.Lane = Passed[Data + 1];
  // CUB has the mask in that place.
  if (Passed.size() > Data + 2 && Kind.Synchronizes)
    Event.Width = Passed[Data + 2];
  return Event;
}

void Interpreter::announceCollective(CollectiveEvent Event) {
  ++CollectiveCount;
  if (Guards || !Here.Gone.empty()) {
    const auto Position = MarkPositions.try_emplace(
        numberOf(Event.Call, Stack.back().Context) >> 1, MarkPositions.size());
    Event.Mark = uint64_t(1) << Position.first->second % 64;
  }
  announce(&Observer::onCollective, Event);
  Here.Marks |= Event.Mark;
  if (!Recording.empty())
    record(Event.Call, 0, Event);
}

void Interpreter::synchronize(CollectiveEvent Event) {
  const std::optional<Scope> Group = Event.Primitive.Group;
  if (!Group || !Here.Live)
    return;
  // Since Volta, lanes meet at any call of one primitive with one mask. The
  // hardware counts any barrier.
  const auto *Call = dyn_cast<CallExpr>(Event.Call);
  const bool IsCounted = Event.Count.has_value();
  const uint64_t Identity =
      IsCounted       ? Event.Barrier.recipe()
      : Group != Warp ? 0
      : Call ? numberOf(calleeName(Call), Event.Mask.recipe())
             : numberOf(unsigned(Event.Primitive.Kind), Event.Mask.recipe());
  const bool MeetsOnlyHere =
      Event.Primitive.NeedsAll || (IsCounted && !Event.Primitive.IsUnaligned);
  announceCollective(std::move(Event));
  if (MeetsOnlyHere)
    return;
  Here.Passed.pass(IsCounted ? Warp : *Group, Identity);
  if (Group != Warp && !IsCounted)
    Here.SharedWritten = false;
}

/// The lanes that read one which does not exist, is not in the mask, or holds
/// such a value already.
Immutable<UndefinedLanes>
Interpreter::undefinedAfterShuffle(const CollectiveEvent &Event,
                                   const Value &Data) {
  const LaneTable Named = Event.Mask.asTable().value_or(allLanes());
  const ThreadSet &Lanes = Here.Lanes.possible();
  const unsigned Threads = Tables.threads();
  const bool HasShortWarp = Threads % warpSize() && Lanes.contains(Threads - 1);
  if ((!Event.Primitive.TakesMask && !Event.Primitive.TileSize) ||
      (!HasShortWarp && !Data.Undefined &&
       Named.asConstant() == int64_t(allLanes())))
    return nullptr;
  ++ShortShuffleCount;
  const std::optional<LaneTable> Operand = Event.Lane.asTable();
  const int64_t Width = Event.Width.asConstant().value_or(0);
  if (!Operand || !isPowerOf2_64(Width) || Width > warpSize())
    return nullptr;
  UndefinedLanes Result{
      {}, Data.Undefined ? Data.Undefined->Shuffle : cast<Expr>(Event.Call)};
  for (unsigned Rank = 0; Rank < Threads; ++Rank) {
    const unsigned Lane = sourceLane(Event.Primitive.Kind, Rank % warpSize(),
                                     (*Operand)[Rank], Width);
    const unsigned Source = alignDown(Rank, warpSize()) + Lane;
    // A caller that the mask leaves out is a fault of its own.
    if (Lanes.contains(Rank) && Named[Rank] >> Rank % warpSize() & 1 &&
        (Source >= Threads || !(Named[Rank] >> Lane & 1) ||
         (Data.Undefined && Data.Undefined->Threads.contains(Source))))
      Result.Threads.insert(Rank);
  }
  return Result.Threads.empty() ? nullptr : freeze(Result);
}

/// Whether \p Source is each lane's own number with some bits flipped.
static bool swapsLanes(const Value &Source) {
  if (const std::optional<LaneTable> Table = Source.asTable())
    return (*Table)[0] % warpSize() &&
           all_of(seq(warpSize()), [&](unsigned Lane) {
             return !(((*Table)[Lane] ^ (*Table)[0] ^ Lane) % warpSize());
           });
  return Source.From && Source.From->Op == BO_Xor &&
         Source.From->Left.table().stride() == 1 &&
         Source.From->Right.uniformIn(Warp);
}

/// A shuffle or a match whose lanes can get different results.
Value Interpreter::exchange(const CollectiveEvent &Event, const Value &Data) {
  const Primitive Kind = Event.Primitive.Kind;
  Value Result = Data;
  if (Kind == P::Match)
    Result.absorb(Event.Mask);
  if (Result.uniformIn(Warp))
    return Result;
  const bool Swaps = Kind == P::SwapLanes ||
                     (Kind == P::Broadcast && Tables.threads() >= warpSize() &&
                      swapsLanes(Event.Lane));
  if (Data.Varying.Bits[Warp] || Kind == P::Match)
    Result.Varying.DependsOn = Swaps ? Dependence::Swapped : Dependence::Data;
  Result.Varying.DataLanes = 0;
  // A distance that is no literal is likely that of a loop over all of them.
  const auto *Call = dyn_cast<CallExpr>(Event.Call);
  const unsigned Operand = Event.Primitive.TakesMask ? 2 : 1;
  const bool IsOneStep = Kind == P::SwapLanes && Call &&
                         Call->getNumArgs() > Operand &&
                         constantValue(Call->getArg(Operand), *Ctx) &&
                         isPowerOf2_64(Event.Lane.Known.Lo);
  Result.Varying.SwappedLanes =
      IsOneStep ? Event.Lane.Known.Lo : warpSize() - 1;
  // It can bring any lane's value, which another warp need not have.
  if (!Event.Lane.uniformIn(Block))
    Result.absorb(Kind == P::Broadcast && !Swaps ? Event.Lane : Value());
  return Result;
}

Value Interpreter::ballot(const CallExpr *Call, Value Result,
                          std::optional<Value> Predicate) {
  Result = convert(Result, maskType(), maskType());
  const auto Votes = Predicate ? Predicate->asTable() : std::nullopt;
  // In a block that may be smaller, it is not known which lanes exist.
  if (Votes && Here.Lanes.isExact() &&
      (Shape.fewestThreads() == Tables.threads() ||
       Shape.Size[0].alignment() >= logWarpSize())) {
    const ThreadSet Voters = Votes->nonZero() & Here.Lanes.possible();
    applyForm(Result, Tables.make([&](unsigned Rank) {
      return int64_t(Voters.warp(Rank / warpSize()));
    }),
              maskType());
  }
  Result.Mask = &Masks.emplace_back(MaskOrigin{
      Call, std::move(Predicate), Here.Lanes.possible(), Guards, Here.Gone});
  return Result;
}

/// Whether each warp read a value from the same places in shared memory, as
/// \p Why explains it.
static bool isGathered(const Step *Why) {
  while (Why && Why->What != Step::Loaded && Why->What != Step::Gathered)
    Why = Why->Cause;
  return Why && Why->What == Step::Gathered;
}

/// A vote, a shuffle or a reduction.
Value Interpreter::collective(const CollectiveEvent &Event,
                              const Arguments &Passed) {
  const auto *Call = cast<CallExpr>(Event.Call);
  const PrimitiveCall &Kind = Event.Primitive;
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto Types = passedTypes(Call, Passed.size());
  const size_t First = leadingArguments(Kind, Types);
  const bool HasData = First < Types.size();
  Value Data = HasData ? inputs(Passed[First], Types[First], Call) : Value();
  Data.Pointees.reset();
  const bool WholeGroup = Kind.Group && Event.Mask.uniformIn(Warp) &&
                          Event.Width.Known.Lo >= warpSize();

  Value Result;
  if (Kind.Kind == P::Match ||
      (Kind.isShuffle() &&
       (Kind.Kind != P::Broadcast || !WholeGroup || Data.uniformIn(Warp) ||
        !Event.Lane.uniformIn(Warp)))) {
    Result = exchange(Event, Data);
  } else if (!WholeGroup) {
    Result = unknown(Call, "works on a part of a warp", Callee);
  } else if (Kind.Group == Grid) {
    Result = Value::uniform(site(Call));
  } else {
    const bool InWarp = Kind.Group == Warp && Shape.mostThreads() > warpSize();
    Result = varying(Call, InWarp ? Block : Grid,
                     InWarp ? "gives each warp its own result"
                            : "gives each block its own result",
                     Callee);
    // The second stage of a block's reduction gives all warps the same values,
    // and so does work that each of them repeats.
    const bool IsRepeated =
        !((Data.Varying.Uses | Event.Lane.Varying.Uses) & WarpPlace) ||
        Data.uniformIn(Block);
    if (InWarp && (isGathered(Data.Varying.Why) ||
                   (IsRepeated && Kind.Kind != P::ActiveMask))) {
      Result.Varying.Uses &= ~WarpPlace;
      Result.Varying.Bits[Block] = 0;
      Result.Varying.Doubts = scopesFrom(Block);
    }
    if (Kind.Kind == P::ActiveMask)
      Result = ballot(Call, Result, std::nullopt);
    else if (Kind.Kind == P::Ballot && HasData)
      Result = ballot(Call, Result, toBool(Passed[First]));
  }
  Result.Undefined =
      Kind.isShuffle() ? undefinedAfterShuffle(Event, Data) : nullptr;
  // __match_all_sync reports through a pointer.
  if (Kind.Kind == P::Vote && Types.size() > First + 1)
    poke(Passed.back(), Result.instance(0), Call);
  return Result;
}

/// The value of a cooperative group is this, plus the size of its tile. Then a
/// thread_group still knows what it was made from.
constexpr int64_t GroupTag = 0x6367 << 16;

Value Interpreter::makeGroup(const CallExpr *Call, const Arguments &Passed) {
  const PrimitiveCall Made =
      classifyGroup(Call->getType()->getAsCXXRecordDecl());
  // tiled_partition(parent, size) gives a plain thread_group.
  const int64_t Tile = Made.TileSize        ? Made.TileSize
                       : Passed.size() == 2 ? Passed[1].asConstant().value_or(0)
                                            : 0;
  return Made.Group == Block || (Tile > 0 && Tile <= MaxBlockSize)
             ? Value::constant(GroupTag + Tile)
             : Value::uniform(site(Call));
}

/// \p Kind, with the group that its thread_group was made from.
PrimitiveCall Interpreter::withGroup(PrimitiveCall Kind, const CallExpr *Call,
                                     const Arguments &Passed) {
  if (!Kind.NeedsGroup || Passed.empty() || !Passed[0].pointsToLocal())
    return Kind;
  const Place &Where = Passed[0].places().front();
  Value Group = peek(Passed[0], Call);
  Group.Members.reset();
  if (Where.Blurred || !Group.asConstant() ||
      uint64_t(Group.Known.Lo - GroupTag) > MaxBlockSize)
    return Kind;
  Kind.TileSize = Group.Known.Lo - GroupTag;
  if (!Kind.TileSize || Kind.TileSize >= warpSize())
    Kind.Group = Kind.TileSize ? Warp : Block;
  return Kind;
}

Value Interpreter::clusterPlace(const Stmt *At, const NamedDecl *Subject) {
  Value Place = varying(At, Grid,
                        Subject ? "differs between blocks"
                                : "this register differs between blocks",
                        Subject);
  Place.Varying.Uses |= ClusterPlace;
  return Place;
}

Value Interpreter::groupProperty(const CallExpr *Call,
                                 const PrimitiveCall &Kind) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const Value Tile = Value::constant(Kind.TileSize);
  auto Op = [](BinaryOperatorKind Op, const Value &A, const Value &B) {
    return binary(Op, A, B, UInt32);
  };
  auto GridBlocks = [&] {
    auto Part = [&](unsigned D) { return BlockShape::gridDim(D, GridSize[D]); };
    return Op(BO_Mul, Part(0), Op(BO_Mul, Part(1), Part(2)));
  };
  if (!Kind.TileSize && !Kind.Group)
    return Kind.Kind == P::ThreadRank || Kind.Kind == P::ThreadIndex
               ? varying(Call, Warp, "differs in each thread", Callee)
               : unknown(Call, "belongs to a group of unknown size", Callee);
  if (Kind.Kind == P::GroupSize)
    return Kind.TileSize         ? Tile
           : Kind.Group == Block ? Shape.blockSize()
                                 : Op(BO_Mul, Shape.blockSize(), GridBlocks());
  Value Rank = threadIndex(3);
  if (!Rank.asConstant())
    Rank.Varying.Why =
        varying(Call, Warp, "differs in each thread", Callee).Varying.Why;
  if (Kind.Kind == P::ThreadIndex) {
    SmallVector<Value, 3> Parts;
    for (unsigned D = 0; D < 3; ++D) {
      Parts.push_back(threadIndex(D));
      if (Kind.Group == Grid)
        Parts.back() =
            Op(BO_Add, Op(BO_Mul, BlockShape::blockIdx(D), Shape.blockDim(D)),
               Parts.back());
      Parts.back().Varying.Why = Rank.Varying.Why;
    }
    return fieldwise(Call->getType()->getAsRecordDecl(), Parts, site(Call))
        .value_or(varying(Call, Warp, "differs in each thread", Callee));
  }
  if (Kind.ParentSize)
    Rank = Op(BO_Rem, Rank, Value::constant(Kind.ParentSize));
  if (Kind.TileSize)
    return Op(Kind.Kind == P::GroupRank ? BO_Div : BO_Rem, Rank, Tile);
  if (Kind.Group == Block)
    return Rank;
  return Op(BO_Add, Op(BO_Mul, BlockShape::blockIdx(3), Shape.blockSize()),
            Rank);
}

} // namespace warplint
