#include "launch/Options.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

std::optional<ShapeRules> ShapeRules::parse(StringRef Text) {
  ShapeRules Rules;
  for (StringRef Entry : split(Text, ';')) {
    if ((Entry = Entry.trim()).empty())
      continue;
    const bool IsNamed = Entry.contains('=');
    const auto [Glob, Sizes] = Entry.rsplit('=');
    const auto Shape = BlockShape::parse(IsNamed ? Sizes.trim() : Entry);
    if (!Shape || Glob.empty() ||
        errorToBool(GlobPattern::create(Glob).takeError()))
      return std::nullopt;
    if (IsNamed)
      Rules.Globs.emplace_back(Glob.trim(), *Shape);
    else
      Rules.Fallback = Shape;
  }
  return Rules;
}

std::optional<BlockShape> ShapeRules::named(const FunctionDecl *Kernel) const {
  for (const auto &[Text, Shape] : reverse(Globs)) {
    const GlobPattern Glob = cantFail(GlobPattern::create(Text));
    if (Glob.match(Kernel->getNameAsString()) ||
        Glob.match(Kernel->getQualifiedNameAsString()))
      return Shape;
  }
  return std::nullopt;
}

LaunchOptions launchOptions(StringRef Shapes, StringRef List) {
  std::optional<Launchers> Table = Launchers::with(List);
  return {ShapeRules::parse(Shapes).value_or(ShapeRules()),
          Table ? *Table : *Launchers::with("")};
}

} // namespace warplint
