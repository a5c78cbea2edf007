#include "verdict/Reach.h"
#include "fixes/BuildFlags.h"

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
