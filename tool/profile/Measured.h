// Puts what a profile has measured in the place of the estimates.
#ifndef WARPLINT_TOOL_PROFILE_MEASURED_H
#define WARPLINT_TOOL_PROFILE_MEASURED_H

#include "profile/Profile.h"
#include "report/Report.h"

namespace warplint {

/// Returns notices about the files that have changed since the profile was
/// taken. Fails if it fits no file of \p Found.
llvm::Expected<std::vector<std::string>> applyProfile(const Profile &Taken,
                                                      Report &Found);

} // namespace warplint

#endif // WARPLINT_TOOL_PROFILE_MEASURED_H
