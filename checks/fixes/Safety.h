// What the syntax tree of one build does not show about a fix.
#ifndef WARPLINT_FIXES_SAFETY_H
#define WARPLINT_FIXES_SAFETY_H

#include "fixes/ConditionalText.h"
#include "fixes/Fix.h"
#include "fixes/FunctionText.h"

namespace warplint {

/// Withholds \p Made if it edits an argument whose spelling a macro sees, or
/// removes a macro that does more than its expansion shows.
void checkMacros(Fix &Made, const FunctionText &In);

/// Withholds \p Made, or makes it unsafe, unless it means the same to a host
/// compiler, for each architecture, under each #if and in each instantiation.
void checkOtherBuilds(Fix &Made, const FunctionText &In,
                      const ConditionalText &Arms);

} // namespace warplint

#endif // WARPLINT_FIXES_SAFETY_H
