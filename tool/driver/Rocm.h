// Finds ROCm's headers, and says how to read a source for an AMD GPU.
#ifndef WARPLINT_TOOL_DRIVER_ROCM_H
#define WARPLINT_TOOL_DRIVER_ROCM_H

#include "driver/Flags.h"

namespace warplint {

/// What HIP is read for if the command names no GPU.
constexpr llvm::StringLiteral DefaultAmdGpu = "gfx942";

bool hasRocm(llvm::StringRef Root);
/// The folder whose include/ has HIP's headers; empty if there is none.
std::string findRocm(const Flags &Given);

/// Those of the command, each once. The last is the newest of those with the
/// most lanes.
std::vector<std::string> amdGpusOf(const Flags &Given);
/// The macros that tell the checks about \p Gpu.
std::vector<std::string> amdTargetFlags(const Flags &Given,
                                        llvm::StringRef Gpu);
/// The arguments with which Clang's driver reads HIP, before the user's.
std::vector<std::string> hipFlags(llvm::StringRef Gpu);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_ROCM_H
