// The base of all checks.
#ifndef WARPLINT_WARPCHECK_H
#define WARPLINT_WARPCHECK_H

#include "FindingSet.h"
#include "Registry.h"
#include "Session.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "remedies/Remedies.h"

namespace warplint {

/// A check looks at the whole translation unit once.
class WarpCheck : public clang::tidy::ClangTidyCheck {
public:
  WarpCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context,
            std::shared_ptr<Session> Unit);

  bool isLanguageVersionSupported(const clang::LangOptions &Lang) const final {
    return Lang.CUDA;
  }
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) final;
  void registerPPCallbacks(const clang::SourceManager &Sources,
                           clang::Preprocessor *PP,
                           clang::Preprocessor *ModuleExpander) final;
  void check(const clang::ast_matchers::MatchFinder::MatchResult &Result) final;
  /// Looks at the translation unit, and emits the diagnostics.
  void inspectUnit(clang::ASTContext &Ctx);
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) override;

protected:
  /// Called for each device function that a thread can reach.
  virtual void inspect(const DeviceFunction &In) = 0;

  /// Called once, after those.
  virtual void inspectHost() {}

  const Facts &facts() { return Unit->facts(); }
  const DeviceCode &code() { return Unit->analysis().code(); }
  const KernelSearch &search() { return Unit->analysis().search(); }
  Launches &launches() { return Unit->analysis().launches(); }
  CostModel &costs() { return Unit->costs(); }
  CostModel &arithmetic() { return Unit->arithmetic(); }
  Workload &workload() { return Unit->workload(); }
  bool gains(const Saving &Mended) {
    return workload().share(Mended) >= WorthwhileShare;
  }
  /// The share that goes with so many instructions less at \p At.
  double shareOf(const clang::Stmt *At, double Instructions,
                 bool IsExtra = false) {
    return workload().share(
        Workload::Part{Current, At, Traffic::ofInstructions(Instructions)},
        IsExtra);
  }
  size_t kernelLength() { return workload().kernelLength(Current); }
  /// For a rewrite that is cheap to make, and saves so many instructions at \p
  /// At. In a short kernel it is the best that can be done, whatever its share.
  void weighRewrite(Finding &Found, const clang::Stmt *At, double Instructions,
                    bool IsExtra = false);
  Session::FixTools &fixTools() { return Unit->fixTools(CurrentText->Ctx); }
  DeclarationFixer declarations() {
    return {*CurrentText, code(), fixTools().Arms, fixTools().Uses};
  }
  KernelText kernelText() {
    return {*CurrentText, code(),          facts(),
            launches(),   fixTools().Uses, fixTools().Arms};
  }
  /// The findings with one \p Cause form a group.
  void report(Finding Found, clang::SourceLocation Cause = {});
  /// For a finding without a fix, which belongs to \p F.
  void reportIn(const clang::FunctionDecl *F, Finding Found,
                clang::SourceLocation Cause) {
    Current = F;
    report(std::move(Found), Cause);
  }

private:
  /// Whether a NOLINT covers \p At.
  bool isSuppressedAt(clang::SourceLocation At);
  void emit(const Finding &Found);

  std::shared_ptr<Session> Unit;
  const std::string Name, ShapeText, LaunchersText, FailOnText;
  const clang::SourceManager *SM = nullptr;
  const clang::FunctionDecl *Current = nullptr;
  const FunctionText *CurrentText = nullptr;
  FindingSet Findings;
  clang::tidy::NoLintDirectiveHandler Suppressions;
};

} // namespace warplint

#endif // WARPLINT_WARPCHECK_H
