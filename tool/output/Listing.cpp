#include "output/Listing.h"
#include "support/Json.h"
#include "support/Text.h"
#include "support/Tokens.h"
#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace warplint {

std::string escaped(StringRef Text) {
  std::string Result;
  raw_string_ostream Out(Result);
  printHTMLEscaped(*jsonText(printable(Text, "\t\r\n")).getAsString(), Out);
  return Result;
}

/// The class of \p T in report.css; zero for none.
static char colourOf(const RawToken &T) {
  static const LangOptions Cxx = [] {
    LangOptions Options;
    Options.CPlusPlus = Options.CPlusPlus11 = Options.Bool = true;
    return Options;
  }();
  static const IdentifierTable Keywords(Cxx);
  if (tok::isLiteral(T.Kind))
    return T.Kind == tok::numeric_constant ? 'n' : 's';
  if (T.Kind != tok::raw_identifier)
    return 0;
  if (T.Text.starts_with("__") ||
      is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, T.Text))
    return 'g';
  return Keywords.find(T.Text) == Keywords.end() ? 0 : 'k';
}

/// The class of each byte of \p Code. What lies between tokens is comment.
static std::string coloursOf(const std::string &Code) {
  std::string Colours(Code.size(), 0);
  RawTokens Tokens(Code);
  size_t End = 0;
  for (RawToken T = Tokens.next();; T = Tokens.next()) {
    if (!StringRef(Code).slice(End, T.Offset).trim().empty())
      std::fill(&Colours[End], &Colours[T.Offset], 'c');
    if (T.Kind == tok::eof)
      return Colours;
    std::fill(&Colours[T.Offset], &Colours[End = T.end()], colourOf(T));
  }
}

static void writeColoured(raw_ostream &Out, StringRef Code, StringRef Colours) {
  while (!Code.empty()) {
    const size_t Run =
        std::min(Colours.find_first_not_of(Colours[0]), Code.size());
    if (Colours[0])
      Out << "<i class=" << Colours[0] << ">" << escaped(Code.take_front(Run))
          << "</i>";
    else
      Out << escaped(Code.take_front(Run));
    Code = Code.drop_front(Run);
    Colours = Colours.drop_front(Run);
  }
}

/// A tint that starts inside another ends with it at the latest.
static std::string markUp(StringRef Line, StringRef Colours,
                          ArrayRef<const Tint *> Tints) {
  std::string Markup;
  raw_string_ostream Out(Markup);
  size_t At = 0;
  SmallVector<size_t> Ends;
  auto WriteUpTo = [&](size_t Place) {
    for (;; Ends.pop_back(), Out << "</mark>") {
      const size_t Stop = std::min(Place, Ends.empty() ? Place : Ends.back());
      writeColoured(Out, Line.slice(At, Stop), Colours.substr(At));
      At = std::max(At, Stop);
      if (Ends.empty() || Ends.back() > Place)
        return;
    }
  };
  for (const Tint *One : Tints) {
    WriteUpTo(std::min<size_t>(One->At.Column - 1, Line.size()));
    Out << formatv("<mark class=\"{0}\" title=\"{0}{1}{2}\">",
                   escaped(One->Class), One->Detail.empty() ? "" : ": ",
                   escaped(One->Detail));
    Ends.push_back(std::min<size_t>(
        One->At.EndLine == One->At.Line ? One->At.EndColumn - 1 : Line.size(),
        Ends.empty() ? Line.size() : Ends.back()));
  }
  WriteUpTo(Line.size());
  return Markup;
}

std::vector<std::string> listing(const std::string &Path, unsigned First,
                                 unsigned Last, ArrayRef<Tint> Tints,
                                 Sources &Text) {
  Last = std::min<size_t>(Last, Text.lines(Path).size());
  std::string Code;
  for (unsigned Number = First; Number <= Last; ++Number)
    (Code += Text.line(Path, Number)) += '\n';
  const std::string Colours = coloursOf(Code);
  std::map<unsigned, SmallVector<const Tint *>> ByLine;
  for (const Tint &One : Tints)
    ByLine[One.At.Line].push_back(&One);
  std::vector<std::string> Lines;
  size_t Offset = 0;
  for (unsigned Number = First; Number <= Last; ++Number) {
    auto &Own = ByLine[Number];
    stable_sort(Own, [](const Tint *A, const Tint *B) {
      return std::tie(A->At.Column, B->At.EndLine, B->At.EndColumn) <
             std::tie(B->At.Column, A->At.EndLine, A->At.EndColumn);
    });
    const StringRef Line = Text.line(Path, Number);
    Lines.push_back(markUp(Line, StringRef(Colours).substr(Offset), Own));
    Offset += Line.size() + 1;
  }
  return Lines;
}

} // namespace warplint
