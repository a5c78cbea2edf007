#include "WitnessWording.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const SourceManager &sourcesOf(const Witness &Side) {
  return Side.In->Function->getASTContext().getSourceManager();
}

Finding bugAt(const Witness &Side, std::string Message) {
  Finding Result{Category::Bug, Side.At->getBeginLoc(),
                 Side.At->getSourceRange(), std::move(Message)};
  Result.Examples = {Side.Seen};
  Result.Roots.insert(Side.root());
  return Result;
}

LanePicture pictureOf(const Witness &First, const Witness &Second) {
  LanePicture Race{"race"};
  Race.Labels = {Second.Cell, First.Thread, First.verb().str(), Second.Thread,
                 Second.verb().str()};
  return Race;
}

SourceLocation spelledPlaceOf(const Witness &Side) {
  const SourceManager &SM = sourcesOf(Side);
  // The name of an array may be an argument, where its bracket is not.
  for (const SourceLocation Own :
       {Side.At->getBeginLoc(), Side.At->getEndLoc()})
    if (const SourceLocation Spelled = SM.getSpellingLoc(Own);
        Spelled != SM.getFileLoc(Own) && !SM.isInSystemHeader(Spelled) &&
        SM.getFileEntryRefForID(SM.getFileID(Spelled)))
      return Spelled;
  return SM.getFileLoc(Side.At->getBeginLoc());
}

std::string lineOf(const Witness &Side, const Witness &From) {
  const SourceManager &SM = sourcesOf(Side);
  const SourceLocation Here = SM.getFileLoc(From.At->getBeginLoc());
  SourceLocation There = SM.getFileLoc(Side.At->getBeginLoc());
  // Within one long macro, the lines of its body tell them apart.
  if (SM.getExpansionLoc(Side.At->getBeginLoc()) ==
          SM.getExpansionLoc(From.At->getBeginLoc()) &&
      SM.getSpellingLineNumber(spelledPlaceOf(Side)) !=
          SM.getSpellingLineNumber(spelledPlaceOf(From)))
    There = spelledPlaceOf(Side);
  std::string Line = formatv("line {0}", SM.getSpellingLineNumber(There));
  if (!SM.isWrittenInSameFile(There, Here))
    Line += " of " + sys::path::filename(SM.getFilename(There)).str();
  return Line;
}

void showCalls(const Witness &Side, Finding &Result) {
  for (const auto *Link = Side.In; Link->Caller; Link = Link->Caller)
    Result.note(
        Link->Call->getBeginLoc(),
        formatv("in this call of '{0}'", Link->Function->getNameAsString()));
}

void showWay(const Witness &Side, Finding &Result) {
  if (const SourceLocation Spelled = spelledPlaceOf(Side);
      Spelled != sourcesOf(Side).getFileLoc(Side.At->getBeginLoc()))
    Result.note(Spelled, formatv("the {0} is here in the macro", Side.verb()));
  showCalls(Side, Result);
}

} // namespace warplint
