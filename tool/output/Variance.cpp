// The listing of `warplint variance`.
#include "output/Formats.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warplint {

static raw_ostream::Colors colorOf(StringRef Class) {
  return Class == "per-thread" || Class == "wasteful" ? raw_ostream::RED
         : Class == "edge" || Class == "scattered"    ? raw_ostream::YELLOW
         : Class == "unknown"                         ? raw_ostream::MAGENTA
                                                      : raw_ostream::GREEN;
}

void writeVariance(raw_ostream &Out, const Report &Found, Sources &Text,
                   bool Explains) {
  auto Row = [&](StringRef Class, const Twine &Number, const Twine &Line) {
    WithColor(Out, colorOf(Class.ltrim())) << formatv("{0,-12}", Class);
    Out << formatv(" {0,5} | ", Number.str()) << printable(Line.str()) << "\n";
  };
  // An access has a summary, is indented, and follows its line's conditions.
  using Mark = std::pair<const Condition *, std::string>;
  std::vector<Mark> Marks;
  Marks.reserve(Found.Conditions.size() + Found.Accesses.size());
  for (const Condition &C : Found.Conditions)
    Marks.emplace_back(&C, "");
  for (const ReportedAccess &A : Found.Accesses)
    Marks.emplace_back(&A, " " + A.summary());
  stable_sort(Marks, [](const Mark &A, const Mark &B) {
    return std::tie(A.first->At.Path, A.first->At.Line) <
           std::tie(B.first->At.Path, B.first->At.Line);
  });
  for (ArrayRef<Mark> Rest = Marks; !Rest.empty();) {
    const Condition &First = *Rest.front().first;
    const std::string &Path = First.At.Path;
    unsigned Number = std::min(First.FirstLine, First.At.Line);
    WithColor(Out, raw_ostream::SAVEDCOLOR, true)
        << printable(displayPath(Path));
    Out << ":" << Number << "\n";
    for (const Outline &F : Found.Functions)
      if (F.At.Line == Number && F.At.Path == Path)
        for (const std::string &Launch : F.Launches)
          Row("launch", "", Launch);
    for (unsigned Last = First.At.Line; Number <= Last; ++Number) {
      const auto Here = Rest.take_while([&](const Mark &One) {
        return One.first->At.Path == Path && One.first->At.Line == Number;
      });
      Rest = Rest.drop_front(Here.size());
      const Condition *Leading =
          !Here.empty() && Here[0].second.empty() ? Here[0].first : nullptr;
      Row(Leading ? StringRef(Leading->Class) : "", Twine(Number),
          Text.line(Path, Number));
      for (const auto &[C, Summary] : Here) {
        Last = std::max(Last, C->LastLine);
        if (C != Leading)
          Row((Summary.empty() ? "" : "  ") + C->Class, "",
              std::string(C->At.Column - 1, ' ') + "^" + Summary);
        if (Explains)
          for (const Message &Why : C->Why)
            Row("", "",
                formatv("    {0}:{1}: {2}",
                        Why.At.Path == Path ? "line" : displayPath(Why.At.Path),
                        Why.At.Line, Why.Text));
      }
    }
    Out << "\n";
  }
}

} // namespace warplint
