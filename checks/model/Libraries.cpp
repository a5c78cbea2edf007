#include "model/Libraries.h"
#include "model/DeviceCode.h"
#include "model/Launchers.h"
#include "model/Purity.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace warplint {

bool isLibrary(const Decl *D) {
  const SourceManager &SM = D->getASTContext().getSourceManager();
  return D->getLocation().isInvalid() || SM.isInSystemHeader(D->getLocation());
}

bool isModelled(const Decl *D) {
  if (!isLibrary(D))
    return false;
  const StringRef Library = libraryOf(D);
  return Library.starts_with("__") ||
         is_contained({"cub", "cooperative_groups", "nvcuda", "nv"}, Library) ||
         isStandard(D);
}

bool isFollowed(const FunctionDecl *F) {
  if (!isLibrary(F))
    return true;
  if (isModelled(F))
    return false;
  if (F->isConstexpr() || F->isImplicit() || F->isDefaulted() ||
      (isDeviceFunction(F) && !isKernel(F)))
    return true;
  return mentionsUserCode(F) && !isKnownLauncher(F);
}

const FunctionDecl *followedDefinition(const FunctionDecl *F) {
  const FunctionDecl *Definition = F ? F->getDefinition() : nullptr;
  return Definition && isFollowed(Definition) && Definition->getBody()
             ? Definition
             : nullptr;
}

const FunctionDecl *userDefinition(const FunctionDecl *F) {
  const FunctionDecl *Definition = F ? F->getDefinition() : nullptr;
  return Definition && !isLibrary(Definition) && Definition->getBody()
             ? Definition
             : nullptr;
}

} // namespace warplint
