// Arithmetic on addresses.
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Value Interpreter::addressOf(unsigned Cell, const Decl *Variable) {
  return Value::pointerTo({Place::Local, false, Cell, Variable, {}},
                          numberOf(Place::Local, Cell));
}

/// Whether the interpreter knows the parts of what is at \p P, by their keys.
/// It has no use for an address in bytes then.
static bool isTracked(const Place &P) {
  return P.Where == Place::Local || isLaunchVariable(P.Decl);
}

/// A pointer like \p Pointer, with \p Change applied to each tracked place.
static Value movePointer(const Value &Pointer, uint64_t Number,
                         function_ref<void(Place &)> Change) {
  Value Result = Pointer.flatten();
  if (Number != Result.Number)
    Result.renumber(Number);
  Result.Known = {};
  Result.Varying.Determines = 0;
  if (!Result.Pointees)
    return Result;
  auto IsTracked = [](const Place &P) { return !P.Blurred && isTracked(P); };
  if (none_of(*Result.Pointees, IsTracked))
    return Result;
  auto Moved = makeIntrusiveRefCnt<Counted<Places>>(*Result.Pointees);
  for_each(make_filter_range(*Moved, IsTracked), Change);
  Result.Pointees = std::move(Moved);
  return Result;
}

static bool hasAddress(const Value &Pointer) {
  return !Pointer.Members && none_of(Pointer.places(), isTracked);
}

/// Notes that \p Result is \p Pointer plus \p Bytes.
static void addBytes(Value &Result, const Value &Pointer,
                     const std::optional<LaneForm> &Bytes) {
  if (std::optional<LaneForm> Sum =
          Bytes ? Pointer.form().plus(*Bytes) : std::nullopt)
    Result.setForm(std::move(*Sum));
}

Value Interpreter::fieldAddress(const Value &Object,
                                const FieldDecl *Field) const {
  Value Result =
      movePointer(Object, numberOf(Object.Number, Field), [&](Place &P) {
        if (Field->getParent()->isUnion())
          P.Blurred = true;
        else
          P.Path.push_back(fieldKey(Field));
      });
  if (hasAddress(Object) && !Field->isInvalidDecl() &&
      sizeOf(Ctx->getCanonicalTagType(Field->getParent())))
    addBytes(Result, Object,
             LaneForm(int64_t(Ctx->getFieldOffset(Field) / CHAR_BIT)));
  // A whole and its first field are different things to load.
  Result.Recipe = numberOf(Object.recipe(), Field);
  return Result;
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

/// As another type, a pointer to a scalar field can cover the next ones too. So
/// does one to any field that is smaller than the \p Bytes of that type.
Value Interpreter::reinterpret(const Value &Pointer, uint64_t Bytes) const {
  Value Result = blur(movePointer(Pointer, Pointer.Number, [](Place &P) {
    if (!P.Path.empty() && !isElement(P.Path.back()) &&
        fieldOf(P.Path.back())->getType()->isScalarType())
      P.Path.pop_back();
  }));
  if (!Result.pointsToLocal())
    return Result;
  // It may have been blurred on its way, as a void pointer.
  auto Wider = makeIntrusiveRefCnt<Counted<Places>>(*Result.Pointees);
  for (Place &P : *Wider)
    while (P.Blurred && !P.Path.empty() && Bytes &&
           (isElement(P.Path.back()) ||
            sizeOf(fieldOf(P.Path.back())->getType()) < Bytes))
      P.Path.pop_back();
  Result.Pointees = std::move(Wider);
  return Result;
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

Value Interpreter::elementAddress(const Value &Pointer, const Value &Index,
                                  uint64_t Size) {
  std::optional<int64_t> Offset = Index.asConstant();
  if (Offset == 0)
    return Pointer;
  Value Result = movePointer(
      Pointer, numberOf(Pointer.Number, Index.Number, Size), [&](Place &P) {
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
  const auto Before = Result.Varying.Bits;
  const Value Flat = Index.flatten();
  Result.absorb(Flat);
  Result.Varying.takeInputs(Pointer.Varying, Flat.Varying);
  for (Scope S : {Warp, Block})
    if (!Before[S] || !Flat.Varying.Bits[S])
      Result.Varying.Bits[S] = Before[S] | Flat.Varying.Bits[S];
  Result.Recipe = numberOf(Pointer.recipe(), Flat.recipe());
  Result.ElementSize = Size;
  if (Size && hasAddress(Pointer))
    addBytes(Result, Pointer, Flat.form().times(LaneTable(int64_t(Size))));
  return Result;
}

Address AccessEvent::address() const {
  auto SpaceOf = [&](const Place &P) {
    if (P.Where == Place::Local)
      return MemorySpace::Local;
    if (P.Where == Place::Global)
      return isShared(P.Decl)           ? MemorySpace::Shared
             : isConstantMemory(P.Decl) ? MemorySpace::Constant
                                        : MemorySpace::Global;
    // The host can pass a kernel no other pointer than one to global memory.
    return Pointer.Varying.Doubts >> Warp & 1 ? MemorySpace::Unknown
                                              : MemorySpace::Global;
  };
  const Places &All = Pointer.places();
  Address Result{all_equal(map_range(All, SpaceOf)) ? SpaceOf(All.front())
                                                    : MemorySpace::Unknown,
                 nullptr, Pointer.form()};
  if (All.size() != 1 || All.front().Where != Place::Global)
    return Result;
  const Decl *Object = All.front().Decl;
  if (const auto Offset =
          Result.Bytes.minus(Value::uniform(numberOf(Object)).form())) {
    Result.Object = Object;
    Result.Bytes = *Offset;
  }
  return Result;
}

} // namespace warplint
