#include "verdict/Verdict.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

constexpr StringLiteral Estimated = " (estimated to save ",
                        Measured = " (by the profile, saves ";

std::string percentOf(double Share) {
  return Share < 0.01 ? "under 1%" : formatv("{0:P0}", Share).str();
}

std::string impactClaim(double Share, bool IsMeasured) {
  return ((IsMeasured ? Measured : Estimated) + percentOf(Share) +
          " of the kernel's time)")
      .str();
}

StringRef withoutClaim(StringRef Message) {
  return Message.rsplit(Estimated).first.rsplit(Measured).first;
}

} // namespace warplint
