#include "support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

std::string absolutePath(StringRef Path, StringRef Base) {
  SmallString<256> Result(Path);
  if (Base.empty())
    (void)sys::fs::make_absolute(Result);
  else
    sys::path::make_absolute(Base, Result);
  sys::path::remove_dots(Result);
  return Result.str().str();
}

std::string canonicalPath(StringRef Path, StringRef Base) {
  SmallString<256> Full(absolutePath(Path, Base)), Real;
  if (!sys::fs::real_path(Full, Real))
    return Real.str().str();
  sys::path::remove_dots(Full, /*remove_dot_dot=*/true);
  return Full.str().str();
}

std::string displayPath(StringRef Path) {
  static const std::string Here = canonicalPath(".") + "/";
  Path.consume_front(Here);
  return Path.str();
}

std::string joinPath(StringRef Folder, const Twine &Name) {
  SmallString<256> Result(Folder);
  sys::path::append(Result, Name);
  return Result.str().str();
}

bool isBelow(StringRef Path, StringRef Folder) {
  return !Folder.empty() && Path.consume_front(Folder.rtrim('/')) &&
         Path.starts_with("/");
}

bool holdsPackages(StringRef Name) {
  return is_contained({"node_modules", "site-packages", "dist-packages",
                       "_deps", "vcpkg_installed"},
                      Name);
}

const std::string &executablePath() {
  static const std::string Path = sys::fs::getMainExecutable(
      "warplint", reinterpret_cast<void *>(&executablePath));
  return Path;
}

std::string resourcePath(StringRef Name) {
  return joinPath(
      sys::path::parent_path(sys::path::parent_path(executablePath())),
      "share/warplint/" + Name);
}

std::string programPath(StringRef Name) {
  auto Found = Name.empty() ? ErrorOr<std::string>(std::errc::invalid_argument)
                            : sys::findProgramByName(Name);
  return Found ? canonicalPath(*Found) : "";
}

StringRef installPrefix(StringRef Program) {
  return sys::path::parent_path(sys::path::parent_path(Program));
}

} // namespace warplint
