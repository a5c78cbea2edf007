// Which accesses to global memory the caches serve.
#ifndef WARPLINT_COST_REUSE_H
#define WARPLINT_COST_REUSE_H

#include "cost/Footprint.h"

namespace warplint {

/// Sets Access::FromMemory. The other fields have to be complete.
void findReuse(KernelRun &Run);

} // namespace warplint

#endif // WARPLINT_COST_REUSE_H
