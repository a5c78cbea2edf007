#include "driver/IncludeGraph.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

static std::vector<IncludeGraph::Include> includesIn(const std::string &Text) {
  namespace scan = clang::dependency_directives_scan;
  SmallVector<scan::Token> Tokens;
  SmallVector<scan::Directive> Directives;
  StringRef Input = Text;
  Input.consume_front(ByteOrderMark);
  std::vector<IncludeGraph::Include> Names;
  if (clang::scanSourceForDependencyDirectives(Input, Tokens, Directives))
    return Names;
  // For each open #if, its macro if it is an #ifndef; else empty.
  std::vector<std::string> Open;
  for (const scan::Directive &D : Directives) {
    // The tokens are #, the directive's name, and the macro or the header.
    const StringRef Third =
        D.Tokens.size() > 2
            ? Input.substr(D.Tokens[2].Offset, D.Tokens[2].Length)
            : "";
    // A compiler may define a reserved name, unless that is the file's guard.
    const bool IsOpen =
        D.Kind == scan::pp_ifndef &&
        (!Third.starts_with("__") ||
         (&D == Directives.begin() && Directives[1].Kind == scan::pp_define));
    if (is_contained({scan::pp_if, scan::pp_ifdef, scan::pp_ifndef}, D.Kind))
      Open.push_back(IsOpen ? Third.str() : "");
    else if (D.Kind == scan::pp_endif && !Open.empty())
      Open.pop_back();
    else if (is_contained({scan::pp_else, scan::pp_elif, scan::pp_elifdef,
                           scan::pp_elifndef},
                          D.Kind) &&
             !Open.empty())
      Open.back().clear();
    else if (is_contained({scan::pp_include, scan::pp_include_next}, D.Kind) &&
             !Third.empty() && D.Tokens[2].is(clang::tok::header_name))
      Names.push_back({Third.drop_back().str(), is_contained(Open, ""), Open});
  }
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
  return search(File, Flags, Elsewhere, [](const Include &) { return true; });
}

bool IncludeGraph::alwaysIncludes(const std::string &File,
                                  ArrayRef<std::string> Flags,
                                  bool (*Test)(StringRef)) {
  bool Found = false;
  search(File, Flags, nullptr, [&](const Include &One) {
    const bool IsRead =
        !One.IsConditional && none_of(Flags, [&](StringRef Flag) {
          return Flag.consume_front("-D") &&
                 is_contained(One.Unless, Flag.split('=').first);
        });
    Found |= IsRead && Test(StringRef(One.Spelled).drop_front());
    return IsRead && !Found;
  });
  return Found;
}

StringSet<> IncludeGraph::search(const std::string &File,
                                 ArrayRef<std::string> Flags,
                                 Fallback Elsewhere,
                                 function_ref<bool(const Include &)> Follows) {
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
    for (const Include &One : make_filter_range(Entry->second, Follows)) {
      const StringRef Spelled = One.Spelled, Name = Spelled.drop_front();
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
