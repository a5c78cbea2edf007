#include "fixes/Safety.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static SourceLocation siteOf(const Fix &Made) {
  return Made.Edits.front().RemoveRange.getBegin();
}

static bool isCudaSource(SourceLocation Loc, const SourceManager &SM) {
  return sys::path::extension(SM.getFilename(Loc)) == ".cu";
}

/// Whether the fix is right for any value of a template's integer argument.
static bool suitsAnyValue(Advice Kind) {
  return is_contained({Advice::MinMaxInteger, Advice::MergeCalls,
                       Advice::SignFactor, Advice::SignBit, Advice::ZeroTerm},
                      Kind);
}

/// Why an #if in the function rules a rewrite out; empty if none does.
static std::string obstacleTo(const Fix &Made, const FunctionText &In,
                              const ConditionalText &Arms) {
  const SourceLocation Site = siteOf(Made);
  SourceRange All = Site;
  for (const Stmt *S : Made.Given.Subjects) {
    const CharSourceRange Text = In.surroundingRange(S);
    All = {std::min(All.getBegin(), Text.getBegin()),
           std::max(All.getEnd(), Text.getEnd())};
  }
  const SourceRange Function = In.outermostFunction()->getSourceRange();
  // Optional parameters are no concern of the body's statements.
  const SourceRange Body = In.outermostFunction()->getBody()->getSourceRange();
  const bool InBody = In.SM.getExpansionLoc(Body.getBegin()) < Site;
  if (Arms.startsIn(All) || Arms.splitsStatement(InBody ? Body : Function))
    return "an #if in this function can change the statements around it";
  for (const std::string &Name : Made.Given.Calls)
    if (Arms.declares(Name, Site, Function))
      return "an #if in this function declares '" + Name + "'";
  return "";
}

Doubts SafetyGate::doubtsOfBody(const FunctionDecl *F) {
  auto [Entry, New] = Bodies.try_emplace(F);
  if (New)
    Entry->second = doubtsOf(FunctionText(F), Arms);
  return Entry->second;
}

void SafetyGate::checkInstances(Fix &Made, const Doubts &Found,
                                const FunctionText &In) {
  const SourceLocation Site = siteOf(Made);
  const bool IsInTemplate = In.outermostFunction()->isTemplateInstantiation() ||
                            In.Function->isDependentContext();
  if (Found.RestsOnArgument && Arms.hasFlags())
    Made.doubt(InOtherInstances, "a flag can choose a template's argument");
  if (!Found.UsesTemplateType &&
      !(IsInTemplate && (Found.RestsOnArgument || (Found.UsesTemplateValue &&
                                                   !suitsAnyValue(Made.Kind)))))
    return;
  if (!isCudaSource(Site, In.SM) || !In.SM.isInMainFile(Site))
    Made.doubt(InOtherInstances, "other files can instantiate this template");
  else if (Arms.variesAnyCode(Site))
    Made.doubt(InOtherInstances,
               "code under an #if can instantiate this template");
  else if (Found.UsesTemplateType && Arms.hasFlags(/*ButSizes=*/true))
    Made.doubt(InOtherInstances, "a flag can choose a template's argument");
}

void SafetyGate::prove(Fix &Made, const FunctionText &In) {
  const Needs &Given = Made.Given;
  // A fix that does not say what it needs stays unproved.
  if (Made.isWithheld() || (Given.Subjects.empty() && Given.Variables.empty() &&
                            Given.Specified.empty()))
    return;
  if (!Given.Subjects.empty()) {
    checkMacros(Made, In);
    if (Made.isWithheld())
      return;
    if (const std::string Why = obstacleTo(Made, In, Arms); !Why.empty()) {
      Made = Fix::withheld(Made.Kind, Why);
      return;
    }
  }

  const SourceLocation Site = siteOf(Made);
  Doubts Found = doubtsOf(Made, Site, In, Arms);
  for (const FunctionDecl *F : Given.Bodies) {
    Found.add(doubtsOfBody(F));
    if (Arms.isOptional(F->getLocation(), Site) ||
        Arms.comesFromIncluder(F->getLocation(), Site))
      Found.add({F->getIdentifier() ? F->getName() : "operator"});
  }
  for (const std::string &Name : Given.Calls)
    if (Arms.redefines(Name, Site) || Arms.declares(Name, Site) ||
        Arms.importsBefore(Site))
      Found.add({Name});
  if (!Found.Varying.empty())
    Made.doubt(InOtherBuilds,
               "an #if or a flag can give '" + Found.Varying +
                   "' another meaning" +
                   (In.SM.isInMainFile(Site) ? "" : ", or an includer can"));
  if ((Given.DeclaresStatic || !Given.Calls.empty()) &&
      mayBeConstexpr(In, Arms))
    Made.doubt(InOtherBuilds, "the function is constexpr in other builds");
  checkInstances(Made, Found, In);

  // The toolkit's headers define __device__ as nothing for a host compiler.
  if (!Given.Calls.empty() && !isCudaSource(Site, In.SM) &&
      !Arms.needsCudaCompiler(Site) &&
      (isAlsoHostFunction(In.Function) || Arms.canDefineSpecifiers(Site)))
    Made.doubt(ForHostCompiler,
               "a host compiler can read this file alone, and may not know '" +
                   Given.Calls.front() + "'");
  // One parse cannot lift this doubt. The command does, by reading the project.
  if (!Given.Private.empty()) {
    Made.Differs |= InOtherFiles;
    Made.OptedIn = false;
  }
  Made.IsProved = true;
}

} // namespace warplint
