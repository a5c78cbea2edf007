#include "embedded/Nvrtc.h"
#include "support/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace clang;
using namespace llvm;

namespace warplint {

namespace {

class Reader {
public:
  explicit Reader(HostFile &Host) : Host(Host) {
    RawTokens Lexed(Host.Bytes);
    do
      Tokens.push_back(Lexed.next());
    while (Tokens.back().Kind != tok::eof);
  }

  void read() {
    for (size_t At = 0; !is(At, tok::eof);)
      At = readAt(At);
    std::set<std::string> Seen;
    for (const std::vector<Piece> &Pieces : Values) {
      EmbeddedSource Source{{Pieces, Runs}, {Flags}, "nvrtc"};
      if (const std::string Text = Source.text();
          !definesKernel(Text) || !Seen.insert(Text).second ||
          IsPart.contains(&Pieces - Values.data()))
        continue;
      Source.At = Pieces.front().Begin;
      Host.Sources.push_back(std::move(Source));
    }
  }

private:
  template <typename... Kinds> bool is(size_t At, Kinds... Wanted) const {
    return is_contained({Wanted...},
                        Tokens[std::min(At, Tokens.size() - 1)].Kind);
  }

  /// Reads the assignment or the literal at \p At, and returns where it ends.
  size_t readAt(size_t At) {
    const size_t Sign =
        At + 1 + 2 * (is(At + 1, tok::l_square) && is(At + 2, tok::r_square));
    const bool IsMacro = At && Tokens[At - 1].Text == "define";
    const bool IsDeclared = At && Tokens[At - 1].Text == "string" &&
                            is(Sign, tok::l_paren, tok::l_brace);
    const bool Assigns = is(At, tok::raw_identifier) &&
                         (IsMacro || IsDeclared ||
                          is(Sign, tok::equal, tok::plusequal, tok::lessless));
    if (!Assigns && !is(At, tok::string_literal))
      return At + 1;
    std::vector<Piece> Pieces;
    SmallVector<size_t> Parts;
    const StringRef Name = Assigns ? Tokens[At].Text : "";
    if (Assigns && is(Sign, tok::plusequal, tok::lessless))
      addVariable(Name, Pieces, Parts);
    const size_t End =
        readSum(Assigns ? Sign + !IsMacro : At, IsMacro, Pieces, Parts);
    if (all_of(Pieces, [](const Piece &One) { return One.Run == Nowhere; }))
      return At + 1;
    IsPart.insert_range(Parts);
    if (Assigns)
      Variables[Name] = Values.size();
    if (const std::string Text = PiecedText{Pieces}.text();
        StringRef(Text).starts_with("-") && !StringRef(Text).ends_with("=") &&
        all_of(Pieces, [](const Piece &One) { return One.Hole.empty(); }))
      noteFlag(Text);
    Values.push_back(std::move(Pieces));
    return End;
  }

  void noteFlag(StringRef Flag) {
    const StringRef Name = Flag.ltrim('-');
    if (any_of(std::array{"D", "U", "define-macro=", "std=c++", "ftz=",
                          "use_fast_math", "arch=", "gpu-architecture="},
               [&](StringRef Start) { return Name.starts_with(Start); }) &&
        Name.size() > 1 && Name.find_first_of(" %") == StringRef::npos &&
        !Name.ends_with("_"))
      Flags.push_back(Flag.str());
  }

  bool addVariable(StringRef Name, std::vector<Piece> &Pieces,
                   SmallVectorImpl<size_t> &Parts) const {
    const auto Known = Variables.find(Name);
    if (Known == Variables.end())
      return false;
    append_range(Pieces, Values[Known->second]);
    Parts.push_back(Known->second);
    return true;
  }

  /// Reads terms up to the end of their expression, and returns that.
  size_t readSum(size_t At, bool InDirective, std::vector<Piece> &Pieces,
                 SmallVectorImpl<size_t> &Parts) {
    auto Ends = [&](size_t Next) {
      return is(Next, tok::eof, tok::semi, tok::comma, tok::r_paren,
                tok::r_square, tok::l_brace, tok::r_brace, tok::question,
                tok::colon) ||
             (Tokens[Next].StartsLine && (InDirective || is(Next, tok::hash)));
    };
    while (!Ends(At)) {
      if (is(At, tok::plus, tok::lessless)) {
        ++At;
      } else if (is(At, tok::string_literal)) {
        addLiteral(Tokens[At++], Pieces);
      } else if (Tokens[At].Text == "std" && is(At + 1, tok::coloncolon)) {
        At += 2;
      } else if (Tokens[At].Text == "string" && is(At + 1, tok::l_paren)) {
        At = readSum(At + 2, InDirective, Pieces, Parts);
        At += is(At, tok::r_paren);
      } else {
        const size_t First = At;
        for (int Depth = 0; !is(At, tok::eof) &&
                            (Depth || At == First ||
                             !(Ends(At) || is(At, tok::plus, tok::lessless,
                                              tok::string_literal)));
             ++At)
          Depth += is(At, tok::l_paren, tok::l_square) -
                   is(At, tok::r_paren, tok::r_square);
        const size_t Begin = Tokens[First].Offset, End = Tokens[At - 1].end();
        if (Tokens[First].Text == "endl")
          Pieces.push_back({"\n", int64_t(Begin), int64_t(End)});
        else if (!addVariable(Tokens[First].Text, Pieces, Parts))
          Pieces.push_back({"", int64_t(Begin), int64_t(End), Nowhere,
                            Host.Bytes.substr(Begin, End - Begin)});
      }
    }
    return At;
  }

  void addLiteral(const RawToken &Literal, std::vector<Piece> &Pieces) {
    // A line's end that a backslash cancels is a part of the next token.
    const StringRef Whole = Literal.Text.ltrim("\\\r\n");
    const auto Own = int64_t(Runs.size());
    auto Add = [&](StringRef Text, StringRef Written) {
      const int64_t Begin = Written.data() - Host.Bytes.data();
      if (!Text.empty())
        Pieces.push_back(
            {Text.str(), Begin, Begin + int64_t(Written.size()), Own});
    };
    if (Whole.starts_with("R")) {
      const size_t Open = Whole.find('(');
      const StringRef Body = Whole.slice(Open + 1, Whole.size() - Open);
      Add(Body, Body);
      Runs.push_back({{}, {Whole.take_back(Open).str()}});
      return;
    }
    Runs.push_back({{{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}});
    for (StringRef Rest = Whole.drop_front().drop_back(); !Rest.empty();) {
      const StringRef Plain = Rest.take_until([](char C) { return C == '\\'; });
      Add(Plain, Plain);
      const StringRef Escape = Rest.substr(Plain.size());
      Rest = Escape.substr(1);
      if (!Rest.empty()) {
        const std::string Value = readEscape(Rest);
        Add(Value, Escape.drop_back(Rest.size()));
      }
    }
  }

  /// Takes from \p Rest what follows a backslash.
  static std::string readEscape(StringRef &Rest) {
    if (Rest.consume_front("\n") || Rest.consume_front("\r\n"))
      return "";
    const bool IsHex = Rest.consume_front("x");
    const StringRef Digits = IsHex ? Rest.take_while(llvm::isHexDigit)
                                   : Rest.take_front(3).take_while([](char C) {
                                       return C >= '0' && C <= '7';
                                     });
    if (unsigned Code = 0; to_integer(Digits, Code, IsHex ? 16 : 8)) {
      Rest = Rest.substr(Digits.size());
      return {char(Code)};
    }
    const StringRef Letter = Rest.take_front();
    Rest = Rest.substr(1);
    const size_t Known = StringRef("abfnrtv").find(Letter);
    return (Known == StringRef::npos
                ? Letter
                : StringRef("\a\b\f\n\r\t\v").substr(Known, 1))
        .str();
  }

  HostFile &Host;
  std::vector<RawToken> Tokens;
  /// Each string that the file makes, and those that are a part of a later one.
  std::vector<std::vector<Piece>> Values;
  DenseSet<size_t> IsPart;
  StringMap<size_t> Variables;
  std::vector<Run> Runs;
  std::vector<std::string> Flags;
};

} // namespace

/// Makes a piece start at byte \p Offset of the text, and returns it.
static std::vector<Piece>::iterator splitAt(std::vector<Piece> &Pieces,
                                            size_t Offset) {
  auto One = Pieces.begin();
  for (; Offset >= One->Text.size(); ++One)
    Offset -= One->Text.size();
  if (!Offset)
    return One;
  Piece Head = *One;
  if (One->isVerbatim())
    One->Begin = Head.End = Head.Begin + int64_t(Offset);
  Head.Text.resize(Offset);
  One->Text.erase(0, Offset);
  return Pieces.insert(One, Head) + 1;
}

void freeHostTypeNames(EmbeddedSource &Source) {
  static const Regex OfHost(
      "^(u?int(8|16|32|64|ptr)_t|s?size_t|ptrdiff_t|u(short|int|long))$");
  const std::string Text = Source.text();
  RawTokens Tokens(Text);
  std::vector<std::pair<size_t, StringRef>> Definitions;
  for (RawToken T = Tokens.next(); T.Kind != tok::eof; T = Tokens.next()) {
    if (!T.StartsLine || (T.Text != "typedef" && T.Text != "using"))
      continue;
    RawToken Name = Tokens.next(), Next = Tokens.next();
    while (Next.Kind == tok::raw_identifier)
      Name = std::exchange(Next, Tokens.next());
    if (OfHost.match(Name.Text) &&
        Next.Kind == (T.Text == "using" ? tok::equal : tok::semi))
      Definitions.emplace_back(T.Offset, Name.Text);
  }
  for (const auto &[Offset, Name] : reverse(Definitions))
    Source.Pieces.insert(splitAt(Source.Pieces, Offset),
                         {formatv("#define {0} nvrtc_{0}\n", Name)});
}

void readNvrtcSources(HostFile &Host) { Reader(Host).read(); }

} // namespace warplint
