// Reads the CSV that `ncu -i` prints.
#include "profile/Profile.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Process.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

constexpr std::pair<StringLiteral, double Counts::*> Metrics[] = {
    {"Instructions Executed", &Counts::Instructions},
    {"Thread Instructions Executed", &Counts::ThreadInstructions},
    {"L2 Theoretical Sectors Global", &Counts::Sectors},
    {"L2 Theoretical Sectors Global Ideal", &Counts::IdealSectors},
    {"L2 Theoretical Sectors Local", &Counts::LocalSectors},
    {"L1 Wavefronts Shared", &Counts::Wavefronts},
    {"L1 Wavefronts Shared Ideal", &Counts::IdealWavefronts},
    {"# Samples", &Counts::Samples},
    {"smsp__pcsamp_sample_count", &Counts::Samples},
    {"stall_short_sb", &Counts::OnChipWaits},
    {"stall_mio", &Counts::OnChipWaits}};

Counts &Counts::operator+=(const Counts &Other) {
  for (const auto Field :
       {&Counts::Instructions, &Counts::ThreadInstructions, &Counts::Sectors,
        &Counts::IdealSectors, &Counts::LocalSectors, &Counts::Wavefronts,
        &Counts::IdealWavefronts, &Counts::Samples, &Counts::OnChipWaits})
    this->*Field += Other.*Field;
  return *this;
}

Counts ProfiledKernel::total() const {
  Counts Sum;
  for (const Counts &One : make_second_range(Code))
    Sum += One;
  return Sum;
}

/// Zero for "-". Another locale's "1.234" or "4,77" would be misread, and so
/// is none; a count has no more than two decimals.
static std::optional<double> numberIn(StringRef Field, bool IsCount) {
  if (Field.empty() || Field == "-")
    return 0;
  const auto [Whole, Fraction] = Field.split('.');
  SmallVector<StringRef> Groups;
  Whole.split(Groups, ',');
  std::string Digits = Field.str();
  erase(Digits, ',');
  double Number = 0;
  if (!all_of(Groups, [](StringRef G) { return all_of(G, isDigit); }) ||
      !all_of(drop_begin(Groups), [](StringRef G) { return G.size() == 3; }) ||
      !all_of(Fraction, isDigit) || (IsCount && Fraction.size() > 2) ||
      !to_float(Digits, Number) || !std::isfinite(Number))
    return std::nullopt;
  return Number;
}

namespace {

/// The source page has a block for each launch and file, each with its own
/// columns. The details page has one row for each metric.
class Reader {
public:
  Reader(Profile &Into, std::set<std::string> &Sources)
      : Into(Into), Sources(Sources) {}

  Error read(StringRef Text) {
    Text.consume_front(ByteOrderMark);
    for (StringRef Line : split(Text, '\n')) {
      ++Number;
      LacksLines |= Line.contains("No lineinfo");
      if (!(Line = Line.rtrim()).consume_front("\""))
        continue;
      // Nsight ends each row with a line break.
      if (Line.end() == Text.end() && !Columns.empty() &&
          Line.count("\",\"") + 1 < Columns.size())
        return cutShort();
      Line.consume_back(",");
      if (!Line.consume_back("\""))
        return cutShort();
      Row.clear();
      Line.split(Row, "\",\"");
      if (Error E = readRow())
        return E;
    }
    return AwaitsRows ? cutShort() : Error::success();
  }

  /// Whether it is a details page, which is of use beside a source page.
  bool HasDurations = false;

  /// What keeps it from being of use alone, if anything does.
  StringRef shortcoming() const {
    if (!Sources.empty())
      return "";
    return LacksCounts  ? "it lacks the section SourceCounters"
           : LacksLines ? "it has no line information"
           : IsSassOnly ? "it was exported without the CUDA source"
           : IsOtherPage
               ? "it is not the source page"
               : "it is no report of Nsight Compute, and no CSV export of one";
  }

private:
  Error cutShort() const {
    return failure("it is cut short in line " + Twine(Number));
  }
  Error unclear(StringRef What, StringRef Text) const {
    return failure("the " + What + " '" + Text + "' in line " + Twine(Number) +
                   " is not understood; export it with LC_ALL=C");
  }
  /// Nsight leaves out the columns of a space that a file does not use.
  Error checkColumns() const {
    const StringRef Space = field("Address Space");
    auto Has = [&](double Counts::*Field) {
      return any_of(Metrics, [&](const auto &One) {
        return One.second == Field && is_contained(Columns, One.first);
      });
    };
    SmallVector<double Counts::*> Needed{&Counts::ThreadInstructions,
                                         &Counts::Samples};
    if (Space == "Global" || Has(&Counts::Sectors))
      append_values(Needed, &Counts::Sectors, &Counts::IdealSectors);
    if (Space == "Shared" || Has(&Counts::Wavefronts))
      append_values(Needed, &Counts::Wavefronts, &Counts::IdealWavefronts);
    for (const auto &[Name, Field] : Metrics)
      if (is_contained(Needed, Field) && !Has(Field))
        return failure("line " + Twine(Number) + " has no column '" + Name +
                       "'");
    return Error::success();
  }
  size_t columnOf(StringRef Name) const {
    return find(Columns, Name) - Columns.begin();
  }
  StringRef field(StringRef Name) const {
    const size_t Column = columnOf(Name);
    return Column < Columns.size() && Column < Row.size() ? Row[Column] : "";
  }

  Error readRow() {
    const StringRef First = Row.front();
    if (First == "File Path" || First == "File Name") {
      File = Row.back();
      AwaitsRows = true;
    } else if (First == "Function Name") {
      // A file comes once in each launch.
      if (Kernel != Row.back() || !Files.insert(File).second) {
        Files = {File};
        Seen.clear();
      }
      Kernel = Row.back();
    } else if (is_contained({"Line No", "Address", "ID"}, First)) {
      Columns.assign(Row.begin(), Row.end());
      IsSassOnly |= First == "Address";
      IsOtherPage |= First == "ID";
    } else if (!Columns.empty() && Columns.front() == "Line No") {
      return readSourceRow();
    } else if (field("Metric Name") == "Duration") {
      const StringRef Unit = field("Metric Unit");
      const double Scale = StringSwitch<double>(Unit)
                               .Cases({"ns", "nsecond"}, 1e-3)
                               .Cases({"us", "usecond"}, 1)
                               .Cases({"ms", "msecond"}, 1e3)
                               .Cases({"s", "second"}, 1e6)
                               .Default(0);
      const auto Time = numberIn(field("Metric Value"), /*IsCount=*/false);
      if (!Scale || !Time)
        return Time ? unclear("unit", Unit)
                    : unclear("number", field("Metric Value"));
      Into.Kernels[field("Kernel Name").str()].Microseconds += *Time * Scale;
      HasDurations = true;
    }
    return Error::success();
  }

  Error readSourceRow() {
    AwaitsRows = false;
    const bool HasCounts = is_contained(Columns, Metrics[0].first);
    IsSassOnly |= !is_contained(Columns, "Address");
    LacksCounts |= !HasCounts && is_contained(Columns, "Address");
    if (!HasCounts)
      return Error::success();
    if (Row.size() < Columns.size())
      return cutShort();
    if (to_integer(Row.front(), SourceLine)) {
      // The text itself can hold a separator.
      const size_t Extra = Row.size() - Columns.size();
      if (Row[1] != "<Unable to open source file>")
        Into.Texts[File.str()][SourceLine] =
            join(ArrayRef(Row).slice(1, 1 + Extra), ",");
      return Error::success();
    }
    uint64_t Address = 0;
    if (!to_integer(field("Address"), Address))
      return Error::success();
    if (Error E = checkColumns())
      return E;
    Sources.insert(File.str());
    ProfiledKernel &Own = Into.Kernels[Kernel.str()];
    Own.Lines[File.str()][SourceLine].insert(Address);
    if (Seen.insert(Address).second)
      for (const auto &[Name, Field] : Metrics) {
        const auto Count = numberIn(field(Name), /*IsCount=*/true);
        if (!Count)
          return unclear("number", field(Name));
        Own.Code[Address].*Field += *Count;
      }
    return Error::success();
  }

  Profile &Into;
  std::set<std::string> &Sources;
  unsigned Number = 0, SourceLine = 0;
  SmallVector<StringRef, 0> Row, Columns;
  StringRef File, Kernel;
  /// Of the current launch.
  std::set<StringRef> Files;
  std::set<uint64_t> Seen;
  bool AwaitsRows = false;
  bool LacksLines = false, LacksCounts = false, IsSassOnly = false,
       IsOtherPage = false;
};

} // namespace

/// The two pages of the report at \p Path.
static Expected<std::string> exportReport(const std::string &Path) {
  ErrorOr<std::string> Program = sys::findProgramByName("ncu");
  if (!Program)
    Program =
        sys::findProgramByName("ncu", {"/usr/local/cuda/bin", "/opt/cuda/bin"});
  if (!Program)
    return failure("only ncu can open it, and that is not on the path; give "
                   "its CSV export instead");
  std::string Text;
  for (const std::vector<std::string> &Page :
       {std::vector<std::string>{"source", "--print-source", "cuda,sass"},
        std::vector<std::string>{"details"}}) {
    std::vector<std::string> Command{*Program, "-i", absolutePath(Path),
                                     "--csv", "--page"};
    append_range(Command, Page);
    Expected<ProcessResult> End = Subprocess(Command).finish();
    if (!End)
      return End.takeError();
    if (!End->succeeded() || StringRef(End->Output).starts_with("==ERROR=="))
      return failure("ncu cannot open it, so it may be cut short or from a "
                     "newer version: " +
                     StringRef(End->Output + End->Errors).split('\n').first);
    Text += End->Output + "\n";
  }
  return Text;
}

Expected<Profile> Profile::read(ArrayRef<std::string> Paths) {
  auto Useless = [](StringRef Path, const Twine &Cause) {
    return failure("cannot use the profile '" + Path + "': " + Cause + "; " +
                   ProfileRecipe);
  };
  Profile Result;
  for (const std::string &Path : Paths) {
    Expected<std::string> Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    // A .ncu-repz is a report in a frame of Zstandard.
    const bool IsReport = StringRef(*Text).starts_with("NVR") ||
                          StringRef(*Text).starts_with("\x28\xB5\x2F\xFD");
    if (IsReport && !(Text = exportReport(Path)))
      return Useless(Path, toString(Text.takeError()));
    Reader One(Result, Result.SourcesOf[Path]);
    if (Error E = One.read(*Text))
      return Useless(Path, toString(std::move(E)));
    const bool IsLastHope =
        &Path == &Paths.back() &&
        all_of(make_second_range(Result.SourcesOf),
               [](const auto &Sources) { return Sources.empty(); });
    if (!One.shortcoming().empty() &&
        (IsReport || !One.HasDurations || IsLastHope))
      return Useless(Path, One.shortcoming());
  }
  return Result;
}

} // namespace warplint
