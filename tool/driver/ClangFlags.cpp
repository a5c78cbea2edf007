// Reads flags by Clang's table, which has those of GCC too.
#include "driver/FlagReader.h"
#include "support/Errors.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"

using namespace llvm;

namespace warplint {

/// Applies \p Given if it says how device code computes.
static void applyMathOption(const opt::Arg &Given, StringRef Value,
                            Flags &Out) {
  using namespace clang::options;
  switch (Given.getOption().getID()) {
  case OPT_ffp_model_EQ:
    Out.ApproximateDivision = is_contained({"fast", "aggressive"}, Value);
    Out.FastMath = Value == "aggressive";
    break;
  case OPT_ffast_math:
  case OPT_Ofast:
    Out.FastMath = true;
    Out.ApproximateDivision = true;
    break;
  case OPT_fno_fast_math:
    Out.FastMath = false;
    Out.ApproximateDivision = false;
    break;
  case OPT_fapprox_func:
  case OPT_funsafe_math_optimizations:
    Out.ApproximateDivision = true;
    break;
  case OPT_fno_approx_func:
  case OPT_fno_unsafe_math_optimizations:
    Out.ApproximateDivision = false;
    break;
  case OPT_mllvm:
    if (Value = Value.ltrim('-'); Value.consume_front("nvptx-prec-divf32="))
      Out.ApproximateDivision = Value == "0" || Value == "1";
    break;
  case OPT_fgpu_flush_denormals_to_zero:
    Out.FlushToZero = true;
    break;
  case OPT_fno_gpu_flush_denormals_to_zero:
    Out.FlushToZero = false;
    break;
  default:
    break;
  }
}

Error FlagReader::readClangOption(Remaining &Words, bool ForHost) {
  using namespace clang::options;
  // No option is longer than -sectcreate with its three values.
  constexpr size_t Longest = 4;
  const auto Next = to_vector(map_range(
      Words.take_front(Longest), [](auto &Word) { return Word.c_str(); }));
  const opt::InputArgList List(Next.begin(), Next.end());
  unsigned Used = 0;
  const std::unique_ptr<opt::Arg> Given =
      clang::getDriverOptTable().ParseOneArg(List, Used,
                                             opt::Visibility(ClangOption));
  if (!Given)
    return failure("the compiler flag '" + Words.front() + "' needs a value");
  Words = Words.drop_front(Used);
  const StringRef Value = Given->getNumValues() ? Given->getValue() : "";
  const StringRef Name = Given->getOption().getPrefixedName();
  if (!ForHost)
    applyMathOption(*Given, Value, Out);

  switch (Given->getOption().getID()) {
  case OPT_D:
  case OPT_U:
    if (!Value.empty())
      pass(Name + Value);
    break;
  case OPT_I:
  case OPT_isystem:
  case OPT_iquote:
  case OPT_idirafter:
  case OPT_imacros:
  case OPT__sysroot_EQ:
  case OPT_gcc_toolchain:
  case OPT_gcc_install_dir_EQ:
    pass(Name + path(Value));
    break;
  case OPT_include:
    pass("--include=" + Value);
    break;
  case OPT_fsigned_char:
  case OPT_funsigned_char:
  case OPT_fms_extensions:
  case OPT_fdeclspec:
  case OPT_fchar8__t:
  case OPT_fno_char8__t:
  case OPT_pthread:
  case OPT_nostdincxx:
  case OPT_ftemplate_depth_EQ:
    pass(Name + Value);
    break;
  case OPT_stdlib_EQ:
    if (is_contained({"libc++", "libstdc++"}, Value))
      pass(Name + Value);
    break;
  case OPT_fopenmp:
  case OPT_fopenmp_EQ:
    pass("-D_OPENMP=201511");
    break;
  case OPT_std_EQ:
    if (!ForHost || Out.Standard.empty())
      Out.Standard = Value;
    break;
  case OPT_x:
    Out.Language = Value;
    break;
  case OPT_Wp_COMMA:
  case OPT_Xpreprocessor:
  case OPT_Xclang:
  case OPT_Xarch_device:
    append_range(FrontEndWords, Given->getValues());
    break;
  case OPT_offload_arch_EQ:
    for (StringRef One : Given->getValues())
      if (Error E = addOffloadTarget(One))
        return E;
    break;
  case OPT_UNKNOWN:
    // hipcc's own spelling.
    if (StringRef List = Value; List.consume_front("--amdgpu-target="))
      for (StringRef One : split(List, ','))
        if (Error E = addOffloadTarget(One))
          return E;
    break;
  case OPT_mwavefrontsize64:
  case OPT_mno_wavefrontsize64:
    Out.WantsWideWarps = Given->getOption().matches(OPT_mwavefrontsize64);
    break;
  case OPT_rocm_path_EQ:
  case OPT_hip_path_EQ:
    Out.RocmPath = path(Value);
    break;
  case OPT_cuda_path_EQ:
    Out.CudaPath = path(Value);
    break;
  case OPT_fgpu_rdc:
  case OPT_fno_gpu_rdc:
    Out.Relocatable = Given->getOption().matches(OPT_fgpu_rdc);
    break;
  case OPT_fgpu_default_stream_EQ:
    if (Value == "per-thread")
      pass("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    break;
  default:
    break;
  }
  return Error::success();
}

} // namespace warplint
