#include "driver/BuildFolders.h"
#include "driver/Project.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

/// The binaryDir of each of CMake's presets in \p Folder. Where it depends on
/// the preset's name, the folder that holds those of all presets.
static std::vector<std::string> presetFolders(StringRef Folder) {
  std::vector<std::string> Found;
  for (const StringRef Name : {"CMakePresets.json", "CMakeUserPresets.json"}) {
    const auto Parsed = expectedToOptional(
        parseJson(readSource(joinPath(Folder, Name)).value_or("")));
    const json::Object *Top = Parsed ? Parsed->getAsObject() : nullptr;
    const json::Array *Presets =
        Top ? Top->getArray("configurePresets") : nullptr;
    if (!Presets)
      continue;
    for (const json::Value &One : *Presets)
      if (const json::Object *Preset = One.getAsObject()) {
        StringRef Place = Preset->getString("binaryDir").value_or("");
        Place.consume_front("${sourceDir}/");
        if (const size_t Macro = Place.find('$'); Macro != StringRef::npos)
          Place = Place.take_front(Place.rfind('/', Macro) + 1);
        if (!Place.empty())
          Found.push_back(absolutePath(Place, Folder));
      }
  }
  return Found;
}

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
    collect(Build, 1, Found);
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
