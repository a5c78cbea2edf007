#include "domain/Join.h"
#include "domain/Conditions.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warplint {

/// Gives \p Result a member for each key of \p A or \p B.
static void
combineMembers(Value &Result, const Value &A, const Value &B,
               function_ref<Value(Key, const Value &, const Value &)> Combine) {
  if (!A.Members && !B.Members)
    return;
  auto ListOf = [](const Value &V) {
    return V.Members ? ArrayRef(V.Members->data(), V.Members->size())
                     : ArrayRef<Value::MemberList::value_type>();
  };
  auto X = ListOf(A), Y = ListOf(B);
  Value::MemberList Parts;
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
  Result.Members = freeze(std::move(Parts));
}

static bool isSame(const Value &A, const Value &B) {
  return A.Number == B.Number && A.Members == B.Members && A.sameFacts(B);
}

/// Whether a form could say more of a join with \p V than a symbol does.
static bool hasStructure(const Value &V) {
  return V.Form || (V.Known.IsIndex && !V.asConstant());
}

Immutable<Derivation> eitherOf(const Value &A, const Value &B) {
  const Value &One = A.variance().Varies > B.variance().Varies ? A : B;
  if (!One.From)
    return freeze(Derivation{One.form()});
  if (!One.From->IsExact)
    return One.From;
  Derivation Example = *One.From;
  Example.IsExact = false;
  return freeze(std::move(Example));
}

/// The join of \p A and \p B without their members.
static Value joinScalars(const Value &A, const Value &B, uint64_t Site,
                         bool Widen) {
  Value J = A;
  J.Members.reset();
  J.Known = Widen ? A.Known.widen(B.Known) : A.Known.join(B.Known);
  J.Varying = A.Varying.join(B.Varying, Widen);
  J.Pointees = join(A.Pointees, B.Pointees);
  if (A.Mask != B.Mask)
    J.Mask = nullptr;
  if (!J.FromMask)
    J.FromMask = B.FromMask;
  if (B.Undefined)
    J.Undefined = freeze(UndefinedLanes{
        B.Undefined->Threads | (A.Undefined ? A : B).Undefined->Threads,
        (A.Undefined ? A : B).Undefined->Shuffle});
  if (A.Number == B.Number && sameContents(A.Form, B.Form)) {
    // What is known of the operands may have shrunk since A was computed.
    J.Comparisons = B.Comparisons;
    return J;
  }
  J.renumber(Site);
  if (J.wantsDerivation())
    J.From = eitherOf(A, B);
  if (!hasStructure(A) && !hasStructure(B))
    return J;
  // A form without Site would hide from a loop that the value changes.
  if (std::optional<LaneForm> Both = A.form().join(B.form(), Site);
      Both && !Both->asSymbol() &&
      (Both->mentions(Site) || A.Number == B.Number)) {
    // Site is now a symbol in the value, so it cannot number the whole too.
    J.Number = ~Site;
    J.setForm(std::move(*Both));
  }
  return J;
}

Value join(const Value &A, const Value &B, uint64_t Site, bool Widen) {
  if (isSame(A, B))
    return A;
  Value J = joinScalars(A, B, Site, Widen);
  combineMembers(J, A, B, [&](Key K, const Value &X, const Value &Y) {
    return join(X, Y, numberOf(Site, K), Widen);
  });
  J.normalize();
  return J;
}

static ThreadSet undefinedIn(const Value &V) {
  return V.Undefined ? V.Undefined->Threads : ThreadSet();
}

Immutable<UndefinedLanes> undefinedAmong(const Value &A, const ThreadSet &WithA,
                                         const Value &B,
                                         const ThreadSet &WithB) {
  const ThreadSet Threads = (undefinedIn(A) & undefinedIn(B)) |
                            (undefinedIn(A) & WithA & ~WithB) |
                            (undefinedIn(B) & WithB & ~WithA);
  if (Threads.empty())
    return nullptr;
  return freeze(
      UndefinedLanes{Threads, (A.Undefined ? A : B).Undefined->Shuffle});
}

Immutable<UndefinedLanes> undefinedAfter(const Value &Condition, const Value &A,
                                         const Value &B) {
  const Value *Some = A.Undefined ? &A : B.Undefined ? &B : &Condition;
  if (!Some->Undefined)
    return nullptr;
  ThreadSet Threads = undefinedIn(A) & undefinedIn(B);
  if (const std::optional<LaneTable> Table = Condition.asTable())
    Threads = (undefinedIn(A) & ~Table->nonZero()) |
              (undefinedIn(B) & Table->nonZero());
  Threads = Threads | undefinedIn(Condition);
  return Threads.empty()
             ? nullptr
             : freeze(UndefinedLanes{Threads, Some->Undefined->Shuffle});
}

/// The form of `Condition ? B : A`, which is A + Condition * (B - A).
static std::optional<LaneForm> select(const Value &Condition, const Value &A,
                                      const Value &B) {
  auto IsFormed = [](const Value &V) { return V.Form || V.asConstant(); };
  const std::optional<LaneTable> Table = Condition.asTable();
  if (!Table || !IsFormed(A) || !IsFormed(B))
    return std::nullopt;
  std::optional<LaneForm> Change = B.form().minus(A.form());
  if (Change)
    Change = Change->times(*Table);
  return Change ? A.form().plus(*Change) : std::nullopt;
}

static bool isFlag(const Value &V) {
  return V.asConstant() && V.Known.isTruth() && !V.Members && !V.Pointees;
}

Value choose(const Value &A, const Value &B, uint64_t Site, const Choice &By) {
  if (isSame(A, B))
    return A;
  // `c ? 1 : 0` is c.
  if (By.Condition && By.Gate.variesIn(Warp) && isFlag(A) && isFlag(B) &&
      A.Known.Lo != B.Known.Lo) {
    Value Flag = B.Known.Lo ? *By.Condition : logicalNot(*By.Condition);
    Flag.Varying.Why = By.Cause;
    return Flag;
  }
  Value J = joinScalars(A, B, Site, /*Widen=*/false);
  if (A.Number != B.Number) {
    J.taint(By.Gate, By.Cause);
    if (By.Condition) {
      J.Undefined = undefinedAfter(*By.Condition, A, B);
      if (std::optional<LaneForm> Picked = select(*By.Condition, A, B))
        J.setForm(std::move(*Picked));
    }
  }
  combineMembers(J, A, B, [&](Key K, const Value &X, const Value &Y) {
    return choose(X, Y, numberOf(Site, K), By);
  });
  J.normalize();
  return J;
}

static Value withoutMembers(Value V) {
  V.Members.reset();
  return V;
}

Value taintChanged(const Value &V, const Value &Reference, const Variance &Gate,
                   const Step *Cause) {
  if (Gate.uniformIn(Grid) ||
      (V.Number == Reference.Number && V.Members == Reference.Members))
    return V;
  Value Result = withoutMembers(V);
  if (V.Number != Reference.Number)
    Result.taint(Gate, Cause);
  combineMembers(Result, V, Reference,
                 [&](Key, const Value &X, const Value &Y) {
                   return taintChanged(X, Y, Gate, Cause);
                 });
  return Result;
}

Value rejoin(const Value &V, const Value &Earlier, uint64_t Site) {
  const bool Joined = Earlier.mentions(Site);
  if (!Joined && (!Earlier.Members || Earlier.Members == V.Members))
    return V;
  Value Result = withoutMembers(V);
  if (Joined) {
    // The form starts from this entry's value, not from the earlier one's.
    Value Start = withoutMembers(Earlier);
    if (Earlier.Form)
      if (auto Moved = V.form().plus(Earlier.Form->filter(
              [&](const Term &T) { return T.mentions(Site); })))
        Start.setForm(std::move(*Moved));
    Result = join(Start, Result, Site, /*Widen=*/true);
  }
  combineMembers(Result, V, Earlier,
                 [&](Key K, const Value &X, const Value &Y) {
                   return rejoin(X, Y, numberOf(Site, K));
                 });
  return Result;
}

} // namespace warplint
