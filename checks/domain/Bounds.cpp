#include "domain/Bounds.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warplint {

void Bounds::push(Value Narrowed) {
  Narrowed.Comparisons.reset();
  Last = freeze(Link{std::move(Narrowed), Last, Last ? Last->Depth + 1 : 1});
}

void Bounds::add(const Value &V, int64_t Lo, int64_t Hi) {
  if (V.asConstant() || V.Members || (Lo <= V.Known.Lo && Hi >= V.Known.Hi))
    return;
  Value Narrowed = V;
  Narrowed.Known.narrow(Lo, Hi);
  // Its bits outlast a join: 32 or 96 is a multiple of 32.
  if (Lo == Hi)
    Narrowed.Known.meet(ValueRange::constant(Lo));
  push(std::move(Narrowed));
}

void Bounds::assume(const Value &Holds) {
  if (Holds.uniformIn(Grid) && !Holds.Comparisons) {
    add(Holds, 1, 1);
    // It may be the negation of a flag.
    Value Opposite = Value::uniform(~Holds.Number);
    Opposite.Recipe = ~Holds.recipe();
    add(Opposite, 0, 0);
  }
  for (const Comparison &Test : comparisonsOf(Holds)) {
    const std::optional<bool> Outcome = Test.OutcomeWhen[true];
    if (!Outcome || Test.IsReal || Test.Left.Pointees || Test.Right.Pointees)
      continue;
    if (Test.IsEquality) {
      for (auto [Own, Other] : {std::pair(&Test.Left, &Test.Right),
                                std::pair(&Test.Right, &Test.Left)})
        if (*Outcome)
          add(*Own, Other->Known.Lo, Other->Known.Hi);
        else if (const auto Excluded = Other->asConstant())
          if (const int64_t Lo = of(*Own).Lo; Excluded == Lo && Lo < INT64_MAX)
            add(*Own, Lo + 1, INT64_MAX);
      continue;
    }
    const Value &Less = *Outcome ? Test.Left : Test.Right;
    const Value &More = *Outcome ? Test.Right : Test.Left;
    // An unsigned number from 2^63 on counts as negative here. What lies below
    // a number that is not does not.
    auto IsPlain = [](const Value &V) {
      return V.Known.Lo >= 0 || V.Known.fits(Int32);
    };
    if (IsPlain(More))
      add(Less, INT64_MIN, More.Known.Hi - *Outcome);
    if (IsPlain(Less) && Less.Known.Lo < INT64_MAX)
      add(More, Less.Known.Lo + *Outcome, INT64_MAX);
  }
}

void Bounds::forget(uint64_t Recipe) {
  SmallVector<const Value *> Others;
  const Immutable<Link> Old = Last;
  size_t Newer = 0;
  for (const Link *One = Old.get(); One; One = One->Earlier.get())
    if (One->Tested.recipe() != Recipe) {
      Others.push_back(&One->Tested);
    } else {
      Last = One->Earlier;
      Newer = Others.size();
    }
  for (const Value *V : reverse(ArrayRef(Others).take_front(Newer)))
    push(*V);
}

void Bounds::join(const Bounds &Other) {
  SmallVector<const Value *> Own, Others;
  Immutable<Link> A = Last, B = Other.Last;
  while (A != B) {
    const bool IsOwn = A && (!B || A->Depth >= B->Depth);
    Immutable<Link> &Deeper = IsOwn ? A : B;
    (IsOwn ? Own : Others).push_back(&Deeper->Tested);
    Deeper = Immutable<Link>(Deeper->Earlier);
  }
  const Immutable<Link> Kept = std::exchange(Last, A);
  auto RangeIn = [](ArrayRef<const Value *> All, const Value &V) {
    ValueRange Range;
    for (const Value *One : All)
      if (One->Number == V.Number)
        Range.meet(One->Known);
    return Range;
  };
  for (const Value *V : Own) {
    const ValueRange Both = RangeIn(Own, *V).join(RangeIn(Others, *V));
    if (Both == ValueRange())
      continue;
    Value Joined = *V;
    Joined.Known = Both;
    push(std::move(Joined));
  }
}

ValueRange Bounds::of(const Value &V) const {
  ValueRange Range = V.Known;
  forEach([&](const Value &One) {
    if (One.Number == V.Number)
      Range.meet(One.Known);
  });
  return Range;
}

void Bounds::forEach(function_ref<void(const Value &)> Visit) const {
  for (const Link *One = Last.get(); One; One = One->Earlier.get())
    Visit(One->Tested);
}

} // namespace warplint
