#include "driver/HostCompiler.h"
#include "HostMacros.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace warplint {

/// Empty unless all of \p Text is a version.
static VersionTuple versionOf(StringRef Text) {
  VersionTuple Version;
  return Version.tryParse(Text) ? VersionTuple() : Version;
}

/// 12 for x86_64-linux-gnu-g++-12.
static VersionTuple versionInName(StringRef Program) {
  return versionOf(sys::path::filename(Program).rsplit('-').second);
}

/// The folder of \p Program's libraries, such as /usr/lib/gcc/TRIPLE/12, under
/// \p Prefix; else that of the newest GCC there; else empty.
static std::string findGccFolder(StringRef Prefix, StringRef Program) {
  std::string Best;
  std::pair<bool, VersionTuple> BestRank;
  for (const std::string &Triple : entriesOf(Prefix + "/lib/gcc"))
    for (const std::string &Folder : entriesOf(Triple)) {
      const StringRef Name = sys::path::filename(Folder);
      const VersionTuple Version = versionOf(Name);
      if (Version.empty() || !sys::fs::exists(Folder + "/crtbegin.o") ||
          !(sys::fs::exists(Prefix + "/include/c++/" + Name) ||
            sys::fs::exists(Folder + "/include/c++")))
        continue;
      const std::pair Rank(
          Version.getMajor() == versionInName(Program).getMajor(), Version);
      if (BestRank < Rank) {
        BestRank = Rank;
        Best = Folder;
      }
    }
  return Best;
}

/// A folder's name may have only the major number. GCC signs the objects in it
/// with all three, as in "GCC: (Debian 12.2.0-14) 12.2.0".
static VersionTuple gccVersion(StringRef Folder) {
  const VersionTuple Named = versionOf(sys::path::filename(Folder));
  const std::string Object =
      expectedToOptional(readFile(joinPath(Folder, "crtbegin.o"))).value_or("");
  const VersionTuple Signed = versionOf(
      StringRef(Object).split("GCC: (").second.split(") ").second.take_while(
          [](char C) { return isDigit(C) || C == '.'; }));
  return Signed.getMajor() == Named.getMajor() ? Signed : Named;
}

/// Clang keeps its own headers in lib/clang/VERSION.
static VersionTuple clangVersion(StringRef Program) {
  VersionTuple Newest;
  for (const std::string &Folder :
       entriesOf(installPrefix(Program) + "/lib/clang"))
    Newest = std::max(Newest, versionOf(sys::path::filename(Folder)));
  return Newest.empty() ? VersionTuple(LLVM_VERSION_MAJOR) : Newest;
}

static std::vector<std::string> macroFlags(bool IsClang, VersionTuple Version) {
  std::vector<std::string> Flags;
  auto Define = [&](StringRef Name, unsigned Value) {
    Flags.push_back(("-D" + HostMacroPrefix + Name + "=" + Twine(Value)).str());
  };
  const VersionTuple Gnu = IsClang ? VersionTuple(4, 2, 1) : Version;
  Define("__GNUC__", Gnu.getMajor());
  Define("__GNUG__", Gnu.getMajor());
  Define("__GNUC_MINOR__", Gnu.getMinor().value_or(1));
  Define("__GNUC_PATCHLEVEL__", Gnu.getSubminor().value_or(0));
  if (IsClang) {
    Define("__clang__", 1);
    Define("__llvm__", 1);
    Define("__clang_major__", Version.getMajor());
    Define("__clang_minor__", Version.getMinor().value_or(0));
    Define("__clang_patchlevel__", Version.getSubminor().value_or(0));
  }
  return Flags;
}

HostCompiler HostCompiler::find(StringRef Named) {
  std::string Program = programPath(
      sys::fs::is_directory(Named) ? joinPath(Named, "gcc") : Named);
  // The command may be another machine's, or lead to a launcher. Then its name
  // is all that there is.
  const bool IsInstalled =
      sys::fs::exists(Program) && !StringRef(Program).contains("ccache");
  if (!IsInstalled)
    Program = programPath("gcc");
  const StringRef Name =
      sys::path::filename(IsInstalled ? StringRef(Program) : Named);
  const bool IsClang = Name.contains("clang");

  HostCompiler Found;
  std::string Folder;
  for (StringRef Prefix : {installPrefix(Program), StringRef("/usr")}) {
    Folder = findGccFolder(Prefix, Program);
    if (Folder.empty())
      continue;
    Found.HeaderFlags = {"--gcc-install-dir=" + Folder,
                         "-idirafter" + Folder + "/include"};
    const std::string Root =
        joinPath(Prefix, sys::path::filename(sys::path::parent_path(Folder)) +
                             "/sysroot");
    if (sys::fs::exists(Root))
      Found.HeaderFlags.push_back("--sysroot=" + Root);
    break;
  }

  VersionTuple Version = !IsClang      ? gccVersion(Folder)
                         : IsInstalled ? clangVersion(Program)
                                       : VersionTuple(LLVM_VERSION_MAJOR);
  if (const VersionTuple Said = versionInName(Name);
      !Said.empty() && Said.getMajor() != Version.getMajor())
    Version = Said;
  if (!Version.empty())
    Found.MacroFlags = macroFlags(IsClang, Version);
  return Found;
}

} // namespace warplint
