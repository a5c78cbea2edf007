#include "FindingSet.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static bool sameEdits(const Fix &A, const Fix &B) {
  return llvm::equal(
      A.Edits, B.Edits, [](const FixItHint &X, const FixItHint &Y) {
        return X.RemoveRange.getAsRange() == Y.RemoveRange.getAsRange() &&
               X.CodeToInsert == Y.CodeToInsert;
      });
}

void FindingSet::add(Finding Found) {
  const SourceManager &SM = Found.Function->getASTContext().getSourceManager();
  Reporters.insert({Found.Loc, Found.Function});
  auto [Entry, New] = Findings.try_emplace(Found.Loc, Found);
  if (New)
    return;
  Finding &Old = Entry->second;
  if (Old.Roots.empty() || Found.Roots.empty())
    Old.Roots.clear();
  else
    Old.Roots.insert_range(Found.Roots);
  Found.Roots = Old.Roots;
  if (Old.Rewritten && Found.Rewritten &&
      sameEdits(*Old.Rewritten, *Found.Rewritten)) {
    Old.Rewritten->add(*Found.Rewritten);
    Found.Rewritten = Old.Rewritten;
  } else if (Old.Range == Found.Range ||
             SM.getSpellingLoc(Old.Range.getEnd()) ==
                 SM.getSpellingLoc(Found.Range.getEnd()))
    WithoutFix.insert(Found.Loc);
  if (std::pair(Found.isWarning(), Found.Given.Share) >
      std::pair(Old.isWarning(), Old.Given.Share))
    Old = std::move(Found);
}

/// An instantiation that has the construct and no finding forbids the fix too.
bool FindingSet::fixSuitsAll(const Finding &Found,
                             const DeviceCode &Code) const {
  bool Suits = !WithoutFix.contains(Found.Loc);
  for (const FunctionDecl *Other : Code.instancesLike(Found.Function))
    if (!Reporters.contains({Found.Loc, Other}))
      walk(Other, [&](const Stmt *S) {
        Suits &= S->getSourceRange() != Found.Range;
        return Suits;
      });
  return Suits;
}

std::vector<Finding> FindingSet::take(const DeviceCode &Code) {
  std::vector<Finding> All;
  for (auto &[Loc, Found] : Findings) {
    if (Found.Rewritten && !Found.Rewritten->isWithheld() &&
        !fixSuitsAll(Found, Code))
      Found.Rewritten = Fix::withheld(
          Found.Rewritten->Kind,
          "it does not suit every instantiation or expansion of this code");
    if (Found.Rewritten)
      for (const std::string &Reason : Found.Rewritten->Reasons)
        Found.note(Found.Loc, Reason);
    if (Found.Rewritten && Found.Rewritten->isWithheld())
      Found.Rewritten.reset();
    All.push_back(std::move(Found));
  }
  Findings.clear();
  return All;
}

} // namespace warplint
