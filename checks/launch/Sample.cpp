#include "launch/Sample.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warplint {

static void inherit(Sample &Result, const Sample &Operand) {
  Result.Is = std::max(Result.Is, Operand.Is);
  Result.Guessed |= Operand.Guessed;
}

Sample Sampler::derive(const Immutable<Derivation> &From, unsigned WarpIndex) {
  if (const auto Old = Derived.find({From.get(), WarpIndex});
      Old != Derived.end())
    return Old->second.second;
  Sample Result = of(From->Left, WarpIndex);
  const Sample Right = of(From->Right, WarpIndex);
  inherit(Result, Right);
  if (Result.Is == Sample::Known) {
    // Most operations are on sizes, which all lanes share.
    const size_t Distinct =
        all_equal(Result.Lanes) && all_equal(Right.Lanes) ? 1 : NvidiaLanes;
    for (size_t Lane = 0; Lane < Distinct; ++Lane) {
      const std::optional<int64_t> Folded =
          fold(From->Op, From->Type.wrap(Result.Lanes[Lane]),
               From->Type.wrap(Right.Lanes[Lane]), From->Type);
      Result.Lanes[Lane] = Folded.value_or(0);
      if (!Folded)
        Result.Is = Sample::Unknown;
    }
    std::fill(Result.Lanes.begin() + Distinct, Result.Lanes.end(),
              Result.Lanes.front());
  }
  Derived[{From.get(), WarpIndex}] = {From, Result};
  return Result;
}

Sample Sampler::of(const Symbol &S, unsigned WarpIndex) {
  const bool Uniform = S.uniformIn(Warp) || S.DependsOn == Dependence::Reduced;
  if (!Uniform && S.DependsOn >= Dependence::Data)
    return {Sample::Data};
  Sample Result = S.From ? derive(S.From, WarpIndex) : Sample{Sample::Unknown};
  // One guess over another says nothing of a size such as n / threads.
  const bool IsGuessedShare =
      Uniform && Result.Guessed && S.From && S.From->Op == clang::BO_Div &&
      Result.Lanes.front() < NvidiaLanes && S.uniformIn(Grid);
  if (Result.Is == Sample::Known && !IsGuessedShare) {
    if (Uniform)
      Result.Lanes.fill(int64_t(Result.Lanes.front()));
    return Result;
  }
  // Most warps agree on a quotient, and on a test of the index against a bound.
  if (!Uniform && S.DependsOn != Dependence::Coarse &&
      (S.DependsOn != Dependence::Index || !S.isTruth()))
    return Result;
  const bool IsPosition =
      S.IsJoin || (!S.uniformIn(Grid) && !S.Lo && S.Hi < INT32_MAX);
  Result = {Sample::Known, !IsPosition};
  Result.Lanes.fill(std::clamp<int64_t>(IsPosition ? S.Number == Advanced
                                        : Guess    ? Guess(S)
                                                   : GuessedSize,
                                        S.Lo, S.Hi));
  return Result;
}

Sample Sampler::of(const LaneForm &Form, unsigned WarpIndex) {
  Sample Sum;
  for (const Term &T : Form.terms()) {
    std::array<uint64_t, NvidiaLanes> Product{};
    if (const std::optional<int64_t> Constant = T.Factor.asConstant())
      Product.fill(*Constant);
    else
      for (unsigned Lane = 0; Lane < NvidiaLanes; ++Lane)
        Product[Lane] =
            T.Factor[std::min(WarpIndex * warpSize() + Lane, Threads - 1)];
    for (const Symbol &S : T.Symbols) {
      const Sample Factor = of(S, WarpIndex);
      inherit(Sum, Factor);
      for (unsigned Lane = 0; Lane < NvidiaLanes; ++Lane)
        Product[Lane] *= Factor.Lanes[Lane];
    }
    for (unsigned Lane = 0; Lane < NvidiaLanes; ++Lane)
      Sum.Lanes[Lane] = int64_t(Sum.Lanes[Lane] + Product[Lane]);
  }
  return Sum;
}

std::optional<int64_t> Sampler::first(const LaneForm &Form) {
  if (!Form.hasSymbols())
    return Form.table()[0];
  const Sample All = of(Form);
  return All.Is == Sample::Known && !All.Guessed
             ? std::optional(All.Lanes.front())
             : std::nullopt;
}

} // namespace warplint
