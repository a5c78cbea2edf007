// What a remedy is worth: the words for it, and when it makes a warning.
#ifndef WARPLINT_VERDICT_VERDICT_H
#define WARPLINT_VERDICT_VERDICT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace warplint {

/// From this share of its kernel's time on, a remedy is worth a warning.
constexpr double WorthwhileShare = 0.15;
/// The rewrites with a smaller estimate have measured no gain.
constexpr double NoticeableShare = 0.05;
/// In statements and expressions: about 25 lines, and about 60.
constexpr size_t ShortKernel = 450, LongKernel = 1000;
/// What is left of a share where it is not known that any remedy applies.
constexpr double UncertainRemedy = 0.2;

/// "31%", or "under 1%".
std::string percentOf(double Share);
/// " (estimated to save 31% of the kernel's time)".
std::string impactClaim(double Share, bool IsMeasured = false);
/// \p Message without that.
llvm::StringRef withoutClaim(llvm::StringRef Message);

} // namespace warplint

#endif // WARPLINT_VERDICT_VERDICT_H
