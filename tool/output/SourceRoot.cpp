#include "output/SourceRoot.h"
#include "support/Git.h"
#include "support/Paths.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace warplint {

static std::string findRoot(const Report &Found) {
  std::string Here = canonicalPath(".");
  auto HoldsAFile = [&](StringRef Folder) {
    return any_of(Found.Files,
                  [&](auto &File) { return isBelow(File.Path, Folder); });
  };
  if (isRepository(Here) && HoldsAFile(Here))
    return Here;
  // The outermost, since a file may be a submodule's.
  std::string Root;
  StringSet<> Asked;
  for (const FileReport &File : Found.Files)
    if (!isBelow(File.Path, Root) &&
        Asked.insert(sys::path::parent_path(File.Path)).second)
      if (std::string Own = repositoryWith(File.Path);
          Root.empty() || isBelow(Root, Own))
        Root = std::move(Own);
  if (const std::string Outer = repositoryOf(Here);
      isBelow(Root, Outer) && !repositoryWith(Root).empty())
    return Outer;
  if (!Root.empty())
    return Root;
  // Without git, a workflow checks its sources out as plain files.
  if (auto Workspace = sys::Process::GetEnv("GITHUB_WORKSPACE");
      Workspace && !Workspace->empty() && repositoryOf(Here).empty() &&
      HoldsAFile(canonicalPath(*Workspace)))
    return canonicalPath(*Workspace);
  return Here;
}

SourceRoot::SourceRoot(const Report &Found) : Folder(findRoot(Found)) {}

std::string SourceRoot::relative(StringRef Path) const {
  return (isBelow(Path, Folder) ? Path.drop_front(Folder.size()).ltrim('/')
                                : Path)
      .str();
}

} // namespace warplint
