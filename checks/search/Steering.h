// Chooses scenarios as a coverage-guided fuzzer does. It starts from a few
// ordinary ones, and varies what each untaken arm's condition depends on.
#ifndef WARPLINT_SEARCH_STEERING_H
#define WARPLINT_SEARCH_STEERING_H

#include "search/Relevance.h"
#include "search/Trials.h"

namespace warplint {

/// Runs scenarios until each arm that matters has been taken, and each loop
/// around shared memory has had a second round. Returns false if it has spent
/// \p Budget steps before that.
bool explore(Trials &Runs, Relevance &Matters, int64_t Budget);

} // namespace warplint

#endif // WARPLINT_SEARCH_STEERING_H
