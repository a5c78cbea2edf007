// The sizes and scopes of the hardware.
#ifndef WARPLINT_MODEL_GPU_H
#define WARPLINT_MODEL_GPU_H

#include <array>
#include <cstdint>

namespace warplint {

/// What differs between the makers' GPUs. The default is NVIDIA's.
struct Target {
  unsigned LogLanes = 5;
  /// No gain has been measured on such a GPU, and its memory is not modelled.
  bool IsAmd = false;
  /// Whether a warp's lanes run in step.
  bool RunsInStep = false;
  int64_t MaxBlockDepth = 64;
  std::array<int64_t, 3> MaxGridSize{INT32_MAX, 65535, 65535};
  /// What a block may have without an opt-in.
  int64_t SharedBytes = 48 << 10;
};

/// A process analyses one translation unit at a time, and Analysis sets this.
inline Target CurrentTarget;
inline const Target &target() { return CurrentTarget; }

inline unsigned logWarpSize() { return target().LogLanes; }
/// The compiler turns a division by this into a shift.
inline unsigned warpSize() { return 1U << logWarpSize(); }

constexpr unsigned NvidiaLanes = 32, MostLanes = 64;
constexpr int64_t MaxBlockSize = 1024;

// The model of memory is NVIDIA's. Of a wider warp it sees the first lanes.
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
using LaneMask = uint64_t;
inline LaneMask allLanes() { return ~LaneMask(0) >> (MostLanes - warpSize()); }
/// The lanes of a 64-lane warp that 32 bits cannot name.
constexpr LaneMask UpperLanes = ~LaneMask(UINT32_MAX);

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
