#include "driver/Extensions.h"
#include "embedded/Hosts.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {

using sys::path::parent_path;

/// The folders in a larger one are not searched.
constexpr size_t MostEntries = 100;

const ExtensionFinder::Hosts &
ExtensionFinder::buildersAround(StringRef Folder) {
  auto [Entry, New] = ByFolder.try_emplace(Folder);
  if (!New)
    return Entry->second;
  std::vector<std::string> Paths = entriesOf(Folder);
  if (Paths.size() <= MostEntries)
    for (const std::string &Inner : std::vector(Paths))
      if (!sys::path::filename(Inner).contains('.'))
        append_range(Paths, entriesOf(Inner));
  erase_if(Paths, [&](StringRef Path) {
    const std::string Text =
        Path.ends_with(".py") ? currentText(Texts, Path).value_or("") : "";
    return !StringRef(Text).contains("CUDAExtension") &&
           !(StringRef(Text).contains("cpp_extension") &&
             StringRef(Text).contains("load("));
  });
  return Entry->second = readHosts(Paths, Texts, CacheFolder);
}

/// Whether \p Pattern, in a program in \p Folder, stands for \p File. The
/// program may be started in its folder or the one above.
static bool names(StringRef Pattern, StringRef Folder, StringRef File) {
  return any_of(std::array{Folder, parent_path(Folder)}, [&](StringRef Base) {
    if (Base != Folder && Pattern.starts_with("*"))
      return false;
    // An unknown start, such as a project's root, may be the folder itself.
    StringRef Own = Pattern;
    const bool IsOpen = Own.consume_front("*/");
    SmallString<256> Full(absolutePath(Own, IsOpen ? "/" : Base));
    sys::path::remove_dots(Full, /*remove_dot_dot=*/true);
    const std::string Expression =
        join(map_range(split(Full, '*'), Regex::escape), ".*");
    return (!IsOpen || isBelow(File, Base)) &&
           Regex((IsOpen ? "" : "^") + Expression + "$").match(File);
  });
}

std::vector<ExtensionFinder::Call> ExtensionFinder::callsFor(StringRef File,
                                                             StringRef Root) {
  std::vector<Call> Calls;
  for (StringRef Folder = parent_path(File);
       Calls.empty() && isBelow(Folder.str() + "/", Root);
       Folder = parent_path(Folder))
    for (const auto &Host : buildersAround(Folder))
      for (const Extension &One : Host->Extensions)
        if (any_of(One.Patterns, [&](StringRef Pattern) {
              return names(Pattern, parent_path(Host->Path), File);
            }))
          Calls.push_back({Host->Path, &One});
  auto IsGuessed = [](const Call &One) {
    return !One.Options->Guesses.empty();
  };
  if (!all_of(Calls, IsGuessed))
    erase_if(Calls, IsGuessed);
  return Calls;
}

} // namespace warplint
