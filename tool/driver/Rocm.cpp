#include "driver/Rocm.h"
#include "driver/Environment.h"
#include "model/Gpu.h"
#include "support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace warplint {

bool hasRocm(StringRef Root) {
  return !Root.empty() && sys::fs::exists(Root + "/include/hip/hip_runtime.h");
}

std::string findRocm(const Flags &Given) {
  const std::string Roots[] = {
      Given.RocmPath,
      Given.Compiler.empty() ? ""
                             : installPrefix(programPath(Given.Compiler)).str(),
      sys::Process::GetEnv("ROCM_PATH").value_or(""),
      sys::Process::GetEnv("HIP_PATH").value_or(""),
      installPrefix(programPath("hipcc")).str(),
      "/opt/rocm",
      Environment::active().Prefix,
      "/usr"};
  const auto *Found = find_if(Roots, hasRocm);
  return Found == std::end(Roots) ? "" : canonicalPath(*Found);
}

/// From gfx10 on, a warp has 32 lanes unless a flag asks for more.
static unsigned lanesOf(const Flags &Given, StringRef Gpu) {
  return Gpu.starts_with("gfx1") && !Given.WantsWideWarps ? NvidiaLanes
                                                          : MostLanes;
}

std::vector<std::string> amdGpusOf(const Flags &Given) {
  std::vector<std::string> All = Given.AmdGpus;
  if (All.empty())
    All.push_back(DefaultAmdGpu.str());
  auto Rank = [&](StringRef Gpu) {
    return std::tuple(lanesOf(Given, Gpu), Gpu.starts_with("gfx1"), Gpu);
  };
  sort(All, [&](StringRef A, StringRef B) { return Rank(A) < Rank(B); });
  All.erase(unique(All), All.end());
  return All;
}

std::vector<std::string> amdTargetFlags(const Flags &Given, StringRef Gpu) {
  // The sizes of the local data share are those of Clang's table of processors.
  const int KiB = Gpu.starts_with("gfx125") ? 320 : Gpu == "gfx950" ? 160 : 64;
  return {formatv("-D__WARPLINT_AMD_LANES__={0}", lanesOf(Given, Gpu)),
          formatv("-D__WARPLINT_AMD_SHARED_BYTES__={0}", KiB << 10)};
}

std::vector<std::string> hipFlags(StringRef Gpu) {
  // Clang has dropped these two, which gfx942 has replaced.
  if (is_contained({"gfx940", "gfx941"}, Gpu))
    Gpu = DefaultAmdGpu;
  return {"-x",
          "hip",
          "--offload-device-only",
          "-nogpulib",
          "-nogpuinc",
          "-fuse-cuid=none",
          ("--offload-arch=" + Gpu).str(),
          "-D__HIP_PLATFORM_AMD__=1",
          "-D__AMDGCN_WAVEFRONT_SIZE=__WARPLINT_AMD_LANES__",
          "-D__AMDGCN_WAVEFRONT_SIZE__=__WARPLINT_AMD_LANES__",
          "-isystem" + resourcePath("clang/include/cuda_wrappers"),
          "--include=" + resourcePath("compat/warplint_hip.h")};
}

} // namespace warplint
