#include "support/Git.h"
#include "support/Errors.h"
#include "support/Paths.h"
#include "support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

Expected<std::string> git(StringRef Folder, ArrayRef<std::string> Words) {
  // git sets these for a hook. With them it takes any folder for the top of
  // the hook's repository. Without a .git, they are all that leads to one.
  static constexpr StringRef OfHook[] = {
      "GIT_DIR",        "GIT_WORK_TREE", "GIT_COMMON_DIR",
      "GIT_INDEX_FILE", "GIT_PREFIX",    "GIT_IMPLICIT_WORK_TREE"};
  // A repository's configuration can name a program as its monitor.
  std::vector<std::string> Command{"git", "-c", "core.fsmonitor=", "-C",
                                   Folder.str()};
  append_range(Command, Words);
  Expected<ProcessResult> End =
      Subprocess(Command, repositoryOf(Folder).empty() ? ArrayRef<StringRef>()
                                                       : ArrayRef(OfHook))
          .finish();
  if (!End)
    return End.takeError();
  if (!End->succeeded())
    return failure(StringRef(End->Errors).split('\n').first);
  return End->Output;
}

bool isRepository(StringRef Folder) {
  return sys::fs::exists(joinPath(Folder, ".git"));
}

std::string repositoryOf(StringRef Folder) {
  while (!Folder.empty() && !isRepository(Folder))
    Folder = sys::path::parent_path(Folder);
  return Folder.str();
}

StringSet<> ignoredBelow(StringRef Folder) {
  StringSet<> Ignored;
  if (repositoryOf(Folder).empty())
    return Ignored;
  const std::string List =
      expectedToOptional(git(Folder, {"ls-files", "-z", "--others", "--ignored",
                                      "--exclude-standard", "--directory"}))
          .value_or("");
  for (StringRef Name : split(List, '\0')) {
    if (Name == "./")
      return {};
    if (!Name.empty())
      Ignored.insert(joinPath(Folder, Name.rtrim('/')));
  }
  return Ignored;
}

std::string repositoryWith(StringRef File) {
  std::string Root = repositoryOf(sys::path::parent_path(File));
  if (Root.empty() ||
      expectedToOptional(git(Root, {"check-ignore", "--", File.str()})))
    return "";
  return Root;
}

} // namespace warplint
