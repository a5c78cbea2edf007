// Registers the checks with clang-tidy.
#include "WarpCheck.h"
#include "clang-tidy/ClangTidyModule.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static std::vector<CheckInfo> &registry() {
  static std::vector<CheckInfo> Checks;
  return Checks;
}

ArrayRef<CheckInfo> allChecks() { return registry(); }

SmallVector<StringRef> checksLeftOut() {
  SmallVector<StringRef> Names;
  for (const CheckInfo &One : allChecks())
    if (target().IsAmd && One.For == Vendors::Nvidia)
      Names.push_back(One.Name);
  return Names;
}

void addCheck(const CheckInfo &Check) {
  registry().insert(partition_point(registry(),
                                    [&](const CheckInfo &Other) {
                                      return Other.Name < Check.Name;
                                    }),
                    Check);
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
            std::shared_ptr<Session> Unit = Current->lock();
            if (!Unit)
              *Current = Unit = std::make_shared<Session>();
            return Make(Name, Context, Unit);
          });
  }
};

const tidy::ClangTidyModuleRegistry::Add<WarpModule>
    Registration("warp-module", "Finds divergence in CUDA device code.");

} // namespace
} // namespace warplint
