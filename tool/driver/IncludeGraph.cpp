#include "driver/IncludeGraph.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

std::vector<std::string> includesIn(StringRef Text) {
  std::vector<std::string> Names;
  Text.consume_front(ByteOrderMark);
  for (StringRef Line : splitLines(Text))
    if ((Line = Line.ltrim()).consume_front("#") &&
        (Line = Line.ltrim()).consume_front("include") &&
        !(Line = Line.ltrim()).empty())
      Names.push_back(Line.take_front(Line.find_first_of("\">", 1)).str());
  return Names;
}

StringSet<> IncludeGraph::reach(const std::string &File, const Flags &Given) {
  SmallVector<StringRef> Folders(1);
  for (StringRef Flag : Given.Parser)
    if (Flag.consume_front("-I") || Flag.consume_front("-iquote"))
      Folders.push_back(Flag);
  StringSet<> Reached;
  for (std::vector<std::string> Pending{File}; !Pending.empty();) {
    const std::string From = std::move(Pending.back());
    Pending.pop_back();
    auto [Entry, New] = Names.try_emplace(From);
    if (New)
      Entry->second = includesIn(readSource(From).value_or(""));
    Folders.front() = sys::path::parent_path(From);
    for (StringRef Name : Entry->second) {
      Name = Name.drop_front();
      const auto *Home = find_if(Folders, [&](StringRef Folder) {
        return sys::fs::is_regular_file(absolutePath(Name, Folder));
      });
      if (Home == Folders.end())
        continue;
      std::string Path = canonicalPath(Name, *Home);
      if (Path != File && Reached.insert(Path).second)
        Pending.push_back(std::move(Path));
    }
  }
  return Reached;
}

} // namespace warplint
