#include "domain/Value.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warplint {

Value Value::constant(int64_t C, Ingredients Uses) {
  Value V = uniform(numberOf(C));
  V.Varying.Uses = Uses;
  V.Known = ValueRange::constant(C);
  return V;
}

Value Value::uniform(uint64_t Number) {
  Value V;
  V.Number = Number;
  return V;
}

Value Value::pointerTo(Place P, uint64_t Number) {
  Value V = uniform(Number);
  auto Only = makeIntrusiveRefCnt<Counted<Places>>(Places());
  Only->push_back(std::move(P));
  V.Pointees = std::move(Only);
  return V;
}

std::optional<LaneTable> Value::asTable() const {
  if (Known.isConstant())
    return LaneTable(Known.Lo);
  if (Form && Form->Exact && !Form->hasSymbols())
    return Form->table();
  return std::nullopt;
}

LaneForm Value::form() const {
  if (Known.isConstant())
    return LaneTable(Known.Lo);
  if (Form)
    return *Form;
  Symbol Own{Number, recipe(), Known.Lo, Known.Hi, uint8_t(Known.alignment())};
  Own.Differs = Varying.Doubts;
  for (Scope S : {Warp, Block, Grid})
    Own.Differs |= Varying.Bits[S] ? scopesFrom(S) : 0;
  Own.DependsOn = Varying.DependsOn;
  Own.From = From;
  return LaneForm(Own);
}

bool Value::pointsToLocal() const {
  if (Pointees &&
      any_of(*Pointees, [](const Place &P) { return P.Where == Place::Local; }))
    return true;
  return Members && any_of(*Members, [](const auto &M) {
           return M.second.pointsToLocal();
         });
}

void Value::setForm(LaneForm New) {
  Recipe = New.recipe();
  if (New.Exact)
    Number = New.number();
  const Symbol *Alone = New.Exact ? New.asSymbol() : nullptr;
  From = Alone ? Alone->From : nullptr;
  Form = Alone ? nullptr : freeze(std::move(New));
}

void Value::renumber(uint64_t New) {
  Number = New;
  Recipe = 0;
  Form.reset();
  From.reset();
  Comparisons.reset();
}

void Value::absorb(const Value &Other) {
  Varying.absorb(Other.Varying);
  if (!FromMask)
    FromMask = Other.Mask ? Other.Mask : Other.FromMask;
  if (!Undefined)
    Undefined = Other.Undefined;
  else if (Other.Undefined)
    Undefined = freeze(UndefinedLanes{
        Undefined->Threads | Other.Undefined->Threads, Undefined->Shuffle});
}

void Value::taint(const Variance &Gate, const Step *Cause) {
  if (Gate.uniformIn(Grid))
    return;
  if (Members) {
    MemberList Parts = *Members;
    for (auto &Part : Parts)
      Part.second.taint(Gate, Cause);
    Members = freeze(std::move(Parts));
  }
  VaryingBits Choice;
  for (Scope S : {Warp, Block, Grid})
    Choice.Bits[S] = Gate.variesIn(S);
  Choice.Doubts = Gate.Doubts;
  Choice.DependsOn = Gate.DependsOn;
  Choice.Uses = Gate.Uses & ~BlockIndex;
  Choice.Why = Cause;
  Varying.absorb(Choice);
  if (!Gate.uniformIn(Block)) {
    if (const Immutable<LaneForm> Lost = std::exchange(Form, nullptr);
        Lost && wantsDerivation())
      From = freeze(Derivation{*Lost});
    Comparisons.reset();
  }
  if (!Gate.uniformIn(Warp)) {
    Varying.Determines = 0;
    Varying.DeterminesWhen = {};
    Mask = nullptr;
  }
  normalize();
}

void Value::normalize() {
  Known.normalize();
  if (Known.isConstant() && !Pointees && !Members) {
    const MaskOrigin *Origin = Mask;
    *this = constant(Known.Lo, Varying.Uses & RunTime);
    Mask = Origin;
    return;
  }
  Varying.normalize(Known);
}

void Value::forgetNumbers(uint64_t NewNumber) {
  renumber(NewNumber);
  Known = {};
  for (uint64_t &Bits : Varying.Bits)
    Bits = Bits ? AllBits : 0;
  Varying.Determines = 0;
  Varying.DeterminesWhen = {};
  Mask = nullptr;
}

static Value::MemberList::const_iterator
findMember(const Value::MemberList &List, Key K) {
  return partition_point(List, [K](const auto &M) { return M.first < K; });
}

const Value *Value::listed(Key K) const {
  if (!Members)
    return nullptr;
  const auto Found = findMember(*Members, K);
  return Found != Members->end() && Found->first == K ? &Found->second
                                                      : nullptr;
}

Value Value::member(Key K) const {
  if (const Value *Part = listed(K))
    return *Part;
  if (const Value *Any = isElement(K) ? listed(AnyElement) : nullptr)
    return Any->instance(K);
  Value Rest = *this;
  Rest.Members.reset();
  return Rest.instance(K);
}

Value Value::instance(uint64_t Which) const {
  Value One = *this;
  if (!asConstant()) {
    One.renumber(numberOf(Number, Which));
    One.Recipe = Recipe ? numberOf(Recipe, Which) : 0;
  }
  if (Members) {
    MemberList Parts = *Members;
    for (auto &Part : Parts)
      Part.second = Part.second.instance(Which);
    One.Members = freeze(std::move(Parts));
  }
  return One;
}

void Value::setMember(Key K, Value V) {
  MemberList Parts;
  Parts.reserve((Members ? Members->size() : 0) + 1);
  if (Members)
    Parts = *Members;
  auto At = Parts.begin() + (findMember(Parts, K) - Parts.cbegin());
  if (At != Parts.end() && At->first == K)
    At->second = std::move(V);
  else
    Parts.emplace(At, K, std::move(V));
  Members = freeze(std::move(Parts));
}

Value Value::flatten() const {
  if (!Members)
    return *this;
  Value Flat = *this;
  Flat.Members.reset();
  Flat.forgetNumbers(Number);
  for (const auto &Part : *Members) {
    const Value Scalar = Part.second.flatten();
    Flat.absorb(Scalar);
    Flat.Pointees = join(Flat.Pointees, Scalar.Pointees);
    Flat.Number = numberOf(Flat.Number, Scalar.Number);
  }
  return Flat;
}

/// Whether both have the same members, and \p Same holds for each pair.
static bool sameMembers(const Value &A, const Value &B,
                        bool (Value::*Same)(const Value &) const) {
  return A.Members == B.Members ||
         (A.Members && B.Members &&
          llvm::equal(*A.Members, *B.Members, [&](auto &X, auto &Y) {
            return X.first == Y.first && (X.second.*Same)(Y.second);
          }));
}

bool Value::sameFacts(const Value &Other) const {
  return Known == Other.Known && Varying == Other.Varying &&
         Mask == Other.Mask && sameContents(Form, Other.Form) &&
         sameContents(Pointees, Other.Pointees) &&
         sameContents(Undefined, Other.Undefined) &&
         sameMembers(*this, Other, &Value::sameFacts);
}

bool Value::sameNumbers(const Value &Other) const {
  return Number == Other.Number &&
         sameMembers(*this, Other, &Value::sameNumbers);
}

void Value::dump(raw_ostream &Out,
                 function_ref<std::string(const Symbol &)> NameOf) const {
  const Value Scalar = flatten();
  Scalar.form().dump(Out, NameOf);
  Out << "; ";
  Scalar.Varying.dump(Out);
  if (!Scalar.asConstant() && isInt<32>(Scalar.Known.Hi + uint64_t(1)) &&
      isInt<32>(Scalar.Known.Lo)) {
    Out << "; ";
    Scalar.Known.dump(Out);
  }
}

} // namespace warplint
