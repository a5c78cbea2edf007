// Records the accesses and decisions of a simulated block, and notes those
// accesses that are wrong by themselves.
#include "simulation/Simulator.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

/// A site's first few accesses to global memory stand for the rest.
constexpr unsigned MostVisits = 8;
/// A thread's number takes so many bits in the name of a read.
constexpr unsigned ThreadBits = 10;

/// The indices in \p Place, from the left.
static void forEachIndex(const Stmt *Place,
                         function_ref<void(const Expr *)> Visit) {
  const auto *E = dyn_cast<Expr>(Place);
  E = E ? E->IgnoreParenImpCasts() : nullptr;
  if (const auto *Subscript = dyn_cast_or_null<ArraySubscriptExpr>(E)) {
    forEachIndex(Subscript->getBase(), Visit);
    Visit(Subscript);
  } else if (const auto *Member = dyn_cast_or_null<MemberExpr>(E)) {
    forEachIndex(Member->getBase(), Visit);
  }
}

Event Simulator::describe(Event::Kind What, const Numbers &Address,
                          int64_t Bytes, const Stmt *At, const Numbers &Value) {
  Event Made{What,           frame().Entry ? frame().Entry : At,
             frame().Chain,  Active,
             Address,        Value,
             unsigned(Bytes)};
  auto Add = [&](Sources One) {
    Made.Control |= One;
    Made.Selecting |= One & (Selects | OwnData | Lost) ? One : 0;
  };
  for_each(Guards, Add);
  Made.Depends =
      Address.From & OwnData || Made.Control & Picks ? Chance::Unlikely
      : Address.From & CommonData || Made.Control & (OwnData | Lost | Stale)
          ? Chance::Likely
          : Chance::None;
  for (const Frame &Running : Frames)
    Add(Running.Exits);
  Made.GridPhase = GridPhase;
  forEachIndex(Made.At, [&](const Expr *One) {
    Made.Indices.push_back(Indices.lookup(One));
  });
  return Made;
}

std::optional<Region> Simulator::regionOf(int64_t Address) {
  const Location At = Location::of(Address);
  if (At.Space == MemorySpace::Shared && At.Object < Shared.size())
    return Region{At.Space, Shared[At.Object].Variable, {}, Address - At.Offset,
                  0,        Shared[At.Object].Size};
  if (const LocalObject *Object = objectAt(At); Object && Object->Variable)
    return Region{
        At.Space, Object->Variable,
        {},       Address - At.Offset,
        0,        sizeOf(Object->Variable->getType().getNonReferenceType())};
  const auto Known = Past.Buffers.find(bufferOf(Address));
  return Known == Past.Buffers.end() ? std::nullopt
                                     : std::optional(Known->second);
}

void Simulator::addFault(Fault New) {
  if (Faulty.insert({New.Access.site(), New.Is}).second)
    Past.Faults.push_back(std::move(New));
}

void Simulator::checkBounds(const Event &Step, const Region &Within) {
  if (!Within.Bytes || !Step.Where.isExact())
    return;
  std::optional<unsigned> First;
  forEachThread(Step.Threads, [&](unsigned T) {
    const int64_t Offset = Step.Where[T] - Within.Start;
    // Threads that have pointers to other objects are not outside this one.
    if (!First &&
        (Offset < -Within.Before || Offset + Step.Bytes > *Within.Bytes)) {
      const std::optional<Region> Own = regionOf(Step.Where[T]);
      if (Own && Own->Start == Within.Start)
        First = T;
    }
  });
  if (First)
    addFault({Fault::Outside, Step, *First, Within});
}

Event *Simulator::access(Event::Kind What, const Numbers &Address,
                         int64_t Bytes, const Stmt *At, const Numbers &Value) {
  if (Bytes <= 0 || !At || Stopped || Active.empty())
    return nullptr;
  const int64_t First = Address[firstThread(Active)];
  if (isInBuffer(First)) {
    if (What <= Event::CompareAndSwap)
      accessGlobal(What, Address, Bytes, At, Value);
    return nullptr;
  }
  use(Address, At, "an address");
  Past.Used |= Address.From;
  Event Made = describe(What, Address, Bytes, At, Value);
  if (!Made.reads() && What != Event::Atomic &&
      (Address.From | Made.Control) & Inexact)
    obscure(Address);
  if (Address.From & Lost) {
    Past.Unplaced.insert(Made.At);
    Past.MissesSkipped |= bool(Address.From & Skipped);
    return nullptr;
  }
  ThreadSet Inside;
  bool Leaves = false;
  unsigned Last = firstThread(Active);
  forEachThread(Active, [&](unsigned T) {
    const Location Place = Location::of(Address[T]);
    if (sharedAt(Place, Bytes))
      Inside.insert(T);
    else
      Leaves |= Place.Space == MemorySpace::Shared;
    Last = Address[T] > Address[Last] ? T : Last;
  });
  Past.Misfits |= Leaves && Made.Depends == Chance::None && Address.isExact();
  if (const auto Within = Leaves ? regionOf(First) : std::nullopt)
    checkBounds(Made, *Within);
  if (Inside.empty()) {
    Past.Unplaced.insert(Made.At);
    return nullptr;
  }
  if (const auto Within = regionOf(Address[Last]);
      Within && Within->Space == MemorySpace::Shared &&
      Within->Variable->hasExternalStorage() &&
      !((Address.From | Made.Control) & Inexact) &&
      (!Past.Furthest ||
       Address[Last] + Bytes >
           Past.Furthest->Access.Where[Past.Furthest->Thread] +
               Past.Furthest->Access.Bytes))
    Past.Furthest = {Fault::Outside, Made, Last, *Within};
  Made.Threads = Inside;
  Past.Events.push_back(std::move(Made));
  if (What == Event::Read && !Copies.empty())
    checkArrival(Past.Events.back());
  return &Past.Events.back();
}

void Simulator::accessGlobal(Event::Kind What, const Numbers &Address,
                             int64_t Bytes, const Stmt *At,
                             const Numbers &Value) {
  if (!At || Stopped || Active.empty())
    return;
  use(Address, At, "an address");
  if (What != Event::Read)
    for (const Numbers *One :
         {&Value, static_cast<const Numbers *>(&Undecided)})
      use(*One, At, "a store");
  Past.Used |= Address.From | Value.From;
  const int64_t First = Address[firstThread(Active)];
  Past.MayReachFurther |= Address.From & (Lost | Stale);
  if (Given.KeepsInputs && !(Address.From & Lost))
    forEachThread(Active, [&](unsigned T) {
      auto &[Low, High] =
          Past.Reached.try_emplace(bufferOf(Address[T]), Address[T], Address[T])
              .first->second;
      Low = std::min(Low, Address[T]);
      High = std::max(High, Address[T] + Bytes);
    });
  if (Address.From & (Lost | Stale) || !isInBuffer(First))
    return;
  const auto Within = Past.Buffers.find(bufferOf(First));
  const bool IsBounded = Within != Past.Buffers.end() && Within->second.Bytes;
  const bool IsKept = ++Visits[{At, frame().Chain, What}] <= MostVisits;
  if (!IsKept && !IsBounded)
    return;
  Event Made = describe(What, Address, Bytes, At, Value);
  Made.IsGlobal = true;
  if (IsBounded)
    checkBounds(Made, Within->second);
  if (IsKept)
    Past.Events.push_back(std::move(Made));
}

void Simulator::accessLocal(Event::Kind What, const Location &Place,
                            const Numbers &Address, int64_t Bytes,
                            const Stmt *At) {
  const QualType Type =
      objectAt(Place)->Variable->getType().getNonReferenceType();
  if (At && !Stopped &&
      (Place.Offset < 0 || Place.Offset + Bytes > sizeOf(Type)))
    if (const std::optional<Region> Within = regionOf(Place.address()))
      checkBounds(describe(What, Address, Bytes, At), *Within);
}

void Simulator::checkAlignment(Event::Kind What, const Numbers &Address,
                               QualType Type, const Expr *At) {
  // A member is as aligned as its object, and memcpy takes any address.
  const Expr *Place = At->IgnoreParenNoopCasts(Ctx);
  const auto *Op = dyn_cast<UnaryOperator>(Place);
  const auto *Call = dyn_cast<CallExpr>(Place);
  if (!isa<ArraySubscriptExpr>(Place) && !(Op && Op->getOpcode() == UO_Deref) &&
      !(Call && Primitives.lookup(Call).Kind == Primitive::Load))
    return;
  const int64_t First = Address[firstThread(Active)];
  if (!Address.isExact() || Stopped || objectAt(Location::of(First)) ||
      !sizeOf(Type) || ++Alignments[{At, frame().Chain, What}] > MostVisits)
    return;
  const int64_t Needed = std::min<int64_t>(
      Ctx.getTypeAlignInChars(Call ? Type : Place->getType()).getQuantity(),
      WidestAccess);
  std::optional<unsigned> Wrong;
  forEachThread(Active, [&](unsigned T) {
    if (!Wrong && Address[T] & (Needed - 1))
      Wrong = T;
  });
  if (const auto Within = Wrong ? regionOf(Address[*Wrong]) : std::nullopt)
    addFault({Fault::Misaligned, describe(What, Address, Needed, At), *Wrong,
              *Within});
}

void Simulator::markUnset(Numbers &Value, const Event &Read) {
  const int64_t Position = &Read - Past.Events.data();
  Value.setUnset(Threads, [&](unsigned T) -> int64_t {
    if (!Read.Threads.contains(T))
      return 0;
    const Location At = Location::of(Read.Where[T]);
    const SharedObject &Object = Shared[At.Object];
    if (Object.IsOpaque)
      return 0;
    if (Object.stateOf(At.Offset) != SharedObject::Unwritten)
      return Object.Unset.lookup(At.Offset);
    // Real data may pick only cells that are written, if there are any.
    return Read.Where.isExact() || Object.isUntouched()
               ? (Position + 1) << ThreadBits | T
               : 0;
  });
}

void Simulator::use(const Numbers &Value, const Stmt *At, StringRef As) {
  if (!Value.hasUnset())
    return;
  int64_t Name = 0;
  forEachThread(Active,
                [&](unsigned T) { Name = Name ? Name : Value.unsetIn(T); });
  if (!Name)
    return;
  Event Read = Past.Events[(Name >> ThreadBits) - 1];
  const unsigned Reader = Name & maskTrailingOnes<unsigned>(ThreadBits);
  Read.Control |= describe(Event::Read, {}, 0, At).Control;
  if (const std::optional<Region> Within = regionOf(Read.Where[Reader]))
    addFault({Fault::Unwritten, std::move(Read), Reader, *Within,
              frame().Entry ? frame().Entry : At, As});
}

void Simulator::obscure(const Numbers &Address) {
  const Location At = Location::of(Address[firstThread(Active)]);
  if (At.Space == MemorySpace::Shared && At.Object < Shared.size()) {
    Shared[At.Object].IsOpaque = true;
  } else if (Address.From & Lost && !objectAt(At)) {
    SharedIsOpaque = true;
    for (SharedObject &Object : Shared)
      Object.IsOpaque = true;
  }
}

void Simulator::decide(const Stmt *Construct, const Expr *Condition,
                       const Numbers &Truth, const ThreadSet &Passing) {
  Past.Used |= Truth.From;
  Past.Selecting |= Truth.From & Selects ? Truth.From : 0;
  if (Truth.From & FromOtherBlocks)
    GridPhase.reset();
  if (Active.empty())
    return;
  const unsigned Round =
      Loops.empty() ? 0
                    : std::min(Loops.back().Round, isLoop(Construct) ? 2U : 1U);
  auto [Entry, IsNew] = Past.Decisions.try_emplace({Condition, Round});
  Decision &Own = Entry->second;
  if (IsNew)
    Own = {Construct, frame().Function, Truth, Active};
  Own.From |= Truth.From;
  Own.Passed |= !Passing.empty();
  Own.Failed |= !(Passing == Active);
}

} // namespace warplint::simulation
