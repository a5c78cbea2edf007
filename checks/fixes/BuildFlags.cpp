#include "fixes/BuildFlags.h"
#include "fixes/Compiler.h"
#include "model/DeviceCode.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const MacroInfo *predefined(StringRef Name, const ASTContext &Ctx) {
  const SourceManager &SM = Ctx.getSourceManager();
  return findMacro(Name, SM.getLocForEndOfFile(SM.getMainFileID()), Ctx);
}

bool approximatesDivision(const ASTContext &Ctx) {
  return usesFastMath(Ctx) || predefined("__WARPLINT_APPROX_DIV__", Ctx);
}

bool approximatesRoots(const ASTContext &Ctx) {
  return Ctx.getLangOpts().FastMath ||
         predefined("__WARPLINT_APPROX_SQRT__", Ctx);
}

/// The number that the macro \p Name starts with; 0 if there is none.
static unsigned firstNumber(StringRef Name, const ASTContext &Ctx) {
  const MacroInfo *Macro = predefined(Name, Ctx);
  if (!Macro || Macro->tokens_empty())
    return 0;
  const Token &First = Macro->tokens().front();
  const StringRef Digits(
      Ctx.getSourceManager().getCharacterData(First.getLocation()),
      First.getLength());
  unsigned Number = 0;
  return Digits.getAsInteger(10, Number) ? 0 : Number;
}

Target targetOf(const ASTContext &Ctx) {
  Target Own;
  const unsigned Lanes = firstNumber("__WARPLINT_AMD_LANES__", Ctx);
  if (!Lanes) {
    constexpr unsigned IndependentLanes = 70;
    Own.RunsInStep =
        namesGpu(Ctx) && architecturesOf(Ctx).Parsed < IndependentLanes;
    return Own;
  }
  Own.LogLanes = Log2_32(Lanes == MostLanes ? MostLanes : NvidiaLanes);
  Own.IsAmd = Own.RunsInStep = true;
  Own.MaxBlockDepth = MaxBlockSize;
  // The limits along y and z differ between ROCm's releases.
  Own.MaxGridSize.fill(INT32_MAX);
  Own.SharedBytes = firstNumber("__WARPLINT_AMD_SHARED_BYTES__", Ctx);
  return Own;
}

bool namesGpu(const ASTContext &Ctx) {
  return !predefined("__WARPLINT_ANY_GPU__", Ctx) &&
         architecturesOf(Ctx).Parsed;
}

bool hasFastDouble(const ASTContext &Ctx) {
  return namesGpu(Ctx) &&
         is_contained({60U, 70U, 80U, 90U, 100U}, architecturesOf(Ctx).Parsed);
}

Architectures architecturesOf(const ASTContext &Ctx) {
  const unsigned Parsed = firstNumber("__CUDA_ARCH__", Ctx) / 10;
  const unsigned Oldest = firstNumber("__CUDA_ARCH_LIST__", Ctx) / 10;
  return {Oldest ? Oldest : Parsed, Parsed};
}

} // namespace warplint
