// The list of checks, for the command and the plugin alike.
#ifndef WARPLINT_CHECKS_H
#define WARPLINT_CHECKS_H

#include "WarpCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "facts/Absences.h"

namespace warplint {

using CheckFactory = std::unique_ptr<WarpCheck>(llvm::StringRef,
                                                clang::tidy::ClangTidyContext *,
                                                std::shared_ptr<Session>);
CheckFactory makeConstantIndexCheck, makeDivergentBarrierCheck,
    makeDivergentBranchCheck, makeDivergentLoopCheck, makeDoublePromotionCheck,
    makeIndirectCallCheck, makeMinMaxCheck, makeSignIdiomCheck,
    makeSyncMaskCheck, makeTernaryChainCheck, makeZeroTermCheck;

struct CheckInfo {
  llvm::StringRef Name, Summary;
  CheckFactory *Make;
};
llvm::ArrayRef<CheckInfo> allChecks();

/// The words for what keeps threads away from a barrier or a warp primitive.
void explainSplit(const SyncFault &Fault, Finding &Found);

/// The end of an idiom's message: what to use, and what that gains.
std::string recommend(const Remedy &Better, const Finding &Found);

} // namespace warplint

#endif // WARPLINT_CHECKS_H
