// The NOLINT comments that clang-tidy does not see, or that suppress nothing.
#include "clang-tidy/GlobList.h"
#include "driver/Filters.h"
#include "support/Sources.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

constexpr llvm::StringLiteral Marker = "NOLINT";

/// The lines that the comment in line \p Number covers. \p Rest follows its
/// "NOLINT", and loses the rest of that word.
static std::pair<unsigned, unsigned>
coveredLines(StringRef &Rest, unsigned Number, ArrayRef<StringRef> Lines) {
  if (Rest.consume_front("NEXTLINE"))
    return {Number + 1, Number + 1};
  unsigned Last = Number;
  if (Rest.consume_front("BEGIN")) {
    const std::string End = (Marker + "END" + Rest.split(')').first).str();
    while (Last < Lines.size() && !Lines[Last - 1].contains(End))
      ++Last;
  }
  return {Number, Last};
}

void suppressInHost(const HostFile &Host, Report &Found) {
  if (!StringRef(Host.Bytes).contains(Marker))
    return;
  const std::vector<StringRef> Lines = splitLines(Host.Bytes);
  for (unsigned Number = 1; Number <= Lines.size(); ++Number) {
    const size_t Column = Lines[Number - 1].find(Marker);
    if (Column == StringRef::npos)
      continue;
    // One in a string covers the lines of its source, and has done so.
    const int64_t At = Lines[Number - 1].data() - Host.Bytes.data() + Column;
    if (any_of(Host.Sources, [&](const EmbeddedSource &Source) {
          return any_of(Source.Pieces, [&](const Piece &One) {
            return One.Begin <= At && At < One.End;
          });
        }))
      continue;
    StringRef Rest = Lines[Number - 1].substr(Column + Marker.size());
    const auto Covered = coveredLines(Rest, Number, Lines);
    if (!Rest.empty() && isAlnum(Rest.front()))
      continue;
    const clang::tidy::GlobList Names(
        Rest.consume_front("(") ? Rest.split(')').first : "*");
    erase_if(Found.Findings, [&](const Reported &One) {
      const bool Hides =
          One.At.Path == Host.Path && Covered.first <= One.At.Line &&
          One.At.Line <= Covered.second && Names.contains(One.Check);
      if (Hides)
        Found.Suppressed.push_back(One);
      return Hides;
    });
  }
}

void addUnusedSuppressions(const StringSet<> &Checks, Sources &Text,
                           Report &Found) {
  for (const auto &Entry : Found.Digests) {
    const std::string &Path = Entry.first;
    const ArrayRef<StringRef> Lines = Text.lines(Path);
    for (unsigned Number = 1; Number <= Lines.size(); ++Number) {
      auto [Before, Rest] = Lines[Number - 1].split(Marker);
      const auto Covered = coveredLines(Rest, Number, Lines);
      // A bare NOLINT may be meant for another tool.
      if (!Rest.consume_front("("))
        continue;
      for (StringRef Glob : split(Rest.split(')').first, ',')) {
        const clang::tidy::GlobList Names(Glob = Glob.trim());
        auto Hides = [&](const Reported &Hidden) {
          return Hidden.At.Path == Path && Covered.first <= Hidden.At.Line &&
                 Hidden.At.Line <= Covered.second &&
                 Names.contains(Hidden.Check);
        };
        if (!Glob.starts_with("warp") || any_of(Found.Suppressed, Hides) ||
            none_of(Checks.keys(),
                    [&](StringRef C) { return Names.contains(C); }))
          continue;
        const unsigned Column = Glob.data() - Before.data() + 1;
        Found.Findings.push_back(
            {UnusedNolint.str(),
             true,
             {Path, Number, Column, Number, unsigned(Column + Glob.size())},
             ("this NOLINT suppresses no finding of '" + Glob + "'").str(),
             "",
             digest(Glob).substr(0, 16)});
        Found.Findings.back().Kind = Category::Idiom;
      }
    }
  }
  Found.normalize();
}

} // namespace warplint
