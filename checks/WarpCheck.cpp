#include "WarpCheck.h"
#include "HostMacros.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

LaunchOptions launchOptions(StringRef Shape, StringRef List) {
  std::optional<Launchers> Table = Launchers::with(List);
  return {BlockShape::parse(Shape), Table ? *Table : *Launchers::with("")};
}

WarpCheck::WarpCheck(StringRef Name, tidy::ClangTidyContext *Context,
                     std::shared_ptr<Session> Unit)
    : ClangTidyCheck(Name, Context), Unit(std::move(Unit)),
      ShapeText(
          Context->getOptions().CheckOptions.lookup(BlockShapeOption).Value),
      LaunchersText(
          Context->getOptions().CheckOptions.lookup(LaunchersOption).Value) {
  if (!LaunchersText.empty() && !Launchers::with(LaunchersText))
    configurationDiag("invalid value '%0' for option '%1'; expected a list "
                      "such as 'my::each(index); my::map(element, uniform)'")
        << LaunchersText << LaunchersOption;
  if (!BlockShape::parse(ShapeText) && !ShapeText.empty())
    configurationDiag("invalid value '%0' for option '%1'; expected a shape of "
                      "at most 1024 threads, such as 256 or 32x8")
        << ShapeText << BlockShapeOption;
}

void WarpCheck::storeOptions(tidy::ClangTidyOptions::OptionMap &Map) {
  Map[BlockShapeOption] = StringRef(ShapeText);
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
    for (const DeviceFunction &F : Unit->functions()) {
      Current = F.Function;
      CurrentText = &F;
      inspect(F);
    }
  });
  for (auto &[Loc, Found] : Findings) {
    if (Found.Rewritten && !Found.Rewritten->isWithheld() &&
        !fixSuitsAll(Found))
      Found.Rewritten = Fix::withheld(
          Found.Rewritten->Kind,
          "it does not suit every instantiation or expansion of this code");
    if (Found.Rewritten)
      for (const std::string &Reason : Found.Rewritten->Reasons)
        Found.note(Found.Loc, Reason);
    if (Found.Rewritten && Found.Rewritten->isWithheld())
      Found.Rewritten.reset();
    emit(Found);
  }
}

SourceLocation placeOf(const Stmt *S) {
  SourceLocation Inner;
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    Inner = Choice->getQuestionLoc();
  else if (const auto *Op = dyn_cast<BinaryOperator>(S))
    Inner = Op->getOperatorLoc();
  return Inner.isMacroID() ? Inner : S->getBeginLoc();
}

static bool sameEdits(const Fix &A, const Fix &B) {
  return llvm::equal(
      A.Edits, B.Edits, [](const FixItHint &X, const FixItHint &Y) {
        return X.RemoveRange.getAsRange() == Y.RemoveRange.getAsRange() &&
               X.CodeToInsert == Y.CodeToInsert;
      });
}

/// The test of a template's arguments that decides whether \p Loc, in \p F,
/// runs at all; null if there is none, or if \p F is an instantiation.
static const Expr *openTest(const FunctionDecl *F, SourceLocation Loc) {
  const SourceManager &SM = F->getASTContext().getSourceManager();
  const Expr *Found = nullptr;
  if (F->isDependentContext())
    walk(F, [&](const Stmt *S) {
      const auto *If = dyn_cast<IfStmt>(S);
      if (If && If->getCond() && If->getCond()->isValueDependent() &&
          (If->isConstexpr() || isMadeOfConstants(If->getCond())) &&
          SM.isPointWithin(Loc, SM.getFileLoc(If->getThen()->getBeginLoc()),
                           SM.getFileLoc(If->getEndLoc())))
        Found = If->getCond();
      return !Found;
    });
  return Found;
}

void WarpCheck::report(Finding Found, SourceLocation Cause) {
  // What a macro's body does, it does wherever the macro is used.
  if (Cause.isInvalid() && Found.Share)
    Cause = Found.Loc;
  Found.Loc = SM->getFileLoc(Found.Loc);
  Found.Function = Current;
  if (Found.Loc.isInvalid() || SM->isInSystemHeader(Found.Loc))
    return;
  Found.Group = Cause.isValid() ? SM->getSpellingLoc(Cause) : Found.Loc;
  if (const Expr *Test =
          Found.IsWarning ? openTest(Current, Found.Loc) : nullptr) {
    Found.IsWarning = false;
    Found.note(Test->getBeginLoc(),
               "nothing in this source instantiates the template, and this "
               "test may rule that out");
  }
  if (Found.Share && isIdle()) {
    if (std::exchange(Found.IsWarning, false))
      Found.note(Found.Loc, "no kernel of this source runs it");
    Found.Share = 0;
  }
  if (Found.Share > 0 && (Found.IsWarning || Found.Share >= 0.01))
    Found.Message += impactClaim(*Found.Share);
  if (Found.Rewritten && !Found.Rewritten->isWithheld())
    fixTools().Gate.prove(*Found.Rewritten, *CurrentText);
  Reporters.insert({Found.Loc, Current});
  auto [Entry, New] = Findings.try_emplace(Found.Loc, Found);
  if (New)
    return;
  Finding &Old = Entry->second;
  if (Old.Rewritten && Found.Rewritten &&
      sameEdits(*Old.Rewritten, *Found.Rewritten)) {
    Old.Rewritten->add(*Found.Rewritten);
    Found.Rewritten = Old.Rewritten;
  } else if (Old.Range == Found.Range ||
             SM->getSpellingLoc(Old.Range.getEnd()) ==
                 SM->getSpellingLoc(Found.Range.getEnd()))
    WithoutFix.insert(Found.Loc);
  if (std::pair(Found.IsWarning, Found.Share) >
      std::pair(Old.IsWarning, Old.Share))
    Old = std::move(Found);
}

/// An instantiation that has the construct and no finding forbids the fix too.
bool WarpCheck::fixSuitsAll(const Finding &Found) const {
  bool Suits = !WithoutFix.contains(Found.Loc);
  for (const FunctionDecl *Other :
       Unit->analysis().code().instancesLike(Found.Function))
    if (!Reporters.contains({Found.Loc, Other}))
      walk(Other, [&](const Stmt *S) {
        Suits &= S->getSourceRange() != Found.Range;
        return Suits;
      });
  return Suits;
}

void WarpCheck::emit(const Finding &Found) {
  const std::optional<Fix> &Rewritten = Found.Rewritten;
  // clang-tidy applies the fix of a note only with --fix-notes.
  const bool Automatic = Rewritten && !Rewritten->IsSlower &&
                         (!Rewritten->changes() || Rewritten->OptedIn);
  Unit->Emitting = &Found;
  {
    DiagnosticBuilder Main =
        diag(Found.Loc, "%0",
             Found.IsWarning ? DiagnosticIDs::Warning : DiagnosticIDs::Remark);
    Main << Found.Message;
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

bool WarpCheck::isIdle() {
  const auto Roots = workload().rootsOf(Current);
  return !code().kernels().empty() && !Roots.empty() &&
         all_of(Roots, [&](const FunctionDecl *Root) {
           const FunctionInfo &Info = code().info(Root);
           return !isKernel(Root) && !Info.AddressTaken &&
                  (!SM->isInMainFile(Root->getLocation()) ||
                   (isAlsoHostFunction(Root) && Info.Called &&
                    !isRelocatable(Root->getASTContext())));
         });
}

size_t WarpCheck::lengthOf(const FunctionDecl *Root) {
  // Of a library's collective, only the operator shows.
  const bool IsPart = isa<CXXMethodDecl>(Root) &&
                      code().info(Root).AddressTaken &&
                      !code().kernelsAbove(Root).empty();
  auto [Length, IsNew] = Lengths.try_emplace(Root, IsPart ? ShortKernel : 0);
  if (IsNew)
    for (const FunctionDecl *F : code().reachableFrom(Root))
      Length->second += code().info(F).Size;
  return Length->second;
}

size_t WarpCheck::kernelLength() {
  const auto Each =
      map_to_vector(workload().rootsOf(Current),
                    [&](const FunctionDecl *Root) { return lengthOf(Root); });
  return Each.empty() ? 0 : *min_element(Each);
}

void WarpCheck::weighRewrite(Finding &Found, const Stmt *At,
                             double Instructions, bool IsExtra) {
  Found.HasRemedy = Found.IsWarning;
  Found.Share = Instructions > 0 ? shareOf(At, Instructions, IsExtra) : 0;
  if (Found.IsWarning && workload().isRare(Current, At)) {
    Found.IsWarning = false;
    Found.note(Found.Loc, "this is on a path that seldom runs");
  } else if (Found.IsWarning && Found.Share < NoticeableShare &&
             kernelLength() > ShortKernel) {
    Found.IsWarning = false;
    Found.note(Found.Loc,
               "this is too small a part of its kernel to gain time");
  }
}

std::optional<Finding> WarpCheck::idiomFinding(const Idiom &Found,
                                               const Remedy &Better,
                                               const FunctionText &In) {
  const Stmt *Whole = Found.Where.Whole;
  std::optional<Variance> Gate = facts().of(Found.Where.Condition);
  const auto *E = dyn_cast<Expr>(Whole);
  if (!Gate || (E && E->isValueDependent() && !E->isTypeDependent()))
    return std::nullopt;
  for (const Expr *Condition : Found.Shape.Conditions)
    Gate->join(facts().of(Condition).value_or(Variance()));
  const bool Varies = !Gate->uniformIn(Warp);
  Finding Result{
      Better.Repeated ||
          (Varies && Better.Kind && !Better.EmulatedHere &&
           (gainsSpeed(*Better.Kind) || Better.Kind == Advice::MinMaxConstant)),
      placeOf(Whole), Whole->getSourceRange()};
  Result.Rewritten = Better.Rewritten;
  // Each of its tests and selections becomes a part of one instruction.
  if (!Better.Repeated)
    weighRewrite(Result, Whole,
                 Result.IsWarning && gainsSpeed(*Better.Kind)
                     ? double(Found.Shape.Conditions.size() + 1)
                     : 0);
  if (Better.Repeated)
    Result.note(Better.Repeated->getBeginLoc(),
                In.quote(Better.Repeated) +
                    " has a side effect, and runs a second time in the threads "
                    "that choose it");
  else if (auto Trail = explain(Gate->Why); Result.IsWarning && !Trail.empty())
    Result.note(Trail.back().Loc,
                (Gate->variesIn(Warp) ? "the operands vary, since "
                                      : "the operands may vary: ") +
                    Trail.back().Message);
  if (Result.IsWarning && Better.EmulatedSomewhere && !Better.Repeated)
    Result.note(
        Result.Loc,
        "the rewrite gains nothing on this command's architectures below sm_" +
            Twine(NativeHalfMinMax));
  if (Result.IsWarning && !Better.Alias.empty())
    Result.note(Result.Loc, "where '" + Better.Alias +
                                "' is double, the rewrite is slower");
  return Result;
}

} // namespace warplint
