// Loads and stores of a simulated block.
#include "simulation/Simulator.h"
#include "llvm/Support/SaveAndRestore.h"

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
    Shared.emplace_back(
        Variable, Key == Variable
                      ? std::min(sizeOf(Variable->getType()), MostDynamicBytes)
                      : MostDynamicBytes);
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
      (!Initial || !Type.isConstant(Ctx) || sizeOf(Type) > LargestTable))
    return Statics[Variable] = globalAddress(Statics.size());
  Numbers Address = Statics[Variable] =
      Location{MemorySpace::Constant, unsigned(Constants.size())}.address();
  Constants.emplace_back();
  SaveAndRestore All(Active, Alive);
  if (!isLaunchVariable(Variable))
    build(Initial, Address);
  else if (Type->isScalarType())
    store(Address, Int, WarpSize, nullptr);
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

Event *Simulator::access(Event::Kind What, const Numbers &Address,
                         int64_t Bytes, const Stmt *At, const Numbers &Value) {
  if (Address.From & Lost || Bytes <= 0 || !At || Stopped)
    return nullptr;
  ThreadSet Inside;
  bool Leaves = false;
  forEachThread(Active, [&](unsigned T) {
    const Location Place = Location::of(Address[T]);
    if (sharedAt(Place, Bytes))
      Inside.insert(T);
    else
      Leaves |= Place.Space == MemorySpace::Shared;
  });
  Sources Control = 0;
  for (Sources One : Guards)
    Control |= One;
  const Chance Depends =
      Address.From & OwnData || Control & Picks ? Chance::Unlikely
      : Address.From & CommonData || Control & (OwnData | Lost) ? Chance::Likely
                                                                : Chance::None;
  Past.Misfits |= Leaves && Depends == Chance::None;
  Past.Guessed |= Depends != Chance::None;
  if (Inside.empty())
    return nullptr;
  Event &Made = record(What, At, Address, Value);
  Made.Threads = Inside;
  Made.Bytes = Bytes;
  Made.Depends = Depends;
  if (What == Event::Read && !Copies.empty())
    checkArrival(Made);
  return &Made;
}

Numbers Simulator::loadGlobal(const Numbers &Address, ScalarType Type) {
  const std::optional<int64_t> Common = Address.commonTo(Active);
  const uint64_t Version =
      Versions.lookup(bufferOf(Address[firstThread(Active)])) << 32;
  if (!Common)
    return Address
        .map([&](int64_t Where) {
          return madeUp(Where ^ Version, Type, Given.DataValues);
        })
        .with(OwnData);
  const bool IsSize = !Type.IsReal && !Type.IsPointer && Type.Bytes >= 4;
  Past.Guessed |= IsSize;
  return {IsSize ? Given.loadedSize(uint64_t(*Common) / Type.Bytes)
                 : madeUp(*Common ^ Version, Type, Given.DataValues),
          Sources(Address.From | CommonData)};
}

Numbers Simulator::loadShared(const Numbers &Address, ScalarType Type) {
  Sources From = 0;
  auto Read = [&](unsigned T) -> int64_t {
    const Location At = Location::of(Address[T]);
    const SharedObject *Object = sharedAt(At, Type.Bytes);
    const Sources State =
        Object ? Object->stateOf(At.Offset) : SharedObject::Unwritten;
    From |= State & SharedObject::Unwritten ? Sources(OwnData) : State;
    return State & SharedObject::Unwritten
               ? madeUp(scramble(Address[T], Steps), Type, Given.DataValues)
               : Type.wrap(Object->read(At.Offset, Type.Bytes));
  };
  if (!Address.commonTo(Active)) {
    const Numbers Each =
        Numbers::generate(Threads, Address.From, [&](unsigned T) {
          return Active.contains(T) ? Read(T) : 0;
        });
    return Each.with(From);
  }
  const Location Common = Location::of(Address[firstThread(Active)]);
  if (const SharedObject *Object = sharedAt(Common, Type.Bytes);
      !Object || Object->stateOf(Common.Offset) & SharedObject::Unwritten)
    return loadGlobal(Numbers(Common.Offset, Address.From), Type);
  const int64_t Same = Read(firstThread(Active));
  return {Same, Sources(Address.From | (From & ~OwnData) |
                        (From & OwnData ? CommonData : 0))};
}

Numbers Simulator::load(const Numbers &Address, ScalarType Type,
                        const Stmt *At) {
  std::optional<Numbers> Result;
  forEachTarget(Address, [&](const Location &Place) {
    Numbers Part = Numbers::lost();
    if (const LocalObject *Object = objectAt(Place)) {
      Part = Object->read(Place.Offset, Type).with(Address.From);
    } else if (Place.Space == MemorySpace::Shared) {
      access(Event::Read, Address, Type.Bytes, At);
      Part = loadShared(Address, Type);
    } else if (Place.Space == MemorySpace::Global) {
      Part = loadGlobal(Address, Type);
    }
    Result = Result ? blend(Active, Part, *Result, Threads) : Part;
  });
  return Result.value_or(Numbers::lost());
}

Numbers Simulator::load(const Numbers &Address, const Expr *Place) {
  if (Place->getObjectKind() != OK_Ordinary)
    return Numbers::lost();
  const size_t Position = Past.Events.size();
  Numbers Value = load(Address, scalarOf(Place->getType()), Place);
  if (Place->getType().isVolatileQualified() &&
      !objectAt(Location::of(Address[firstThread(Active)]))) {
    Value.From |= Polled;
    if (Past.Events.size() > Position)
      LastPoll = Position;
  }
  return Value;
}

void Simulator::storeLocal(LocalObject &Object, LocalObject::Slot New) {
  for (size_t I = Object.Guards; I < Guards.size() && !Object.Owners.empty();
       ++I)
    New.Value.From |= Guards[I] & (OwnData | Lost | Picks);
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
    From |= One & ~Guess;
  forEachThread(Active, [&](unsigned T) {
    const Location At = Location::of(Address[T]);
    if (SharedObject *Object = sharedAt(At, Bytes)) {
      Object->write(At.Offset, Bytes, Value[T],
                    From & (CommonData | OwnData | Lost | Guess));
      Object->Written = Steps;
    }
  });
}

void Simulator::store(const Numbers &Address, ScalarType Type,
                      const Numbers &Value, const Stmt *At) {
  forEachTarget(Address, [&](const Location &Place) {
    if (LocalObject *Object = objectAt(Place)) {
      storeLocal(*Object, {Place.Offset, Type.Bytes, Value.with(Address.From),
                           Type.IsSigned});
    } else if (Place.Space == MemorySpace::Shared) {
      access(Event::Write, Address, Type.Bytes, At, Value);
      storeShared(Address, Type.Bytes, Value);
    } else {
      ++Versions[bufferOf(Address[firstThread(Active)])];
    }
  });
}

void Simulator::copy(const Numbers &To, const Numbers &From, QualType Type,
                     const Stmt *Writer, const Stmt *Reader) {
  const ArrayRef<Leaf> Parts = leavesOf(Type);
  Steps += Parts.size() / 4;
  if (Parts.empty())
    return;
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
    }
  });
}

} // namespace warplint::simulation
