#include "facts/Targets.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<TargetFacts> TargetEntry;

void TargetFacts::onAccess(const State &Now, const AccessEvent &Event) {
  if (Event.address().Space != MemorySpace::Shared) {
    if (Event.What != AccessEvent::Read)
      Storing.insert(Event.At);
    return;
  }
  Sharing.insert(Event.At);
  // A template may only take the address of an array.
  if (Event.At->getType()->isArrayType())
    return;
  const Expr *At = Event.At;
  for (const CallFrame &Frame : reverse(drop_begin(Now.Stack))) {
    if (!Frame.IsLibrary && !Frame.Function->isImplicit() &&
        !Frame.Function->isDefaulted())
      break;
    At = Frame.Call;
  }
  const SourceManager &SM = Now.Root->getASTContext().getSourceManager();
  if (At && !SM.isInSystemHeader(SM.getFileLoc(At->getBeginLoc())))
    Shared[Now.Root].insert(At);
}

void TargetFacts::onCollective(const State &, const CollectiveEvent &Event) {
  if (Event.Primitive.Kind == Primitive::Barrier ||
      Event.Primitive.Group == Block)
    Sharing.insert(Event.Call);
}

} // namespace warplint
