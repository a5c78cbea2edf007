// The HTML report: its findings by rank and by line, and the functions that it
// shows. Overview.cpp and KernelPages.cpp write its two views.
#ifndef WARPLINT_TOOL_OUTPUT_PAGE_H
#define WARPLINT_TOOL_OUTPUT_PAGE_H

#include "report/Ranking.h"
#include "support/Sources.h"
#include <set>

namespace warplint {

/// Lines that are shown together: a function, with the lambdas in it.
struct Section {
  std::string Path, Name;
  unsigned First, Last;
  std::set<std::string> Kernels;
  std::vector<Tint> Tints;
};

class Page {
public:
  Page(llvm::raw_ostream &Out, const Report &Found, Sources &Text, size_t Most);

  void writeHeader();
  void writeRanking();
  void writeKernels();
  void writeSources();

private:
  using SectionKey = std::pair<std::string, unsigned>;

  Section *sectionAt(const Span &At);
  /// Functions come in the order of the text, so an outer one is there first.
  void add(Section New);
  const Outline *kernelIn(const Section &Part) const;
  /// The ids of the kernels that one of \p Own holds for.
  std::set<std::string> kernelsOf(llvm::ArrayRef<const Reported *> Own);
  /// An access that is part of a bug is not to look good for being efficient.
  void markBug(const Reported &One);
  static std::string idOf(const Reported &One);
  static std::string place(const Span &At);
  static llvm::StringRef levelOf(const Reported &One);
  /// What the filters go by. A group passes with any of its files.
  static std::string facets(llvm::ArrayRef<const Reported *> Own);

  void writeCoverage();
  static std::string worth(const Reported &One);
  void writeFilter(llvm::StringRef Name, const std::set<std::string> &Values);

  void writeLegend();
  static std::string anchor(const Span &At);
  /// Plain text, if the line is not on the page.
  std::string link(const Span &At, llvm::StringRef Label);
  static std::string ownLink(const Reported &One);
  void writeFix(const Reported &One);
  void writeFinding(const Reported &One, const Group &Own);

  llvm::raw_ostream &Out;
  const Report &Found;
  Sources &Text;
  std::vector<Group> Groups;
  std::map<SectionKey, Section> Sections;
  std::map<std::string, const Outline *> Kernels;
  std::map<SectionKey, std::vector<std::pair<const Reported *, const Group *>>>
      ByLine;
};

} // namespace warplint

#endif // WARPLINT_TOOL_OUTPUT_PAGE_H
