#include "simulation/Replay.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

int64_t Replay::valueOf(const Numbers &N) {
  if (N.Origin)
    return valueOf(*N.Origin);
  IsOpaque |= bool(N.From & (Inexact | AnyUnknown));
  return N[Thread];
}

static bool standsForNegative(int64_t Unsigned) {
  return Unsigned >= int64_t(3) << 30;
}

int64_t Replay::operate(const Calculation &Step) {
  const Calculation *Before = Wrapped;
  const int64_t A = valueOf(Step.A), B = valueOf(Step.B);
  const int64_t Result = calculate(Step.Op, A, B, Step.Type)[0];
  // A hash wraps on purpose, and is then cut to size.
  if (!is_contained({BO_Add, BO_Sub, BO_Mul, BO_Div, BO_Shl}, Step.Op))
    Wrapped = Before;
  // An unsigned number with its top bit set may stand for a negative one.
  else if (!Wrapped && !Step.Type.IsReal && Step.Type.Bytes == 4 &&
           isUInt<31>(A) && isUInt<31>(B) &&
           (Step.Op == BO_Mul || Step.Op == BO_Add) &&
           Result != (Step.Op == BO_Mul ? A * B : A + B))
    Wrapped = &Step;
  return Result;
}

int64_t Replay::valueOf(const Calculation &Step) {
  switch (Step.Is) {
  case Calculation::Quantity:
    return Step.Type.wrap(In.Values[Step.Key]);
  case Calculation::BlockIndex:
    return In.BlockIndex[Step.Key];
  case Calculation::Datum:
    if (const auto Given = In.Data.find(Step.Key); Given != In.Data.end())
      return Given->second;
    return ShakesData && !Step.Type.IsPointer && !Step.Type.IsReal
               ? Step.Type.wrap(Step.A[Thread] + scramble(Step.Key) % 4096)
               : Step.A[Thread];
  case Calculation::Operation:
    return operate(Step);
  case Calculation::Element: {
    const uint64_t Start = valueOf(Step.A);
    return int64_t(Start + valueOf(Step.B) * Step.Key);
  }
  case Calculation::Conversion: {
    const int64_t Whole = valueOf(Step.A);
    const int64_t Result = convert(Whole, Step.Source, Step.Type)[0];
    // As in `int i = blockIdx.x * width`, where the product is unsigned.
    if (const Calculation *Product = Step.A.Origin.get();
        !Wrapped && Product && Step.Type.Bytes == 4 && Step.Source.Bytes == 4 &&
        !Step.Type.IsReal && !Step.Source.IsReal && Result < 0 && Whole > 0 &&
        is_contained({BO_Add, BO_Mul}, Product->Op) &&
        !standsForNegative(valueOf(Product->A)) &&
        !standsForNegative(valueOf(Product->B)))
      Wrapped = Product;
    return Result;
  }
  case Calculation::Borrowed: {
    const SaveAndRestore Other(Thread, unsigned(Step.Key));
    return valueOf(Step.A);
  }
  case Calculation::Least:
  case Calculation::Greatest: {
    const int64_t First = valueOf(Step.A);
    return extreme(Step.Is, First, valueOf(Step.B), Step.Type)[0];
  }
  case Calculation::Blend:
    return valueOf(Step.Where->contains(Thread) ? Step.A : Step.B);
  }
  llvm_unreachable("a calculation of no kind");
}

void forEachCalculation(const Numbers &N,
                        function_ref<void(const Calculation &)> Visit) {
  if (!N.Origin)
    return;
  Visit(*N.Origin);
  forEachCalculation(N.Origin->A, Visit);
  forEachCalculation(N.Origin->B, Visit);
}

} // namespace warplint::simulation
