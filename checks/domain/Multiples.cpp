#include "domain/Multiples.h"
#include "domain/Arithmetic.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warplint {

constexpr size_t MostMultiples = 8;

static bool isProduct(const LaneForm &Form) {
  const Term Common = Form.commonFactor();
  return Common.Factor[0] > 1 || Common.Symbols.size() > 1;
}

/// The side of \p Test that is zero where the whole condition holds. A
/// remainder that is not positive is taken for zero, as no size is negative.
static const Value *zeroIn(const Comparison &Test) {
  if (Test.IsReal || Test.OutcomeWhen[1] != Test.IsEquality)
    return nullptr;
  if (Test.Left.asConstant() == 0)
    return &Test.Right;
  return Test.IsEquality && Test.Right.asConstant() == 0 ? &Test.Left : nullptr;
}

void Multiples::assume(const Value &Holds) {
  for (const Comparison &Test : comparisonsOf(Holds)) {
    const Value *Rest = zeroIn(Test);
    if (!Rest || Rest->variance().variesIn(Block))
      continue;
    std::optional<LaneForm> Form = asRemainder(*Rest);
    if (!Form || (Zeros && (Zeros->size() == MostMultiples ||
                            is_contained(*Zeros, *Form))))
      continue;
    std::vector<LaneForm> All;
    if (Zeros)
      All = *Zeros;
    All.push_back(std::move(*Form));
    Zeros = freeze(std::move(All));
  }
}

void Multiples::join(const Multiples &Other) {
  if (!Zeros || !Other.Zeros) {
    Zeros.reset();
  } else if (Zeros != Other.Zeros) {
    std::vector<LaneForm> Both = *Zeros;
    erase_if(Both, [&](auto &One) { return !is_contained(*Other.Zeros, One); });
    Zeros = freeze(std::move(Both));
  }
}

Value Multiples::factor(const Value &V) const {
  if (!Zeros || V.Members || V.Pointees || V.variance().variesIn(Block))
    return V;
  const LaneForm Own = V.form();
  for (const LaneForm &Zero : *Zeros) {
    // Where n is a multiple, so is k * n.
    const LaneForm Whole =
        Zero.filter([](const Term &T) { return T.Factor.asConstant() == 1; });
    const Symbol *Alone = Whole.asSymbol();
    std::optional<LaneForm> Rounded =
        Alone ? Zero.times(Own.factorOf(Alone->Number)) : Zero;
    if (Rounded)
      Rounded = Own.minus(*Rounded);
    if (!Rounded || *Rounded == Own || !isProduct(*Rounded))
      continue;
    Value Result = V;
    Result.Known.Zero |= maskTrailingOnes<uint64_t>(Rounded->alignment());
    Result.setForm(std::move(*Rounded));
    return Result;
  }
  return V;
}

} // namespace warplint
