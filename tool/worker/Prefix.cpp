#include "worker/Prefix.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "support/Tokens.h"
#include "worker/ForeignHeaders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// How far a prefix is looked for in the headers that a file starts with.
constexpr unsigned MaxHeaders = 3;

static bool isAmong(StringRef Header, StringRef Names) {
  return Header.consume_front("<") && Header.consume_back(">") &&
         is_contained(split(Names, ' '), Header);
}

bool isImplied(StringRef Header) {
  return isAmong(Header, "cuda_runtime.h cuda_runtime_api.h cmath cstdlib "
                         "math.h stdlib.h stdio.h string.h time.h");
}

bool isStandardHeader(StringRef Header) {
  return isAmong(
      Header,
      "algorithm array assert.h atomic bitset cassert cctype cfloat chrono "
      "climits cmath complex cooperative_groups.h cooperative_groups/reduce.h "
      "cooperative_groups/scan.h cstddef cstdint cstdio cstdlib cstring ctime "
      "ctype.h cuda.h deque errno.h fcntl.h float.h fstream functional future "
      "getopt.h inttypes.h iomanip iostream iterator limits limits.h list map "
      "math.h memory memory.h mutex new numeric omp.h queue random set "
      "sstream stdbool.h stddef.h stdexcept stdint.h stdio.h stdlib.h string "
      "string.h sys/resource.h sys/stat.h sys/time.h sys/types.h thread "
      "time.h tuple type_traits unistd.h unordered_map unordered_set utility "
      "vector");
}

namespace {

/// The directives before a file's first other token.
struct LeadingDirectives {
  LeadingDirectives(const std::string &File, const Job &J, TextReader Read);

  std::vector<Directive> Directives;
  /// How many of the first are standard headers; these are in J's order.
  size_t Standard = 0;
  /// The lengths at which they can be cut: after an #include, or after the
  /// #endif around one.
  std::vector<size_t> Cuts;
  std::string Guard;

private:
  void read(StringRef Text, const Job &J);
  void sortStandard(const Job &J, TextReader Read);
  void findCuts();
};

} // namespace

void LeadingDirectives::read(StringRef Text, const Job &J) {
  const bool IsNvcc = is_contained(J.Arguments, "-D__NVCC__"),
             IsHip = is_contained(J.Arguments, "hip");
  RawTokens Tokens(Text);
  for (RawToken Next = Tokens.next(); Next.Kind == tok::hash;) {
    const size_t Begin = Next.Offset;
    size_t End = Next.end();
    SmallVector<StringRef> Words;
    while ((Next = Tokens.next()).Kind != tok::eof && !Next.StartsLine) {
      Words.push_back(Next.Text);
      End = Next.end();
    }
    const StringRef Name = Words.empty() ? "" : Words.front();
    const std::string Rest = join(drop_begin(Words, !Words.empty()), "");
    if ((Name == "pragma" && Rest == "once") ||
        (IsNvcc && Name == "include" && isImplied(Rest)) ||
        (IsHip && Name == "include" && Rest == "<hip/hip_runtime.h>"))
      continue;
    if (!Name.starts_with("if") && !Name.starts_with("el") &&
        !is_contained({"include", "define", "undef", "endif"}, Name))
      return;
    // The prefix is another file, on other lines.
    if (Name == "include" ? !Rest.empty() && Rest[0] != '<' && Rest[0] != '"'
                          : Name != "define" && is_contained(Words, "__LINE__"))
      return;
    if (Name == "define" && Directives.size() == 1 && Words.size() > 1 &&
        Directives[0].Text == "#ifndef " + Words[1].str())
      Guard = Words[1];
    Directives.push_back(
        {Begin, End,
         "#" + Name.str() + " " +
             (Words.size() > 1 ? Text.slice(Words[1].data() - Text.data(), End)
                               : "")
                 .str(),
         Name == "include" ? Rest : ""});
  }
}

void LeadingDirectives::sortStandard(const Job &J, TextReader Read) {
  // The project may have a header of a standard name.
  SmallVector<StringRef> Own;
  for (StringRef Flag : J.Arguments)
    if (Flag.consume_front("-I") ||
        (Flag.consume_front("-isystem") &&
         !Flag.starts_with(resourcePath("")) &&
         Read(joinPath(Flag, "cuda_runtime.h")).empty()))
      Own.push_back(Flag);
  const auto Others = find_if_not(Directives, [&](const Directive &D) {
    return isStandardHeader(D.Header) && all_of(Own, [&](StringRef Folder) {
             return Read(joinPath(Folder, StringRef(D.Header).trim("<>")))
                 .empty();
           });
  });
  Standard = Others - Directives.begin();
  auto Rank = [&](const Directive &D) {
    return std::pair(find(J.HeaderOrder, D.Header), StringRef(D.Header));
  };
  std::sort(Directives.begin(), Others,
            [&](const auto &A, const auto &B) { return Rank(A) < Rank(B); });
}

void LeadingDirectives::findCuts() {
  int Depth = 0;
  bool Included = false;
  for (auto [Index, D] : enumerate(Directives)) {
    const StringRef Text = D.Text;
    Depth += Text.starts_with("#if") - Text.starts_with("#endif");
    Included |= !D.Header.empty();
    if (!Depth && std::exchange(Included, false))
      Cuts.push_back(Index + 1);
  }
}

LeadingDirectives::LeadingDirectives(const std::string &File, const Job &J,
                                     TextReader Read) {
  read(Read(File), J);
  sortStandard(J, Read);
  findCuts();
}

std::vector<std::string> standardHeaders(const Job &J, TextReader Read) {
  const LeadingDirectives Start(J.File, J, Read);
  std::vector<std::string> Names;
  for (const Directive &D :
       ArrayRef(Start.Directives).take_front(Start.Standard))
    Names.push_back(D.Header);
  return Names;
}

static Prefix prefixOf(ArrayRef<Directive> Directives, StringRef File,
                       const Job &J) {
  // A condition may hold a __has_include.
  const bool LooksBeside = any_of(Directives, [](const Directive &D) {
    return (!D.Header.empty() && D.Header.front() != '<') ||
           StringRef(D.Text).starts_with("#if ") ||
           StringRef(D.Text).starts_with("#elif ");
  });
  return {joinPath(LooksBeside ? sys::path::parent_path(File) : "/",
                   ".warplint-prefix.cuh"),
          Directives, J.Arguments};
}

/// \p Start without the flags that library headers seldom see.
static Prefix withoutOwnFlags(Prefix Start) {
  bool IsValue = false;
  for (std::string &Argument : std::exchange(Start.Arguments, {})) {
    const StringRef Flag = Argument;
    const bool Own =
        !std::exchange(IsValue, Flag.starts_with("-X")) &&
        (Flag.starts_with("-I/") ||
         (Flag.starts_with("-D") && Flag.size() > 2 && isAlpha(Flag[2]) &&
          !Flag.starts_with("-DCUDA_") && Flag != "-DNDEBUG"));
    (Own ? Start.Omitted : Start.Arguments).push_back(std::move(Argument));
  }
  return Start;
}

/// Adds the prefixes of the header that \p Outer starts with. They can stand
/// before the whole file, since nothing comes between.
static void addNested(const Prefix &Outer, StringRef File, const Job &J,
                      TextReader Read, std::vector<Prefix> &All) {
  StringRef Name = Outer.Directives.front().Header;
  if (Outer.Headers.size() == MaxHeaders || !Name.consume_front("\"") ||
      !Name.consume_back("\""))
    return;
  const std::string Header = joinPath(sys::path::parent_path(File), Name);
  const LeadingDirectives Start(Header, J, Read);
  const auto Includes =
      ArrayRef(Start.Directives)
          .drop_front(Start.Guard.empty() ? 0 : 2)
          .take_while([](const Directive &D) { return !D.Header.empty(); });
  for (size_t Length = 1; Length <= Includes.size(); ++Length) {
    Prefix Inner = prefixOf(Includes.take_front(Length), Header, J);
    Inner.Headers = Outer.Headers;
    Inner.Headers.push_back(canonicalPath(Header));
    Inner.Guards = Outer.Guards;
    if (!Start.Guard.empty())
      Inner.Guards.push_back(Start.Guard);
    if (Length == 1)
      addNested(Inner, Header, J, Read, All);
    All.push_back(std::move(Inner));
  }
}

std::vector<Prefix> prefixesOf(const Job &J, TextReader Read) {
  const LeadingDirectives Start(J.File, J, Read);
  auto UpTo = [&](size_t Length) {
    return prefixOf(ArrayRef(Start.Directives).take_front(Length), J.File, J);
  };
  std::vector<Prefix> All;
  for (size_t Length = 0; Length <= Start.Standard; ++Length)
    if (Prefix Plain = withoutOwnFlags(UpTo(Length)); !Plain.Omitted.empty())
      All.push_back(std::move(Plain));
  All.push_back(UpTo(0));
  if (!Start.Directives.empty())
    addNested(UpTo(1), J.File, J, Read, All);
  for (size_t Length : Start.Cuts)
    All.push_back(UpTo(Length));
  return All;
}

bool Prefix::isPlain() const {
  return Headers.empty() && all_of(Directives, [](const Directive &D) {
           return isStandardHeader(D.Header);
         });
}

std::string Prefix::text() const {
  std::string Text;
  for (const Directive &D : Directives)
    Text += D.Text + "\n";
  // Clang cannot find the end of a precompiled header's last macro expansion,
  // so that must not be one of the user's.
  return Text + "#if __LINE__\n#endif\n";
}

std::string Prefix::key(const Job &J) const {
  // --include looks in the working directory first.
  const bool UsesDirectory = any_of(Arguments, [](StringRef Argument) {
    return Argument.consume_front("--include=") && !Argument.starts_with("/");
  });
  return digest(join(Arguments, "\n") + "\n" +
                (UsesDirectory ? J.Directory : "") +
                (J.SkipsLibraryBodies ? "\nskip\n" : "\n") + Path + "\n" +
                text() + (isPlain() ? "" : ownershipKey(J)));
}

void Prefix::blank(std::string &Text) const {
  if (Headers.empty())
    for (const Directive &D : Directives)
      blankOut(Text, D.Begin, D.End);
}

void Prefix::relocate(Span &At, const std::string &File,
                      StringRef Original) const {
  if (sys::path::filename(At.Path) != sys::path::filename(Path))
    return;
  auto Move = [&](unsigned &Line, unsigned &Column) {
    for (const Directive &D : Directives) {
      const std::vector<StringRef> Lines = splitLines(D.Text);
      if (Line > Lines.size()) {
        Line -= Lines.size();
        continue;
      }
      // A directive's end is as it was written; only its start is respelled.
      const size_t ToEnd =
          D.Text.data() + D.Text.size() - (Lines[Line - 1].data() + Column - 1);
      const StringRef Before =
          Original.take_front(D.End - std::min(ToEnd, D.End - D.Begin));
      Line = Before.count('\n') + 1;
      Column = Before.size() - Before.rfind('\n');
      return;
    }
  };
  At.Path = File;
  if (At.Line)
    Move(At.Line, At.Column);
  if (At.EndLine)
    Move(At.EndLine, At.EndColumn);
}

} // namespace warplint
