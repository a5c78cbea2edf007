// The forms in which a report is written.
#ifndef WARPLINT_TOOL_OUTPUT_FORMATS_H
#define WARPLINT_TOOL_OUTPUT_FORMATS_H

#include "report/Report.h"
#include "support/Sources.h"
#include "llvm/Support/Error.h"

namespace warplint {

/// How many findings a text has not shown.
struct Unshown {
  /// With the cause of one that is shown; of little impact; cut off by --top.
  size_t Repeats = 0, Minor = 0, PastTop = 0;
};
/// Shows at most \p Most entries. Unless it \p IsVerbose, the findings with one
/// cause are one.
Unshown writeText(llvm::raw_ostream &Out, const Report &Found, Sources &Text,
                  bool IsVerbose, size_t Most);
/// The bugs and the largest gains, if there are too many findings to take in.
void writePriorities(llvm::raw_ostream &Out, const Report &Found);
/// How many findings each check has.
void writeStatistics(llvm::raw_ostream &Out, const Report &Found);
/// By a header's name, the folders that have it, or the template that the build
/// makes it from.
using Suppliers = std::map<std::string, std::vector<std::string>>;
/// What kept files from being analysed in full: a screenful, or if
/// \p IsVerbose, all of it; and then its causes.
void writeProblems(llvm::raw_ostream &Out, const Report &Found, bool IsVerbose,
                   const Suppliers &Choices = {});
/// A line in a compiler's form.
void writeHeading(llvm::raw_ostream &Out, const Span &At, llvm::StringRef Level,
                  llvm::raw_ostream::Colors Color, const llvm::Twine &Text);
void writeSummary(llvm::raw_ostream &Out, const Report &Found,
                  const Unshown &Rest = {});
/// The device functions, with the class of each condition in the margin.
void writeVariance(llvm::raw_ostream &Out, const Report &Found, Sources &Text,
                   bool Explains);
void writeSarif(llvm::raw_ostream &Out, const Report &Found, Sources &Text);
void writeGitHub(llvm::raw_ostream &Out, const Report &Found);
llvm::Error writeHtml(llvm::raw_ostream &Out, const Report &Found,
                      Sources &Text, size_t Most);
/// For clang-apply-replacements.
std::string exportFixes(const Report &Found, Sources &Text, bool AllowsUnsafe);
void writeDiff(llvm::raw_ostream &Out, llvm::StringRef Path,
               llvm::StringRef Before, llvm::StringRef After);

/// Whole lines that a fix changes.
struct Hunk {
  Span First;
  std::string Before, After;
};
std::vector<Hunk> preview(const Reported &One, Sources &Text);
/// One sentence on what was left out of \p File; empty if nothing was.
std::string describeLoss(const FileReport &File);

/// Makes each cell of a notebook a file of its own, for people to read. The
/// fixes of \p Found can then be shown, and no longer applied.
void showCells(Report &Found, Sources &Text);

} // namespace warplint

#endif // WARPLINT_TOOL_OUTPUT_FORMATS_H
