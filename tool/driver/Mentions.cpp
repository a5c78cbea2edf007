#include "driver/Mentions.h"
#include "driver/Project.h"
#include "support/Paths.h"
#include "support/Tokens.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

namespace tok = clang::tok;

static bool hasWord(StringRef Text, const StringSet<> &Names) {
  if (Names.size() <= 4)
    return any_of(Names.keys(),
                  [&](StringRef Name) { return Text.contains(Name); });
  auto IsLetter = [](char C) { return clang::isAsciiIdentifierContinue(C); };
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    const StringRef Word = Text.take_while(IsLetter);
    if (Names.contains(Word))
      return true;
    Text = Text.drop_front(Word.size());
  }
  return false;
}

Mentions::Mentions(StringRef Root, const StringSet<> &Names,
                   const Overlay &Texts) {
  // A folder that cannot be listed is reported where it is linted.
  consumeError(FolderFilter().scan(Root, [&](StringRef Path) {
    if (!hasSourceName(Path))
      return;
    if (const std::string Text = currentText(Texts, Path).value_or("");
        hasWord(Text, Names))
      scan(canonicalPath(Path), Text, Names);
  }));
}

/// Outside a function's body, an initializer and a macro, a name is only
/// declared.
void Mentions::scan(const std::string &Path, StringRef Text,
                    const StringSet<> &Names) {
  // For each open brace, whether it is a namespace's, a linkage's or a class's.
  SmallVector<bool> HoldsDeclarations;
  bool HasParentheses = false, Assigns = false, InDirective = false;
  SmallVector<StringRef, 1> Declared;
  RawTokens Tokens(Text);
  for (RawToken T = Tokens.next(); T.Kind != tok::eof; T = Tokens.next()) {
    if (T.StartsLine)
      InDirective = T.Kind == tok::hash;
    if (Names.contains(T.Text)) {
      if (InDirective || Assigns || is_contained(HoldsDeclarations, false))
        Users[T.Text].insert(Path);
      else
        Declared.push_back(T.Text);
    }
    if (InDirective)
      continue;
    HasParentheses |= T.Kind == tok::l_paren;
    Assigns |= T.Kind == tok::equal && !HasParentheses;
    if (T.Kind == tok::l_brace) {
      HoldsDeclarations.push_back(!HasParentheses && !Assigns);
      for (const StringRef Name : Declared)
        Definers[Name].insert(Path);
    } else if (T.Kind == tok::r_brace && !HoldsDeclarations.empty()) {
      HoldsDeclarations.pop_back();
    }
    if (is_contained({tok::l_brace, tok::r_brace, tok::semi}, T.Kind)) {
      HasParentheses = Assigns = false;
      Declared.clear();
    }
  }
}

static size_t commonFolders(StringRef A, StringRef B) {
  const auto First = sys::path::begin(A);
  return std::distance(First,
                       std::mismatch(First, sys::path::end(A),
                                     sys::path::begin(B), sys::path::end(B))
                           .first);
}

std::vector<std::string> Mentions::usersOf(StringRef Name,
                                           StringRef Home) const {
  std::vector<std::string> Found;
  const std::set<std::string> Others = Definers.lookup(Name);
  for (const std::string &User : Users.lookup(Name))
    if (User != Home && none_of(Others, [&](StringRef Other) {
          return commonFolders(User, Other) > commonFolders(User, Home);
        }))
      Found.push_back(User);
  return Found;
}

} // namespace warplint
