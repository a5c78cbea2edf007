// What the hardware makes of the addresses that one warp asks for.
#ifndef WARPLINT_DOMAIN_REQUEST_H
#define WARPLINT_DOMAIN_REQUEST_H

#include "model/Gpu.h"
#include "llvm/ADT/SmallVector.h"
#include <array>

namespace warplint {

/// Sectors or wavefronts.
struct Transactions {
  double Needed = 0;
  /// What the lanes would take side by side, if that is less.
  double Fewest = 0;

  double ways() const { return Fewest ? Needed / Fewest : 1; }
  void operator+=(const Transactions &Other) {
    Needed += Other.Needed;
    Fewest += Other.Fewest;
  }
};

/// One instruction of one warp.
struct Request {
  std::array<int64_t, NvidiaLanes> Addresses;
  uint32_t Active;
  /// The bytes for each lane: a power of two, up to a sector.
  unsigned Width;

  /// Those of the active lanes, in their order.
  llvm::SmallVector<int64_t, NvidiaLanes> active() const;
  unsigned distinct() const { return pieces(1); }
  /// These two take the lowest address to be aligned.
  Transactions sectors() const;
  unsigned lines() const { return pieces(LineBytes); }
  /// Shared memory serves 8-byte accesses a half of the warp at a time, and
  /// 16-byte ones a quarter; twice as many where pairs of lanes agree.
  Transactions wavefronts() const;

private:
  unsigned pieces(int64_t Bytes) const;
  bool pairsAgree(unsigned Distance) const;
};

} // namespace warplint

#endif // WARPLINT_DOMAIN_REQUEST_H
