#include "driver/BuildFolders.h"
#include "driver/Presets.h"
#include "driver/Project.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

bool isExtensionBuild(StringRef Path) {
  return StringRef(readSource(Path).value_or(""))
      .contains("\nrule cuda_compile\n");
}

static void collect(const std::string &Folder, unsigned Depth,
                    std::vector<std::string> &Found) {
  if (std::string Path = joinPath(Folder, DatabaseName); sys::fs::exists(Path))
    return Found.push_back(std::move(Path));
  if (std::string Path = joinPath(Folder, NinjaName); sys::fs::exists(Path)) {
    if (isExtensionBuild(Path))
      Found.push_back(std::move(Path));
    return;
  }
  if (Depth)
    for (const std::string &Inner : entriesOf(Folder))
      if (sys::fs::is_directory(Inner) &&
          !holdsPackages(sys::path::filename(Inner)))
        collect(Inner, Depth - 1, Found);
}

static std::vector<std::string> buildsIn(StringRef Folder) {
  // As in out/build/release.
  constexpr unsigned Depth = 2;
  std::vector<std::string> Found;
  for (const std::string &Build : presetFolders(Folder))
    collect(Build, 0, Found);
  for (const std::string &Entry : entriesOf(Folder))
    if (const StringRef Name = sys::path::filename(Entry);
        Name == "out" || Name.starts_with("build") ||
        Name.starts_with("cmake-build"))
      collect(Entry, Depth, Found);
  auto Written = [](const std::string &Path) {
    sys::fs::file_status Status;
    return sys::fs::status(Path, Status) ? sys::TimePoint<>()
                                         : Status.getLastModificationTime();
  };
  stable_sort(Found, [&](auto &A, auto &B) { return Written(A) > Written(B); });
  return Found;
}

std::string findDatabase(StringRef Folder) {
  for (StringRef At = Folder; !At.empty(); At = sys::path::parent_path(At))
    for (const StringRef Below : {"", "build/"})
      if (std::string Path = joinPath(At, Below + DatabaseName);
          sys::fs::exists(Path))
        return Path;
  return "";
}

std::vector<std::string> otherDatabases(StringRef Folder) {
  std::vector<std::string> Found;
  // Above the project, such folders are those of other projects.
  const std::string Root = nearestRoot(joinPath(Folder, DatabaseName), "");
  for (StringRef At = Folder; At.size() >= Root.size() && !At.empty();
       At = sys::path::parent_path(At))
    append_range(Found, buildsIn(At));
  return Found;
}

} // namespace warplint
