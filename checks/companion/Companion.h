// Plans a run of the user's own kernel that can confirm a finding.
#ifndef WARPLINT_COMPANION_COMPANION_H
#define WARPLINT_COMPANION_COMPANION_H

#include "Session.h"
#include "companion/Plan.h"

namespace warplint {

/// Each of \p Settings is an argument's `NAME=VALUE`.
Companion planCompanion(const Finding &Found, llvm::StringRef Check,
                        Session &Unit, llvm::ArrayRef<std::string> Settings);

} // namespace warplint

#endif // WARPLINT_COMPANION_COMPANION_H
