#include "domain/VaryingBits.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace warplint {

Variance VaryingBits::variance() const {
  Variance Result{0, Doubts, DependsOn, Uses, Why};
  for (Scope S : {Warp, Block, Grid})
    if (Bits[S])
      Result.Varies |= scopesFrom(S);
  if (DependsOn == Dependence::Reduced) {
    Result.Varies &= scopesFrom(Grid);
    Result.Doubts = scopesFrom(Warp);
    Result.DependsOn = Dependence::None;
  }
  Result.DependsOn = std::min(Result.DependsOn, Dependence::Data);
  return Result;
}

/// The explanation of whichever varies most.
static const Step *strongerCause(const VaryingBits &A, const VaryingBits &B) {
  if (!A.Why || !B.Why)
    return A.Why ? A.Why : B.Why;
  Variance V = A.variance();
  V.join(B.variance());
  return V.Why;
}

void VaryingBits::absorb(const VaryingBits &Other) {
  Why = strongerCause(*this, Other);
  for (Scope S : {Warp, Block, Grid})
    if (Other.Bits[S])
      Bits[S] = AllBits;
  if (Other.Bits[Warp])
    Inputs = logWarpSize();
  Doubts |= Other.Doubts;
  Uses = mix(Uses, DependsOn, Other.Uses, Other.DependsOn);
  DataLanes |= Other.DataLanes;
  if (Other.DependsOn == Dependence::None)
    return;
  const bool Butterfly =
      DependsOn != Dependence::None &&
      std::max(DependsOn, Other.DependsOn) == Dependence::Swapped;
  OpenLanes = Other.OpenLanes | (DependsOn == Dependence::None ? 0 : OpenLanes);
  if (Other.DependsOn == Dependence::Swapped)
    SwappedLanes = Other.SwappedLanes;
  DependsOn = std::max(DependsOn, Other.DependsOn);
  if (Butterfly) {
    OpenLanes &= ~SwappedLanes;
    DependsOn = OpenLanes ? Dependence::Data : Dependence::Reduced;
  }
}

void VaryingBits::makeUniformIn(Scope S) {
  assert(S != Grid && "no proof spans blocks");
  std::fill_n(Bits.begin(), S + 1, 0);
  Doubts &= scopesFrom(Scope(S + 1));
}

void VaryingBits::normalize(const ValueRange &Known) {
  for (uint64_t &Varying : Bits)
    Varying &= ~(Known.Zero | Known.One);
  if (!Bits[Warp])
    DependsOn = Dependence::None;
  if (uniformIn(Grid))
    Why = nullptr;
}

VaryingBits VaryingBits::join(const VaryingBits &Other, bool Widen) const {
  VaryingBits J = *this;
  J.Why = strongerCause(*this, Other);
  for (Scope S : {Warp, Block, Grid}) {
    J.Bits[S] |= Other.Bits[S];
    if (Widen && Bits[S] && J.Bits[S] != Bits[S])
      J.Bits[S] = AllBits;
  }
  J.Inputs = std::max(choiceBits(), Other.choiceBits());
  if (Widen && Bits[Warp] && J.Inputs != choiceBits())
    J.Inputs = logWarpSize();
  J.Doubts |= Other.Doubts;
  J.Uses = mix(Uses, DependsOn, Other.Uses, Other.DependsOn);
  // A reduction's loop is entered with per-thread data and never left with it.
  const bool Reduces = Widen && (DependsOn == Dependence::Reduced ||
                                 Other.DependsOn == Dependence::Reduced);
  J.DependsOn =
      Reduces ? Dependence::Reduced : std::max(DependsOn, Other.DependsOn);
  // Where either has folded a bit, the paths are those of one reduction.
  J.OpenLanes &= Other.OpenLanes;
  J.DataLanes &= Other.DataLanes;
  J.Determines &= Other.Determines;
  J.DeterminesWhen[0] &= Other.DeterminesWhen[0];
  J.DeterminesWhen[1] &= Other.DeterminesWhen[1];
  return J;
}

bool VaryingBits::operator==(const VaryingBits &Other) const {
  auto Facts = [](const VaryingBits &V) {
    return std::tie(V.Bits, V.Doubts, V.DependsOn, V.Determines,
                    V.DeterminesWhen);
  };
  return Facts(*this) == Facts(Other) && choiceBits() == Other.choiceBits() &&
         !((Uses ^ Other.Uses) & (OtherThreads | WarpPlace));
}

void VaryingBits::dump(raw_ostream &Out) const {
  Out << nameOf(variance().classify());
  if (Bits[Warp] && Bits[Warp] != AllBits)
    Out << " in bits " << format_hex(Bits[Warp], 0);
}

} // namespace warplint
