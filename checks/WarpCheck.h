// The base of all checks.
#ifndef WARPLINT_WARPCHECK_H
#define WARPLINT_WARPCHECK_H

#include "Registry.h"
#include "Session.h"
#include "clang-tidy/ClangTidyCheck.h"

namespace warplint {

/// A check looks at the whole translation unit once. Its findings are merged
/// by their place in the file, over all instantiations and macro expansions.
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

  const Facts &facts() { return Unit->facts(); }
  const DeviceCode &code() { return Unit->analysis().code(); }
  llvm::ArrayRef<Race> races(const clang::FunctionDecl *F) {
    return Unit->analysis().races(F);
  }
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
  /// The statements and expressions of the shortest kernel that reaches the
  /// current function, with all that it calls.
  size_t kernelLength();
  /// For a rewrite that is cheap to make: \p Found keeps its level, unless \p
  /// At is on a rare path, or saves too little to notice. In a short kernel
  /// it is still the best that can be done.
  void weighRewrite(Finding &Found, const clang::Stmt *At, double Instructions,
                    bool IsExtra = false);
  Session::FixTools &fixTools() { return Unit->fixTools(CurrentText->Ctx); }
  DeclarationFixer declarations() {
    return {*CurrentText, code(), fixTools().Arms, fixTools().Uses};
  }
  /// The findings with one \p Cause form a group.
  void report(Finding Found, clang::SourceLocation Cause = {});

  /// A finding for an idiom, but for its message; none in unreachable code.
  std::optional<Finding> idiomFinding(const Idiom &Found, const Remedy &Better,
                                      const FunctionText &In);

private:
  /// Whether the source has kernels, and the current function is there only for
  /// other sources or for the host. Where a kernel runs it, its cost shows.
  bool isIdle();
  size_t lengthOf(const clang::FunctionDecl *Root);
  void emit(const Finding &Found);
  bool fixSuitsAll(const Finding &Found) const;

  std::shared_ptr<Session> Unit;
  const std::string ShapeText, LaunchersText;
  const clang::SourceManager *SM = nullptr;
  const clang::FunctionDecl *Current = nullptr;
  const FunctionText *CurrentText = nullptr;
  /// By root.
  llvm::DenseMap<const clang::FunctionDecl *, size_t> Lengths;
  llvm::MapVector<clang::SourceLocation, Finding> Findings;
  llvm::DenseSet<clang::SourceLocation> WithoutFix;
  llvm::DenseSet<std::pair<clang::SourceLocation, const clang::FunctionDecl *>>
      Reporters;
};

/// The option that gives the shape of blocks whose launch is in another file.
constexpr llvm::StringLiteral BlockShapeOption = "warplint.BlockShape";
/// The option that adds to the table of launchers.
constexpr llvm::StringLiteral LaunchersOption = "warplint.Launchers";
/// What the values of the two say. A malformed one says nothing.
LaunchOptions launchOptions(llvm::StringRef Shape, llvm::StringRef List);

/// Where a finding about \p S stands: at its start, or at the macro that makes
/// it.
clang::SourceLocation placeOf(const clang::Stmt *S);

} // namespace warplint

#endif // WARPLINT_WARPCHECK_H
