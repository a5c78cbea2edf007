// Addresses, and what reading and writing through them does.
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

Value Interpreter::addressOf(unsigned Cell, const Decl *Variable) {
  return Value::pointerTo({Place::Local, false, Cell, Variable, {}},
                          numberOf(Place::Local, Cell));
}

static bool isLaunchVariable(const Decl *D) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  return Variable && Variable->getIdentifier() &&
         is_contained(
             {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"},
             Variable->getName()) &&
         Variable->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

/// A pointer like \p Pointer, with \p Change applied to each tracked place.
static Value movePointer(const Value &Pointer, uint64_t Number,
                         function_ref<void(Place &)> Change) {
  Value Result = Pointer.flatten();
  Result.Number = Number;
  Result.Known = {};
  Result.Base = 0;
  Result.Stride = 1;
  Result.Pins = 0;
  Result.Lanes.reset();
  if (!Result.Targets)
    return Result;
  auto IsTracked = [](const Place &P) {
    return !P.Blurred && (P.Where == Place::Local || isLaunchVariable(P.Decl));
  };
  if (none_of(*Result.Targets, IsTracked))
    return Result;
  auto Moved = makeIntrusiveRefCnt<Counted<Places>>(*Result.Targets);
  for_each(make_filter_range(*Moved, IsTracked), Change);
  Result.Targets = std::move(Moved);
  return Result;
}

Value Interpreter::fieldAddress(const Value &Object, const FieldDecl *Field) {
  return movePointer(Object, numberOf(Object.Number, Field), [&](Place &P) {
    if (Field->getParent()->isUnion())
      P.Blurred = true;
    else
      P.Path.push_back(fieldKey(Field));
  });
}

Value Interpreter::decay(const Value &Array) {
  return movePointer(Array, Array.Number,
                     [](Place &P) { P.Path.push_back(elementKey(0)); });
}

Value Interpreter::blur(const Value &Pointer) {
  return movePointer(Pointer, Pointer.Number, [](Place &P) {
    P.Blurred = true;
    while (!P.Path.empty() && isElement(P.Path.back()))
      P.Path.pop_back();
  });
}

/// As another type, a pointer to a scalar field can cover the next ones too.
Value Interpreter::reinterpret(const Value &Pointer) {
  return blur(movePointer(Pointer, Pointer.Number, [](Place &P) {
    if (!P.Path.empty() && !isElement(P.Path.back()) &&
        fieldOf(P.Path.back())->getType()->isScalarType())
      P.Path.pop_back();
  }));
}

/// A pointer into a row of an array is often stepped into the next rows.
Value Interpreter::acrossRows(const Value &Pointer) {
  if (!Pointer.pointsToLocal())
    return Pointer;
  return movePointer(Pointer, Pointer.Number, [](Place &P) {
    auto Rows =
        make_range(P.Path.rbegin(), find_if_not(reverse(P.Path), isElement));
    if (range_size(Rows) > 1)
      fill(Rows, AnyElement);
  });
}

Value Interpreter::elementAddress(const Value &Pointer, const Value &Index) {
  std::optional<int64_t> Offset = Index.asConstant();
  if (Offset == 0)
    return Pointer;
  Value Result = movePointer(
      Pointer, numberOf(Pointer.Number, Index.Number), [&](Place &P) {
        if (P.Path.empty() || !isElement(P.Path.back())) {
          P.Blurred = true;
          P.Path.clear();
        } else if (Key &Last = P.Path.back(); Last != AnyElement) {
          Last = Offset && isInt<32>(*Offset)
                     ? elementKey(int64_t(Last) - 1 + *Offset)
                     : AnyElement;
        }
      });
  // The bits that vary tell how many addresses a warp asks for.
  const auto Before = Result.Varies;
  const Value Flat = Index.flatten();
  Result.absorb(Flat);
  Result.takeInputs(Pointer, Flat);
  for (Scope S : {Warp, Block})
    if (!Before[S] || !Flat.Varies[S])
      Result.Varies[S] = Before[S] | Flat.Varies[S];
  return Result;
}

std::optional<Value> Interpreter::launchVariable(const NamedDecl *Variable,
                                                 StringRef Member,
                                                 const Expr *At) {
  if (!isLaunchVariable(Variable))
    return std::nullopt;
  StringRef Name = Variable->getName();
  if (Name == "warpSize")
    return Value::constant(WarpSize);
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
    return BlockShape::gridDim(D);
  static constexpr StringRef ByThread[] = {
      "'threadIdx.x' differs in each thread",
      "'threadIdx.y' differs within a warp in a block of this shape",
      "'threadIdx.z' differs within a warp in a block of this shape"};
  static constexpr StringRef ByWarp[] = {"'threadIdx.x' differs between warps",
                                         "'threadIdx.y' differs between warps",
                                         "'threadIdx.z' differs between warps"};
  bool IsThread = Name == "threadIdx";
  Value V = IsThread ? Shape.threadIdx(D) : BlockShape::blockIdx(D);
  if (!V.asConstant())
    V.Why = step(Step::Source, At->getBeginLoc(), nullptr, nullptr,
                 !IsThread        ? "'blockIdx' differs between blocks"
                 : V.Varies[Warp] ? ByThread[D]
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
  if (!Any->asConstant()) {
    Any->Number = Site;
    Any->Base = 0;
    Any->Stride = 1;
  }
  return *Any;
}

static Value writePart(Value Whole, ArrayRef<Key> Path,
                       function_ref<Value(const Value &)> Change) {
  if (Path.empty())
    return Change(Whole);
  auto Write = [&](Key K) {
    return writePart(Whole.member(K), Path.drop_front(), Change);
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
  Whole.Members = share(std::move(Parts));
  return Whole;
}

/// The functions that the initializer of \p Table names, if any.
static Shared<Places> functionsIn(const VarDecl *Table) {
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
  return share<Places>(std::move(Functions));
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
    V.forgetNumbers();
    V.Number = Site;
    if (Lost)
      V.absorb(unknown(At, "can be changed through a pointer that escaped",
                       Variable));
    return V;
  }

  Value V = Value::uniform(Site);
  V.absorb(Address);
  if (V.Varies[Warp] && V.Source != Dependence::Coarse &&
      V.Source != Dependence::Reduced)
    V.Source = Dependence::Data;
  const bool Gathers = Variable && isShared(Variable) &&
                       Address.Varies[Block] == Address.Varies[Warp];
  V = traced(V, Gathers ? Step::Gathered : Step::Loaded, At->getBeginLoc(),
             Variable);
  if (At->getType().isVolatileQualified())
    V.absorb(unknown(At, "another warp can change this", nullptr, Block));
  if (P.Where == Place::Heap) {
    V.Varies = {};
    V.Source = Dependence::None;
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
  if (isConstantMemory(Global) && !Launches && Here.Live &&
      observe(Address).variesIn(Warp)) {
    ConstantRead &Read = Out.ConstantReads[At];
    Read.Table = Global;
    recordSetting(At);
    Read.Address.join(observe(Address));
    Read.Ways = std::max(Read.Ways, 1U << Address.choiceBits());
  }
  if (!At->getType()->isArithmeticType()) {
    auto [Entry, New] = Tables.try_emplace(Global);
    if (New)
      Entry->second = functionsIn(Global);
    V.Targets = Entry->second;
  }
  return V;
}

Value Interpreter::withinType(Value V, QualType Type) const {
  if (V.Known == Numbers{V.Known.Zero & (MaxBlockSize - 1)} && !V.Members)
    if (IntType Bounds = intType(Type); Bounds && Bounds.Width < 64)
      return convert(V, Bounds, Bounds);
  return V;
}

Value Interpreter::load(const Value &Address, const Expr *At) {
  const Places &From = Address.places();
  std::optional<Value> V;
  for (const Place &P : From) {
    Value Part = loadFrom(P, Address, At);
    V = V ? join(*V, Part, site(At)) : std::move(Part);
  }
  if (From.size() > 1 || From.front().Where == Place::Local) {
    Variance Which = Address.variance();
    if (Which.Source == Dependence::Index)
      Which.Source = Dependence::Derived;
    V->taint(Which, Address.Why);
  }
  return withinType(std::move(*V), At->getType());
}

void Interpreter::store(const Value &Address, const Value &V, const Expr *At,
                        bool Weak) {
  if (!Address.Targets)
    return escape(V);
  const uint64_t Site = numberOf(site(At), Address.Number);
  for (const Place &P : *Address.Targets) {
    if (P.Where != Place::Local) {
      Here.SharedWritten |= P.Decl && isShared(P.Decl);
      escape(V);
      continue;
    }
    if (Escaped.contains(P.Cell))
      escape(V);
    bool Certain = !Weak && !P.Blurred && Address.Targets->size() == 1 &&
                   !is_contained(P.Path, AnyElement);
    auto Change = [&](const Value &Old) {
      if (Certain)
        return V;
      Value New = P.Blurred ? join(Old.flatten(), V.flatten(), Site)
                            : join(Old, V, numberOf(Site, Old.Number));
      if (P.Blurred) {
        New.forgetNumbers();
        New.Number = Site;
      }
      return taintChanged(New, Old, Address.variance(), Address.Why);
    };
    Here.Cells.set(P.Cell, writePart(Here.Cells.get(P.Cell), P.Path, Change));
  }
}

/// Copies the part of an object that \p Class declares and inherits.
void Interpreter::storeFields(const Value &Address, const Value &V,
                              const CXXRecordDecl *Class, const Expr *At) {
  if (!Class || !Class->hasDefinition() || Class->isUnion() ||
      !Address.pointsToLocal())
    return store(Address, V, At);
  for (const CXXBaseSpecifier &Base : Class->bases())
    storeFields(Address, V, Base.getType()->getAsCXXRecordDecl(), At);
  for (const FieldDecl *Field : Class->fields())
    store(fieldAddress(Address, Field), V.member(fieldKey(Field)), At);
}

void Interpreter::escape(const Value &V) {
  if (!V.pointsToLocal())
    return;
  auto Reached = V.flatten().Targets;
  for (const Place &P : *Reached)
    if (P.Where == Place::Local && Escaped.insert(P.Cell).second)
      escape(Here.Cells.get(P.Cell));
}

} // namespace warplint
