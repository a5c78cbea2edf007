// Which accesses to global memory the caches serve.
#ifndef WARPLINT_FACTS_REUSE_H
#define WARPLINT_FACTS_REUSE_H

#include "facts/Footprint.h"

namespace warplint {

/// Sets Access::FromMemory. The other fields have to be complete.
void findReuse(KernelRun &Run);

} // namespace warplint

#endif // WARPLINT_FACTS_REUSE_H
