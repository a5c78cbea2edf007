#include "verdict/Reach.h"
#include "fixes/BuildFlags.h"
#include "fixes/Compiler.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;
using namespace llvm;

namespace warplint {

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

/// Whether the source has kernels, and \p Roots are there only for other
/// sources or for the host. Where a kernel runs them, their cost shows.
static bool isIdle(ArrayRef<const FunctionDecl *> Roots, const DeviceCode &Code,
                   const SourceManager &SM) {
  return !Code.kernels().empty() && !Roots.empty() &&
         all_of(Roots, [&](const FunctionDecl *Root) {
           const FunctionInfo &Info = Code.info(Root);
           return !isKernel(Root) && !Info.AddressTaken &&
                  (!SM.isInMainFile(Root->getLocation()) ||
                   (isAlsoHostFunction(Root) && Info.Called &&
                    !isRelocatable(Root->getASTContext())));
         });
}

/// Whether \p Found may depend on a part of the source that was guessed. One in
/// a device function matters only to the kernels that run that function.
static bool dependsOn(const Finding &Found, const Guess &One, Session &Unit) {
  const ASTContext &Ctx = Found.Function->getASTContext();
  const SourceManager &SM = Ctx.getSourceManager();
  if (One.IsNumber && Found.Given.Kind == Category::Idiom)
    return false;
  if (!One.Macro.empty()) {
    const MacroInfo *Macro =
        findMacro(One.Macro, SM.getLocForEndOfFile(SM.getMainFileID()), Ctx);
    return Macro && Macro->isUsed();
  }
  auto Holds = [&](const FunctionDecl *F) {
    const CharSourceRange Range = SM.getExpansionRange(F->getSourceRange());
    return SM.isPointWithin(SM.getComposedLoc(SM.getMainFileID(), One.Offset),
                            Range.getBegin(), Range.getEnd());
  };
  const auto Roots = Unit.workload().rootsOf(Found.Function);
  return Roots.empty() ||
         none_of(Unit.functions(),
                 [&](const DeviceFunction &F) { return Holds(F.Function); }) ||
         any_of(Roots, [&](const FunctionDecl *Root) {
           return any_of(Unit.analysis().code().reachableFrom(Root), Holds);
         });
}

void addReach(Finding &Found, Session &Unit) {
  Evidence &Given = Found.Given;
  const ASTContext &Ctx = Found.Function->getASTContext();
  const SourceManager &SM = Ctx.getSourceManager();
  if (const Expr *Test =
          Found.isWarning() ? openTest(Found.Function, Found.Loc) : nullptr) {
    Given.assume(formatv("the template's arguments lead here from line {0}",
                         SM.getExpansionLineNumber(Test->getBeginLoc())));
    Found.note(Test->getBeginLoc(),
               "nothing in this source instantiates the template, and this "
               "test may rule that out");
  }
  for (const Guess &One : Unit.Guesses)
    if (!is_contained(Given.Assumes, One.Condition) &&
        dependsOn(Found, One, Unit))
      Given.assume(One.Condition);
  // Nothing was measured there, so no gain is claimed.
  if (target().IsAmd) {
    Found.Count.clear();
    Given.HasRemedy &= Given.Kind != Category::Idiom;
  }
  if (Given.Kind == Category::Bug || !Given.Share)
    return;

  Workload &Work = Unit.workload();
  Launches &Host = Unit.analysis().launches();
  const auto Roots = Work.rootsOf(Found.Function);
  auto HoldsForAll = [&](bool (Launches::*Test)(const FunctionDecl *) const) {
    return !Roots.empty() && all_of(Roots, [&](const FunctionDecl *Root) {
      return isKernel(Root) && (Host.*Test)(Root);
    });
  };
  auto Lower = [&](Evidence::Reach To, StringRef Why) {
    if (Found.isWarning())
      Found.note(Found.Loc, Why);
    Given.Runs = To;
    if (To == Evidence::Dead)
      Given.Share = 0;
  };
  if (isIdle(Roots, Unit.analysis().code(), SM))
    Lower(Evidence::Dead, "no kernel of this source runs it");
  if (Given.Kind == Category::Idiom)
    return;
  if (HoldsForAll(&Launches::isDead))
    Lower(Evidence::Dead, "no launch of its kernel can run");
  else if (Work.isTiny(Found.Function, *Given.Share))
    Lower(Evidence::Tiny, "its kernel's launches are too small to gain time");
  else if (Found.isWarning() && HoldsForAll(&Launches::isLost))
    Given.assume("the launch that could not be read has ordinary blocks");
  if (Given.Assumes.empty() && namesGpu(Ctx) && Work.knowsSizes(Found.Function))
    Found.Gpu = "sm_" + utostr(architecturesOf(Ctx).Parsed);
}

} // namespace warplint
