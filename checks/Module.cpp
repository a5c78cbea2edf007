// Registers the checks with clang-tidy.
#include "Checks.h"

using namespace clang;
using namespace llvm;

namespace warplint {

ArrayRef<CheckInfo> allChecks() {
  static constexpr CheckInfo Checks[] = {
      {"warp-constant-index",
       "__constant__ memory is read at a per-thread address",
       makeConstantIndexCheck},
      {"warp-divergent-barrier", "only some threads reach a block's barrier",
       makeDivergentBarrierCheck},
      {"warp-divergent-branch",
       "a per-thread condition chooses between costly arms",
       makeDivergentBranchCheck},
      {"warp-divergent-loop",
       "a costly loop takes its trip count from per-thread data",
       makeDivergentLoopCheck},
      {"warp-double-promotion",
       "a double literal or function drags float code into double",
       makeDoublePromotionCheck},
      {"warp-indirect-call", "the target of a call varies within a warp",
       makeIndirectCallCheck},
      {"warp-minmax", "min or max is spelled as a comparison and a choice",
       makeMinMaxCheck},
      {"warp-sign-idiom", "sign or absolute value is computed by hand",
       makeSignIdiomCheck},
      {"warp-sync-mask", "a lane mask does not match the lanes that arrive",
       makeSyncMaskCheck},
      {"warp-ternary-chain", "nested ?: choose by per-thread conditions",
       makeTernaryChainCheck},
      {"warp-zero-term",
       "a compile-time zero is multiplied or added in floating point",
       makeZeroTermCheck},
  };
  return Checks;
}

namespace {

class WarpModule : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    // clang-tidy makes the checks anew for each file. They own their session,
    // so the first check of a file finds that the last one has ended.
    auto Current = std::make_shared<std::weak_ptr<Session>>();
    for (const CheckInfo &Check : allChecks())
      Factories.registerCheckFactory(
          Check.Name, [Current, Make = Check.Make](
                          StringRef Name, tidy::ClangTidyContext *Context) {
            std::shared_ptr<Session> Shared = Current->lock();
            if (!Shared)
              *Current = Shared = std::make_shared<Session>();
            return Make(Name, Context, Shared);
          });
  }
};

const tidy::ClangTidyModuleRegistry::Add<WarpModule>
    Registration("warp-module", "Finds divergence in CUDA device code.");

} // namespace
} // namespace warplint
