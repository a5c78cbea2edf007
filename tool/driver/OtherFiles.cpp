#include "driver/OtherFiles.h"
#include "driver/Mentions.h"
#include "driver/Project.h"
#include "fixes/Fix.h"
#include "support/Paths.h"
#include "support/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace tok = clang::tok;

namespace warplint {
namespace {

/// To use a variable or a kernel of a .cu file, another file has to declare it
/// without defining it, or to include that file.
class Declarations {
public:
  Declarations(StringRef Root, const StringSet<> &Wanted,
               const Overlay &Texts) {
    Overlay All;
    IsComplete = !errorToBool(FolderFilter().scan(Root, [&](StringRef Path) {
      if (!hasSourceName(Path))
        return;
      std::string Text = currentText(Texts, Path).value_or("");
      if (any_of(
              Wanted.keys(),
              [&](StringRef Name) { return StringRef(Text).contains(Name); }) ||
          StringRef(Text).contains("define"))
        All[canonicalPath(Path)] = std::move(Text);
    }));
    // A macro can stand for `extern`, and another for that macro.
    for (size_t Known = 0;
         std::exchange(Known, Markers.size()) < Markers.size();)
      for (const auto &[Path, Text] : All)
        findMarkers(Text);
    for (const auto &[Path, Text] : All)
      if (any_of(Wanted.keys(), [&, &Text = Text](StringRef Name) {
            return StringRef(Text).contains(Name);
          }))
        findUsers(Path, Text, Wanted);
  }

  /// A file other than \p Own that declares or includes \p Name; else empty.
  StringRef userOf(StringRef Name, StringRef Own) {
    const auto Other =
        find_if(Users[Name], [&](StringRef Path) { return Path != Own; });
    return Other == Users[Name].end() ? StringRef() : *Other;
  }

  bool IsComplete;

private:
  void findMarkers(StringRef Text) {
    for (size_t At = 0;
         (At = Text.find("define", At + 1)) != StringRef::npos;) {
      if (!Text.take_front(At).rtrim(" \t").ends_with("#"))
        continue;
      RawTokens Tokens(Text, At);
      Tokens.next();
      const StringRef Macro = Tokens.next().Text;
      for (RawToken T = Tokens.next(); T.Kind != tok::eof && !T.StartsLine;
           T = Tokens.next())
        if (Markers.contains(T.Text))
          Markers.insert(Macro);
    }
  }

  void findUsers(const std::string &Path, StringRef Text,
                 const StringSet<> &Wanted) {
    SmallVector<StringRef> Named;
    bool IsMarked = false, InDirective = false;
    RawTokens Tokens(Text);
    for (RawToken T = Tokens.next();; T = Tokens.next()) {
      const bool IsEnd = T.Kind == tok::eof || T.Kind == tok::semi ||
                         (T.StartsLine && InDirective);
      if (IsEnd && IsMarked)
        for (const StringRef Name : Named)
          Users[Name].push_back(Path);
      // A kernel that has a body here is another kernel.
      if (IsEnd || T.Kind == tok::l_brace || T.Kind == tok::r_brace) {
        Named.clear();
        IsMarked = false;
      }
      if (T.Kind == tok::eof)
        return;
      if (T.StartsLine)
        InDirective = T.Kind == tok::hash;
      IsMarked |= Markers.contains(T.Text);
      if (Wanted.contains(T.Text))
        Named.push_back(T.Text);
      if (const StringRef Included = sys::path::filename(T.Text.trim('"'));
          InDirective && T.Kind == tok::string_literal &&
          Wanted.contains(Included))
        Users[Included].push_back(Path);
    }
  }

  StringSet<> Markers{"extern", "__global__"};
  StringMap<std::vector<std::string>> Users;
};

} // namespace

/// A file with none of this can only mean something else by a kernel's name.
static bool canLaunch(StringRef Text) {
  return any_of(std::array{"<<<", "aunch", "__global__", ".cuh", ".cu\""},
                [&](StringRef Sign) { return Text.contains(Sign); });
}

/// Withholds the fixes that would leave a launch in another file as it is.
static void settleLaunches(Report &Found, const Overlay &Texts) {
  std::map<std::string, std::vector<Reported *>> ByRoot;
  for (Reported &One : Found.Findings)
    if (One.Fix && !One.Fix->Relaunched.empty())
      ByRoot[nearestRoot(One.At.Path, "")].push_back(&One);
  for (const auto &[Root, Open] : ByRoot) {
    StringSet<> Kernels;
    for (const Reported *One : Open)
      Kernels.insert(One->Fix->Relaunched);
    const Mentions Project(Root, Kernels, Texts);
    for (Reported *One : Open)
      for (const std::string &User : Project.usersOf(
               std::exchange(One->Fix->Relaunched, {}), One->At.Path))
        if (none_of(
                One->Fix->Edits,
                [&](const TextEdit &Edit) { return Edit.At.Path == User; }) &&
            canLaunch(currentText(Texts, User).value_or(""))) {
          One->Fix.reset();
          One->Notes.push_back({One->At, "no fix is offered: '" +
                                             displayPath(User) +
                                             "' uses the kernel too"});
          break;
        }
  }
}

void settleAcrossFiles(Report &Found, const Overlay &Texts) {
  settleLaunches(Found, Texts);
  std::map<std::string, std::vector<Reported *>> ByRoot;
  StringMap<std::string> Roots;
  for (Reported &One : Found.Findings)
    if (One.Fix && !One.Fix->PrivateNames.empty()) {
      auto [Root, IsNew] = Roots.try_emplace(One.At.Path);
      if (IsNew)
        Root->second = projectRoot(One.At.Path, "");
      One.Fix->PrivateNames.push_back(sys::path::filename(One.At.Path).str());
      ByRoot[Root->second].push_back(&One);
    }
  for (const auto &[Root, Open] : ByRoot) {
    StringSet<> Wanted;
    for (const Reported *One : Open)
      Wanted.insert_range(One->Fix->PrivateNames);
    Declarations Project(Root, Wanted, Texts);
    for (Reported *One : Open) {
      ReportedFix &Fix = *One->Fix;
      bool IsPrivate = Project.IsComplete;
      for (const std::string &Name : std::exchange(Fix.PrivateNames, {}))
        if (const StringRef User = Project.userOf(Name, One->At.Path);
            !User.empty() && std::exchange(IsPrivate, false))
          One->Notes.push_back(
              {One->At, "'" + displayPath(User) + "' uses '" + Name + "' too"});
      if (!IsPrivate)
        continue;
      erase(Fix.Changes, namesOf(InOtherFiles).front());
      Fix.Caveat = describe(changesNamed(Fix.Changes));
    }
  }
}

} // namespace warplint
