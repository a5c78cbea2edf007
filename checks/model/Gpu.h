// The sizes and scopes of the hardware.
#ifndef WARPLINT_MODEL_GPU_H
#define WARPLINT_MODEL_GPU_H

#include <cstdint>

namespace warplint {

constexpr uint8_t LogWarpSize = 5;
constexpr unsigned WarpSize = 1 << LogWarpSize;
constexpr int64_t MaxBlockSize = 1024;

/// One bit for each lane of a warp.
using LaneMask = uint32_t;
constexpr LaneMask AllLanes = ~LaneMask(0);
static_assert(8 * sizeof(LaneMask) == WarpSize);

/// A set of threads within which a value may differ.
enum Scope : uint8_t { Warp, Block, Grid };
constexpr unsigned NumScopes = 3;

/// A set of scopes. What differs within a scope differs within the wider ones.
using Scopes = uint8_t;
constexpr Scopes scopesFrom(Scope Narrowest) { return 7 << Narrowest & 7; }

enum class MemorySpace : uint8_t { Local, Shared, Constant, Global, Unknown };

} // namespace warplint

#endif // WARPLINT_MODEL_GPU_H
