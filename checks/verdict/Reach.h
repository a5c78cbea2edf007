// The evidence that all checks share: whether the code runs, and under which
// launch.
#ifndef WARPLINT_VERDICT_REACH_H
#define WARPLINT_VERDICT_REACH_H

#include "Session.h"

namespace warplint {

void addReach(Finding &Found, Session &Unit);

} // namespace warplint

#endif // WARPLINT_VERDICT_REACH_H
