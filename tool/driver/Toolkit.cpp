#include "driver/Toolkit.h"
#include "driver/Environment.h"
#include "driver/Rocm.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace warplint {

/// The toolkit that the built-in declarations stand in for.
constexpr unsigned BuiltInVersion = 13000;

std::optional<Toolkit> Toolkit::at(StringRef Root,
                                   ArrayRef<std::string> Parts) {
  auto HasCompilers = [](const std::string &Folder) {
    return sys::fs::exists(Folder + "/include/crt/host_config.h");
  };
  std::vector<std::string> Homes = entriesOf(Root + "/targets");
  Homes.insert(Homes.begin(), Root.str());
  for (const std::string &Home : Homes) {
    auto Header = MemoryBuffer::getFile(Home + "/include/cuda_runtime_api.h");
    if (!Header || !(HasCompilers(Home) || any_of(Parts, HasCompilers)))
      continue;
    Toolkit Found{Root.str(), canonicalPath(Home + "/include")};
    for (const std::string &Part : Parts)
      if (Part != Root)
        Found.Parts.push_back(Part + "/include");
    StringRef Number =
        (*Header)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
    if (!Number.consumeInteger(10, Found.Version))
      return Found;
  }
  return std::nullopt;
}

Expected<FlagTranslator> FlagTranslator::create(StringRef CudaPath) {
  FlagTranslator Result;
  if (CudaPath == "none")
    Result.Rocm = "";
  else if (!CudaPath.empty() && hasRocm(CudaPath))
    Result.Rocm = canonicalPath(CudaPath);
  Result.Chosen = CudaPath == "none" ||
                  (!CudaPath.empty() &&
                   (!Result.Rocm || Toolkit::at(absolutePath(CudaPath))));
  if (Result.Chosen && CudaPath != "none" &&
      !(Result.Choice = Toolkit::at(absolutePath(CudaPath))))
    return failure("no CUDA toolkit in '" + CudaPath +
                   "': it has no include/cuda_runtime_api.h and include/crt");
  return Result;
}

const std::optional<Toolkit> &FlagTranslator::toolkitFor(const Flags &Given) {
  if (Chosen)
    return Choice;
  auto [Entry, New] =
      Toolkits.try_emplace(Given.CudaPath + "\n" + Given.Compiler);
  if (!New)
    return Entry->second;
  const std::string Roots[] = {
      Given.CudaPath,
      Given.isNvcc() ? installPrefix(programPath(Given.Compiler)).str() : "",
      sys::Process::GetEnv("CUDA_PATH").value_or(""),
      sys::Process::GetEnv("CUDA_HOME").value_or(""),
      installPrefix(programPath("nvcc")).str(),
      "/usr/local/cuda",
      "/opt/cuda"};
  for (const std::string &Root : Roots)
    if (!Root.empty() && (Entry->second = Toolkit::at(Root)))
      return Entry->second;
  const Environment Active = Environment::active();
  const std::vector<std::string> Wheels = Active.nvidiaWheels();
  for (const std::string &Wheel : Wheels)
    if ((Entry->second = Toolkit::at(Wheel, Wheels)))
      return Entry->second;
  if (!Active.Prefix.empty())
    Entry->second = Toolkit::at(Active.Prefix);
  return Entry->second;
}

/// The architectures that a toolkit of \p Version builds for with -arch=all.
static SmallVector<unsigned> allArchitectures(unsigned Version) {
  struct Support {
    unsigned Number, Since, Until = UINT_MAX;
  };
  static constexpr Support Table[] = {{50, 0, 13000},
                                      {52, 0, 13000},
                                      {53, 0, 13000},
                                      {60, 0, 13000},
                                      {61, 0, 13000},
                                      {62, 0, 13000},
                                      {70, 0, 13000},
                                      {72, 0, 13000},
                                      {75, 0},
                                      {80, 0},
                                      {86, 0},
                                      {87, 0},
                                      {88, 13000},
                                      {89, 0},
                                      {90, 0},
                                      {100, 12080},
                                      {101, 12080, 13000},
                                      {103, 12090},
                                      {110, 13000},
                                      {120, 12080},
                                      {121, 12090}};
  SmallVector<unsigned> Numbers;
  for (const Support &One : Table)
    if (One.Since <= Version && Version < One.Until)
      Numbers.push_back(One.Number);
  return Numbers;
}

std::vector<Architecture>
FlagTranslator::nvidiaArchitectures(const Flags &Given) {
  const std::optional<Toolkit> &Kit = toolkitFor(Given);
  const SmallVector<unsigned> Known =
      allArchitectures(Kit ? Kit->Version : BuiltInVersion);
  std::vector<Architecture> Named = Given.Architectures;
  append_range(Named, Given.FromArch);
  for (unsigned Number : Known)
    if (Given.Family == ArchitectureFamily::All ||
        (Given.Family == ArchitectureFamily::AllMajor &&
         (Number % 10 == 0 || Number == Known.front())))
      Named.push_back({Number, 0});
  if (Named.empty())
    return {{!Given.isNvcc()               ? 90U
             : Kit && Kit->Version < 13000 ? 52U
                                           : 75U,
             0}};
  sort(Named);
  Named.erase(unique(Named, [](auto &A, auto &B) { return !(A < B); }),
              Named.end());
  return Named;
}

std::vector<Architecture> FlagTranslator::architectures(const Flags &Given,
                                                        bool All) {
  std::vector<Architecture> Named = nvidiaArchitectures(Given);
  if (Given.isForAmd()) {
    const Architecture Newest = Named.back();
    Named.clear();
    for (std::string &Gpu : amdGpusOf(Given))
      Named.push_back({Newest.Number, Newest.Suffix, std::move(Gpu)});
  }
  if (!All)
    Named.erase(Named.begin(), Named.end() - 1);
  return Named;
}

/// Turns off Clang's rules for calls between host and device, and the errors
/// that other compilers lack.
static void addLenience(std::vector<std::string> &Out) {
  append_values(Out, "-Xclang", "--hipstdpar", "-Wno-return-mismatch",
                "-Wno-c++11-narrowing", "-Wno-register", "-Wno-non-pod-varargs",
                "-Wno-reserved-user-defined-literal",
                "-Wno-dynamic-exception-spec", "-Wno-increment-bool",
                "-Wno-address-of-temporary", "-Wno-invalid-constexpr",
                "-Wno-invalid-specialization",
                "-Wno-missing-template-arg-list-after-template-kw",
                "-Wno-elaborated-enum-base", "-Wno-elaborated-enum-class");
}

std::vector<std::string>
FlagTranslator::addForHip(const Flags &Given, StringRef Gpu,
                          std::vector<std::string> &Out) {
  append_range(Out, hipFlags(Gpu));
  addLenience(Out);
  if (Given.AmdGpus.empty())
    Notices.insert(
        ("no --offload-arch is given; reading HIP for " + Gpu).str());
  const std::string Root = Rocm ? *Rocm : findRocm(Given);
  if (Root == "/usr")
    return {};
  if (!Root.empty())
    return {"-isystem" + Root + "/include"};
  Notices.insert("no ROCm is in use; reading HIP with built-in declarations");
  return {"-D__WARPLINT_NO_TOOLKIT__",
          "-isystem" + resourcePath("compat/builtin")};
}

std::vector<std::string>
FlagTranslator::addForCuda(const Flags &Given, const Architecture &Arch,
                           std::vector<std::string> &Out) {
  const std::optional<Toolkit> &Kit = toolkitFor(Given);
  const unsigned Version = Kit ? Kit->Version : BuiltInVersion;
  const unsigned Major = Version / 1000, Minor = Version % 1000 / 10;
  auto Add = [&](std::initializer_list<std::string> Some) {
    append_range(Out, Some);
  };
  Add({"-x", "cuda", "--cuda-device-only", "-nocudalib",
       "--cuda-gpu-arch=sm_90", "-Xclang",
       formatv("-target-sdk-version={0}.{1}", Major, Minor),
       "-Wno-unknown-cuda-version", "-U__CUDA_ARCH__",
       formatv("-D__CUDA_ARCH__={0}0", Arch.Number)});
  if (Arch.Suffix)
    Add({formatv("-D__CUDA_ARCH_FAMILY_SPECIFIC__={0}0", Arch.Number)});
  if (Arch.Suffix == 'a')
    Add({formatv("-D__CUDA_ARCH_SPECIFIC__={0}0", Arch.Number),
         formatv("-D__CUDA_ARCH_FEAT_SM{0}_ALL", Arch.Number)});
  if (Given.isHip())
    Add({"-D__HIP_PLATFORM_NVIDIA__=1"});

  const bool Native = Given.isClang() && Kit && Arch.Amd.empty();
  if (Native) {
    Add({"--cuda-path=" + Kit->Root});
  } else {
    SetVector<unsigned> List;
    for (const Architecture &One : nvidiaArchitectures(Given))
      List.insert(One.Number * 10);
    addLenience(Out);
    Add({"-nocudainc", "-nobuiltininc", "-Xclang",
         "-fno-cuda-host-device-constexpr", "-D__CUDACC__", "-D__NVCC__",
         "-D__NVCC_DIAG_PRAGMA_SUPPORT__",
         "-D__CUDACC_DEVICE_ATOMIC_BUILTINS__", "-DCUDA_DOUBLE_MATH_FUNCTIONS",
         formatv("-D__CUDA_ARCH_LIST__={0:$[,]}",
                 make_range(List.begin(), List.end())),
         formatv("-D__CUDACC_VER_MAJOR__={0}", Major),
         formatv("-D__CUDACC_VER_MINOR__={0}", Minor),
         "-D__CUDACC_VER_BUILD__=0",
         formatv("-D__CUDA_API_VER_MAJOR__={0}", Major),
         formatv("-D__CUDA_API_VER_MINOR__={0}", Minor),
         "--include=" + resourcePath("compat/warplint_nvcc.h")});
    auto [Host, New] = Hosts.try_emplace(Given.HostCompiler);
    if (New)
      Host->second = HostCompiler::find(Given.HostCompiler);
    append_range(Out, Host->second.HeaderFlags);
    if (!Given.isClang())
      append_range(Out, Host->second.MacroFlags);
  }
  // As system folders, these are not the user's code even if -I names them.
  std::vector<std::string> Last;
  if (Kit && Kit->Include != "/usr/include")
    Last = {"-isystem" + Kit->Include, "-isystem" + Kit->Include + "/cccl"};
  if (Kit) {
    for (const std::string &Part : Kit->Parts)
      Last.push_back("-isystem" + Part);
  } else {
    Notices.insert("no CUDA toolkit is in use; reading the code with built-in "
                   "declarations");
    Last.emplace_back("-D__WARPLINT_NO_TOOLKIT__");
  }
  if (!Kit || Given.isHip())
    Last.push_back("-isystem" + resourcePath("compat/builtin"));
  if (!Native)
    Last.push_back("-isystem" + resourcePath("clang/include"));
  return Last;
}

std::vector<std::string> FlagTranslator::arguments(const Flags &Given,
                                                   const Architecture &Arch) {
  std::vector<std::string> Out{
      "--no-default-config",
      "-w",
      "-fno-spell-checking",
      "-ferror-limit=0",
      "-fbracket-depth=20000",
      "-D__ALGNS=_Alignas",
      "-resource-dir=" + resourcePath("clang"),
      "-std=" + (Given.Standard.empty() ? "gnu++17" : Given.Standard)};
  if (!Arch.Amd.empty())
    append_range(Out, amdTargetFlags(Given, Arch.Amd));
  if (!Arch.Amd.empty() ||
      (Given.Architectures.empty() && Given.FromArch.empty()))
    Out.emplace_back("-D__WARPLINT_ANY_GPU__");
  if (Given.Relocatable)
    append_values(Out, "-Xclang", "-fgpu-rdc", "-D__CUDACC_RDC__");
  if (Given.FastMath)
    Out.emplace_back("-D__WARPLINT_FAST_MATH__");
  if (Given.FlushToZero.value_or(Given.FastMath))
    Out.emplace_back("-D__WARPLINT_FTZ__");
  if (Given.ApproximateDivision.value_or(Given.FastMath))
    Out.emplace_back("-D__WARPLINT_APPROX_DIV__");
  if (Given.ApproximateSqrt.value_or(Given.FastMath))
    Out.emplace_back("-D__WARPLINT_APPROX_SQRT__");
  const std::vector<std::string> Last = Given.isHip() && !Arch.Amd.empty()
                                            ? addForHip(Given, Arch.Amd, Out)
                                            : addForCuda(Given, Arch, Out);
  append_range(Out, Given.Parser);
  append_range(Out, Last);
  return Out;
}

} // namespace warplint
