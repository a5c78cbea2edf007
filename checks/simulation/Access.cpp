// Loads and stores of a simulated block.
#include "simulation/Simulator.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

constexpr int64_t MostDynamicBytes = 228 << 10, LargestTable = 2048;
/// Threads that index a local array in more ways than this are lost.
constexpr unsigned MostTargets = 64;

Numbers Simulator::allocate() {
  LocalObject &New = Locals.emplace_back();
  New.Owners = Active;
  New.Guards = Guards.size();
  return Location{MemorySpace::Local, unsigned(Locals.size() - 1)}.address();
}

Numbers Simulator::sharedAddress(const Decl *Key, const VarDecl *Variable) {
  auto [Entry, New] = Statics.try_emplace(
      Key, Location{MemorySpace::Shared, unsigned(Shared.size())}.address());
  if (New)
    Shared
        .emplace_back(Variable, Key == Variable
                                    ? std::min(sizeOf(Variable->getType()),
                                               MostDynamicBytes)
                                    : MostDynamicBytes)
        .IsOpaque = SharedIsOpaque;
  return Entry->second;
}

/// For a variable that is no local.
Numbers Simulator::variableAddress(const VarDecl *Variable) {
  // All dynamic arrays start at one address.
  if (isShared(Variable))
    return sharedAddress(Variable->hasExternalStorage() ? nullptr : Variable,
                         Variable);
  if (const auto Known = Statics.find(Variable); Known != Statics.end())
    return Known->second;
  const QualType Type = Variable->getType();
  const Expr *Initial = Variable->getAnyInitializer();
  if (!isLaunchVariable(Variable) &&
      (!Initial || !Type.isConstant(Ctx) || sizeOf(Type) > LargestTable)) {
    Region Own{
        isConstantMemory(Variable) ? MemorySpace::Constant
                                   : MemorySpace::Global,
        Variable,
        {},
        globalAddress(xxh3_64bits(Variable->getQualifiedNameAsString()))};
    if (const int64_t Bytes = sizeOf(Type))
      Own.Bytes = Bytes;
    Past.Buffers[bufferOf(Own.Start)] = Own;
    return Statics[Variable] = Own.Start;
  }
  Numbers Address = Statics[Variable] =
      Location{MemorySpace::Constant, unsigned(Constants.size())}.address();
  Constants.emplace_back().Variable = Variable;
  SaveAndRestore All(Active, Alive);
  if (!isLaunchVariable(Variable))
    build(Initial, Address);
  else if (Type->isScalarType())
    store(Address, Int, warpSize(), nullptr);
  else
    for (unsigned D = 0; D < 3; ++D)
      store(Address.plus(4 * D), {4}, launchVariable(Variable->getName(), D),
            nullptr);
  return Address;
}

LocalObject *Simulator::objectAt(const Location &At) {
  std::deque<LocalObject> &All =
      At.Space == MemorySpace::Local ? Locals : Constants;
  return (At.Space == MemorySpace::Local ||
          At.Space == MemorySpace::Constant) &&
                 At.Object < All.size()
             ? &All[At.Object]
             : nullptr;
}

SharedObject *Simulator::sharedAt(const Location &At, int64_t Bytes) {
  return At.Space == MemorySpace::Shared && At.Object < Shared.size() &&
                 Shared[At.Object].holds(At.Offset, Bytes)
             ? &Shared[At.Object]
             : nullptr;
}

void Simulator::forEachTarget(const Numbers &Address,
                              function_ref<void(const Location &)> Visit) {
  if (Address.isUniform())
    return Visit(Location::of(Address[0]));
  int64_t Least = INT64_MAX, Greatest = INT64_MIN;
  forEachThread(Active, [&](unsigned T) {
    Least = std::min(Least, Address[T]);
    Greatest = std::max(Greatest, Address[T]);
  });
  if (const Location First = Location::of(Least);
      isInBuffer(Least) ||
      (First.Space == MemorySpace::Shared &&
       Location::of(Greatest).Space == MemorySpace::Shared))
    return Visit(First);
  SaveAndRestore Outer(Active);
  ThreadSet Left = Active;
  for (unsigned Count = 0; !Left.empty(); ++Count) {
    const int64_t First = Address[firstThread(Left)];
    const Location At = Location::of(First);
    if (Count == MostTargets) {
      Active = Left;
      return Visit({MemorySpace::Unknown});
    }
    const bool IsLocal = objectAt(At);
    Active = {};
    forEachThread(Left, [&](unsigned T) {
      if (IsLocal ? Address[T] == First
                  : Location::of(Address[T]).Space == At.Space)
        Active.insert(T);
    });
    Left = Left & ~Active;
    Visit(At);
  }
}

Numbers Simulator::loadGlobal(const Numbers &Address, ScalarType Type) {
  const std::optional<int64_t> Common = Address.commonTo(Active);
  const int64_t Buffer = bufferOf(Address[firstThread(Active)]);
  const uint64_t Version = Versions.lookup(Buffer) << 32;
  // What is loaded does not follow from the address in any way that is known.
  const Sources From = Address.From & (Inexact | FromOtherBlocks |
                                       UsesAnyBlockIndex | Forgotten);
  Numbers Value;
  if (!Common)
    Value = Address.map([&](int64_t Where) {
      return madeUp(Where ^ Version, Type, Given.DataValues);
    });
  else if (!Type.IsReal && !Type.IsPointer && Type.Bytes >= 4)
    Value = Given.loadedSize(uint64_t(*Common) / Type.Bytes);
  else
    Value = madeUp(*Common ^ Version, Type, Given.DataValues);
  Value.From = From | (Common ? CommonData : OwnData) |
               (Version && !Type.IsReal ? Forgotten : 0);
  Value.clearUnset();
  return datum(scramble(Common.value_or(Buffer), 2 * Type.Bytes + Type.IsReal),
               Value, Type, Address);
}

Numbers Simulator::loadShared(const Numbers &Address, ScalarType Type,
                              const Event *Step) {
  Sources From = 0;
  bool MayBeUnset = false;
  auto Read = [&](unsigned T) -> int64_t {
    const Location At = Location::of(Address[T]);
    const SharedObject *Object = sharedAt(At, Type.Bytes);
    const Sources State =
        Object ? Object->stateOf(At.Offset) : SharedObject::Arrived;
    MayBeUnset |= Object && !Object->IsOpaque &&
                  (State == SharedObject::Unwritten || !Object->Unset.empty());
    if (!SharedObject::hasValue(State)) {
      From |= OwnData | Forgotten;
      return madeUp(scramble(Address[T], Steps), Type, Given.DataValues);
    }
    From |= State | Object->Unknowns;
    return Type.wrap(Object->read(At.Offset, Type.Bytes));
  };
  Numbers Value;
  if (!Address.commonTo(Active)) {
    Value = Numbers::generate(Threads, Address.From, [&](unsigned T) {
      return Active.contains(T) ? Read(T) : 0;
    });
    Value.From |= From;
  } else {
    const int64_t Same = Read(firstThread(Active));
    const Location Common = Location::of(Address[firstThread(Active)]);
    const SharedObject *Object = sharedAt(Common, Type.Bytes);
    Value = Object && SharedObject::hasValue(Object->stateOf(Common.Offset))
                ? Numbers(Same, Address.From | (From & ~OwnData) |
                                    (From & OwnData ? CommonData : 0))
                : loadGlobal(Numbers(Common.Offset, Address.From | Forgotten),
                             Type);
    if (const Numbers Stored =
            Object ? Object->Broadcasts.lookup(Common.Offset) : 0;
        !Value.Origin && Stored[0] == Value[0])
      Value.Origin = Stored.Origin;
  }
  if (MayBeUnset && Step)
    markUnset(Value, *Step);
  return Value;
}

Numbers Simulator::load(const Numbers &Address, ScalarType Type,
                        const Stmt *At) {
  std::optional<Numbers> Result;
  forEachTarget(Address, [&](const Location &Place) {
    Numbers Part = Numbers::lost();
    if (const LocalObject *Object = objectAt(Place)) {
      if (Object->Variable)
        accessLocal(Event::Read, Place, Address, Type.Bytes, At);
      Part = Object->read(Place.Offset, Type);
      Part.From |= Address.From;
    } else if (Place.Space == MemorySpace::Shared) {
      Part = loadShared(Address, Type,
                        access(Event::Read, Address, Type.Bytes, At));
    } else if (Place.Space == MemorySpace::Global) {
      accessGlobal(Event::Read, Address, Type.Bytes, At, {});
      Part = loadGlobal(Address, Type);
      if (Given.KeepsInputs && !(Address.From & Lost))
        forEachThread(Active, [&,
                               IsCommon = !(Part.From & OwnData)](unsigned T) {
          Past.Loaded.try_emplace(Address[T], Input{Type, Part[T], IsCommon});
        });
    }
    Result = Result ? blend(Active, Part, *Result, Threads) : Part;
  });
  return Result.value_or(Numbers::lost());
}

/// Whether a loop reads the same cell at \p Place in each round.
bool Simulator::isPolling(const Expr *Place) {
  if (Loops.empty() || Loops.back().Frames < Frames.size())
    return !Loops.empty();
  auto [Entry, IsNew] = Polling.try_emplace(Place);
  if (IsNew) {
    const DenseSet<const Decl *> Changed = changedIn(Loops.back().Loop);
    Entry->second = !contains(Place, [&](const Stmt *Part) {
      const auto *Name = dyn_cast<DeclRefExpr>(Part);
      const auto *Variable =
          Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      return Variable && Variable->hasLocalStorage() && !isShared(Variable) &&
             Changed.contains(Variable);
    });
  }
  return Entry->second;
}

Numbers Simulator::load(const Numbers &Address, const Expr *Place) {
  if (Place->getObjectKind() != OK_Ordinary)
    return Numbers::lost();
  checkAlignment(Event::Read, Address, Place->getType(), Place);
  const size_t Position = Past.Events.size();
  Numbers Value = load(Address, scalarOf(Place->getType()), Place);
  if (!Place->getType().isVolatileQualified())
    return Value;
  const int64_t First = Address[firstThread(Active)];
  if (objectAt(Location::of(First)))
    return Value;
  Value.From |= isInBuffer(First) ? FromOtherBlocks : 0;
  if (isPolling(Place)) {
    Value.From |= Polled;
    LastPollStep = Steps;
    LastPoll =
        Past.Events.size() > Position ? std::optional(Position) : std::nullopt;
  }
  return Value;
}

void Simulator::storeLocal(LocalObject &Object, LocalObject::Slot New) {
  for (size_t I = Object.Guards; I < Guards.size() && !Object.Owners.empty();
       ++I)
    New.Value.From |= Guards[I] & (OwnData | Lost | Picks);
  if (Undecided.hasUnset() && Object.Guards < Guards.size())
    New.Value.inheritUnset(Undecided);
  if (!(Object.Owners & Alive & ~Active).empty()) {
    const auto Old = Object.slotsIn(New.Offset, New.end());
    if (New.Bytes > 8 && !Old.empty())
      New.Value.From |= Lost;
    else if (!Old.empty())
      New.Value = blend(
          Active, New.Value,
          Object.read(New.Offset, {uint8_t(New.Bytes), New.IsSigned}), Threads);
  }
  New.Written = Steps;
  Object.write(std::move(New));
}

void Simulator::storeShared(const Numbers &Address, unsigned Bytes,
                            const Numbers &Value) {
  Sources From = Value.From | Address.From;
  for (Sources One : Guards)
    From |= One & Inexact;
  forEachThread(Active, [&](unsigned T) {
    const Location At = Location::of(Address[T]);
    if (SharedObject *Object = sharedAt(At, Bytes)) {
      Object->write(At.Offset, Bytes, Value[T],
                    From & ~(Picks | Polled | Ticket | Signal | Selects));
      Object->Written = Steps;
      if (const int64_t Read = Value.unsetIn(T))
        Object->Unset[At.Offset] = Read;
    }
  });
  const unsigned First = firstThread(Active);
  const Location At = Location::of(Address[First]);
  SharedObject *Object = sharedAt(At, Bytes);
  if (!Object || !Value.Origin || !Address.commonTo(Active))
    return;
  Numbers &Kept = Object->Broadcasts[At.Offset] = Value[First];
  if (Calculation *Step = derive(Kept, Calculation::Borrowed, {}, Value))
    Step->Key = First;
}

void Simulator::store(const Numbers &Address, ScalarType Type,
                      const Numbers &Value, const Stmt *At) {
  forEachTarget(Address, [&](const Location &Place) {
    if (LocalObject *Object = objectAt(Place)) {
      if (Object->Variable)
        accessLocal(Event::Write, Place, Address, Type.Bytes, At);
      storeLocal(*Object, {Place.Offset, Type.Bytes, Value.with(Address.From),
                           Type.IsSigned});
    } else if (Place.Space == MemorySpace::Shared) {
      access(Event::Write, Address, Type.Bytes, At, Value);
      storeShared(Address, Type.Bytes, Value);
    } else {
      // To put back what was read there races only with what a read does.
      const unsigned First = firstThread(Active);
      const bool IsUnchanged = Value.Origin &&
                               Value.Origin->Is == Calculation::Datum &&
                               Value.Origin->B[First] == Address[First] &&
                               calculate(BO_NE, Value.Origin->B, Address, Long)
                                   .trueIn(Active)
                                   .empty();
      accessGlobal(IsUnchanged ? Event::Read : Event::Write, Address,
                   Type.Bytes, At, Value);
      if (Address.From & Lost && !isInBuffer(Address[firstThread(Active)]))
        obscure(Address);
      ++Versions[bufferOf(Address[firstThread(Active)])];
    }
  });
}

void Simulator::copy(const Numbers &To, const Numbers &From, QualType Type,
                     const Stmt *Writer, const Stmt *Reader) {
  const ArrayRef<Leaf> Parts = leavesOf(Type);
  Steps += Parts.size() / 4;
  if (Parts.empty() || Parts.back().Offset + WidestAccess < sizeOf(Type))
    obscure(To);
  if (Parts.empty())
    return;
  for (auto [What, Address, At] :
       {std::tuple(Event::Read, &From, Reader), {Event::Write, &To, Writer}})
    if (const auto *Place = dyn_cast_or_null<Expr>(At))
      checkAlignment(What, *Address, Type, Place);
  const Location Source = Location::of(From[0]), Target = Location::of(To[0]);
  if (From.isUniform() && To.isUniform() && objectAt(Source) &&
      objectAt(Target)) {
    const int64_t End = Source.Offset + sizeOf(Type);
    for (LocalObject::Slot &One :
         objectAt(Source)->slotsIn(Source.Offset, End)) {
      One.Offset += Target.Offset - Source.Offset;
      One.Value.From |= From.From | To.From;
      storeLocal(*objectAt(Target), std::move(One));
    }
    return;
  }
  SmallVector<Numbers> Values;
  for (const Leaf &Part : Parts)
    Values.push_back(load(From.plus(Part.Offset), Part.Type, Reader));
  // A copy of a whole object may well take parts along that nobody reads.
  if (isInBuffer(To[firstThread(Active)]))
    for (Numbers &Value : drop_begin(Values))
      Value.clearUnset();
  for (auto [Part, Value] : zip(Parts, Values))
    store(To.plus(Part.Offset), Part.Type, Value, Writer);
}

void Simulator::clear(const Numbers &Address, int64_t Bytes, const Stmt *At,
                      Sources From) {
  if (Bytes <= 0)
    return;
  forEachTarget(Address, [&](const Location &Place) {
    if (LocalObject *Object = objectAt(Place)) {
      storeLocal(*Object, {Place.Offset, Bytes, {0, From}, false});
    } else if (Place.Space == MemorySpace::Shared && Bytes <= LargestTable) {
      access(Event::Write, Address, Bytes, At);
      storeShared(Address, Bytes, {0, From});
    } else {
      obscure(Address);
    }
  });
}

} // namespace warplint::simulation
