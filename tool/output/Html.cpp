// One self-contained page: the ranking, and then each function once. Its script
// only hides parts, to filter them or to show one kernel.
#include "output/Formats.h"
#include "output/Listing.h"
#include "output/WarpPicture.h"
#include "report/Ranking.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "verdict/Verdict.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace warplint {
namespace {

/// Lines that are shown together: a function, with the lambdas in it.
struct Section {
  std::string Path, Name;
  unsigned First, Last;
  std::set<std::string> Kernels;
  std::vector<Tint> Tints;
};

class Page {
public:
  Page(raw_ostream &Out, const Report &Found, Sources &Text, size_t Most)
      : Out(Out), Found(Found), Text(Text), Groups(groupsOf(Found.Findings)) {
    stable_sort(Groups,
                [](auto &A, auto &B) { return outranks(*A[0], *B[0]); });
    Groups.resize(std::min(Groups.size(), Most));
    for (const Outline &F : Found.Functions) {
      add({F.At.Path,
           F.Name,
           F.At.Line,
           F.At.EndLine,
           {F.Kernels.begin(), F.Kernels.end()},
           F.tints()});
      if (is_contained(F.Kernels, F.id()))
        Kernels[F.id()] = &F;
    }
    for (const Group &Own : Groups)
      for (const Reported *One : Own) {
        ByLine[{One->At.Path, One->At.Line}].emplace_back(One, &Own);
        // An old report has no outlines.
        if (!sectionAt(One->At))
          add({One->At.Path, One->Function, One->At.Line, One->At.Line});
      }
  }

  void writeHeader() {
    std::string Summary;
    raw_string_ostream Words(Summary);
    writeSummary(Words, Found);
    Out << "<header><h1><a href=\"#\">warplint</a></h1><p>"
        << escaped(StringRef(Summary).split(": ").second) << "</header>\n";
    for (const FileReport &File : Found.Files)
      if (File.State != Status::Complete)
        Out << "<p class=loss>" << escaped(displayPath(File.Path)) << ": "
            << escaped(describeLoss(File)) << "\n";
    if (const auto Unchecked = Found.unchecked(); !Unchecked.empty()) {
      Out << "<details><summary>Not checked for races</summary>";
      for (const NotJudged *One : Unchecked)
        Out << "<p>" << escaped(displayPath(One->At.Path)) << ": "
            << escaped(One->text()) << "\n";
      Out << "</details>\n";
    }
    std::set<std::string> Checks, Paths;
    for (const Reported &One : Found.Findings) {
      Checks.insert(One.Check);
      Paths.insert(displayPath(One.At.Path));
    }
    Out << "<form id=filters>";
    writeFilter("check", Checks);
    writeFilter("category", {"bug", "speed", "idiom"});
    writeFilter("level", {"warning", "remark"});
    writeFilter("file", Paths);
    Out << "<small><kbd>j</kbd> <kbd>k</kbd> next and previous, <kbd>Esc</kbd> "
           "back</small></form>\n";
  }

  void writeOverview() {
    Out << "<main id=overview><h2>What to fix first</h2>\n<table "
           "id=\"ranking\">"
           "<tr><th>Saves<th>Place<th>Finding\n";
    std::map<std::string, std::pair<const Reported *, unsigned>> ByKernel;
    for (const Group &Own : Groups) {
      const Reported &One = *Own.front();
      Out << formatv("<tr {0}><td>{1}<td>{2}<br><small>{3}{4}</small><td>{5} "
                     "<small>{6}</small>\n",
                     facets(Own), worth(One), link(One.At, One.Function),
                     escaped(place(One.At)),
                     Own.size() > 1 ? " and " + utostr(Own.size() - 1) + " more"
                                    : "",
                     escaped(withoutClaim(One.Text)), escaped(One.Check));
      std::set<std::string> Reached;
      for (const Reported *Member : Own)
        Reached.insert(sectionAt(Member->At)->Kernels.begin(),
                       sectionAt(Member->At)->Kernels.end());
      for (const std::string &Id : Reached)
        ++ByKernel.try_emplace(Id, &One, 0).first->second.second;
    }
    Out << "</table>\n<p><small>Shares are of a kernel's time. With ~ they are "
           "estimates, and without, from a profile.</small>\n<h2>Kernels</h2>\n"
           "<table id=kernels><tr><th>Saves<th>Kernel<th>Findings\n";
    auto Ranked = to_vector(make_second_range(Kernels));
    stable_sort(Ranked, [&](const Outline *A, const Outline *B) {
      const Reported *X = ByKernel[A->id()].first, *Y = ByKernel[B->id()].first;
      if (X && Y && (outranks(*X, *Y) || outranks(*Y, *X)))
        return outranks(*X, *Y);
      return std::tuple(!X, A->At.start()) < std::tuple(!Y, B->At.start());
    });
    for (const Outline *Kernel : Ranked) {
      const auto [Best, Count] = ByKernel[Kernel->id()];
      Out << formatv("<tr data-file=\"{0}\"><td>{1}<td><a id=\"k{2}\" "
                     "href=\"#k{2}\">{3}</a> <small>{4}</small><td>{5}\n",
                     escaped(displayPath(Kernel->At.Path)),
                     Best ? worth(*Best) : "", Kernel->id(),
                     escaped(Kernel->Name), escaped(place(Kernel->At)), Count);
    }
    Out << "</table></main>\n";
  }

  void writeSources() {
    Out << "<main id=sources><h2 id=title tabindex=-1>Source</h2><p "
           "class=legend>";
    for (StringRef Class : {"uniform", "warp-uniform", "edge", "per-thread",
                            "efficient", "scattered", "wasteful", "unknown"})
      Out << formatv("<mark class=\"{0}\">{0}</mark> ", Class);
    for (const Section &Part : make_second_range(Sections)) {
      Out << formatv(
          "\n<section data-kernels=\"{0}\"><h3>{1} <small>{2}</small>"
          "</h3>\n",
          escaped(join(Part.Kernels, " ")), escaped(Part.Name),
          escaped(displayPath(Part.Path)));
      unsigned Number = Part.First;
      for (const std::string &Line :
           listing(Part.Path, Part.First, Part.Last, Part.Tints, Text)) {
        Out << formatv("<div id=\"{0}\"><b>{1}</b>{2}</div>\n",
                       anchor({Part.Path, Number}), Number, Line);
        if (const auto Here = ByLine.find({Part.Path, Number++});
            Here != ByLine.end())
          for (const auto &[One, Own] : Here->second)
            writeFinding(*One, *Own);
      }
      Out << "</section>";
    }
    Out << "</main>\n";
  }

private:
  using SectionKey = std::pair<std::string, unsigned>;

  Section *sectionAt(const Span &At) {
    auto After = Sections.upper_bound({At.Path, At.Line});
    if (After == Sections.begin())
      return nullptr;
    Section &Part = std::prev(After)->second;
    return Part.Path == At.Path && At.Line <= Part.Last ? &Part : nullptr;
  }

  /// Functions come in the order of the text, so an outer one is there first.
  void add(Section New) {
    Section *Outer = sectionAt({New.Path, New.First});
    if (!Outer) {
      SectionKey Key{New.Path, New.First};
      Sections.emplace(std::move(Key), std::move(New));
      return;
    }
    Outer->Last = std::max(Outer->Last, New.Last);
    Outer->Kernels.merge(New.Kernels);
    append_range(Outer->Tints, New.Tints);
  }

  static std::string place(const Span &At) {
    return displayPath(At.Path) + ":" + utostr(At.Line);
  }
  static std::string anchor(const Span &At) {
    return formatv("f{0}-{1}", digest(displayPath(At.Path)).substr(0, 8),
                   At.Line);
  }
  /// Plain text, if the line is not on the page.
  std::string link(const Span &At, StringRef Label) {
    return sectionAt(At)
               ? formatv("<a href=\"#{0}\">{1}</a>", anchor(At), escaped(Label))
               : escaped(Label);
  }

  static StringRef levelOf(const Reported &One) {
    return One.IsWarning ? "warning" : "remark";
  }
  /// What the filters go by. A group passes with any of its files.
  static std::string facets(ArrayRef<const Reported *> Own) {
    std::set<std::string> Paths;
    for (const Reported *One : Own)
      Paths.insert(displayPath(One->At.Path));
    return formatv("data-check=\"{0}\" data-category={1} data-level={2} "
                   "data-file=\"{3}\"",
                   escaped(Own[0]->Check), nameOf(Own[0]->Kind),
                   levelOf(*Own[0]), escaped(join(Paths, "\n")));
  }
  static std::string worth(const Reported &One) {
    const double Share = One.Gain ? One.Gain->Share : 0;
    return formatv(
        "<span class=\"worth {0}\" style=\"--share:{1:P0}\">{2}</span>",
        levelOf(One), Share,
        One.isBug() && One.IsWarning ? "bug"
        : Share < 0.01 || !One.Gain->isPrinted()
            ? levelOf(One).str()
            : (One.Gain->IsMeasured ? "" : "~") + percentOf(Share));
  }

  void writeFilter(StringRef Name, const std::set<std::string> &Values) {
    Out << formatv("<label>{0} <select name={0}><option value=\"\">all", Name);
    for (const std::string &One : Values)
      Out << formatv("<option value=\"{0}\">{0}", escaped(One));
    Out << "</select></label>";
  }

  void writeFix(const Reported &One) {
    Out << "<p>" << (One.Fix->isSafe() ? "Safe fix" : "Unsafe fix: ")
        << escaped(One.Fix->Caveat);
    for (const Hunk &Part : preview(One, Text)) {
      if (Part.First.Path != One.At.Path)
        Out << "<p>" << escaped(displayPath(Part.First.Path)) << ":"
            << Part.First.Line;
      Out << "<pre>";
      for (const StringRef Line : splitLines(Part.Before))
        Out << "<del>- " << escaped(Line.rtrim("\r\n")) << "</del>";
      for (const StringRef Line : splitLines(Part.After))
        Out << "<ins>+ " << escaped(Line.rtrim()) << "</ins>";
      Out << "</pre>";
    }
  }

  void writeFinding(const Reported &One, const Group &Own) {
    if (&One != Own.front()) {
      Out << formatv("<p class=\"same {0}\" {1}>The same cause as at {2}\n",
                     levelOf(One), facets(&One),
                     link(Own.front()->At, place(Own.front()->At)));
      return;
    }
    Out << formatv("<details class={0} {1}{2}><summary><b>{0}</b> {3} "
                   "<small>{4}</small></summary>",
                   levelOf(One), facets(&One), One.IsWarning ? " open" : "",
                   escaped(One.Text), escaped(One.Check));
    writePicture(Out, One.Picture);
    Out << "<ul>";
    auto Near = [&](const Span &At) {
      return link(At, At.Path == One.At.Path ? "line " + utostr(At.Line)
                                             : place(At));
    };
    for (const Message &Note : One.Notes)
      Out << "<li>" << Near(Note.At) << " " << escaped(Note.Text);
    if (Own.size() > 1)
      Out << "<li>The same cause:";
    for (const Reported *Other : drop_begin(Own))
      Out << " " << Near(Other->At);
    Out << "</ul>";
    if (One.Fix)
      writeFix(One);
    Out << "</details>\n";
  }

  raw_ostream &Out;
  const Report &Found;
  Sources &Text;
  std::vector<Group> Groups;
  std::map<SectionKey, Section> Sections;
  std::map<std::string, const Outline *> Kernels;
  std::map<SectionKey, std::vector<std::pair<const Reported *, const Group *>>>
      ByLine;
};

} // namespace

Error writeHtml(raw_ostream &Out, const Report &Found, Sources &Text,
                size_t Most) {
  Expected<std::string> Style = readFile(resourcePath("report.css"));
  if (!Style)
    return Style.takeError();
  Expected<std::string> Script = readFile(resourcePath("report.js"));
  if (!Script)
    return Script.takeError();
  Out << "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
         "<meta name=\"viewport\" content=\"width=device-width\">"
         "<title>warplint report</title>\n<style>"
      << *Style << "</style>\n<script>" << *Script << "</script>\n";
  Page All(Out, Found, Text, Most);
  All.writeHeader();
  All.writeOverview();
  All.writeSources();
  Out << "</html>\n";
  return Error::success();
}

} // namespace warplint
