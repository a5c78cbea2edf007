// What kept files from being analysed, and the step that would mend the most.
#include "output/Formats.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace warplint {

/// With the causes and the summary, these fit on a screen.
constexpr size_t MostLines = 12, MostCauses = 5;

std::string describeLoss(const FileReport &File) {
  constexpr size_t Named = 8;
  if (File.State == Status::Complete)
    return "";
  if (File.State == Status::Failed)
    return "not analysed";
  if (File.Unanalysed.empty())
    return "some device code may not have been analysed";
  std::string Text = "not analysed in full: " +
                     join(ArrayRef(File.Unanalysed).take_front(Named), ", ");
  if (File.Unanalysed.size() > Named)
    Text += formatv(" and {0} more", File.Unanalysed.size() - Named);
  return Text;
}

namespace {

struct Cause {
  enum : uint8_t { Header, Macro, Other } Kind;
  std::string Name;

  bool operator<(const Cause &Next) const {
    return std::tie(Kind, Name) < std::tie(Next.Kind, Next.Name);
  }
};

struct Line {
  Span At;
  std::string Text;
  bool IsError;
};

} // namespace

/// Later errors mostly follow from the first.
static Cause causeOf(const FileReport &File) {
  const StringRef Text = File.Problems.front().Text;
  const StringRef Quoted = Text.split('\'').second.split('\'').first;
  if (Text.starts_with("the header '") && Text.ends_with("' was not found"))
    return {Cause::Header, Quoted.str()};
  if (const StringRef Macro = Text.split(NeedsMacro).second; !Macro.empty())
    return {Cause::Macro, Macro.str()};
  if ((Text.starts_with("use of undeclared identifier") ||
       Text.starts_with("unknown type name")) &&
      Quoted.size() > 1 && Quoted == Quoted.upper())
    return {Cause::Macro, Quoted.str()};
  return {Cause::Other, Text.str()};
}

static std::string stepFor(const Cause &Why, const Suppliers &Choices) {
  if (Why.Kind == Cause::Macro)
    return "add 'ExtraArgs: [-D" + Why.Name +
           "=...]' to .clang-tidy, or -U if it is off; or record the build "
           "with Bear";
  if (const auto Folders = Choices.find(Why.Name); Folders != Choices.end()) {
    const ArrayRef<std::string> All = Folders->second;
    if (!sys::fs::is_directory(All.front()))
      return "the build makes it from " + displayPath(All.front()) +
             "; configure the project, and give the database that this writes "
             "with -p";
    return formatv(
        "it is in {0}{1}; add 'ExtraArgs: [-I...]' with the right one to "
        ".clang-tidy",
        join(map_range(All.take_front(MostCauses), displayPath), ", "),
        All.size() > MostCauses ? " and others" : "");
  }
  if (is_contained({"torch", "ATen", "c10"},
                   StringRef(Why.Name).split('/').first))
    return "activate a Python environment that has PyTorch, built for CUDA";
  return "add 'ExtraArgs: [-I...]' with its folder to .clang-tidy, or record "
         "the build with Bear";
}

static void writeCauses(raw_ostream &Out, const Report &Found,
                        const Suppliers &Choices) {
  std::map<std::string, const FileReport *> ByPath;
  for (const FileReport &File : Found.Files)
    ByPath[File.Path] = &File;
  std::map<Cause, size_t> Counts;
  for (const FileReport &File : Found.Files) {
    // A header shares the fate of the file that it is read through.
    const FileReport *Blamed = File.Problems.empty() ? ByPath[File.Via] : &File;
    if (File.State != Status::Complete && Blamed && !Blamed->Problems.empty())
      ++Counts[causeOf(*Blamed)];
  }
  std::vector<std::pair<Cause, size_t>> Ranked(Counts.begin(), Counts.end());
  stable_sort(Ranked, [](auto &A, auto &B) { return A.second > B.second; });
  auto Describe = [](const std::pair<Cause, size_t> &One) {
    const auto &[Why, Count] = One;
    const std::string Verb = Why.Kind == Cause::Other ? " stop" : " need";
    return counted(Count, "file") + Verb + (Count == 1 ? "s " : " ") +
           (Why.Kind == Cause::Header  ? "the header '" + Why.Name + "'"
            : Why.Kind == Cause::Macro ? "the macro " + Why.Name
                                       : "at: " + Why.Name);
  };
  const auto Mendable =
      find_if(Ranked, [](auto &One) { return One.first.Kind != Cause::Other; });
  // One file's errors speak for themselves.
  if (sum_of(make_second_range(Counts), size_t(0)) > 1)
    for (const auto &One : ArrayRef(Ranked).take_front(MostCauses))
      if (Mendable == Ranked.end() || &One != &*Mendable)
        Out << "warplint: " << printable(Describe(One)) << "\n";
  if (Mendable != Ranked.end())
    Out << "warplint: "
        << printable(Describe(*Mendable) + ": " +
                     stepFor(Mendable->first, Choices))
        << "\n";
}

static void writePassedOver(raw_ostream &Out, const Report &Found,
                            bool IsVerbose) {
  if (IsVerbose || Found.PassedOver.size() <= MostCauses) {
    for (const Message &One : Found.PassedOver)
      writeHeading(Out, One.At, "note", raw_ostream::CYAN,
                   "passed over: " + One.Text);
    return;
  }
  std::map<StringRef, std::vector<Message>> ByCause;
  for (const Message &One : Found.PassedOver)
    ByCause[One.At.Line ? "they are under an #if on an undefined macro; "
                          "--verbose names them"
                        : StringRef(One.Text)]
        .push_back(One);
  for (const auto &[Why, Places] : ByCause)
    Out << "warplint: passed over kernels in "
        << printable(namesOf(Places) + ": " + Why.str()) << "\n";
}

static void writeUnchecked(raw_ostream &Out, const Report &Found,
                           bool IsVerbose) {
  const std::vector<const NotJudged *> All = Found.unchecked();
  for (const NotJudged *One :
       ArrayRef(All).take_front(IsVerbose ? All.size() : MostCauses))
    writeHeading(Out, One->At, "note", raw_ostream::CYAN, One->text());
  if (!IsVerbose && All.size() > MostCauses)
    Out << "warplint: --verbose shows " << All.size() - MostCauses
        << " more of those\n";
}

static void writeChecksLeftOut(raw_ostream &Out, const Report &Found) {
  std::set<std::string> Checks;
  for (const FileReport &File : Found.Files)
    Checks.insert(File.ChecksLeftOut.begin(), File.ChecksLeftOut.end());
  if (!Checks.empty())
    Out << "warplint: left out for AMD, as they rest on NVIDIA's hardware: "
        << printable(join(Checks, ", ")) << "\n";
}

void writeProblems(raw_ostream &Out, const Report &Found, bool IsVerbose,
                   const Suppliers &Choices) {
  std::vector<Line> Lines;
  std::set<std::string> Said;
  std::vector<Message> OnHost;
  for (const FileReport &File : Found.Files) {
    const bool Matters = File.State != Status::Complete;
    if (!Matters && !IsVerbose) {
      if (!File.Problems.empty())
        OnHost.push_back({{File.Via.empty() ? File.Path : File.Via}});
      continue;
    }
    for (const Message &Problem : File.Problems)
      if (Said.insert(toText(Problem)).second)
        Lines.push_back({Problem.At.Path.empty() ? Span{File.Path} : Problem.At,
                         Problem.Text, Matters});
    if (File.State == Status::Incomplete)
      Lines.push_back({{File.Path}, describeLoss(File), true});
    else if (!Matters && !File.Problems.empty() && File.Via.empty())
      Lines.push_back({{File.Path}, "no device code was lost to this", false});
  }
  const size_t All = Lines.size();
  if (!IsVerbose && All > MostLines)
    Lines.resize(MostLines);
  for (const Line &One : Lines)
    writeHeading(Out, One.At, One.IsError ? "error" : "note",
                 One.IsError ? raw_ostream::RED : raw_ostream::CYAN, One.Text);
  if (All > Lines.size())
    Out << "warplint: --verbose shows "
        << counted(All - Lines.size(), "more line") << " of problems\n";
  if (!OnHost.empty())
    Out << "warplint: errors in the host code of " << printable(namesOf(OnHost))
        << " lost no device code; --verbose shows them\n";
  writePassedOver(Out, Found, IsVerbose);
  writeUnchecked(Out, Found, IsVerbose);
  writeChecksLeftOut(Out, Found);
  writeCauses(Out, Found, Choices);
}

} // namespace warplint
