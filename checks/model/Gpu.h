// The sizes and scopes of the hardware.
#ifndef WARPLINT_MODEL_GPU_H
#define WARPLINT_MODEL_GPU_H

#include <cstdint>

namespace warplint {

constexpr uint8_t LogWarpSize = 5;
constexpr unsigned WarpSize = 1 << LogWarpSize;
constexpr unsigned WarpGroupSize = 4 * WarpSize;
constexpr int64_t MaxBlockSize = 1024, MaxBlockDepth = 64;
constexpr int64_t MaxGridSize[] = {INT32_MAX, 65535, 65535};

/// Global memory moves in sectors, and its cache looks up a line at a time.
constexpr int64_t SectorBytes = 32, LineBytes = 128;
/// In one wavefront, each bank of shared memory serves one word.
constexpr int64_t Banks = 32, BankBytes = 4;
constexpr unsigned WidestAccess = 16;
/// Of the shared variables that a kernel declares with a size.
constexpr uint64_t MaxStaticSharedBytes = 48 << 10;

/// Without a #pragma, nvcc is not taken to unroll a longer loop.
constexpr int64_t MostUnrolledRounds = 64;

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
constexpr const char *SpaceNames[] = {"local", "shared", "constant", "global",
                                      "unknown"};

} // namespace warplint

#endif // WARPLINT_MODEL_GPU_H
