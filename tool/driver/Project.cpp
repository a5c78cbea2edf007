#include "driver/Project.h"
#include "driver/IncludeGraph.h"
#include "embedded/Hosts.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Git.h"
#include "support/Paths.h"
#include "support/Tokens.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

using sys::path::filename;
using sys::path::parent_path;

bool isCudaSource(StringRef Path) {
  return Path.ends_with(".cu") || Path.ends_with(".hip");
}

bool hasCudaName(StringRef Path) {
  return isCudaSource(Path) || Path.ends_with(".cuh");
}

bool hasSourceName(StringRef Path) {
  return hasCudaName(Path) ||
         is_contained({".c", ".cc", ".cpp", ".cxx", ".C", ".c++", ".h", ".hh",
                       ".hpp", ".hxx", ".H", ".inl", ".inc", ".ipp", ".tcc"},
                      sys::path::extension(Path));
}

static bool isEnvironment(StringRef Folder) {
  return sys::fs::exists(Folder + "/pyvenv.cfg") ||
         sys::fs::exists(Folder + "/conda-meta");
}

bool FolderFilter::skipsEntry(StringRef Root, StringRef Path, bool IsFolder) {
  const StringRef Name = filename(Path);
  if (Name.starts_with(".") ||
      (IsFolder &&
       (Name == "CMakeFiles" || holdsPackages(Name) || isEnvironment(Path))))
    return true;
  if (!ObeysGit)
    return false;
  StringRef Top = parent_path(Path);
  while (isBelow(Top, Root) && Top != Root && !isRepository(Top))
    Top = parent_path(Top);
  auto [Entry, New] = Ignored.try_emplace(Top);
  if (New)
    Entry->second = ignoredBelow(Top);
  return Entry->second.contains(Path);
}

bool FolderFilter::skips(StringRef Root, StringRef Path) {
  return isBelow(Path, Root) && Path != Root &&
         (skips(Root, parent_path(Path)) ||
          skipsEntry(Root, Path, sys::fs::is_directory(Path)));
}

Error FolderFilter::scan(StringRef Root, StringRef Folder,
                         function_ref<void(StringRef)> Visit) {
  Error Problems = Error::success();
  std::error_code Failed;
  for (sys::fs::directory_iterator At(Folder, Failed, false), End;
       !Failed && At != End; At.increment(Failed)) {
    const bool IsFolder = At->type() == sys::fs::file_type::directory_file;
    if (skipsEntry(Root, At->path(), IsFolder))
      continue;
    if (IsFolder)
      Problems = joinErrors(std::move(Problems), scan(Root, At->path(), Visit));
    else
      Visit(At->path());
  }
  if (!Failed)
    return Problems;
  return joinErrors(std::move(Problems),
                    failure("cannot list '" + displayPath(Folder) +
                            "': " + Failed.message()));
}

/// A header that defines a kernel. HIP's sources often have C++'s names too.
static bool holdsKernel(StringRef Path) {
  const StringRef Ending = sys::path::extension(Path);
  const bool IsSource = is_contained({".cpp", ".cc", ".cxx"}, Ending);
  if (!IsSource && !is_contained({".h", ".hh", ".hpp", ".hxx", ".inl"}, Ending))
    return false;
  const std::string Text = readSource(Path).value_or("");
  const StringRef All = Text;
  if (IsSource)
    return All.contains("hip/hip_") && hasCudaTokens(All) &&
           IncludeGraph(Overlay()).alwaysIncludes(Path.str(), {}, isHipHeader);
  return All.contains("__global__") && definesKernel(Text);
}

Error FolderFilter::listCudaFiles(StringRef Root, std::set<std::string> &Files,
                                  std::set<std::string> *Hosts) {
  return scan(Root, [&](StringRef Path) {
    if (Hosts && (hasPythonName(Path) || hasSourceName(Path)) &&
        mayHoldSources(Path, readSource(Path).value_or("")))
      Hosts->insert(canonicalPath(Path));
    if (hasCudaName(Path) ? !sys::fs::is_directory(Path) : holdsKernel(Path))
      Files.insert(canonicalPath(Path));
  });
}

static std::string guessedRoot(StringRef File, StringRef Database) {
  // A database is in its project's folder, or in a build folder there.
  SmallString<128> Home;
  sys::path::home_directory(Home);
  const std::string Build =
      Database.empty() ? "" : canonicalPath(parent_path(Database));
  for (const std::string &Folder :
       {Build, parent_path(Build).str(), canonicalPath(".")})
    if (isBelow(File, Folder) && Folder != "/" && Folder != Home)
      return Folder;
  return parent_path(File).str();
}

std::string projectRoot(StringRef File, StringRef Database) {
  const std::string Root = repositoryWith(File);
  return Root.empty() ? guessedRoot(File, Database) : Root;
}

std::string nearestRoot(StringRef File, StringRef Database) {
  const std::string Root = repositoryOf(parent_path(File));
  return Root.empty() ? guessedRoot(File, Database) : Root;
}

std::string checkoutOf(StringRef Folder, StringRef Database) {
  const std::string Root = repositoryOf(Folder);
  std::string Build = canonicalPath(Database);
  if (!sys::fs::is_directory(Build))
    Build = parent_path(Build).str();
  if (filename(Build) == "build" || sys::fs::exists(Build + "/CMakeCache.txt"))
    Build = parent_path(Build).str();
  if (isBelow(Folder.str() + "/", Build) && Build.size() > Root.size())
    return Build;
  return Root.empty() ? Folder.str() : Root;
}

/// Whether a run in the working directory, with \p Database and no path, is
/// about the project at \p Root. One in a build folder that lies in no project
/// is about the sources of that build.
static bool isStartedIn(StringRef Root, StringRef Database) {
  const std::string Here = canonicalPath(".");
  const std::string Build = canonicalPath(parent_path(Database));
  if (const std::string Own = repositoryOf(Here); !Own.empty())
    return isBelow(Root.str() + "/", Own);
  return isBelow(Here + "/", Root) || isBelow(Root, Here) ||
         isBelow(Build + "/", Root) ||
         (isBelow(Here + "/", Build) &&
          sys::fs::exists(Build + "/CMakeCache.txt"));
}

Project::Project(ArrayRef<std::string> Named,
                 const std::map<std::string, std::string> &Linted) {
  for (const std::string &Path : Named)
    NamedPaths.insert(canonicalPath(Path));
  // A folder comes before those in it.
  std::set<std::string> Candidates;
  StringSet<> Folders;
  for (const auto &[File, Database] : Linted) {
    // A link in a named folder can lead anywhere.
    const bool IsNamed = any_of(NamedPaths, [&, &File = File](StringRef Path) {
      return isBelow(File + "/", Path);
    });
    if ((!Named.empty() && !IsNamed) ||
        !Folders.insert(parent_path(File)).second)
      continue;
    if (std::string Root = projectRoot(File, Database);
        IsNamed || isStartedIn(Root, Database))
      Candidates.insert(std::move(Root));
  }
  // A database also lists the sources of libraries that the build has fetched.
  for (const std::string &Root : Candidates)
    if (!Named.empty() ||
        (none_of(make_range(sys::path::begin(Root), sys::path::end(Root)),
                 holdsPackages) &&
         none_of(Roots, [&](StringRef Outer) { return isBelow(Root, Outer); })))
      Roots.insert(Root);
}

bool Project::owns(StringRef File) {
  auto Reaches = [&](StringRef Root) {
    return isBelow(File, Root) && !Filter.skips(Root, File);
  };
  // A repository inside the project is another project.
  const std::string Repository = repositoryOf(parent_path(File));
  return NamedPaths.count(File.str()) || any_of(NamedPaths, Reaches) ||
         any_of(Roots, [&](StringRef Root) {
           return !isBelow(Repository, Root) && Reaches(Root);
         });
}

} // namespace warplint
