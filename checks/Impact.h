// What a remedy is worth: the words for it, and when it makes a warning.
#ifndef WARPLINT_IMPACT_H
#define WARPLINT_IMPACT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace warplint {

/// From this share of its kernel's time on, a remedy is worth a warning.
constexpr double WorthwhileShare = 0.15;
/// A smaller share is lost in the spread of the times.
constexpr double Unmeasurable = 0.01;
/// What is left of a share where it is not known that any remedy applies.
constexpr double UncertainRemedy = 0.2;

/// "31%", or "under 1%".
std::string percentOf(double Share);
/// " (estimated to save 31% of the kernel's time)".
std::string impactClaim(double Share, bool IsMeasured = false);
/// \p Message without that.
llvm::StringRef withoutClaim(llvm::StringRef Message);

} // namespace warplint

#endif // WARPLINT_IMPACT_H
