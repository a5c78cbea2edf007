// Clamps that are written as two selections, which are fixed together or not at
// all.
#ifndef WARPLINT_FIXES_CLAMPHALVES_H
#define WARPLINT_FIXES_CLAMPHALVES_H

#include "fixes/Idiom.h"

namespace warplint {

/// A remedy for each of \p Idioms, all those of one function. Where a min or
/// max is one half of a clamp, its fix is as unsafe as the other half's, and is
/// withheld if that has none: `if (x < 0) x = 0; else if (x > 9) x = 9;`.
std::vector<Remedy> remediesFor(llvm::ArrayRef<Idiom> Idioms,
                                const FunctionText &In, CostModel &Costs);

} // namespace warplint

#endif // WARPLINT_FIXES_CLAMPHALVES_H
