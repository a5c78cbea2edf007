#include "driver/IncludeGraph.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

/// What each #include line of \p Text names, with its first quote or bracket.
static std::vector<std::string> includesIn(const std::string &Text) {
  namespace scan = clang::dependency_directives_scan;
  SmallVector<scan::Token> Tokens;
  SmallVector<scan::Directive> Directives;
  StringRef Input = Text;
  Input.consume_front(ByteOrderMark);
  std::vector<std::string> Names;
  if (clang::scanSourceForDependencyDirectives(Input, Tokens, Directives))
    return Names;
  // The tokens are #, the directive's name, and the header's.
  for (const scan::Directive &D : Directives)
    if (is_contained({scan::pp_include, scan::pp_include_next}, D.Kind) &&
        D.Tokens.size() > 2 && D.Tokens[2].is(clang::tok::header_name))
      Names.push_back(
          Input.substr(D.Tokens[2].Offset, D.Tokens[2].Length - 1).str());
  return Names;
}

StringRef homeOf(StringRef Name, ArrayRef<std::string> Folders) {
  const auto *Home = find_if(Folders, [&](StringRef Folder) {
    return sys::fs::is_regular_file(absolutePath(Name, Folder));
  });
  return Home == Folders.end() ? StringRef() : *Home;
}

StringSet<> IncludeGraph::transitiveIncludes(const std::string &File,
                                             ArrayRef<std::string> Flags,
                                             Fallback Elsewhere) {
  // The first is the including file's own, which only a quoted name searches.
  std::vector<std::string> Folders(1);
  for (StringRef Flag : Flags)
    if (Flag.consume_front("-I") || Flag.consume_front("-iquote"))
      Folders.push_back(Flag.str());
  StringSet<> Reached;
  for (std::vector<std::string> Pending{File}; !Pending.empty();) {
    const std::string From = std::move(Pending.back());
    Pending.pop_back();
    auto [Entry, New] = Names.try_emplace(From);
    if (New)
      Entry->second = includesIn(currentText(Texts, From).value_or(""));
    Folders.front() = sys::path::parent_path(From);
    for (const StringRef Spelled : Entry->second) {
      const StringRef Name = Spelled.drop_front();
      std::string Home =
          homeOf(Name, ArrayRef(Folders).drop_front(Spelled.starts_with("<")))
              .str();
      if (Home.empty() && Elsewhere)
        Home = Elsewhere(Spelled);
      if (Home.empty())
        continue;
      std::string Path = canonicalPath(Name, Home);
      if (Path != File && Reached.insert(Path).second)
        Pending.push_back(std::move(Path));
    }
  }
  return Reached;
}

} // namespace warplint
