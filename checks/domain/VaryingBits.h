// The domain of variance: which bits of a value can differ between threads.
#ifndef WARPLINT_DOMAIN_VARYINGBITS_H
#define WARPLINT_DOMAIN_VARYINGBITS_H

#include "domain/ValueRange.h"
#include "domain/Variance.h"
#include <array>

namespace warplint {

/// Contract: two threads of scope S that are at one place together agree on all
/// bits outside Bits[S], unless Doubts has S. The default is a uniform value.
struct VaryingBits {
  std::array<uint64_t, NumScopes> Bits{};
  const Step *Why = nullptr;
  Scopes Doubts = 0;
  Dependence DependsOn = Dependence::None;
  Ingredients Uses = 0;
  /// How many varying bits went into it; see choiceBits().
  uint8_t Inputs = logWarpSize();
  /// The dimensions of threadIdx, one bit each, that two lanes share if they
  /// agree on the value: `threadIdx.x + n` determines x.
  uint8_t Determines = 0;
  /// For a condition, those that lanes share if it is false, or true, in both:
  /// `threadIdx.x == n` determines x where it is true.
  std::array<uint8_t, 2> DeterminesWhen{};
  // Sets of the bits of a lane's number. They decide what is worth saying.
  /// Those that no step of a butterfly has folded, and those that pick other
  /// data.
  uint8_t OpenLanes = warpSize() - 1, DataLanes = 0;
  /// For one half of a butterfly, those that it was exchanged across.
  uint8_t SwappedLanes = warpSize() - 1;

  bool uniformIn(Scope S) const { return !Bits[S] && !(Doubts >> S & 1); }
  /// A warp holds at most 2 to this power different values.
  int choiceBits() const {
    return std::min<int>(Inputs, llvm::popcount(Bits[Warp]));
  }
  Variance variance() const;

  /// Notes that it is a function of \p A and \p B alone.
  void takeInputs(const VaryingBits &A, const VaryingBits &B) {
    Inputs = std::min<int>(A.choiceBits() + B.choiceBits(), logWarpSize());
  }
  /// Makes it an unknown function of itself and \p Other.
  void absorb(const VaryingBits &Other);
  /// Records a proof that it is the same within \p S.
  void makeUniformIn(Scope S);
  /// Takes away the bits that \p Known fixes.
  void normalize(const ValueRange &Known);

  /// For a value that is this or \p Other, the same one in all threads. With
  /// \p Widen, bits that grow a second time become all bits.
  VaryingBits join(const VaryingBits &Other, bool Widen) const;

  /// Leaves the explanation out.
  bool operator==(const VaryingBits &Other) const;
  void dump(llvm::raw_ostream &Out) const;
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_VARYINGBITS_H
