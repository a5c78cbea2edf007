#include "driver/HeaderFinder.h"
#include "driver/Makefile.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace warplint {

using sys::path::filename;
using sys::path::parent_path;

static bool isOfCxx20(StringRef Header) {
  return is_contained({"bit", "compare", "concepts", "numbers", "ranges",
                       "source_location", "span"},
                      Header);
}

/// Looks for the headers that the flags of one file do not reach.
class HeaderFinder::Search {
public:
  Search(HeaderFinder &Finder, ArrayRef<std::string> Arguments)
      : Finder(Finder) {
    for (StringRef Flag : Arguments)
      if (Flag.consume_front("-isystem") || Flag.consume_front("-idirafter"))
        System.push_back(Flag.str());
    for (const StringRef Variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
      const std::string Folders = sys::Process::GetEnv(Variable).value_or("");
      for (const StringRef Folder : split(Folders, ':'))
        if (!Folder.empty())
          System.push_back(absolutePath(Folder));
    }
    const Triple Host(sys::getProcessTriple());
    append_range(
        System,
        std::array<std::string, 3>{
            "/usr/local/include", "/usr/include",
            ("/usr/include/" + Host.getArchName() + "-linux-gnu").str()});
  }

  /// The flags that search \p Folder as the user's own, and hide no header of
  /// the system's.
  std::vector<std::string> flagsFor(const std::string &Folder) const {
    std::vector<std::string> Last{"-idirafter" + Folder};
    bool Hides = false;
    for (const std::string &Entry : entriesOf(Folder)) {
      const StringRef Name = filename(Entry);
      const bool IsFolder = sys::fs::is_directory(Entry);
      const bool IsTaken = any_of(System, [&](StringRef Other) {
        return sys::fs::exists(joinPath(Other, Name));
      });
      Hides |= IsTaken;
      if (IsFolder || !IsTaken)
        Last.push_back(
            ("--no-system-header-prefix=" + Name + (IsFolder ? "/" : ""))
                .str());
    }
    return Hides ? Last : std::vector{"-I" + Folder};
  }

  /// The folder in which to go on; empty for a header that is not the user's.
  std::string locate(StringRef Name, StringRef File) {
    // The C++ library's headers have no extension.
    NamesCxx20 |= isOfCxx20(Name);
    if (!sys::path::has_extension(Name) || !homeOf(Name, System).empty())
      return "";
    auto [Root, IsNew] = Finder.Roots.try_emplace(parent_path(File));
    if (IsNew)
      Root->second = projectRoot(File, "");
    // The build makes such a header, and any that is there is a stand-in.
    for (const StringRef Ending : {".in", ".cmake"}) {
      const std::string Template = (filename(Name) + Ending).str();
      if (const auto Homes = Finder.suppliers(Root->second, Template);
          !Homes.empty()) {
        Finder.Ambiguous[Name.str()] = {joinPath(Homes.front(), Template)};
        Open.insert(Name.str());
        return "";
      }
    }
    std::vector<std::string> Rivals = Finder.rivals(Root->second, Name);
    if (Rivals.size() > 1 || Finder.suppliers(Root->second, Name).size() > 1)
      if (const std::string Home = namedHome(Name, File, Root->second);
          !Home.empty())
        return is_contained(Guessed, Home) ? Home : Guessed.emplace_back(Home);
    if (Rivals.size() <= 1) {
      if (const StringRef Home = homeOf(Name, Guessed); !Home.empty())
        return Home.str();
      if (const auto Found = Finder.suppliers(Root->second, Name);
          Found.size() == 1)
        return Guessed.emplace_back(Found.front());
      // Equal copies can include different neighbours.
      Rivals = Finder.suppliers(Root->second, Name);
    } else {
      Open.insert(Name.str());
    }
    if (!homeOf(Name, Finder.torch().Folders).empty())
      NeedsTorch = true;
    else if (!Rivals.empty())
      Finder.Ambiguous[Name.str()] = std::move(Rivals);
    return "";
  }

  /// The headers in the guessed folders that no guess may settle.
  std::vector<std::string> unsettled() const {
    std::vector<std::string> Paths;
    for (const std::string &Name : Open)
      for (const std::string &Folder : Guessed)
        if (std::string Path = absolutePath(Name, Folder);
            sys::fs::exists(Path))
          Paths.push_back(std::move(Path));
    return Paths;
  }

  std::vector<std::string> Guessed;
  bool NeedsTorch = false, NamesCxx20 = false;

private:
  /// The one folder with that header that the file's Makefile names, unless a
  /// guessed one would hide it.
  std::string namedHome(StringRef Name, StringRef File, StringRef Root) const {
    std::set<std::string> Homes;
    for (const std::string &Folder : foldersInMakefile(parent_path(File), Root))
      if (!homeOf(Name, Folder).empty())
        Homes.insert(Folder);
    const StringRef Earlier = homeOf(Name, Guessed);
    return Homes.size() == 1 && (Earlier.empty() || Earlier == *Homes.begin())
               ? *Homes.begin()
               : "";
  }

  HeaderFinder &Finder;
  std::vector<std::string> System;
  std::set<std::string> Open;
};

std::vector<std::string> HeaderFinder::homesOf(StringRef Root, StringRef Name) {
  auto [Listing, New] = Listings.try_emplace(Root);
  // What cannot be listed supplies nothing, and the header is then missed.
  if (New)
    consumeError(
        WithIgnored.scan(Root, [&, &All = Listing->second](StringRef Path) {
          All[filename(Path)].push_back(Path.str());
        }));
  std::set<std::string> Folders;
  for (StringRef Path : Listing->second[filename(Name)])
    if (Path.consume_back(("/" + Name).str()) && Path.size() >= Root.size())
      Folders.insert(Path.str());
  return {Folders.begin(), Folders.end()};
}

std::vector<std::string> HeaderFinder::suppliers(StringRef Root,
                                                 StringRef Name) {
  std::vector<std::string> Folders = homesOf(Root, Name);
  erase_if(Folders, [&](StringRef Folder) {
    return Filter.skips(Root, joinPath(Folder, Name));
  });
  return Folders;
}

std::vector<std::string> HeaderFinder::rivals(StringRef Root, StringRef Name) {
  auto [Entry, New] = Rivals.try_emplace(joinPath(Root, Name));
  if (!New)
    return Entry->second;
  const std::vector<std::string> Folders = homesOf(Root, Name);
  StringSet<> Texts;
  for (const std::string &Folder : Folders)
    if (Folders.size() == 1 ||
        Texts.insert(readSource(joinPath(Folder, Name)).value_or("")).second)
      Entry->second.push_back(Folder);
  return Entry->second;
}

const TorchFlags &HeaderFinder::torch() {
  if (!Torch)
    Torch = environment().torch().value_or(TorchFlags::builtIn());
  return *Torch;
}

std::optional<std::string> HeaderFinder::packageHeaders(StringRef Loader) {
  const StringRef Inner = Loader == "cupy"     ? "cupy/_core/include"
                          : Loader == "pycuda" ? "pycuda/cuda"
                                               : "";
  if (!Inner.empty())
    for (const std::string &Site : environment().Packages)
      if (sys::fs::is_directory(joinPath(Site, Inner)))
        return joinPath(Site, Inner);
  return std::nullopt;
}

std::vector<std::string> HeaderFinder::complete(const std::string &File,
                                                ArrayRef<std::string> Arguments,
                                                Flags &Given, bool IsLinted) {
  Search Needs(*this, Arguments);
  Graph.transitiveIncludes(File, Arguments, [&](StringRef Spelled) {
    return Needs.locate(Spelled.drop_front(), File);
  });
  for (const std::string &Folder : Needs.Guessed)
    append_range(Given.Parser, Needs.flagsFor(Folder));
  if (IsLinted) {
    Added.insert(Needs.Guessed.begin(), Needs.Guessed.end());
    UsesTorch |= Needs.NeedsTorch;
  }
  if (Needs.NamesCxx20 && Given.Standard.empty() &&
      Graph.alwaysIncludes(File, Given.Parser, isOfCxx20))
    Given.Standard = "gnu++20";
  if (!Needs.NeedsTorch)
    return Needs.unsettled();
  // These come first, so that a given -D or -U undoes them.
  Given.Parser.insert(Given.Parser.begin(), torch().Macros.begin(),
                      torch().Macros.end());
  for (const std::string &Folder : torch().Folders)
    Given.Parser.push_back("-isystem" + Folder);
  if (Given.Standard.empty())
    Given.Standard = torch().Standard;
  return Needs.unsettled();
}

std::string HeaderFinder::notice() const {
  std::string Text = join(
      map_range(Added,
                [](StringRef Folder) { return "-I" + displayPath(Folder); }),
      " ");
  if (UsesTorch && !Torch->IsBuiltIn)
    Text += (Text.empty() ? "PyTorch from " : ", and PyTorch from ") +
            displayPath(Torch->Folders.front());
  return Text.empty() ? "" : "for the headers that were missing, using " + Text;
}

} // namespace warplint
