#include "WarpCheck.h"
#include "HostMacros.h"
#include "verdict/Reach.h"

using namespace clang;
using namespace llvm;

namespace warplint {

WarpCheck::WarpCheck(StringRef Name, tidy::ClangTidyContext *Context,
                     std::shared_ptr<Session> Unit)
    : ClangTidyCheck(Name, Context), Unit(std::move(Unit)), Name(Name),
      ShapeText(
          Context->getOptions().CheckOptions.lookup(BlockShapeOption).Value),
      LaunchersText(
          Context->getOptions().CheckOptions.lookup(LaunchersOption).Value),
      FailOnText(
          Context->getOptions().CheckOptions.lookup(FailOnOption).Value) {
  if (!FailOnText.empty() && !categoriesIn(FailOnText))
    configurationDiag(
        "invalid value '%0' for option '%1'; expected 'none', or a list of "
        "'bug', 'speed' and 'idiom'")
        << FailOnText << FailOnOption;
  if (!LaunchersText.empty() && !Launchers::with(LaunchersText))
    configurationDiag("invalid value '%0' for option '%1'; expected a list "
                      "such as 'my::each(index); my::map(element, uniform)'")
        << LaunchersText << LaunchersOption;
  if (!ShapeRules::parse(ShapeText))
    configurationDiag("invalid value '%0' for option '%1'; expected a shape of "
                      "at most 1024 threads, such as 256, 32x8 or "
                      "'transpose*=32x8'")
        << ShapeText << BlockShapeOption;
}

void WarpCheck::storeOptions(tidy::ClangTidyOptions::OptionMap &Map) {
  Map[BlockShapeOption] = StringRef(ShapeText);
  Map[FailOnOption] = StringRef(FailOnText);
  Map[LaunchersOption] = StringRef(LaunchersText);
}

void WarpCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void WarpCheck::registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                                    Preprocessor *) {
  if (Unit->Leader)
    return;
  Unit->Leader = this;
  useHostMacros(*PP);
}

void WarpCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  inspectUnit(*Result.Context);
  // clang-tidy has no status for a file, so this has to be a warning.
  if (Unit->Leader == this)
    for (const auto &[F, Reason] : Unit->analysis().givenUp())
      diag(F->getLocation(), "%0 %1, so warplint has not analysed it in full")
          << F << Reason;
}

void WarpCheck::inspectUnit(ASTContext &Ctx) {
  SM = &Ctx.getSourceManager();
  runOnLargeStack([&] {
    if (!Unit->hasStarted())
      Unit->start(Ctx, launchOptions(ShapeText, LaunchersText));
    if (is_contained(checksLeftOut(), Name))
      return;
    for (const DeviceFunction &F : Unit->functions()) {
      Current = F.Function;
      CurrentText = &F;
      inspect(F);
    }
    inspectHost();
  });
  for (const Finding &Found : Findings.take(code())) {
    emit(Found);
  }
}

void WarpCheck::report(Finding Found, SourceLocation Cause) {
  // What a macro's body does, it does wherever the macro is used.
  if (Cause.isInvalid() && Found.Given.Share)
    Cause = Found.Loc;
  // A finding with two places moves to the one that has a NOLINT.
  if (Found.Other.isValid() && isSuppressedAt(Found.Other) &&
      !isSuppressedAt(Found.Loc)) {
    Found.Loc = Found.Other;
    Found.Range = {};
  }
  Found.Loc = SM->getFileLoc(Found.Loc);
  Found.Function = Current;
  if (Found.Loc.isInvalid() || SM->isInSystemHeader(Found.Loc))
    return;
  Found.Group = Cause.isValid() ? SM->getSpellingLoc(Cause) : Found.Loc;
  addReach(Found, *Unit);
  if (Found.Rewritten && !Found.Rewritten->isWithheld())
    fixTools().Gate.prove(*Found.Rewritten, *CurrentText);
  Findings.add(std::move(Found));
}

bool WarpCheck::isSuppressedAt(SourceLocation At) {
  const DiagnosticStorage Nothing{};
  SmallVector<tooling::Diagnostic, 0> Unmatched;
  return Suppressions.shouldSuppress(
      DiagnosticsEngine::Warning,
      Diagnostic(&SM->getDiagnostics(), SM->getFileLoc(At), 0, Nothing, ""),
      Name, Unmatched, /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
}

void WarpCheck::emit(const Finding &Found) {
  const std::optional<Fix> &Rewritten = Found.Rewritten;
  // clang-tidy applies the fix of a note only with --fix-notes.
  const bool Automatic = Rewritten && !Rewritten->IsSlower &&
                         (!Rewritten->changes() || Rewritten->OptedIn);
  Unit->Emitting = &Found;
  {
    DiagnosticBuilder Main = diag(Found.Loc, "%0",
                                  Found.isWarning() ? DiagnosticIDs::Warning
                                                    : DiagnosticIDs::Remark);
    Main << Found.text();
    if (Found.Range.isValid())
      Main << SourceRange(Found.Loc, SM->getFileLoc(Found.Range.getEnd()));
    if (Automatic)
      Main << ArrayRef(Rewritten->Edits);
  }
  for (const Note &N : Found.Notes)
    diag(SM->getFileLoc(N.Loc), "%0", DiagnosticIDs::Note) << N.Message;
  if (Rewritten && Rewritten->changes()) {
    DiagnosticBuilder Caveat =
        diag(Found.Loc, "the fix is unsafe: %0", DiagnosticIDs::Note);
    Caveat << describe(Rewritten->changes());
    if (!Automatic)
      Caveat << ArrayRef(Rewritten->Edits);
  } else if (Rewritten && !Automatic) {
    diag(Found.Loc, "the fix is safe, but slower", DiagnosticIDs::Note)
        << ArrayRef(Rewritten->Edits);
  }
  Unit->Emitting = nullptr;
}

void WarpCheck::weighRewrite(Finding &Found, const Stmt *At,
                             double Instructions, bool IsExtra) {
  Evidence &Given = Found.Given;
  Given.Share = Instructions > 0 ? shareOf(At, Instructions, IsExtra) : 0;
  Given.Threshold = NoticeableShare;
  if (!Given.HasRemedy)
    return;
  Given.LeadsKernel = kernelLength() <= ShortKernel;
  if (workload().isRare(Current, At)) {
    Given.Runs = Evidence::Seldom;
    Found.note(Found.Loc, "this is on a path that seldom runs");
  } else if (!Found.isWarning()) {
    Found.note(Found.Loc,
               "this is too small a part of its kernel to gain time");
  }
}

} // namespace warplint
