// What a wasteful access assumes of the sizes that are not known.
#ifndef WARPLINT_LAUNCH_SIZES_H
#define WARPLINT_LAUNCH_SIZES_H

#include "engine/State.h"
#include "launch/Sample.h"

namespace warplint {

/// A fault that needs a larger block than this assumes that block.
constexpr unsigned LargestUsualBlock = 256;

/// How many times more than needed the access costs, with a sampler's sizes.
using WaysUnder = llvm::function_ref<double(Sampler &)>;

/// Such as "'channels' is 8 or more", if only large sizes give \p Ways.
std::string assumeLarge(WaysUnder Measure, double Ways, unsigned Threads,
                        const SizeTable &Sizes);
/// Such as "'pitch' is a multiple of 32", if only those give \p Ways.
std::string assumeMultiple(WaysUnder Measure, double Ways, unsigned Threads,
                           const SizeTable &Sizes);

/// "'n'", or \p Unnamed.
std::string quoteSize(uint64_t Number, const SizeTable &Sizes,
                      llvm::StringRef Unnamed);

} // namespace warplint

#endif // WARPLINT_LAUNCH_SIZES_H
