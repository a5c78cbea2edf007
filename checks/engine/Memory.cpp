// What reading and writing through an address does.
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

unsigned Interpreter::allocate(Value V) {
  if (Top + 1 == Store::Capacity) {
    Remaining = 0;
    return Top;
  }
  Escaped.erase(Top);
  Here.Cells.set(Top, std::move(V));
  return Top++;
}

/// Dimension 3 is the thread's rank in its block.
Value Interpreter::threadIndex(unsigned Dimension) {
  std::optional<Value> &Known = ThreadIndices[Dimension];
  if (!Known) {
    Known = Dimension < 3 ? Shape.threadIdx(Dimension, Tables)
                          : Shape.threadRank(Tables);
    if (const auto Table = Known->asTable();
        !Table || !Table->isSameInEachWarp())
      Known->Varying.Uses |= WarpPlace;
  }
  return *Known;
}

std::optional<Value> Interpreter::launchVariable(const NamedDecl *Variable,
                                                 StringRef Member,
                                                 const Expr *At) {
  if (!isLaunchVariable(Variable))
    return std::nullopt;
  StringRef Name = Variable->getName();
  if (Name == "warpSize")
    return Value::constant(warpSize());
  if (Member.empty()) {
    Value Whole = Value::uniform(numberOf(Variable));
    const RecordDecl *Class =
        cast<VarDecl>(Variable)->getType()->getAsRecordDecl();
    if (Class && !Class->field_empty())
      for (const FieldDecl *Field : Class->fields())
        Whole.setMember(fieldKey(Field),
                        *launchVariable(Variable, Field->getName(), At));
    else
      for (StringRef Part : {"x", "y", "z"})
        Whole.absorb(*launchVariable(Variable, Part, At));
    return Whole;
  }
  unsigned D = std::min(unsigned(Member.front() - 'x'), 2U);
  if (Name == "blockDim")
    return Shape.blockDim(D);
  if (Name == "gridDim")
    return BlockShape::gridDim(D, GridSize[D]);
  static constexpr StringRef ByThread[] = {
      "'threadIdx.x' differs in each thread",
      "'threadIdx.y' differs within a warp in a block of this shape",
      "'threadIdx.z' differs within a warp in a block of this shape"};
  static constexpr StringRef ByWarp[] = {"'threadIdx.x' differs between warps",
                                         "'threadIdx.y' differs between warps",
                                         "'threadIdx.z' differs between warps"};
  bool IsThread = Name == "threadIdx";
  Value V = IsThread ? threadIndex(D) : BlockShape::blockIdx(D, GridSize[D]);
  if (!V.asConstant())
    V.Varying.Why = step(Step::Origin, At->getBeginLoc(), nullptr, nullptr,
                         !IsThread ? "'blockIdx' differs between blocks"
                         : V.Varying.Bits[Warp] ? ByThread[D]
                                                : ByWarp[D]);
  return V;
}

/// Every element of \p Array that is tracked, and the rest.
static SmallVector<Key> elementsOf(const Value &Array) {
  SmallVector<Key> Keys{AnyElement};
  if (Array.Members)
    for (Key K : make_first_range(*Array.Members))
      if (K != AnyElement && isElement(K))
        Keys.push_back(K);
  return Keys;
}

static Value readPart(const Value &Whole, ArrayRef<Key> Path, uint64_t Site) {
  if (Path.empty())
    return Whole;
  if (const Value *Part = Whole.listed(Path.front());
      Part && Path.front() != AnyElement)
    return readPart(*Part, Path.drop_front(), Site);
  if (Path.front() != AnyElement)
    return readPart(Whole.member(Path.front()), Path.drop_front(), Site);
  std::optional<Value> Any;
  for (Key K : elementsOf(Whole)) {
    Value Part = readPart(Whole.member(K), Path.drop_front(), Site);
    Any = Any ? join(*Any, Part, Site) : Part;
  }
  return Any->instance(Site);
}

/// \p Change is given the old value, and a number for its place.
static Value writePart(Value Whole, ArrayRef<Key> Path, uint64_t Site,
                       function_ref<Value(const Value &, uint64_t)> Change) {
  if (Path.empty())
    return Change(Whole, Site);
  auto Write = [&](Key K) {
    return writePart(Whole.member(K), Path.drop_front(), numberOf(Site, K),
                     Change);
  };
  if (Path.front() != AnyElement) {
    Whole.setMember(Path.front(), Write(Path.front()));
    return Whole;
  }
  // The elements' keys come before any field's.
  std::vector<std::pair<Key, Value>> Parts;
  for (Key K : elementsOf(Whole))
    Parts.emplace_back(K, Write(K));
  if (Whole.Members)
    copy_if(*Whole.Members, std::back_inserter(Parts),
            [](const auto &Part) { return !isElement(Part.first); });
  Whole.Members = freeze(std::move(Parts));
  return Whole;
}

/// The functions that the initializer of \p Table names, if any.
static Immutable<Places> functionsIn(const VarDecl *Table) {
  Places Functions;
  walk(Table->getAnyInitializer(), [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    if (Name && isa<FunctionDecl>(Name->getDecl()))
      Functions.push_back(
          {Place::Function, false, 0, Name->getDecl()->getCanonicalDecl(), {}});
    return !isa<CallExpr>(S);
  });
  if (Functions.empty())
    return nullptr;
  if (!Table->getType().isConstant(Table->getASTContext()))
    Functions.emplace_back();
  return freeze(std::move(Functions));
}

static bool hasFixedContents(const Decl *Object) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Object);
  return Variable && Variable->getAnyInitializer() &&
         Variable->getType().isConstant(Variable->getASTContext());
}

Value Interpreter::loadFrom(const Place &P, const Value &Address,
                            const Expr *At) {
  const auto *Variable = dyn_cast_or_null<NamedDecl>(P.Decl);
  const uint64_t Site = numberOf(site(At), Address.Number);
  if (P.Where == Place::Function)
    return Value::pointerTo(P, numberOf(P.Decl));
  std::optional<Value> Whole;
  if (P.Where == Place::Local) {
    Whole = Here.Cells.get(P.Cell);
  } else if (isLaunchVariable(P.Decl)) {
    if (P.Path.size() == 1 && !isElement(P.Path[0]))
      return *launchVariable(Variable, fieldOf(P.Path[0])->getName(), At);
    Whole = launchVariable(Variable, "", At);
  }
  if (Whole) {
    Value V = readPart(*Whole, P.Path, Site);
    bool Lost = P.Where == Place::Local && Escaped.contains(P.Cell);
    if (!P.Blurred && !Lost)
      return V;
    V = V.flatten();
    V.forgetNumbers(Site);
    if (isHost() && !Lost)
      V.Recipe = numberOf(Whole->flatten().Number, Address.recipe());
    if (Lost)
      V.absorb(unknown(At, "can be changed through a pointer that escaped",
                       Variable));
    return V;
  }

  Value V = Value::uniform(Site);
  V.absorb(Address);
  V.Recipe = numberOf(Address.recipe(), '*');
  V.Varying.Uses &= BlockIndex | RunTime | WarpPlace;
  if (!hasFixedContents(P.Decl))
    V.Varying.Uses |= RunTime;
  if (V.Varying.Bits[Warp] && V.Varying.DependsOn != Dependence::Coarse &&
      V.Varying.DependsOn != Dependence::Reduced)
    V.Varying.DependsOn = Dependence::Data;
  if (V.Varying.DependsOn == Dependence::Data && Address.Form)
    V.Varying.DataLanes |= Address.Form->laneBits();
  const bool Gathers =
      Variable && isShared(Variable) &&
      Address.Varying.Bits[Block] == Address.Varying.Bits[Warp];
  V = traced(V, Gathers ? Step::Gathered : Step::Loaded, At->getBeginLoc(),
             Variable);
  if (At->getType().isVolatileQualified()) {
    V.absorb(unknown(At, "another warp can change this", nullptr, Block));
    V.Varying.Uses |= OtherThreads;
  }
  if (P.Where == Place::Heap) {
    V.Varying.Bits = {};
    V.Varying.DependsOn = Dependence::None;
    V.absorb(unknown(At, "the heap is not tracked"));
  }
  const auto *Global = dyn_cast_or_null<VarDecl>(P.Decl);
  if (!Global)
    return V;
  if (isShared(Global)) {
    V.absorb(varying(At, Grid, "belongs to one block", Global));
    if (Here.SharedWritten)
      V.absorb(unknown(At, "is read without a barrier after a write", Global,
                       Block));
  }
  if (!At->getType()->isArithmeticType()) {
    auto [Entry, New] = FunctionTables.try_emplace(Global);
    if (New)
      Entry->second = functionsIn(Global);
    V.Pointees = Entry->second;
  }
  return V;
}

Value Interpreter::withinType(Value V, QualType Type) const {
  if (V.Known == ValueRange{V.Known.Zero & (MaxBlockSize - 1)} && !V.Members)
    if (IntType Bounds = intType(Type); Bounds && Bounds.Width < 64)
      return convert(V, Bounds, Bounds);
  return V;
}

Value Interpreter::peek(const Value &Address, const Expr *At) {
  const Places &From = Address.places();
  std::optional<Value> V;
  for (const Place &P : From) {
    Value Part = loadFrom(P, Address, At);
    V = V ? join(*V, Part, site(At)) : std::move(Part);
  }
  if (From.size() > 1 || From.front().Where == Place::Local) {
    Variance Which = Address.variance();
    if (Which.DependsOn == Dependence::Index)
      Which.DependsOn = Dependence::Derived;
    V->taint(Which, Address.Varying.Why);
  }
  return withinType(std::move(*V), At->getType());
}

static bool isInMemory(const Place &P) {
  return P.Where != Place::Local && P.Where != Place::Function &&
         !isLaunchVariable(P.Decl);
}

void Interpreter::access(AccessEvent::Kind What, const Value &Address,
                         const Value &Data, const Expr *At, uint64_t Bytes) {
  if (any_of(Address.places(), isInMemory) ||
      any_of(Address.places(), isInLocalArray))
    access({What, At, Address, Data, unsigned(Bytes)});
}

void Interpreter::access(const AccessEvent &Event) {
  if (!Here.Live)
    return;
  if (none_of(Event.Pointer.places(), isInMemory))
    return announce(&Observer::onLocalAccess, Event);
  announce(&Observer::onAccess, Event);
  if (!Recording.empty())
    record(Event.At, Event.What, Event);
}

Value Interpreter::load(const Value &Address, const Expr *At) {
  Value V = peek(Address, At);
  access(AccessEvent::Read, Address, V, At, sizeOf(At->getType()));
  return V;
}

void Interpreter::store(const Value &Address, const Value &V, const Expr *At) {
  access(AccessEvent::Write, Address, V, At, sizeOf(At->getType()));
  poke(Address, V, At);
}

void Interpreter::poke(const Value &Address, const Value &V, const Expr *At) {
  // The tests of what was read there no longer hold.
  if (isHost() && !Address.pointsToLocal())
    Here.Tested.forget(numberOf(Address.recipe(), '*'));
  if (!Address.Pointees)
    return escape(V);
  const uint64_t Site = numberOf(site(At), Address.Number);
  for (const Place &P : *Address.Pointees) {
    if (P.Where != Place::Local) {
      Here.SharedWritten |= P.Decl && isShared(P.Decl);
      escape(V);
      continue;
    }
    if (Escaped.contains(P.Cell))
      escape(V);
    const bool Certain = !P.Blurred && Address.Pointees->size() == 1 &&
                         !is_contained(P.Path, AnyElement);
    auto Change = [&](const Value &Old, uint64_t Where) {
      if (Certain)
        return V;
      Value New = P.Blurred ? join(Old.flatten(), V.flatten(), Where)
                            : join(Old, V, numberOf(Where, Old.Number));
      if (P.Blurred)
        New.forgetNumbers(Where);
      return taintChanged(New, Old, Address.variance(), Address.Varying.Why);
    };
    Here.Cells.set(P.Cell, writePart(Here.Cells.get(P.Cell), P.Path,
                                     numberOf(Site, P.Cell), Change));
  }
}

/// Copies the part of an object that \p Class declares and inherits.
void Interpreter::storeFields(const Value &Address, const Value &V,
                              const CXXRecordDecl *Class, const Expr *At) {
  if (!Class || !Class->hasDefinition() || Class->isUnion() ||
      !Address.pointsToLocal() || V.listed(elementKey(0)))
    return store(Address, V, At);
  for (const CXXBaseSpecifier &Base : Class->bases())
    storeFields(Address, V, Base.getType()->getAsCXXRecordDecl(), At);
  for (const FieldDecl *Field : Class->fields())
    store(fieldAddress(Address, Field), V.member(fieldKey(Field)), At);
}

void Interpreter::escape(const Value &V) {
  if (isHost() && (V.Pointees || V.Members)) {
    const Value Flat = V.flatten();
    for (const Place &P : Flat.places())
      if (P.Where == Place::Function && isKernel(cast<FunctionDecl>(P.Decl)))
        announce(&Observer::onEscape, cast<FunctionDecl>(P.Decl));
  }
  if (!V.pointsToLocal())
    return;
  auto Reached = V.flatten().Pointees;
  for (const Place &P : *Reached)
    if (P.Where == Place::Local && Escaped.insert(P.Cell).second)
      escape(Here.Cells.get(P.Cell));
}

} // namespace warplint
