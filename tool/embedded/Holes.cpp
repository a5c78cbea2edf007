#include "embedded/Holes.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {

namespace {

/// Where a hole stands in several places, the last of these decides.
enum class Role : uint8_t { Words, Name, Statements, Number, Type };

} // namespace

static bool isLetter(char C) { return clang::isAsciiIdentifierContinue(C); }

static bool isInCommentOrString(StringRef Before) {
  const StringRef Line = Before.substr(Before.rfind('\n') + 1);
  return Line.contains("//") || Line.count('"') % 2 ||
         Before.rfind("/*") + 1 > Before.rfind("*/") + 1;
}

static Role roleBetween(StringRef Before, StringRef After) {
  static const Regex Declarator("^[ \t]*((const|[*&]|__restrict__)[ \t]*)*"
                                "[A-Za-z_][A-Za-z_0-9]*[ \t\n]*[][,;=()]"),
      Cast("^[ \t]*(const[ \t]*)?\\*+[ \t]*[),>]"),
      Opening("(^|[(,;{}<\n]|const|typedef|static|inline|volatile|__)[ \t]*$"),
      Measured("(sizeof[ \t]*\\(|_cast[ \t]*<|using [A-Za-z_0-9]+ =)[ \t]*$"),
      Called("(void|struct|class|namespace)[ \t\n]+$");
  if (isInCommentOrString(Before))
    return Role::Words;
  Before = Before.take_back(80);
  After = After.take_front(80);
  const StringRef Word =
      Before.substr(Before.size() - (find_if_not(reverse(Before), isLetter) -
                                     reverse(Before).begin()));
  if ((!Word.empty() && !clang::isDigit(Word.front())) ||
      Called.match(Before) || After.starts_with("_"))
    return Role::Name;
  const StringRef Code = Before.rtrim(), Next = After.ltrim(" \t");
  const bool StartsLine = Before.rtrim(" \t").ends_with("\n") || Code.empty();
  // In `f(n * x)` a type would do as well, but not in `a[n * x]`.
  if (Measured.match(Before) || Cast.match(After) ||
      (Opening.match(Before) && Declarator.match(After) &&
       !(Next.starts_with("*") &&
         Before.rfind('=') + 1 > Before.find_last_of(";{}") + 1)))
    return Role::Type;
  if (StartsLine && (Next.empty() || is_contained({'\n', ';'}, Next.front())) &&
      (Code.empty() || StringRef(";{}").contains(Code.back()) ||
       Code.substr(Code.rfind('\n') + 1).ltrim().starts_with("#") ||
       isInCommentOrString(Code)))
    return Role::Statements;
  return Role::Number;
}

void fillHoles(EmbeddedSource &Source) {
  StringMap<Role> Roles;
  std::vector<Role> Own(Source.Pieces.size());
  const std::string Open = Source.text();
  size_t At = 0;
  for (auto [One, Here] : zip(Source.Pieces, Own)) {
    if (!One.Hole.empty()) {
      Here = roleBetween(StringRef(Open).take_front(At),
                         StringRef(Open).substr(At + One.Text.size()));
      Roles[One.Hole] = std::max(Roles[One.Hole], Here);
    }
    At += One.Text.size();
  }
  At = 0;
  for (auto [Index, One] : enumerate(Source.Pieces)) {
    if (!One.Hole.empty()) {
      static constexpr StringRef Usual[] = {"x", "x", "", "32", "float"};
      if (One.Text.empty())
        One.Text = Usual[size_t(Roles[One.Hole])];
      const StringRef Value = StringRef(One.Text).trim();
      if (Own[Index] == Role::Statements && One.Text.empty())
        Source.Omissions.push_back(Index);
      if (Own[Index] > Role::Name)
        Source.Options.Guesses.push_back(
            {"'" + One.Hole + "' is " +
                 (Value.empty() ? "empty"
                  : Value.size() > 24 || Value.contains('\n')
                      ? "the first of its values"
                      : Value.str()),
             "", unsigned(At), Roles[One.Hole] == Role::Number});
    }
    At += One.Text.size();
  }
}

} // namespace warplint
