// The results of a run, free of Clang's types. Their JSON form is at once the
// output format, what a worker sends back and what the cache keeps.
#ifndef WARPLINT_TOOL_REPORT_REPORT_H
#define WARPLINT_TOOL_REPORT_REPORT_H

#include "companion/Plan.h"
#include "support/Errors.h"
#include "support/Json.h"
#include "verdict/Verdict.h"
#include <map>
#include <set>

namespace warplint {

/// A place in the code of a notebook's cell. Elsewhere its number is 0.
struct CellPlace {
  unsigned Number = 0, Line = 0, Column = 0, EndLine = 0, EndColumn = 0;
};

/// Lines and byte columns count from 1; the end is exclusive.
struct Span {
  std::string Path;
  unsigned Line = 0, Column = 0, EndLine = 0, EndColumn = 0;
  CellPlace InCell;

  auto start() const { return std::tie(Path, Line, Column); }
  /// The place as people count it: in a notebook, a cell is a file of its own.
  Span shown() const;
};

struct Message {
  Span At;
  std::string Text;
};

struct TextEdit {
  Span At;
  unsigned Offset = 0, Length = 0;
  std::string Text;
};

struct ReportedFix {
  std::string Kind;
  /// Empty if the fix is safe.
  std::vector<std::string> Changes;
  std::string Caveat;
  bool OptedIn = false;
  std::vector<TextEdit> Edits;
  bool IsSlower = false;
  /// The variables and kernels that no other file may use, if that is open.
  std::vector<std::string> PrivateNames;
  /// The kernel whose launches it changes, while it is open whether other files
  /// have more.
  std::string Relaunched;

  bool isSafe() const { return Changes.empty(); }
  /// Whether plain --fix applies it.
  bool isAutomatic() const { return (isSafe() || OptedIn) && !IsSlower; }
};

struct Impact {
  /// Of its kernel's time, what the remedy would save.
  double Share = 0;
  /// Whether a remedy applies, so that a large share makes a warning.
  bool HasRemedy = false;
  /// The lines whose time it is about.
  unsigned FirstLine = 0, LastLine = 0;
  /// With a profile: the kernel's share of the time of all kernels.
  bool IsMeasured = false;
  double KernelShare = 0;
  /// Whether the remedy rearranges data in global memory.
  bool ChangesLayout = false;
  /// The GPU that an estimate is for; empty if that, or a size, is not known.
  std::string Gpu;

  /// Whether the share says more than where the finding ranks.
  bool isPrinted() const { return IsMeasured || !Gpu.empty(); }
};

/// The sector, bank or arm that each active lane of one warp goes to.
struct Lanes {
  std::string Unit;
  std::vector<int64_t> Cells;
  bool IsExample = false;
  /// As in LanePicture.
  int64_t Banks = 1, Ways = 0;
  std::vector<std::string> Labels;
};

/// For `warplint confirm`: with the job that it comes from.
struct PlannedRun : Companion {
  size_t Job = 0;
};

/// The name under which NOLINT comments that suppress nothing are reported.
constexpr llvm::StringLiteral UnusedNolint = "warp-unused-nolint";

struct Reported {
  std::string Check;
  bool IsWarning = false;
  Span At;
  std::string Text, Function;
  /// Digests of its tokens, and of those of the statement around it.
  std::string Code, Context;
  /// From a template without instantiation, whose types are not known.
  bool Generic = false;
  std::vector<Message> Notes;
  std::optional<ReportedFix> Fix;
  /// Further places at which an edit can have brought it about.
  std::vector<Span> Causes;
  /// The names of the kernels that reach it, sorted.
  std::vector<std::string> Kernels;
  /// Equal for the findings with one cause.
  std::string Group;
  /// Within a worker, where that cause is. Group then only tells its kind.
  Span Origin;
  std::optional<Impact> Gain;
  Lanes Picture;

  Category Kind = Category::Speed;
  std::vector<std::string> Assumes;
  /// Whether it gives the exit status 1, if it is a warning.
  bool Fails = true;
  /// Whether it is in a header, whose includer neither launches nor calls it.
  bool IsUnlaunched = false;
  /// What starts a comment above its line; empty if none can stand there.
  std::string LineComment = "//";
  std::optional<PlannedRun> Companion;

  bool isBug() const { return Kind == Category::Bug; }
};

/// A condition or an access, with its class.
struct Tint {
  Span At;
  std::string Class, Detail;
};

/// A device function, for the HTML report.
struct Outline {
  Span At;
  std::string Name;
  /// The ids of the kernels that reach it; a kernel reaches itself.
  std::vector<std::string> Kernels;
  /// A line for each tint. Every run carries them, and few read them.
  std::string Tints;
  /// For `variance`: a line for each contract of a kernel.
  std::vector<std::string> Launches;

  std::string id() const;
  void setTints(llvm::ArrayRef<Tint> All);
  std::vector<Tint> tints() const;
};

struct Condition {
  Span At;
  std::string Class;
  std::vector<Message> Why;
  /// The first and last line of its function.
  unsigned FirstLine = 0, LastLine = 0;
};

struct ReportedAccess : Condition {
  std::string Kind, Space;
  std::optional<double> Ways;

  /// As in "global read, 8 ways".
  std::string summary() const;
};

enum class Status : uint8_t { Complete, Incomplete, Failed };

/// In a problem's text, this comes before the macro that would mend it.
constexpr llvm::StringLiteral NeedsMacro =
    " is under an #if on the undefined macro ";

/// What a search has not judged in one kernel, and why.
struct NotJudged {
  /// Of the first of its lines, which are all in one file.
  Span At;
  std::string Function, Check, Reason;
  std::vector<int64_t> Lines;
  /// Whether it is in a header, whose includer neither launches nor calls it.
  bool IsUnlaunched = false;

  /// All that in a sentence.
  std::string text() const;
};

struct FileReport {
  std::string Path;
  Status State = Status::Complete;
  /// The file through which a header or fragment was read.
  std::string Via;
  std::vector<Message> Problems;
  std::vector<std::string> Unanalysed;
  /// They change no status.
  std::vector<NotJudged> Unchecked;
  /// Those that do not suit its GPU.
  std::vector<std::string> ChecksLeftOut;
  /// Whether it is about one of the sources that the file holds in strings.
  bool IsPart = false;
};

/// A launch or a call of a function that another file defines.
struct ExportedCall {
  /// The names of that function, and of the one whose callers could tell more.
  std::string Callee, Entry;
  /// Only a worker reads it.
  std::string Contract;
  /// Whether the call may pass anything.
  bool IsBlank = false;
};

struct Report {
  std::vector<FileReport> Files;
  std::vector<Reported> Findings, Suppressed;
  std::vector<Condition> Conditions;
  std::vector<ReportedAccess> Accesses;
  std::vector<Outline> Functions;
  /// Kernels that the run has not read, and why; they change no status.
  std::vector<Message> PassedOver;
  /// The functions in headers that a launch is seen to reach.
  std::vector<Span> Launched;
  /// From a worker: the functions whose callers could change its findings, and
  /// the calls that it was asked for.
  std::vector<std::string> Waits;
  std::vector<ExportedCall> Calls;
  /// If it has companions: all files that the parser has opened.
  std::vector<Span> Inputs;
  /// The digest of each of the user's files as it was read.
  std::map<std::string, std::string> Digests;
  /// Which share of the files it is about, from 1.
  unsigned Shard = 1, Shards = 1;
  /// Digests of what all shards of one run have in common: "files", "options".
  std::map<std::string, std::string> Run;
  /// With a profile: the kernels that take much of the time, and have no
  /// warning.
  std::vector<std::pair<std::string, double>> Unexplained;
  /// How many findings --top has cut off.
  uint64_t LeftOut = 0;
  /// If it is a merge that lacks a shard, what says so.
  std::string Gap;

  static Report failed(llvm::ArrayRef<std::string> Paths,
                       const llvm::Twine &Why);
  void append(Report Other);
  /// Sorts, and joins what several files say about one place. The result does
  /// not depend on the order or grouping of what was appended.
  void normalize();
  void dropRemarks();
  /// Of all files, each once.
  std::vector<const NotJudged *> unchecked() const;
  /// Calls \p Move on each place that the report names.
  void relocate(llvm::function_ref<void(Span &)> Move);
  ExitStatus exitStatus() const;
};

/// \p All with \p Reports appended, and normalized.
Report joined(llvm::ArrayRef<Report> Reports, Report All = {});

llvm::StringRef nameOf(Status State);
/// The first few files of \p Places, and how many more there are.
std::string namesOf(llvm::ArrayRef<Message> Places);

// These write paths for display, and read them back as absolute ones.
llvm::json::Value toJSON(const Message &M);
llvm::json::Value toJSON(const Reported &R);
llvm::json::Value toJSON(const Condition &C);
llvm::json::Value toJSON(const ReportedAccess &A);
llvm::json::Value toJSON(const Outline &F);
llvm::json::Value toJSON(const NotJudged &N);
llvm::json::Value toJSON(const FileReport &F);
llvm::json::Value toJSON(const Report &R);
bool fromJSON(const llvm::json::Value &In, Report &R, llvm::json::Path At);

} // namespace warplint

#endif // WARPLINT_TOOL_REPORT_REPORT_H
