#include "embedded/SourceMap.h"
#include "embedded/Places.h"
#include "fixes/Fix.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {

namespace {

class Mover {
public:
  Mover(const HostFile &Host, size_t Index)
      : Host(Host), Source(Host.Sources[Index]), Name(Host.nameOf(Index)),
        Text(Source.text()), Lines(Text), Places(Host) {
    for (const Piece &One : Source.Pieces)
      Starts.push_back(Starts.back() + One.Text.size());
  }

  void move(Report &Found) {
    for (Reported &One : concat<Reported>(Found.Findings, Found.Suppressed))
      if (One.At.Path == Name)
        prepare(One);
      else
        One.Fix.reset();
    auto MoveExtent = [&](Condition &One) {
      if (One.At.Path != Name)
        return;
      One.FirstLine = shownLine(One.FirstLine);
      One.LastLine = std::max(shownLine(One.LastLine), One.FirstLine);
    };
    for_each(Found.Conditions, MoveExtent);
    for_each(Found.Accesses, MoveExtent);
    for (Outline &One : Found.Functions)
      if (One.At.Path == Name)
        moveTints(One);
    for (FileReport &File : Found.Files)
      prepare(File);
    Found.relocate([&](Span &At) { At = moved(At); });
    for (const size_t Index : Source.Omissions)
      Found.PassedOver.push_back(
          {spanOf(Source.Pieces[Index]), "the code that '" +
                                             Source.Pieces[Index].Hole +
                                             "' stands for is not known"});
    Found.Digests[Host.Path] = digest(Host.Bytes);
    Found.Waits.clear();
  }

private:
  /// The piece that holds the source's byte \p Offset, or else the last.
  size_t pieceAt(size_t Offset) const {
    return std::min<size_t>(upper_bound(Starts, Offset) - Starts.begin(),
                            Source.Pieces.size()) -
           1;
  }

  /// Where in the host the source's byte \p Offset begins, or ends.
  int64_t inHost(size_t Offset, bool IsEnd = false) const {
    const size_t Index = pieceAt(Offset);
    const Piece &One = Source.Pieces[Index];
    if (One.Begin == Nowhere)
      return Source.At;
    if (!One.isVerbatim())
      return IsEnd ? One.End : One.Begin;
    return std::min<int64_t>(One.Begin + Offset - Starts[Index] + IsEnd,
                             One.End);
  }

  Span spanOf(const Piece &One) const {
    return One.Begin == Nowhere ? Places.spanOf(Source.At, Nowhere)
                                : Places.spanOf(One.Begin, One.End);
  }

  Span moved(const Span &At) const {
    if (At.Path != Name)
      return At;
    if (!At.Line)
      return {Host.Path};
    const size_t First = Lines.offsetOf(At.Line, At.Column);
    const size_t Last = Lines.offsetOf(At.EndLine, At.EndColumn);
    const int64_t Begin = inHost(First);
    if (!At.EndLine || Last <= First)
      return Places.spanOf(Begin, At.EndLine ? Begin : Nowhere);
    // Its end may be in a string that is written earlier.
    return Places.spanOf(Begin, std::max(inHost(Last - 1, /*IsEnd=*/true),
                                         inHost(First, /*IsEnd=*/true)));
  }

  /// The number that the user knows the source's line \p Line by.
  unsigned shownLine(unsigned Line) const {
    const size_t Start = Lines.offsetOf(Line, 1);
    const size_t Indent =
        StringRef(Text).substr(Start).find_first_not_of(" \t");
    return moved({Name, Line, unsigned(Indent + 1)}).shown().Line;
  }

  /// Messages name other places as "line 5", or as "line 5 of a.h".
  void moveLinesIn(std::string &Message) const {
    static const Regex Named("(^|[ (])line ([0-9]+)( of [^ ]+)?");
    const std::string Own = " of " + Name.substr(Name.rfind('/') + 1);
    std::string Done;
    StringRef Rest = Message;
    for (SmallVector<StringRef> Parts; Named.match(Rest, &Parts);) {
      unsigned Line = 0;
      to_integer(Parts[2], Line);
      Done.append(Rest.begin(), Parts[2].begin());
      Done += Parts[3].empty() || Parts[3].starts_with(Own)
                  ? utostr(shownLine(Line))
                  : Parts[2].str();
      Rest = Rest.substr(Parts[2].end() - Rest.begin());
      Rest.consume_front(Own);
    }
    Message = Done + Rest.str();
  }

  void moveTints(Outline &F) const {
    std::vector<Tint> All = F.tints();
    const unsigned Cell = moved(F.At).InCell.Number;
    for (Tint &One : All)
      One.At = moved(One.At);
    erase_if(All, [&](auto &One) { return One.At.InCell.Number != Cell; });
    for (Tint &One : All)
      One.At = One.At.shown();
    F.Tints.clear();
    F.setTints(All);
  }

  void prepare(FileReport &File) const {
    File.Path = Host.Path;
    File.IsPart = true;
    for (NotJudged &One : File.Unchecked)
      if (One.At.Path == Name)
        for (int64_t &Line : One.Lines)
          Line = shownLine(Line);
    if (File.State == Status::Complete)
      return;
    StringSet<> Named;
    std::vector<Message> Holes;
    for (const Piece &One : Source.Pieces)
      if (!One.Hole.empty() && Named.insert(One.Hole).second)
        Holes.push_back({spanOf(One), "the value of '" + One.Hole +
                                          "' is not known, and the source "
                                          "does not parse without it"});
    // The hole that is nearest to the first error comes first.
    const unsigned Failed =
        File.Problems.empty() ? 0 : moved(File.Problems.front().At).Line;
    stable_sort(Holes, [&](const Message &A, const Message &B) {
      return AbsoluteDifference(A.At.Line, Failed) <
             AbsoluteDifference(B.At.Line, Failed);
    });
    const bool LacksHeader =
        !File.Problems.empty() &&
        StringRef(File.Problems.front().Text).starts_with("the header '");
    if (!LacksHeader)
      File.Problems.insert(File.Problems.begin(), Holes.begin(), Holes.end());
  }

  void prepare(Reported &One) const {
    moveLinesIn(One.Text);
    for (std::string &Condition : One.Assumes)
      moveLinesIn(Condition);
    for (Message &Note : One.Notes)
      moveLinesIn(Note.Text);
    if (One.Gain) {
      One.Gain->FirstLine = moved({Name, One.Gain->FirstLine, 1}).Line;
      One.Gain->LastLine = moved({Name, One.Gain->LastLine, 1}).Line;
    }
    One.LineComment = commentAbove(One.At);
    if (!One.Fix)
      return;
    One.Fix->Relaunched.clear();
    const bool IsShared = any_of(One.Fix->Edits, [&](const TextEdit &Edit) {
      return isInOtherSource(inHost(Edit.Offset));
    });
    if (!all_of(One.Fix->Edits, [&](TextEdit &Edit) {
          return Edit.At.Path == Name && write(Edit);
        })) {
      One.Fix.reset();
      One.Notes.push_back(
          {One.At, "no fix: it would cross a hole or the end of a string, or "
                   "the string cannot hold it"});
      return;
    }
    // Pieces need not stand in the host in the order of the source.
    stable_sort(One.Fix->Edits,
                [](auto &A, auto &B) { return A.Offset < B.Offset; });
    if (IsShared || Source.Loader.empty() || !Source.Options.Guesses.empty() ||
        any_of(Source.Pieces, [&](const Piece &Part) {
          return Part.Run == Nowhere && Part.Begin != Nowhere &&
                 !StringRef(Part.Text).contains("__warplint_");
        })) {
      const Changes All = changesNamed(One.Fix->Changes) | InOtherBuilds;
      const auto Names = namesOf(All);
      One.Fix->Changes.assign(Names.begin(), Names.end());
      One.Fix->Caveat = describe(All);
      One.Fix->OptedIn = false;
      One.Notes.push_back({One.At, "the program can make other sources of this "
                                   "string, or give it other flags"});
    }
  }

  /// How a comment starts that stands above the host's line for \p At.
  std::string commentAbove(const Span &At) const {
    const size_t Start = Lines.offsetOf(At.Line, 1);
    const Span InHost = moved(At);
    if (InHost.InCell.Number)
      return "";
    const auto LineStart = int64_t(Places.lineStart(InHost.Line));
    if (inHost(Start) == LineStart)
      return "//";
    const bool IsContinued = StringRef(Host.Bytes)
                                 .take_front(LineStart)
                                 .rtrim("\r\n")
                                 .ends_with("\\");
    const bool IsInString = any_of(Source.Pieces, [&](const Piece &One) {
      return One.Run != Nowhere && One.Begin <= LineStart &&
             LineStart <= One.End;
    });
    return IsContinued || IsInString               ? ""
           : StringRef(Host.Path).ends_with(".py") ? "#"
                                                   : "//";
  }

  bool isInOtherSource(int64_t At) const {
    size_t Uses = 0;
    for (const EmbeddedSource &Other : Host.Sources)
      Uses += count_if(Other.Pieces, [&](const Piece &One) {
        return One.Run != Nowhere && One.Begin <= At && At < One.End;
      });
    return Uses > 1;
  }

  /// Makes \p Edit one of the host. False if it cannot be.
  bool write(TextEdit &Edit) const {
    size_t First = pieceAt(Edit.Offset);
    int64_t Begin = inHost(Edit.Offset), End = Begin;
    if (Edit.Length) {
      End = inHost(Edit.Offset + Edit.Length - 1, /*IsEnd=*/true);
      for (size_t Next = First + 1; Starts[Next] < Edit.Offset + Edit.Length;
           ++Next)
        if (Source.Pieces[Next].Run != Source.Pieces[First].Run ||
            Source.Pieces[Next].Begin < Source.Pieces[Next - 1].End)
          return false;
    } else if (Source.Pieces[First].Run == Nowhere && Edit.Offset) {
      // It goes in before a hole.
      First = pieceAt(Edit.Offset - 1);
      Begin = End = inHost(Edit.Offset - 1, /*IsEnd=*/true);
    }
    if (Source.Pieces[First].Run == Nowhere)
      return false;
    const Run &Rules = Source.Runs[Source.Pieces[First].Run];
    if (any_of(Rules.Forbidden, [&](StringRef Part) {
          return StringRef(Edit.Text).contains(Part);
        }))
      return false;
    // Only ASCII is the same in every encoding.
    if (!isASCII(Edit.Text) && !json::isUTF8(Host.Bytes))
      return false;
    for (const std::vector<std::string> &Pair : Rules.Escapes)
      Edit.Text = join(split(Edit.Text, Pair.front()), Pair.back());
    Edit = {Places.spanOf(Begin, End), unsigned(Begin), unsigned(End - Begin),
            Edit.Text};
    return true;
  }

  const HostFile &Host;
  const EmbeddedSource &Source;
  const std::string Name, Text;
  const LineTable Lines;
  const HostPlaces Places;
  /// Where each piece starts in Text, and where the last one ends.
  std::vector<size_t> Starts{0};
};

} // namespace

void moveToHost(const HostFile &Host, size_t Index, Report &Found) {
  Mover(Host, Index).move(Found);
}

Report reportOnHost(const HostFile &Host) {
  const HostPlaces Places(Host);
  Report Result;
  for (const HostRemark &One : Host.Fragments)
    Result.PassedOver.push_back({Places.spanOf(One.At, Nowhere), One.Text});
  if (Host.Problems.empty())
    return Result;
  FileReport &File = Result.Files.emplace_back();
  File = {Host.Path, Status::Incomplete};
  File.IsPart = true;
  for (const HostRemark &One : Host.Problems)
    File.Problems.push_back({Places.spanOf(One.At, Nowhere), One.Text});
  return Result;
}

} // namespace warplint
