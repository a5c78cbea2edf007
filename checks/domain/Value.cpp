#include "domain/Value.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace warplint {

using MemberList = std::vector<std::pair<Key, Value>>;

bool Place::operator==(const Place &Other) const {
  return std::tie(Where, Blurred, Cell, Decl, Path) ==
         std::tie(Other.Where, Other.Blurred, Other.Cell, Other.Decl,
                  Other.Path);
}

bool Numbers::operator==(const Numbers &Other) const {
  return std::tie(Zero, One, Lo, Hi, Counts) ==
         std::tie(Other.Zero, Other.One, Other.Lo, Other.Hi, Other.Counts);
}

Value Value::constant(int64_t C) {
  Value V = uniform(numberOf(C));
  V.Known = {~uint64_t(C), uint64_t(C), C, C, C >= 0 && C <= INT32_MAX};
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
  V.Targets = std::move(Only);
  return V;
}

Variance Value::variance() const {
  Variance Result{0, Doubts, Source, Why};
  for (Scope S : {Warp, Block, Grid})
    if (Varies[S])
      Result.Varies |= scopesFrom(S);
  if (Source == Dependence::Reduced) {
    Result.Varies &= scopesFrom(Grid);
    Result.Doubts = scopesFrom(Warp);
    Result.Source = Dependence::None;
  }
  Result.Source = std::min(Result.Source, Dependence::Data);
  return Result;
}

const Places &Value::places() const {
  static const Places Untracked(1);
  if (Targets)
    return *Targets;
  return Untracked;
}

bool Value::pointsToLocal() const {
  if (Targets &&
      any_of(*Targets, [](const Place &P) { return P.Where == Place::Local; }))
    return true;
  return Members && any_of(*Members, [](const auto &M) {
           return M.second.pointsToLocal();
         });
}

/// The explanation of whichever value varies most.
static const Step *strongerCause(const Value &A, const Value &B) {
  if (!A.Why || !B.Why)
    return A.Why ? A.Why : B.Why;
  Variance V = A.variance();
  V.join(B.variance());
  return V.Why;
}

void Value::absorb(const Value &Other) {
  Why = strongerCause(*this, Other);
  for (Scope S : {Warp, Block, Grid})
    if (Other.Varies[S])
      Varies[S] = AllBits;
  if (Other.Varies[Warp])
    Inputs = LogWarpSize;
  Doubts |= Other.Doubts;
  UsesBlockIndex |= Other.UsesBlockIndex;
  if (!FromMask)
    FromMask = Other.Mask ? Other.Mask : Other.FromMask;
  bool Butterfly = std::min(Source, Other.Source) != Dependence::None &&
                   std::max(Source, Other.Source) == Dependence::Swapped;
  Source = Butterfly ? Dependence::Reduced : std::max(Source, Other.Source);
}

void Value::taint(const Variance &Gate, const Step *Cause) {
  if (Gate.uniformIn(Grid))
    return;
  if (Members) {
    MemberList Parts = *Members;
    for (auto &Part : Parts)
      Part.second.taint(Gate, Cause);
    Members = share<MemberList>(std::move(Parts));
  }
  Value Choice;
  for (Scope S : {Warp, Block, Grid})
    Choice.Varies[S] = Gate.variesIn(S);
  Choice.Doubts = Gate.Doubts;
  Choice.Source = Gate.Source;
  Choice.Why = Cause;
  absorb(Choice);
  if (!Gate.uniformIn(Block)) {
    Base = 0;
    Stride = 1;
  }
  if (!Gate.uniformIn(Warp)) {
    Pins = 0;
    PinsWhen = {};
    Mask = nullptr;
  }
  normalize();
}

void Value::normalize() {
  if (Known.Lo >= 0)
    Known.Zero |= maskLeadingOnes<uint64_t>(countl_zero(uint64_t(Known.Hi)));
  if (int64_t(Known.Zero) < 0) {
    Known.Lo = std::max(Known.Lo, int64_t(Known.One));
    Known.Hi = std::min(Known.Hi, int64_t(~Known.Zero));
  }
  if ((Known.Zero | Known.One) == AllBits)
    Known.Lo = Known.Hi = int64_t(Known.One);
  if (Known.Lo == Known.Hi && !Targets && !Members) {
    *this = constant(Known.Lo);
    return;
  }
  for (uint64_t &Bits : Varies)
    Bits &= ~(Known.Zero | Known.One);
  if (!Varies[Warp])
    Source = Dependence::None;
  if (uniformIn(Grid))
    Why = nullptr;
}

void Value::forgetNumbers() {
  Known = {};
  for (uint64_t &Bits : Varies)
    Bits = Bits ? AllBits : 0;
  Pins = 0;
  PinsWhen = {};
  Base = 0;
  Stride = 1;
  Mask = nullptr;
  Lanes.reset();
}

static MemberList::const_iterator findMember(const MemberList &List, Key K) {
  return partition_point(List, [K](const auto &M) { return M.first < K; });
}

const Value *Value::listed(Key K) const {
  if (!Members)
    return nullptr;
  if (auto Found = findMember(*Members, K);
      Found != Members->end() && Found->first == K)
    return &Found->second;
  if (isElement(K) && Members->front().first == AnyElement)
    return &Members->front().second;
  return nullptr;
}

Value Value::member(Key K) const {
  if (const Value *Part = listed(K))
    return *Part;
  Value Rest = *this;
  Rest.Members.reset();
  Rest.Number = numberOf(Number, K);
  Rest.Base = 0;
  Rest.Stride = 1;
  return Rest;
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
  Members = share<MemberList>(std::move(Parts));
}

/// Folds \p New into \p Old if they are elements of the same array.
static bool mergeElements(Place &Old, const Place &New) {
  if (Old.Where != New.Where || Old.Cell != New.Cell || Old.Decl != New.Decl ||
      Old.Blurred != New.Blurred || Old.Path.size() != New.Path.size())
    return false;
  for (auto [A, B] : zip(Old.Path, New.Path))
    if (A != B && !(isElement(A) && isElement(B)))
      return false;
  for (auto [A, B] : zip(Old.Path, New.Path))
    if (A != B)
      A = AnyElement;
  return true;
}

static Shared<Places> unite(const Value &A, const Value &B) {
  if (A.Targets == B.Targets)
    return A.Targets;
  Places Union = A.places();
  for (const Place &New : B.places())
    if (none_of(Union, [&](Place &Old) { return mergeElements(Old, New); }))
      Union.push_back(New);
  return Union == Value().places() ? nullptr : share(std::move(Union));
}

Value Value::flatten() const {
  if (!Members)
    return *this;
  Value Flat = *this;
  Flat.Members.reset();
  Flat.forgetNumbers();
  for (const auto &Part : *Members) {
    Value Scalar = Part.second.flatten();
    Flat.absorb(Scalar);
    Flat.Targets = unite(Flat, Scalar);
    Flat.Number = numberOf(Flat.Number, Scalar.Number);
  }
  return Flat;
}

template <typename T>
static bool samePointee(const Shared<T> &A, const Shared<T> &B) {
  return A == B ||
         (A && B && static_cast<const T &>(*A) == static_cast<const T &>(*B));
}

bool Value::sameFacts(const Value &Other) const {
  auto Scalar = [](const Value &V) {
    return std::tie(V.Known, V.Varies, V.Doubts, V.Source, V.Pins, V.PinsWhen,
                    V.Base, V.Stride, V.Mask);
  };
  if (Scalar(*this) != Scalar(Other) || choiceBits() != Other.choiceBits() ||
      !samePointee(Lanes, Other.Lanes) || !samePointee(Targets, Other.Targets))
    return false;
  if (Members == Other.Members)
    return true;
  return Members && Other.Members &&
         llvm::equal(
             *Members, *Other.Members, [](const auto &A, const auto &B) {
               return A.first == B.first && A.second.sameFacts(B.second);
             });
}

bool Value::sameNumbers(const Value &Other) const {
  return Number == Other.Number &&
         (Members == Other.Members ||
          (Members && Other.Members &&
           llvm::equal(*Members, *Other.Members,
                       [](const auto &A, const auto &B) {
                         return A.second.sameNumbers(B.second);
                       })));
}

/// Gives \p Result a member for each key of \p A or \p B.
static void
combineMembers(Value &Result, const Value &A, const Value &B,
               function_ref<Value(Key, const Value &, const Value &)> Combine) {
  if (!A.Members && !B.Members)
    return;
  auto ListOf = [](const Value &V) {
    return V.Members ? ArrayRef(V.Members->data(), V.Members->size())
                     : ArrayRef<MemberList::value_type>();
  };
  auto X = ListOf(A), Y = ListOf(B);
  MemberList Parts;
  Parts.reserve(std::max(X.size(), Y.size()));
  while (!X.empty() || !Y.empty()) {
    const Key K = std::min(X.empty() ? AllBits : X.front().first,
                           Y.empty() ? AllBits : Y.front().first);
    const bool InA = !X.empty() && X.front().first == K;
    const bool InB = !Y.empty() && Y.front().first == K;
    Parts.emplace_back(K, InA && InB
                              ? Combine(K, X.front().second, Y.front().second)
                              : Combine(K, A.member(K), B.member(K)));
    X = X.drop_front(InA);
    Y = Y.drop_front(InB);
  }
  Result.Members = share<MemberList>(std::move(Parts));
}

static Numbers joinNumbers(const Numbers &A, const Numbers &B, bool Widen) {
  Numbers J{A.Zero & B.Zero, A.One & B.One, std::min(A.Lo, B.Lo),
            std::max(A.Hi, B.Hi), A.Counts && B.Counts};
  if (!Widen)
    return J;
  const Numbers Top;
  if (J.Lo < A.Lo)
    J.Lo = J.Lo >= 0 ? 0 : Top.Lo;
  if (J.Hi > A.Hi)
    J.Hi = Top.Hi;
  if (uint64_t Lost = (A.Zero ^ J.Zero) | (A.One ^ J.One)) {
    // Only an alignment survives, and only one that is not shrinking.
    bool Shrinks = A.Lo != A.Hi && countr_one(A.Zero) > countr_one(J.Zero) &&
                   countr_one(J.Zero) < 5;
    uint64_t Keep = Shrinks || B.Hi < A.Lo
                        ? 0
                        : maskTrailingOnes<uint64_t>(countr_zero(Lost));
    J.Zero &= Keep;
    J.One &= Keep;
  }
  return J;
}

Value join(const Value &A, const Value &B, uint64_t Site, bool Widen) {
  if (A.Number == B.Number && A.Members == B.Members && A.sameFacts(B))
    return A;
  Value J = A;
  J.Number = A.Number == B.Number ? A.Number : Site;
  J.Known = joinNumbers(A.Known, B.Known, Widen);
  J.Why = strongerCause(A, B);
  for (Scope S : {Warp, Block, Grid}) {
    J.Varies[S] |= B.Varies[S];
    if (Widen && A.Varies[S] && J.Varies[S] != A.Varies[S])
      J.Varies[S] = AllBits;
  }
  J.Inputs = std::max(A.choiceBits(), B.choiceBits());
  if (Widen && A.Varies[Warp] && J.Inputs != A.choiceBits())
    J.Inputs = LogWarpSize;
  J.Doubts |= B.Doubts;
  J.UsesBlockIndex |= B.UsesBlockIndex;
  // A reduction's loop is entered with per-thread data and never left with it.
  bool Reduces = Widen && (A.Source == Dependence::Reduced ||
                           B.Source == Dependence::Reduced);
  J.Source = Reduces ? Dependence::Reduced : std::max(A.Source, B.Source);
  J.Pins &= B.Pins;
  J.PinsWhen[0] &= B.PinsWhen[0];
  J.PinsWhen[1] &= B.PinsWhen[1];
  bool SameForm =
      A.base() == B.base() && A.Stride == B.Stride && A.base() != J.Number;
  J.Base = SameForm ? A.base() : 0;
  J.Stride = SameForm ? A.Stride : 1;
  if (!J.FromMask)
    J.FromMask = B.FromMask;
  if (A.Mask != B.Mask)
    J.Mask = nullptr;
  if (!samePointee(A.Lanes, B.Lanes))
    J.Lanes.reset();
  J.Targets = unite(A, B);
  combineMembers(J, A, B, [&](Key K, const Value &X, const Value &Y) {
    return join(X, Y, numberOf(Site, K), Widen);
  });
  J.normalize();
  return J;
}

/// Applies \p Change to the scalar part of \p V alone.
static Value changeRest(Value V, function_ref<void(Value &)> Change) {
  V.Members.reset();
  Change(V);
  return V;
}

Value taintChanged(const Value &V, const Value &Reference, const Variance &Gate,
                   const Step *Cause) {
  if (Gate.uniformIn(Grid) ||
      (V.Number == Reference.Number && V.Members == Reference.Members))
    return V;
  Value Result = changeRest(V, [&](Value &Rest) {
    if (Rest.Number != Reference.Number)
      Rest.taint(Gate, Cause);
  });
  combineMembers(Result, V, Reference,
                 [&](Key, const Value &X, const Value &Y) {
                   return taintChanged(X, Y, Gate, Cause);
                 });
  return Result;
}

Value rejoin(const Value &V, const Value &Earlier, uint64_t Site) {
  if (Earlier.Number != Site &&
      (!Earlier.Members || Earlier.Members == V.Members))
    return V;
  Value Result = changeRest(V, [&](Value &Rest) {
    if (Earlier.Number == Site)
      Rest = join(changeRest(Earlier, [](Value &) {}), Rest, Site, true);
  });
  combineMembers(Result, V, Earlier,
                 [&](Key K, const Value &X, const Value &Y) {
                   return rejoin(X, Y, numberOf(Site, K));
                 });
  return Result;
}

} // namespace warplint
